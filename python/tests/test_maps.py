"""Maps: their arrays, files and conversions."""

import pickle
from pathlib import Path

import flowtrace
import numpy as np
import pandas
import pytest
import pyvista
from numpy.testing import assert_allclose, assert_array_equal

BOX = ((0, -0.5, 0), (0.5, 0.5, 0))


@pytest.fixture
def tube():
    """A hyperbolic flux tube, whose Q from bottom to top is 2 cosh 2."""
    axes = {"x": np.linspace(-1, 1, 9), "y": np.linspace(-1, 1, 9), "z": np.linspace(0, 1, 5)}
    x, y, z = np.meshgrid(*axes.values(), indexing="ij")
    return flowtrace.Field(x, -y, 1 + 0 * z, scalars={"two": 2 + 0 * z}, **axes)


def test_a_map_on_a_grid(tube):
    m = tube.map(grid=(3, 4, 1), box=BOX, values=["q", "link", "length", "integral:two", "ends"])
    assert m.shape == m["q"].shape == m.id.shape == (3, 4, 1)
    assert_allclose(m["q"][:2], 2 * np.cosh(2), 1e-2)
    assert m["link"][:, 0, 0].tolist() == ["z-/z+", "z-/z+", "z-/x+"]
    assert_allclose(m["integral:two"], 2 * m["length"], 1e-4)
    assert_allclose(m["ends"][..., 0, :], m.seeds, atol=1e-6)
    assert_array_equal(m["ends"][..., 1, 2], m["z_forward"])
    assert m.summary["map"] == {"count": 12, "links": {"z-/x+": 4, "z-/z+": 8}, "missing": {}}
    assert m.to_xarray()["link"].sel(x=0.5, y=-0.5, z=0) == "z-/x+"
    assert_array_equal(m.to_pyvista()["q"], m["q"].ravel("F"))
    assert m._repr_png_().startswith(b"\x89PNG")
    assert_array_equal(tube.map(grid="3,4,1:0,-0.5,0:0.5,0.5,0")["q"], m["q"])
    with pytest.raises(KeyError, match="it has q, link"):
        m["twist"]


def test_a_map_of_seeds(tube):
    m = tube.map({"id": [9, 4], "x": [0, 5], "y": [0, 0], "z": [0.5, 0.5]})
    assert (m.names, m.id.tolist()) == (["q", "length", "link"], [9, 4])
    assert list(m) == m.names
    assert m["link"].tolist() == ["z-/z+", "outside/outside"]
    assert_array_equal(m.seeds, [[0, 0, 0.5], [5, 0, 0.5]])
    assert np.isnan(m.to_xarray()["q"].sel(id=4))
    assert_array_equal(m.to_pyvista().points, m.seeds)
    assert m._repr_png_() is None


@pytest.mark.parametrize(
    "keywords, extensions", [({"grid": "5,4,1"}, "csv npz vti npy png"), ({"seeds": "random:9"}, "csv npz")]
)
def test_saved_and_merged_maps_have_the_bytes_of_the_command(tornado, command, keywords, extensions):
    flags = "".join(f" -{key} {value}" for key, value in keywords.items())
    command("map tornado.vti -size 150" + flags + "".join(f" -o command.{e}" for e in extensions.split()))
    for shard in "0/2", "1/2":
        tornado.map(shard=shard, o="part{shard}.npz", **keywords)
    for m in pickle.loads(pickle.dumps(tornado.map(**keywords))), flowtrace.merge("part0.npz", "part1.npz"):
        for e in extensions.split():
            m.save(f"saved.{e}", size=150)
            assert Path(f"saved.{e}").read_bytes() == Path(f"command.{e}").read_bytes()
    pandas.testing.assert_frame_equal(m.to_pandas(), pandas.read_csv("command.csv"), check_dtype=False)


def test_a_saved_picture_knows_the_solid(tube):
    """Its legend calls lines open that have one end on the solid."""
    m = tube.map(grid=(5, 5, 1), values="link", solid="sphere:0,0,0:0.3", o="direct.png")
    m.save("saved.png")
    assert Path("saved.png").read_bytes() == Path("direct.png").read_bytes()


def test_maps_on_curved_grids():
    r, theta, phi = np.linspace(1, 2, 4), np.linspace(0.5, 2, 5), np.linspace(0, 1, 6)
    one = np.ones((4, 5, 6))
    shell = flowtrace.Field(one, 0 * one, 0 * one, x=r, y=theta, z=phi, coords="spherical")
    sphere = shell.map(grid=(1, 3, 2), values="length")
    assert sphere.to_xarray()["length"].dims == ("r", "theta", "phi")
    assert_allclose(shell.map(sphere.seeds.reshape(-1, 3, order="F")).to_pyvista().points, sphere.to_pyvista().points)

    x, y, z = np.meshgrid(r, theta, phi, indexing="ij")
    bent = flowtrace.Field(0 * one, 0 * one, one, x=x + 0.1 * y * y, y=y, z=z)
    nodes, boxed = bent.map(values="length"), bent.map(grid=(2, 3, 1), values="length")
    assert_allclose(nodes.seeds[..., 0], x + 0.1 * y * y)
    assert nodes.to_xarray()["length"].dims == ("i", "j", "k")
    assert isinstance(nodes.to_pyvista(), pyvista.StructuredGrid) and isinstance(boxed.to_pyvista(), pyvista.ImageData)


def test_shards_know_the_scalar_that_is_integrated(noise):
    for shard in 0, 1:
        field = flowtrace.Field(noise, scalars={"a": noise[..., shard]})
        field.map("random:4", values="integral:a", shard=f"{shard}/2", o="part{shard}.npz")
    with pytest.raises(flowtrace.Error, match="differ in"):
        flowtrace.merge("part0.npz", "part1.npz")


def test_exponents_in_a_box(tube):
    exponents = tube.ftle(max_time=0.1, grid=(3, 2, 1), box=BOX)
    assert_allclose(exponents, 1, 1e-3)
    assert_allclose(exponents.coordinates[0], [0, 0.25, 0.5])


@pytest.mark.parametrize(
    "keywords, message",
    [
        ({"box": BOX}, "box= needs grid="),
        ({"grid": 4, "box": (0, 1)}, "two corners"),
        ({"values": "Q"}, 'no value "Q"'),
        ({"grid": 4, "seeds": "random:3"}, "not both"),
    ],
)
def test_maps_that_are_refused(tube, keywords, message):
    with pytest.raises(flowtrace.Error, match=message):
        tube.map(**keywords)
