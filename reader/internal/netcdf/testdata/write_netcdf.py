"""Write NetCDF test files into the folder given."""

import sys
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
from cases import NT, NX, NY, NZ, Array, Cases, X, Y, Z, field

cases = Cases(Path(sys.argv[1]))
ZYX = ("z", "y", "x")
F = field()
SERIES = field((NT, NZ, NY, NX))


def create(path: str, kind: Any = "NETCDF4") -> Any:
    return netCDF4.Dataset(path, "w", format=kind)


def put(group: Any, name: str, dims: tuple[str, ...], values: Any, how: dict[str, Any] | None = None,
        **attributes: Any) -> None:
    """Write a variable as it is, and the dimensions that are new."""
    values = np.asarray(values)
    for dim, length in zip(dims, values.shape, strict=True):
        if dim not in group.dimensions:
            group.createDimension(dim, length)
    variable = group.createVariable(name, values.dtype, dims, **(how or {}))
    variable.setncatts(attributes)
    variable.set_auto_maskandscale(False)
    variable[...] = values


def triple(group: Any, dims: tuple[str, ...], values: Array, how: dict[str, Any] | None = None,
           **attributes: Any) -> None:
    for c in range(values.shape[-1]):
        put(group, "uvw"[c], dims, values[..., c], how, **attributes)


def encodings() -> None:
    classic = ["i1", "i2", "i4", "f4", "f8"]
    for kind in ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4_CLASSIC", "NETCDF4"]:
        for dtype in classic + ["u1", "u2", "u4", "i8", "u8"] * (kind in ("NETCDF4", "NETCDF3_64BIT_DATA")):
            values = SERIES - 50 * (dtype[0] != "u")
            with create(cases.add(f"{kind}_{dtype}.nc", values, Times=[0, 3600, 10800, 14400]), kind) as d:
                d.createDimension("time", None)
                put(d, "time", ("time",), [0.0, 1, 3, 4], units="hours since 2000-01-01", calendar="noleap")
                triple(d, ("time", *ZYX), values.astype(dtype), units="m/s")
    filters: dict[str, dict[str, Any]] = {
        "contiguous": {"contiguous": True},
        "chunks": {"chunksizes": (2, 4, 3)},
        "zlib": {"compression": "zlib", "shuffle": False},
        "shuffled": {"compression": "zlib", "chunksizes": (2, 4, 3)},
        "summed": {"compression": "zlib", "fletcher32": True, "chunksizes": (3, 3, 3)},
        "sum_only": {"fletcher32": True},
        "zstd": {"compression": "zstd", "chunksizes": (5, 4, 4)},
        "bzip2": {"compression": "bzip2"},
        "szip": {"compression": "szip"},
    }
    for name, how in filters.items():
        for dtype, endian in [("<f4", "little"), (">f8", "big"), (">i2", "big")]:
            with create(cases.add(f"{name}_{dtype[1:]}.nc", F)) as d:
                triple(d, ZYX, F.astype(dtype), how | {"endian": endian})
    large = field((20, 90, 130))
    slabs: list[tuple[str, dict[str, Any]]] = [("NETCDF3_CLASSIC", {}), ("NETCDF4", {}),
                                               ("NETCDF4", {"chunksizes": (13, 80, 100)})]
    for i, (kind, how) in enumerate(slabs):
        with create(cases.add(f"slabs_{i}.nc", large), kind) as d:
            triple(d, ZYX, large, how)


def packing() -> None:
    """netCDF4's own unpacking is the reference."""
    f4, i2 = np.float32, np.int16
    variants: dict[str, tuple[Array, dict[str, Any], dict[str, Any]]] = {
        "single": (F.astype("i2"), {"fill_value": 7}, {"scale_factor": f4(0.013), "add_offset": f4(-3.7)}),
        "double": (F.astype("i2"), {},
                   {"scale_factor": 0.013, "add_offset": -3.7, "missing_value": np.array([3, 4, 5], i2)}),
        "unsigned": ((F * 2.5).astype("u1").view("i1"), {"fill_value": -56},
                     {"_Unsigned": "true", "scale_factor": 0.5}),
        "range": (F.astype("f4"), {}, {"valid_range": np.array([3, 95], f4)}),
        "min_max": (F.astype("i2"), {}, {"valid_min": i2(2), "valid_max": i2(97), "scale_factor": -2.0}),
        "default": (np.where(F == 9, netCDF4.default_fillvals["f4"], F).astype("f4"), {}, {}),
        "default_double": (np.where(F == 9, netCDF4.default_fillvals["f8"], F), {}, {}),
        "default_short": (np.where(F == 9, -32767, F).astype("i2"), {}, {}),
        "huge_fill": (np.where(F == 9, 1e300, F), {"fill_value": 1e300}, {}),
    }
    for name, (stored, how, attributes) in variants.items():
        with create(str(cases.folder / f"{name}.nc"), "NETCDF3_CLASSIC") as d:
            triple(d, ZYX, stored, how, **attributes)
        with netCDF4.Dataset(cases.folder / f"{name}.nc") as d:
            values = np.stack([d[c][:].astype("f8").filled(np.nan) for c in "uvw"], -1)
        assert np.isnan(values).any(), name
        cases.add(f"{name}.nc", values)
    holed = np.where(F == 9, np.nan, F)
    with create(cases.add("wide_missing.nc", holed)) as d:
        triple(d, ZYX, np.where(F == 9, 1e20, F).astype("f4"), missing_value=1e20)
    with create(cases.add("narrow_missing.nc", holed)) as d:
        triple(d, ZYX, np.where(F == 9, 1e20, F), missing_value=f4(1e20))
    extremes = np.where(F == 9, 1e-42, np.where(F == 10, np.inf, F))
    with create(cases.add("extremes.nc", extremes)) as d:
        triple(d, ZYX, extremes)
    with create(cases.add("unpacked_range.nc", np.where(F > 90, np.nan, F / 2 + 100))) as d:
        triple(d, ZYX, F.astype("i2"), scale_factor=f4(0.5), add_offset=f4(100), valid_range=np.array([100, 145], f4))


def unwritten() -> None:
    expected = SERIES.copy()
    expected[2:, ..., 1] = np.nan
    expected[:, 2:, ..., 2] = np.nan
    with create(cases.add("unwritten.nc", expected)) as d:
        d.createDimension("time", None)
        put(d, "u", ("time", *ZYX), SERIES[..., 0])
        d.createVariable("v", "f4", ("time", *ZYX))[:2] = SERIES[:2, ..., 1]
        d.createVariable("w", "f4", ("time", *ZYX), zlib=True, chunksizes=(1, 2, 3, 3))[:, :2] = SERIES[:, :2, ..., 2]


def orders() -> None:
    with create(cases.add("by_names.nc", F, Axes=[X, Y, Z])) as d:
        triple(d, ("x", "z", "y"), F.transpose(2, 0, 1, 3))
        for name, values in zip("xyz", [X, Y.astype("f4"), Z.astype("i4")], strict=True):
            put(d, name, (name,), values)
    with create(cases.add("by_attributes.nc", F, Axes=[X, Y, Z], LonLat=True, Field="u,v,w")) as d:
        triple(d, ("a", "b", "c"), F.transpose(1, 2, 0, 3))
        put(d, "a", ("a",), Y, units="degrees_north")
        put(d, "b", ("b",), X, standard_name="longitude", units="degrees")
        put(d, "c", ("c",), Z, axis="Z", bounds="edges")
        put(d, "edges", ("c", "two"), np.zeros((NZ, 2)))
    with create(cases.add("other_names.nc", F, Axes=[X, Y, Z]), "NETCDF3_CLASSIC") as d:
        triple(d, ("d0", "d1", "d2"), F.transpose(2, 1, 0, 3))
        for name, dim, values in zip("xyz", ["d0", "d1", "d2"], [X, Y, Z * 1.0], strict=True):
            put(d, name, (dim,), values)
    with create(cases.add("unnamed.nc", F)) as d:
        triple(d, ("a", "b", "c"), F)
    cases.add("unnamed.nc", F.transpose(2, 1, 0, 3), Order="xyz")
    cases.add("chunks_f4.nc", F.transpose(2, 1, 0, 3), Order="xyz")
    for name, dims, values in [
        ("last", ("time", *ZYX, "n"), SERIES),
        ("first", ("component", "time", *ZYX), np.moveaxis(SERIES, -1, 0)),
        ("second", ("time", "n", *ZYX), np.moveaxis(SERIES, -1, 1)),
        ("time_last", ("n", *ZYX, "t"), SERIES.swapaxes(0, -1)),
    ]:
        with create(cases.add(f"components_{name}.nc", SERIES)) as d:
            put(d, "velocity", dims, values, {"zlib": True, "chunksizes": (2,) * 5})
    with create(cases.add("three_levels.nc", F[:3, ..., :2])) as d:
        triple(d, ("level", "y", "x"), F[:3, ..., :2])
    with create(cases.add("records.nc", SERIES[:, :1, ..., :2]), "NETCDF3_CLASSIC") as d:
        d.createDimension("n", None)
        triple(d, ("n", "a", "b"), SERIES[:, 0, ..., :2])
    with create(cases.add("one_member.nc", F, Times=[7200])) as d:
        triple(d, ("member", *ZYX), F[None], coordinates="valid")
        put(d, "valid", (), 2.0, units="hours since 2000-01-01")
    with create(cases.add("one_record_variable.nc", SERIES[:, :, :3] + 1), "NETCDF3_CLASSIC") as d:
        d.createDimension("time", None)
        put(d, "velocity", ("time", *ZYX, "comp"), SERIES[:, :, :3].astype("i1") + 1)
    with create(cases.add("named_like_a_dimension.nc", F)) as d:
        d.createDimension("v", 2)
        triple(d, ZYX, F)


def groups() -> None:
    with create(cases.add("groups.nc", F, Axes=[X, None, None])) as d:
        triple(d, ZYX, F)
        put(d, "x", ("x",), X)
        triple(d.createGroup("grp1"), ZYX, F + 1)
        inner = d.createGroup("data/B")
        for c, name in enumerate("xyz"):
            inner.createVariable(name, "f4", ZYX)[:] = F[..., c] + 2
    cases.add("groups.nc", F + 1, Field="grp1/u,grp1/v,grp1/w", Axes=[np.arange(NX), None, None])  # its own x
    cases.add("groups.nc", F + 2, Field="/data/B", Axes=[X, None, None])


def earth() -> None:
    plane = F[0, ..., :2]
    with create(cases.add("seam.nc", plane / 4, LonLat=True, Axes=[np.arange(345, 380, 5), Y, None])) as d:
        triple(d, ("lat", "lon"), plane * 25, units="cm s-1")
        put(d, "lon", ("lon",), np.arange(345, 380, 5) % 360, units="degrees_east")
        put(d, "lat", ("lat",), Y, units="degrees_north")
    with create(cases.add("depth.nc", F * [1, 1, -1])) as d:
        triple(d, ("d", "y", "x"), F, units="m/s")
        d["w"].standard_name = "upward_sea_water_velocity"
        put(d, "d", ("d",), Z, units="m", positive="down")
    with create(cases.add("projected.nc", plane, Warning="lambert_conformal_conic", UnitX=1000)) as d:
        triple(d, ("y", "x"), plane, units="m/s", grid_mapping="crs", coordinates="lon lat")
        put(d, "crs", (), 0, grid_mapping_name="lambert_conformal_conic")
        for name, values in [("x", X), ("y", Y)]:
            put(d, name, (name,), values, units="km")
        for name in ["lon", "lat"]:
            put(d, name, ("y", "x"), plane[..., 0])


def refused() -> None:
    def write(name: str, cause: str, u: tuple[str, ...], v: tuple[str, ...],
              *others: tuple[str, tuple[str, ...]]) -> None:
        with create(cases.add(f"{name}.nc", Error=cause, Unsupported=True)) as d:
            for variable, dims in [("u", u), ("v", v), *others]:
                put(d, variable, dims, field((5,) * len(dims))[..., 0])

    write("wrf", "WRF", ("Time", "south_north", "west_east_stag"), ("Time", "south_north_stag", "west_east"))
    write("roms", "ROMS", ("s_rho", "eta_u", "xi_u"), ("s_rho", "eta_rho", "xi_rho"))
    write("mitgcm", "MITgcm", ("k", "j", "i_g"), ("k", "j_g", "i"))
    write("nemo", "NEMO", ("depthu", "y", "x"), ("depthv", "y", "x"))
    write("curvilinear", "nav_lon and nav_lat", ("y", "x"), ("y", "x"),
          ("nav_lon", ("y", "x")), ("nav_lat", ("y", "x")))
    write("stations", "unstructured", ("time", "s"), ("time", "s"), ("lon", ("s",)), ("lat", ("s",)))
    write("mesh", "unstructured", ("time", "siglay", "nele"), ("time", "siglay", "nele"))
    write("ensemble", "member=5", ("member", "lat", "lon"), ("member", "lat", "lon"))
    with create(cases.add("no_records.nc", Error="no values")) as d:
        d.createDimension("time", None)
        triple(d, ("time", *ZYX), SERIES[:0])
    with create(cases.add("blosc.nc", Error="filter 32001", Unsupported=True)) as d:
        triple(d, ZYX, np.zeros((20, 20, 20, 3)), {"compression": "blosc_lz4"})


if __name__ == "__main__":
    for part in [encodings, packing, unwritten, orders, groups, earth, refused]:
        part()
    cases.save()
