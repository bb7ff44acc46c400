"""Lines as CF trajectories: the .nc, and to_xarray()."""

import dataclasses
import datetime
import json
from pathlib import Path

import cftime
import flowtrace
import numpy as np
import pytest
import xarray
from numpy.testing import assert_allclose, assert_array_equal

SEEDS = [[1, 1, 5], [2.99, 1, 5], [9, 9, 9]]


def ocean(clock="hours since 2020-02-28", calendar="standard", times=(0, 24, 48), z=None, **scalars):
    """A current of 0.5 m/s to the east."""
    axes = {
        "time": (times, {"units": clock, "calendar": calendar}),
        "lev": ([0, 10], z or {"units": "m", "positive": "down"}),
        "lat": ([0, 1, 2], {"units": "degrees_north"}),
        "lon": ([0, 1, 2, 3], {"units": "degrees_east"}),
    }
    arrays = {"u": (50, "cm/s"), "v": (0, "cm/s")} | {name: (7, unit) for name, unit in scalars.items()}
    dataset = xarray.Dataset(
        {name: (list(axes), np.full((3, 2, 3, 4), 1.0 * n), {"units": unit}) for name, (n, unit) in arrays.items()},
        {name: (name, np.array(values, float), attributes) for name, (values, attributes) in axes.items()},
    )
    return flowtrace.from_xarray(dataset, field="u,v")


def opened(lines, engine="netcdf4"):
    lines.save("lines.nc")
    dataset = xarray.load_dataset("lines.nc", engine=engine)
    xarray.testing.assert_identical(dataset, lines.to_xarray())
    return dataset


def units(dataset, names):
    return [dataset[name].attrs.get("units") for name in names.split()]


@pytest.mark.parametrize("engine", ["netcdf4", "scipy"])
def test_drifters(engine):
    lines = ocean(salt="psu").trace(SEEDS, pathlines=True, max_time="1d", attr="speed,length,salt,face,velocity")
    ds = opened(lines, engine)
    assert set(ds.coords) == {"lon", "lat", "z", "time", "trajectory", "end"}
    assert ds["stop"].sel(end="forward").values.tolist() == ["time", "boundary", "outside"]
    assert ds["face"].sel(end="forward", trajectory=1) == "x+"
    assert ds["z"].attrs == {"units": "m", "standard_name": "depth", "positive": "down", "axis": "Z"}
    assert units(ds, "lon t speed velocity length salt") == ["degrees_east", "s", "m s-1", "m s-1", "m", "psu"]
    last = ds.isel(obs=ds["rowSize"].values[0] - 1)
    assert last["time"] == np.datetime64("2020-02-29")
    assert_allclose([last["speed"], last["length"]], [0.5, 43200], 1e-5)
    ds.to_netcdf("again.nc")


@pytest.mark.parametrize("calendar", ["standard", "proleptic_gregorian", "julian", "noleap", "all_leap", "360_day"])
@pytest.mark.parametrize("pathlines", [True, False])
def test_dates_are_exact_in_each_calendar(calendar, pathlines):
    clock = "days since 0001-01-01"
    start = cftime.datetime(2020, 2, 28, 1, calendar=calendar)
    field = ocean(clock, calendar, cftime.date2num(start, clock) + np.array([-3, 0, 3]))
    job = {"time": "2020-02-28T01:00", "max_time": "1d", "step": "8h", "direction": "both"}
    lines = field.trace(SEEDS[:1], pathlines=pathlines, **job)
    want = [(start + datetime.timedelta(hours=hours)).isoformat() for hours in range(-24, 25, 8)]
    assert [time.isoformat() for time in opened(lines)["time"].to_index()] == want


@pytest.mark.parametrize("calendar, date", [("utc", "2017-01-01T00:01:00"), ("tai", "2017-01-01T00:01:01")])
def test_a_leap_second_counts_where_there_is_one(calendar, date):
    field = ocean("seconds since 2016-12-31 23:59", calendar, [0, 100, 200])
    lines = field.trace(SEEDS[:1], pathlines=True, max_time=121, last=True)
    assert opened(lines)["time"] == np.datetime64(date)


@pytest.mark.parametrize("pathlines", [True, False])
@pytest.mark.parametrize("method", ["rk4", "rk45"])
def test_a_point_every_hour(method, pathlines):
    field = ocean("days since 1900-01-01", times=43829 + np.array([0.5, 12.5, 24.5]) / 24)
    lines = field.trace(SEEDS[:1], pathlines=pathlines, method=method, step="17min", max_time="4h", interval="1h")
    assert_array_equal(opened(lines)["time"], np.datetime64("2020-01-01T00:30") + np.arange(5) * np.timedelta64(1, "h"))


def test_lines_whose_t_is_a_length_have_no_dates():
    ds = opened(ocean().trace(SEEDS, steps=5, every=2, attr="time"))
    assert "time" not in ds.coords and units(ds, "t t_end time") == ["m", "m", "s"]
    assert_array_equal(ds["step"][:4], [0, 2, 4, 5])


@pytest.mark.parametrize(
    "z, want",
    [
        ({"units": "m", "positive": "up"}, ["height", "up"]),
        ({"units": "km", "standard_name": "altitude"}, ["altitude", "up"]),
        ({"units": "hPa", "standard_name": "air_pressure"}, ["air_pressure", "down"]),
    ],
)
def test_what_z_is(z, want):
    got = opened(ocean(z=z).trace(SEEDS, steps=1))["z"]
    assert [got.units, got.standard_name, got.positive] == [z["units"], *want]


def test_a_box_has_the_units_of_its_file(spin):
    field = flowtrace.Field(spin, units={"x": "km", "y": "km", "z": "km", "vectors": "m/s"})
    ds = opened(field.trace([[6, 4, 1]], max_length="3km", attr="length,speed,vorticity,cartesian"))
    assert units(ds, "x z t length speed vorticity cartesian") == ["km", "km", "km", "km", "m s-1", "s-1", "km"]
    last = ds.isel(obs=-1)
    assert_allclose([last["t"], last["length"], last["speed"], last["vorticity"][2]], [3, 3, 2, 0.002], 1e-3)


def test_scalars_keep_their_text_and_hide_nothing():
    scalars = {"obs": "-", "t_end": "°C", "-sea level": "m", "rowSize": "1"}
    ds = opened(ocean(**scalars).trace(SEEDS[:1], steps=2, attr=list(scalars)))
    for name in scalars:
        assert ds["attr_" + name].long_name == name and (ds["attr_" + name] == 7).all()
    assert units(ds, "attr_obs attr_t_end") == [None, "°C"] and ds["rowSize"] == 3


def test_a_date_of_another_calendar_and_no_lines():
    date = cftime.datetime(2020, 2, 30, calendar="360_day")
    lines = ocean(calendar="360_day").trace(SEEDS, time=xarray.DataArray(date), max_time="1h")
    assert lines.to_xarray()["time"].values[0] == date
    assert lines[:0].to_xarray().sizes["obs"] == 0


def test_no_lines_and_large_ids():
    lines = ocean().trace({"lon": [1, 2], "lat": [1, 1], "id": [5, 2**40]}, pathlines=True, steps=2)
    assert opened(lines)["trajectory"].values.tolist() == [5, 2**40]
    assert opened(lines[:0]).sizes == {"trajectory": 0, "obs": 0, "end": 2}


def test_shards_carry_dates_and_units():
    field, job = ocean(calendar="noleap", salt="psu"), {"max_time": "2h", "time": "1d", "attr": "salt"}
    field.trace("disk:1,1,5:1,0,0:0.00001:9", o="whole.nc", **job)
    for i in range(2):
        field.trace("disk:1,1,5:1,0,0:0.00001:9", shard=f"{i}/2", o=f"{i}.npz", **job)
    merged = flowtrace.merge("0.npz", "1.npz", o="merged.nc")
    assert opened(merged)["time"][0] == cftime.DatetimeNoLeap(2020, 3, 1)
    assert Path("merged.nc").read_bytes() == Path("whole.nc").read_bytes() == Path("lines.nc").read_bytes()


def test_keeping_a_part_keeps_the_coordinates():
    ocean().trace(SEEDS, pathlines=True, steps=2, keep="stop", o="lines.nc")
    ds = xarray.load_dataset("lines.nc")
    assert set(ds) == {"stop", "rowSize"} and {"lon", "lat", "z", "time"} < set(ds.coords)


def test_an_earlier_pickle_keeps_its_dates():
    lines = ocean().trace(SEEDS, pathlines=True, max_time="1h")
    schema = json.loads(lines._result.schema)
    del schema["Units"], schema["Pathlines"]
    earlier = flowtrace.Lines(dataclasses.replace(lines._result, schema=json.dumps(schema)))
    assert_array_equal(earlier.to_xarray()["time"], lines.to_xarray()["time"])


def test_lines_are_no_volume():
    ocean().trace(SEEDS, steps=2, attr="velocity", o="lines.nc")
    with pytest.raises(flowtrace.Error, match="lines.nc: it holds trajectories"):
        flowtrace.open("lines.nc")
