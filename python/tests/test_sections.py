"""Sections of a rigid rotation, whose crossings are known."""

import pickle
from pathlib import Path

import flowtrace
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

SEEDS = [[7, 4, 1], [5, 4, 2]]
TURNS = {"section": "x=4", "crossings": 3, "normalize": "off", "step": 0.1}


def test_crossings_have_their_place_way_step_and_time(spin):
    lines = flowtrace.Field(spin).trace(SEEDS, **TURNS)
    assert lines["crossing"].dtype == np.int8 and lines["crossing"].tolist() == [0, -1, 1, -1] * 2
    assert_allclose(lines[0], [[7, 4, 1], [4, 7, 1], [4, 1, 1], [4, 7, 1]], atol=1e-4)
    assert_allclose(lines["t"], np.pi * np.array([0, 0.5, 1.5, 2.5] * 2), atol=1e-4)
    assert lines["step"].tolist() == [0, 16, 48, 80] * 2  # a crossing cuts its step short
    assert lines.stop[:, 1].tolist() == ["crossings"] * 2
    assert (lines.summary["section"], lines.summary["crossings"]) == ("x=4", 6)


@pytest.mark.parametrize("more", [{}, {"direction": "backward"}, {"direction": "both"}, {"last": True}])
def test_tables_and_vertices_say_what_the_csv_does(spin, more):
    pandas = pytest.importorskip("pandas")
    lines = flowtrace.Field(spin).trace(SEEDS, attr="length", o="lines.csv", **TURNS, **more)
    want, table, dataset, mesh = pandas.read_csv("lines.csv"), lines.to_pandas(), lines.to_xarray(), lines.to_pyvista()
    assert list(table) == list(want)
    assert not [name for name in dataset.variables if name.startswith("attr_")]
    assert_array_equal(table["stop"].isna(), want["stop"].isna())
    for name in "step", "crossing":
        for got in table[name], dataset[name], mesh.point_data[name]:
            assert got.dtype.kind == "i"
            assert_array_equal(got, want[name])
    assert (mesh.n_verts, mesh.n_lines) == (len(want), 0)


def test_saving_gives_the_bytes_of_the_call_and_of_its_shards(spin):
    field, names = flowtrace.Field(spin), ["a.csv", "a.npz", "a.vtp", "a.vtk", "a.out"]
    lines = field.trace(SEEDS, direction="both", o=names, **TURNS)
    for i in range(2):
        field.trace(SEEDS, direction="both", shard=f"{i}/2", o="{shard}.npz", **TURNS)
    merged = flowtrace.merge(["0.npz", "1.npz"])
    assert merged.summary["crossings"] == 12
    for again in pickle.loads(pickle.dumps(lines)), merged:
        again.save(*(name.replace("a.", "b.") for name in names))
        for name in names:
            assert Path(name).read_bytes() == Path(name.replace("a.", "b.")).read_bytes()
    assert lines[1:].to_pandas()["step"].tolist() == [-80, -48, -16, 16, 48, 80]


def test_a_coordinate_may_have_its_name_and_a_unit():
    radii, turn = np.linspace(1, 2, 3), np.arange(16) * np.pi / 8
    rest = np.zeros((3, 16, 2))
    field = flowtrace.Field(rest, rest + 1, rest, x=radii, y=turn, z=[0, 1], coords="cylindrical")
    lines = field.trace([[1.5, 0, 0.5]], section={"phi": "90deg"}, crossings=2, keep="points")
    assert_allclose(lines.points[:, 1], [0, 0.5 * np.pi, 2.5 * np.pi], atol=1e-5)
    with pytest.raises(flowtrace.Error, match='section="lat=0": the coordinates of this grid are R, phi and Z'):
        field.trace(section="lat=0")
    with pytest.raises(flowtrace.Error, match="crossings= needs section="):
        field.trace(crossings=2)
