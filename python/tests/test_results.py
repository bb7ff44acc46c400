"""Results: their arrays, files and conversions."""

import copy
import gc
import json
import pickle
from pathlib import Path

import flowtrace
import numpy as np
import pandas
import pytest
import pyvista
from numpy.testing import assert_allclose, assert_array_equal

JOBS = [
    {"direction": "both", "attr": "speed,velocity,face"},
    {"last": True, "direction": "backward", "attr": "speed"},
    {"method": "rk45", "every": 3, "stop_at": "ball.stl", "attr": "speed"},
]


def trace_both_ways(field, command, keywords, outputs):
    pyvista.Sphere(radius=0.3).save("ball.stl")
    flags = [f"-{key.replace('_', '-')}={value}" for key, value in keywords.items()]
    command(" ".join(["-seeds random:60 -seeds disk:0,0,0.5:0,0,1:0.4:20 -steps 200 tornado.vti", *flags, outputs]))
    return field.trace(["random:60", "disk:0,0,0.5:0,0,1:0.4:20"], steps=200, **keywords)


@pytest.mark.parametrize("keywords", JOBS)
def test_a_pickle_saves_the_bytes_of_the_command(tornado, command, keywords):
    formats = ["csv", "npz", "vtp", "vtk", "out", "png", "html"]
    lines = trace_both_ways(tornado, command, keywords, " ".join(f"-o want.{name}" for name in formats))
    pickle.loads(pickle.dumps(lines)).save(*(f"got.{name}" for name in formats))
    for name in formats:
        assert Path(f"got.{name}").read_bytes() == Path(f"want.{name}").read_bytes(), name


@pytest.mark.parametrize("keywords", JOBS)
def test_pandas_has_the_columns_of_the_csv(tornado, command, keywords):
    got = trace_both_ways(tornado, command, keywords, "-o want.csv").to_pandas()
    want = pandas.read_csv("want.csv", float_precision="round_trip")
    assert set(got) == set(want)
    for name in want:
        if got[name].dtype == "category":
            assert got[name].astype(object).fillna("").tolist() == want[name].astype(object).fillna("").tolist()
        else:
            assert_array_equal(got[name], want[name].astype(got[name].dtype), name)


def test_the_summary_is_that_of_stats(tornado):
    assert tornado.trace("random:9", stats="stats.json").summary == json.loads(Path("stats.json").read_text())


def test_xarray_and_pyvista(tornado):
    lines = tornado.trace("random:30", attr=["velocity", "time"], direction="both")
    dataset, mesh = lines.to_xarray(), lines.to_pyvista()
    assert_array_equal(dataset["rowSize"], np.diff(lines.offsets))
    assert_array_equal(np.stack([dataset[name] for name in "xyz"], 1), lines.points)
    assert_array_equal(dataset["stop"].sel(end="forward"), lines.stop[:, 1])
    assert_array_equal(dataset["time"], lines["time"])
    dataset.to_netcdf("lines.nc")
    assert mesh.n_lines == 30
    assert_array_equal(mesh["velocity"], lines["velocity"])


def test_indexing(tornado):
    lines = tornado.trace("random:30", attr="speed")
    assert_array_equal(np.concatenate(list(lines)), lines.points)
    assert_array_equal(lines[-1], lines[np.int64(29)])
    for key in lines.stop[:, 1] == "boundary", slice(20, 3, -2), [4, 4, 1], slice(0, 0):
        chosen = lines[key]
        assert_array_equal(chosen.id, lines.id[key])
        assert [line.tolist() for line in chosen] == [lines[i].tolist() for i in chosen.id]
        chosen.save("chosen.npz")
        assert_array_equal(np.load("chosen.npz")["speed"], chosen["speed"])
    with pytest.raises(IndexError):
        lines[30]
    with pytest.raises(KeyError, match="only points, speed"):
        lines["sped"]


def test_arrays_are_the_users(tornado):
    lines = tornado.trace("random:3000")
    points, want = lines.points[5:], lines.points[5:].copy()
    del lines
    gc.collect()
    tornado.trace("random:3000", rng=2)
    tornado.close()
    points += 1
    assert_array_equal(points, want + 1)


def test_arrays_that_were_spoiled_are_not_saved(tornado):
    lines = tornado.trace("random:5")
    lines.offsets[2] = 10**9
    with pytest.raises(flowtrace.Error, match="no lines"):
        lines.save("lines.vtp")
    assert not Path("lines.vtp").exists()


def test_keep(tornado):
    ends = tornado.trace("random:7", last=True, keep="points")
    assert (ends.names, len(ends)) == (["points"], 7)
    assert_array_equal(ends.points, tornado.trace("random:7", last=True).points)
    with pytest.raises(flowtrace.Error, match="keep= may have left it out"):
        ends.save("ends.csv")


def test_batches(tornado):
    seeds = np.random.default_rng(7).uniform(-1, 1, (9000, 3))
    whole, parts = tornado.trace(seeds), []
    for part in tornado.batches(seeds, memory="16MB"):
        parts.append(part)
        seeds[:] = np.nan
    assert len(parts) > 2
    for name in "points", "id", "stop":
        assert_array_equal(np.concatenate([part[name] for part in parts]), whole[name])
    assert_array_equal(parts[-1][-1], whole[-1])
    assert parts[0].summary["steps"] == whole.summary["steps"]


def test_leaving_the_batches_ends_the_job(tornado):
    for _ in tornado.batches("random:1e6", o="lines.npz", memory="16MB", method="rk45", last=True):
        break
    assert [path.name for path in Path().iterdir()] == ["tornado.vti"]


def test_a_table_of_seeds():
    u = np.ones((3, 20, 4))
    times = np.arange("2024-03-01T00", "2024-03-01T03", dtype="M8[h]")
    field = flowtrace.Field(u, 0 * u, t=times, units={"x": "km", "y": "km", "vectors": "m/s"})
    table = {"id": [70, 8], "x": [1 / 3, 2], "y": 1, "release": times[:2]}
    for seeds in table, pandas.DataFrame(table):
        lines = field.trace(seeds, pathlines=True)
        assert lines.id.tolist() == [70, 8]
        assert_allclose([line[-1, 0] for line in lines], [1 / 3 + 7.2, 5.6], rtol=1e-6)


def test_exponents(command):
    flowtrace.gen("double-gyre", "gyre.pvd", dims=16)
    command("ftle -pathlines -max-time 5 -grid 21,11,1 -o want.npy -o want.vti -o want.png gyre.pvd")
    field, keywords = flowtrace.open("gyre.pvd"), {"pathlines": True, "max_time": 5, "grid": (21, 11, 1)}
    ftle = field.ftle(**keywords)
    assert_array_equal(ftle, np.load("want.npy"))
    for twin in pickle.loads(pickle.dumps(ftle)), copy.copy(ftle), copy.deepcopy(ftle):
        twin.save("got.vti", "got.png")
        assert [Path(f"got.{e}").read_bytes() == Path(f"want.{e}").read_bytes() for e in ("vti", "png")] == [True] * 2
    assert (type(ftle[:, :, 0]), type(2 * ftle), type(ftle.max())) == (np.ndarray, np.ndarray, np.float32)
    assert ftle.to_xarray().sel(x=1.5, y=0.2, method="nearest").item() == ftle[15, 2, 0]
    assert_array_equal(ftle.to_pyvista()["ftle"], ftle.to_pandas()["ftle"])
    for i in range(2):
        field.ftle(shard=f"{i}/2", o="{shard}.npz", **keywords)
    assert_array_equal(flowtrace.merge(Path().glob("?.npz")), ftle)


def test_every_row_of_a_table_is_a_seed(spin):
    field, points = flowtrace.Field(spin), [[1, 2, 3], [2, 3, 1]]
    named = pandas.DataFrame({"name": ["#1", '% "2",\n'], "wet": [True, None], "x": [1, 2], "y": [2, 3], "z": [3, 1]})
    for table in pandas.DataFrame(points), named:
        assert field.trace(table, steps=0).points.tolist() == points
    assert len(field.trace({"x": [[1, 2]], "y": [[3], [4]], "z": 1})) == 4
    cloud = pyvista.PolyData(np.array(points, float))
    cloud["id"] = [7, 9]
    assert field.trace(cloud).id.tolist() == [7, 9]
    for x in [1, None], np.ma.masked_equal([1, 2], 2):
        with pytest.raises(flowtrace.Error, match="^seeds:3"):
            field.trace({"x": x, "y": x, "z": x})


def test_a_resumed_shard_says_that_it_is_empty(tornado):
    assert len(tornado.trace("random:8", shard="0/2", o="0.npz", resume=True)) == 4
    with pytest.warns(flowtrace.Warning, match="finished before"):
        assert tornado.trace("random:8", shard="0/2", o="0.npz", resume=True).summary["resumed"]


def test_arrays_that_grow_over_many_batches(tornado):
    seeds = np.random.default_rng(9).uniform(-0.9, 0.9, (1_500_000, 3)).astype(np.float32)
    ends = tornado.trace(seeds, steps=0, last=True)
    assert_array_equal(ends.points, seeds)
    assert_array_equal(ends.id, np.arange(len(seeds)))
    assert_array_equal(ends.offsets, np.arange(len(seeds) + 1))


def test_shapes_need_no_mesh():
    east = flowtrace.Field(np.broadcast_to(np.float32([1, 0, 0]), (9, 9, 9, 3)))
    seeds = [[0, 5.5, 4], [0, 1, 1], [0, 8, 8]]
    lines = east.trace(seeds, solid="sphere:4,4,4:2.5", stop_at=["box:3,0,0:4,2,2", "plane:7,0,0:1,0,0"], last=True)
    assert_allclose(lines.points[:, 0], [2, 3, 7])
    assert lines["surface"][:, 1].tolist() == ["sphere:4,4,4:2.5", "box:3,0,0:4,2,2", "plane:7,0,0:1,0,0"]
    assert np.isnan(east.probe([4, 4, 4], solid="sphere:4,4,4:2.5")).all()
    with pytest.raises(flowtrace.Error, match="the form is box:P:P"):
        east.trace(seeds, stop_at="box:0,0,0")


def test_seeds_on_a_face_give_residence_times():
    field = flowtrace.Field(np.full((9, 4), 2.0), np.zeros((9, 4)))
    (outlet,) = field.trace("face:x-:10", last=True).summary["sources"][0]["outlets"]
    assert outlet["face"] == "x+"
    assert_allclose([outlet["flux"], outlet["mean_time"], outlet["time_percentiles"]["50"]], [6, 4, 4], rtol=1e-5)


def test_even_lines_go_both_ways_and_end_crowded(spin):
    lines = flowtrace.Field(spin[:, :, :1]).trace("even:1")
    radii = sorted(np.hypot(*(line[0, :2] - 4)) for line in lines)
    assert np.diff(radii[:3]) == pytest.approx(1, abs=0.05)
    assert set(lines.stop.ravel()) == {"boundary", "crowded"}
