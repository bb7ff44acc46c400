"""Write NetCDF files whose dimensions, times and coordinates could be misread, into the folder given."""

from typing import Any

import numpy as np
from cases import NT, NX, NY, NZ, X, Y, Z, field
from write_netcdf import ZYX, cases, create, put, triple

F = field()
SERIES = field((NT, NZ, NY, NX))
PLANE = F[0, ..., :2]
PLANES = SERIES[:, :1, ..., :2]
HOURS = "hours since 2000-01-01"


def further_dimensions() -> None:
    refusal: dict[str, Any] = {"Error": "-select season=I", "Unsupported": True}
    for name, labels in [("numbered", np.array([1, 3])), ("bare", None), ("labelled", np.array(["DJF", "JJA"]))]:
        with create(cases.add(f"seasons_{name}.nc", **refusal)) as d:
            triple(d, ("season", *ZYX), SERIES[:2])
            put(d, "geopotential", ("season", *ZYX), SERIES[:2, ..., 0])
            if labels is not None:
                put(d, "season", ("season",), labels)
        cases.add(f"seasons_{name}.nc", SERIES[1], Select="season=1")
    cases.add("seasons_numbered.nc", SERIES[:2], DT="5", Times=[0, 5])
    cases.add("seasons_bare.nc", Select="season=2", Error="from 0 to 1")
    cases.add("seasons_bare.nc", Select="season=0,z=1", Error='no further dimension "z"')
    with create(cases.add("two_of_something.nc", Error="-select q=I", Unsupported=True)) as d:
        put(d, "height", ("q", *ZYX), SERIES[:2, ..., 0])
        put(d, "q", ("q",), [0.1, 0.9])
    for dim, field_name in ("direction", ""), ("q", "velocity"):
        with create(cases.add(f"numbered_{dim}.nc", F, Field=field_name)) as d:
            put(d, "velocity", (*ZYX, dim), F)
            put(d, dim, (dim,), [1, 2, 3])
    with create(cases.add("surplus.nc", SERIES, Warning="q is taken as time")) as d:
        triple(d, ("q", *ZYX), SERIES)
    with create(cases.add("third.nc", F, Warning="q is taken as z")) as d:
        triple(d, ("q", "y", "x"), F)
    cases.add("third.nc", F, Order="zyx")
    with create(cases.add("third_crossed.nc", F, Warning="attribute axis")) as d:
        triple(d, ("q", "x", "y"), F.swapaxes(1, 2))
    cases.add("third.nc", F[2:3], Select="q=2")
    for order, members in [("xyz", {"vectors": F}), ("zyx", {"Error": "in that order", "Unsupported": True})]:
        with create(cases.add(f"labels_{order}.nc", **members)) as d:  # type: ignore[arg-type]
            put(d, "velocity", ("comp", *ZYX), np.moveaxis(F, -1, 0))
            put(d, "comp", ("comp",), np.array(list(order)))
    for name, height, warning in [("level", 10.0, ""), ("levels", 2.0, "z = 10 and")]:
        with create(cases.add(f"one_{name}.nc", PLANE, Warning=warning)) as d:
            for c, at in enumerate([10.0, height]):
                put(d, "uv"[c], (f"depth{'uv'[c]}", "y", "x"), PLANE[None, ..., c])
                put(d, f"depth{'uv'[c]}", (f"depth{'uv'[c]}",), [at], units="m")


def times() -> None:
    ramp, seconds = np.arange(NT, dtype="f8"), np.arange(NT) * 3600
    reference: dict[str, Any] = {"units": HOURS, "standard_name": "forecast_reference_time"}
    period: dict[str, Any] = {"units": "minutes", "standard_name": "forecast_period"}

    def series(name: str, dim: str, **members: Any) -> Any:
        d = create(cases.add(name + ".nc", PLANES, **members))
        triple(d, (dim, "y", "x"), PLANES[:, 0], units="m/s")
        return d

    for dim in "time", "obs":
        with series(f"other_name_{dim}", dim, Times=seconds) as d:
            put(d, dim, (dim,), np.arange(NT))
            put(d, "julian", (dim,), ramp, units=HOURS)
    with series("rivals", "time", Times=seconds, Warning="both hold times") as d:
        put(d, "start", ("time",), ramp, units=HOURS)
        put(d, "end", ("time",), ramp + 1, units=HOURS)
    with series("reference_and_period", "time", Times=seconds + 1800) as d:
        put(d, "time", ("time",), ramp, **reference)
        put(d, "step", (), 30.0, units="minutes")
    with series("periods", "step", Times=seconds + 7200) as d:
        put(d, "time", (), 2.0, **reference)
        put(d, "step", ("step",), ramp * 60, **period)
    with series("plain_periods", "step", Times=seconds + 7200) as d:
        put(d, "time", (), 2.0, units=HOURS)
        put(d, "step", ("step",), ramp, units="hours")
    with series("unused_period", "time", Times=seconds, Warning="step is not added") as d:
        put(d, "time", ("time",), ramp, units=HOURS)
        put(d, "step", (), 6.0, units="hours")
    with create(cases.add("forecasts.nc", Error="-select step=I", Unsupported=True)) as d:
        triple(d, ("time", "step", "y", "x"), SERIES[..., :2], units="m/s", coordinates="valid_time")
        put(d, "time", ("time",), ramp, **reference)
        put(d, "step", ("step",), np.arange(NZ) * 600.0, **period)
        put(d, "valid_time", ("time", "step"), ramp[:, None] + np.arange(NZ) * 10, units=HOURS)
    cases.add("forecasts.nc", SERIES[:, 1:2, ..., :2], Select="step=1", Times=seconds + 36000)
    cases.add("forecasts.nc", SERIES[2, :, None, ..., :2], Select="time=2", Times=np.arange(NZ) * 36000 + 7200)
    cases.add("forecasts.nc", SERIES[2, 1, ..., :2], Select="time=2,step=1", Times=[43200])


def coordinates() -> None:
    lon, lat = np.meshgrid(X, Y)
    with create(cases.add("meshgrid_degrees.nc", PLANE, LonLat=True, Axes=[X, Y, None])) as d:
        triple(d, ("y", "x"), PLANE.swapaxes(0, 1))
        put(d, "nav_lon", ("y", "x"), lon.T, units="degrees_east")
        put(d, "nav_lat", ("y", "x"), lat.T, units="degrees_north")
    with create(cases.add("meshgrid_z.nc", F, Axes=[X, Y, Z])) as d:
        triple(d, ZYX, F)
        put(d, "x", ("x",), X)
        put(d, "y", ("y",), Y)
        put(d, "depth", ("y", "x"), lon)
        put(d, "height", ZYX, np.broadcast_to(Z[:, None, None], F.shape[:3]))
    with create(cases.add("sorted_seam.nc", PLANE, LonLat=True, Warning="between 2 and 356")) as d:
        triple(d, ("lat", "lon"), PLANE)
        put(d, "lon", ("lon",), [0.0, 1, 2, 356, 357, 358, 359], units="degrees_east")
        put(d, "lat", ("lat",), Y, units="degrees_north")
    with create(cases.add("lacking.nc", PLANE, Warning="nav_lon, which the file lacks")) as d:
        triple(d, ("y", "x"), PLANE, coordinates="nav_lon nav_lat")
    with create(cases.add("depth_by_name.nc", F * [1, 1, -1])) as d:
        triple(d, ("d", "y", "x"), F, units="m/s")
        d["w"].positive = "up"
        put(d, "d", ("d",), Z, units="m", standard_name="depth")
    mappings: list[tuple[dict[str, Any], float, str]] = [
        ({"earth_radius": 3389500}, 3389500, ""),
        ({"earth_radius": "6371229"}, 6371229, ""),
        ({"earth_radius": "3389.5 km"}, 3389500, ""),
        ({"earth_radius": "large"}, 0, "is ignored"),
        ({"earth_radius": 3389.5}, 3389.5, "in metres"),
        ({"earth_radius": 6371.5}, 6371500, "in km"),
        ({"semi_major_axis": 3396000, "semi_minor_axis": 3375000}, 3389000, ""),
        ({"semi_major_axis": 6378137, "inverse_flattening": 298.257}, 0, ""),
    ]
    for i, (mapping, radius, warning) in enumerate(mappings):
        with create(cases.add(f"radius_{i}.nc", PLANE, LonLat=True, Radius=radius, Warning=warning)) as d:
            triple(d, ("lat", "lon"), PLANE, grid_mapping="crs")
            put(d, "crs", (), 0, **mapping)
            put(d, "lon", ("lon",), X, units="degrees_east")
            put(d, "lat", ("lat",), Y, units="degrees_north")


for part in [further_dimensions, times, coordinates]:
    part()
cases.save()
