"""Results on spherical, cylindrical and curvilinear grids."""

import json
import pickle
from pathlib import Path

import flowtrace
import numpy as np
import pytest
import pyvista
from numpy.testing import assert_allclose, assert_array_equal

FORMATS = ["csv", "npz", "vtp", "vtk", "out", "png", "html"]


def shell():
    """A uniform flow along x."""
    r, theta, phi = np.linspace(1, 3, 5), np.linspace(0, np.pi, 33), np.arange(64) * np.pi / 32
    _, t, p = np.meshgrid(r, theta, phi, indexing="ij")
    vectors = np.sin(t) * np.cos(p), np.cos(t) * np.cos(p), -np.sin(p)
    return flowtrace.Field(*vectors, x=r, y=theta, z=phi, coords="spherical"), "line:2,0.5,1:2,2.5,5:9"


def wedge():
    """Rigid rotation."""
    r, phi, z = np.linspace(1, 3, 5), np.arange(6) * np.pi / 12, np.arange(4.0)
    radius, _, _ = np.meshgrid(r, phi, z, indexing="ij")
    field = flowtrace.Field(0 * radius, radius, 0 * radius, x=r, y=phi, z=z, coords="cylindrical", periodic="y")
    return field, "line:1.5,0.1,1:2.5,1,2:9"


def ring(outer=3):
    """The same in an O-grid."""
    r, phi, z = np.meshgrid(np.linspace(1, outer, 5), np.linspace(0, 2 * np.pi, 33), np.arange(4.0), indexing="ij")
    x, y = r * np.cos(phi), r * np.sin(phi)
    return flowtrace.Field(-y, x, 0 * z, x=x, y=y, z=z), "line:1.5,0.1,1:2.5,1,2:9"


@pytest.mark.parametrize("make", [shell, wedge, ring])
def test_a_run_its_shards_and_its_saved_lines_have_the_same_bytes(make):
    field, seeds = make()
    job = {"steps": 60, "attr": "speed,velocity", "direction": "both"}
    field.trace(seeds, **job, o=[f"run.{suffix}" for suffix in FORMATS])
    for i in range(2):
        field.trace(seeds, **job, shard=f"{i}/2", o=f"{i}.npz")
    flowtrace.merge("1.npz", "0.npz", o=[f"merged.{suffix}" for suffix in FORMATS]).save("again.png")
    pickle.loads(pickle.dumps(field.trace(seeds, **job)[:])).save(*(f"saved.{suffix}" for suffix in FORMATS))
    for name in ["again.png", *(f"{stem}.{suffix}" for stem in ("merged", "saved") for suffix in FORMATS)]:
        assert Path(name).read_bytes() == Path(name).with_stem("run").read_bytes(), name


def test_shards_of_two_curvilinear_grids_are_told_apart():
    for i, outer in enumerate([3, 3.5]):
        field, seeds = ring(outer)
        field.trace(seeds, steps=3, shard=f"{i}/2", o=f"{i}.npz")
    with pytest.raises(flowtrace.Error, match="differ in the grid"):
        flowtrace.merge("0.npz", "1.npz")


def test_tables_keep_the_coordinates_and_pyvista_is_cartesian():
    field, seeds = shell()
    lines = field.trace(seeds, max_length=0.5, attr="velocity,cartesian", wrap=True)
    mesh, table = lines.to_pyvista(), lines.to_xarray()
    assert mesh.n_lines == 9
    assert_allclose(mesh.points, lines["cartesian"], atol=1e-5)
    assert_allclose(mesh["velocity"], np.tile([1, 0, 0], (mesh.n_points, 1)), atol=0.01)
    assert_array_equal(np.stack([table["r"], table["theta"], table["phi"]], axis=1), lines.points)
    assert table["phi"].units == "radian"
    assert "spherical" in repr(field) and field.info["wraps"] == ["z"]


@pytest.mark.parametrize("make", [shell, wedge])
@pytest.mark.parametrize("ids", [None, "id", "SeedIds"])
def test_pyvista_seeds_are_cartesian_as_in_their_file(make, ids):
    field, mesh = make()[0], pyvista.PolyData([[1.2, 0.5, 1.0], [1.0, 1.5, 0.25]])
    if ids:
        mesh.point_data[ids] = [7, 2**40]
    mesh.save("seeds.vtp")
    given, saved = (field.trace(seeds, steps=0, attr="cartesian") for seeds in (mesh, "seeds.vtp"))
    assert_allclose(given["cartesian"], mesh.points, atol=1e-6)
    assert_array_equal(given.points, saved.points)
    assert given.id.tolist() == saved.id.tolist() == ([7, 2**40] if ids else [0, 1])


def test_only_a_wedge_is_cut_where_it_wraps():
    field, _ = wedge()
    assert field.trace([[2, 0.1, 1]], max_time=2 * np.pi, wrap=True).to_pyvista().n_lines == 5
    assert field.trace([[2, 0.1, 1]], max_time=2 * np.pi).to_pyvista().n_lines == 1


def test_the_results_of_a_field_share_its_points():
    field, seeds = ring()
    first, second = field.trace(seeds, steps=2), next(field.batches(seeds, steps=2))
    assert first._result.grid is second._result.grid and len(first._result.schema) < 2000
    second.save("lines.png")


def test_folded_ends_are_named_everywhere():
    x, y, z = np.meshgrid(np.arange(8.0), np.arange(4.0), np.arange(4.0), indexing="ij")
    x[4, 1:3, 1:3] = 5.5
    field = flowtrace.Field(1 + 0 * x, 0 * x, 0 * x, x=x, y=y, z=z)
    lines = field.trace([[1, 1.5, 1.5]], stats="stats.json", o=["lines.csv", "lines.html"])
    assert lines.stop[0, 1] == lines.to_pandas()["stop"].iloc[-1] == "folded"
    assert json.loads(Path("stats.json").read_text())["stops"] == {"folded": 1}
    assert ",folded" in Path("lines.csv").read_text() and '"folded"' in Path("lines.html").read_text()


@pytest.mark.parametrize("make", [shell, wedge, ring])
def test_exponents_know_their_places(make):
    field, _ = make()
    with pytest.raises(flowtrace.Error, match="use .vts"):
        field.ftle(max_time=0.1, o="ftle.vtr")
    exponents = field.ftle(max_time=0.1, o=["run.csv", "run.vts", "run.png"])
    for i in range(2):
        field.ftle(max_time=0.1, shard=f"{i}/2", o=f"{i}.npz")
    merged = pickle.loads(pickle.dumps(flowtrace.merge("0.npz", "1.npz")))
    merged.save("merged.csv", "merged.vts", "merged.png")
    for suffix in "csv", "vts", "png":
        assert Path(f"merged.{suffix}").read_bytes() == Path(f"run.{suffix}").read_bytes()
    assert_allclose(exponents.to_pandas(), np.genfromtxt("run.csv", delimiter=",", skip_header=1), rtol=1e-6)
    mesh = merged.to_pyvista()
    assert_array_equal(mesh["ftle"], np.asarray(exponents).ravel("F"))
    assert_allclose(mesh.bounds[1], 3)
    dims = {shell: ("r", "theta", "phi"), wedge: ("R", "phi", "Z"), ring: ("i", "j", "k")}[make]
    assert merged.to_xarray().dims == dims
