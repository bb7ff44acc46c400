"""Write plain HDF5 and openPMD test files into the folder given."""

import sys
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from cases import NT, NX, NY, NZ, Array, Cases, X, Y, Z, field

cases = Cases(Path(sys.argv[1]))
F = field()
SERIES = field((NT, NZ, NY, NX))


def create(name: str, vectors: Array | None = None, **members: Any) -> Any:
    return h5py.File(cases.add(name + ".h5", vectors, **members), "w")


def triple(group: Any, values: Array, names: str = "uvw") -> None:
    for c in range(values.shape[-1]):
        group[names[c]] = values[..., c]


def encodings() -> None:
    for code in ["f2", "f4", "f8", "g", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]:
        for name, order in [("little", "<"), ("big", ">")]:
            for compression in [None, "gzip"]:
                with create(f"{code}_{name}_{compression}", F) as f:
                    f.create_dataset("velocity", data=F.astype(order + code), compression=compression)
    filters: dict[str, dict[str, Any]] = {
        "lzf": {"compression": "lzf", "chunks": (5, 4, 4, 3)},
        "lzf_all": {"compression": "lzf", "shuffle": True, "fletcher32": True},
        "lzf_skipped": {"compression": "lzf", "chunks": (1, 1, 1, 1)},
        "szip": {"compression": "szip"},
        "scaleoffset": {"scaleoffset": 0, "compression": "gzip"},
        "growing": {"maxshape": (None,) * 4, "chunks": (9, 9, 9, 9)},
    }
    for name, how in filters.items():
        with create(name, F) as f:
            f.create_dataset("velocity", data=F.astype("i4"), **how)
    versions: dict[str, dict[str, Any]] = {
        "v110": {"libver": ("v110", "v110")},
        "user_block": {"userblock_size": 8192},
        "tracked": {"track_order": True},
    }
    for name, how in versions.items():
        with h5py.File(cases.add(name + ".h5", F), "w", **how) as f:
            f.create_dataset("velocity", data=F, compression="gzip", chunks=(2, 2, 2, 3))
    with create("no_default_fill", F * 0 + 65535) as f:
        f["velocity"] = np.full(F.shape, 65535, "u2")


def shapes() -> None:
    large = field((30, 50, 70))
    for name, expected, stored in [
        ("first", F, np.moveaxis(F, -1, 0)),
        ("plane", F[0, ..., :2], F[0, ..., :2]),
        ("series", SERIES, SERIES),
        ("short_series", SERIES[:2], np.moveaxis(SERIES[:2], -1, 1)),
    ]:
        with create(name, expected) as f:
            f["data/velocity"] = stored
    with create("transposed", large, Order="xyz") as f:
        f["velocity"] = large.transpose(2, 1, 0, 3)
    with create("thin", F[:3]) as f:
        triple(f, F[:3])
    with create("three_snapshots", SERIES[:3]) as f:
        triple(f, SERIES[:3])
    with create("group", F, Field="/fields/B") as f:
        triple(f.create_group("fields/B"), F, "xyz")


def coordinates() -> None:
    for name, stored in [("loose", F), ("loose_xyz", F.transpose(2, 1, 0, 3))]:
        with create(name, F, Axes=[X, Y, Z], Times=[2.5]) as f:
            triple(f, stored)
            f.update({"grid/x": X, "grid/y": Y, "grid/z": Z, "time": 2.5})
    with create("loose_time", SERIES[:, :1, ..., :2], Axes=[X, Y, None], Times=[0, 1, 2, 5]) as f:
        triple(f, SERIES[:, 0, ..., :2])
        f.update({"x": X, "y": Y, "t": [0, 1, 2, 5]})
    with create("edges", F, Axes=[np.arange(NX) + 0.5, None, None]) as f:
        triple(f, F)
        f["x"] = np.arange(NX + 1)
    with create("misfit", F, Warning="x does not fit") as f:
        triple(f, F)
        f["x"] = np.arange(40)
    with create("matlab_lists", F, Axes=[X, Y, Z]) as f:
        triple(f, F)
        f.update({"x": X[None], "y": Y[None], "z": Z[:, None]})
    with create("spacing", F, Warning='"spacing" is not used') as f:
        triple(f, F)
        f.attrs["spacing"] = 0.5
    with create("labels", F) as f:
        f["velocity"] = F.transpose(2, 0, 1, 3)
        for dim, label in zip(f["velocity"].dims, "xzy", strict=False):
            dim.label = label
    for name, scale, members in [
        ("one_scale", Z, {"vectors": F, "Axes": [None, None, Z]}),
        ("short_scale", Z[:2], {"Error": "2 coordinates"}),
    ]:
        with create(name, **members) as f:  # type: ignore[arg-type]
            f.update({"velocity": F, "scales/a": scale})
            f["scales/a"].make_scale()
            f["velocity"].dims[0].attach_scale(f["scales/a"])


def meshgrids() -> None:
    for indexing, order in [("xy", (1, 2, 0, 3)), ("ij", (2, 1, 0, 3))]:
        for sparse in False, True:
            with create(f"meshgrid_{indexing}_{sparse}", F, Axes=[X, Y, Z]) as f:
                f["fields/velocity"] = F.transpose(order)
                for name, values in zip("XYZ", np.meshgrid(X, Y, Z, indexing=indexing, sparse=sparse), strict=True):  # type: ignore[arg-type]
                    f.create_dataset("grid/" + name, data=values, compression="gzip", chunks=(1, 1, 1))
    cases.add("meshgrid_xy_False.h5", F, Order="zyx", Warning="-axes zyx is ignored")
    with create("meshgrid_series", SERIES[:, :1, ..., :2], Axes=[X, Y, None], Times=[0, 1, 2, 5]) as f:
        triple(f, SERIES[:, 0, ..., :2].swapaxes(1, 2))
        f.update(dict(zip("xy", np.meshgrid(X, Y, indexing="ij"), strict=True)), t=[0, 1, 2, 5])
    z, y, x = np.indices((NZ, NY, NX))
    with create("named_like_axes", np.stack([-y, x, z], -1), Field="B", Axes=[np.arange(NX), None, None]) as f:
        f.update({"B/x": -y, "B/y": x, "B/z": z})


def vtkhdf() -> None:
    def image(name: str, vectors: Array | None, last: list[int], **members: Any) -> Any:
        f = create(name, vectors, **members)
        f.create_group("VTKHDF").attrs.update(
            Version=[2, 0], Type=np.bytes_("ImageData"), WholeExtent=[2, 2 + last[0], 0, last[1], 0, last[2]],
            Origin=[10.0, 20, 30], Spacing=[0.5, 2, 4], Direction=np.eye(3).ravel())
        return f

    axes = [11 + np.arange(NX) / 2, 20 + 2 * np.arange(NY), 30 + 4 * np.arange(NZ)]
    with image("vtk_points", F, [NX - 1, NY - 1, NZ - 1], Axes=axes) as f:
        f.update({"VTKHDF/PointData/a": F + 1, "VTKHDF/PointData/b": F})
        f["VTKHDF/PointData"].attrs["Vectors"] = np.bytes_("b")
    with image("vtk_cells", F[0], [NX, NY, 0], Axes=[axes[0] + 0.25, axes[1] + 1, [30]]) as f:
        f["VTKHDF/CellData/a"] = F[0]
    with image("vtk_steps", SERIES[[0, 2]], [NX - 1, NY - 1, NZ - 1], Times=[1, 3]) as f:
        f.update({"VTKHDF/PointData/a": SERIES, "VTKHDF/Steps/Values": [1, 3]})
        f["VTKHDF/Steps/PointDataOffsets/a"] = [0, 2]
    with image("vtk_misfit", None, [NX, NY, NZ], Error="does not fit") as f:
        f["VTKHDF/PointData/a"] = F
    with image("vtk_mesh", None, [1, 1, 1], Error="UnstructuredGrid", Unsupported=True) as f:
        f["VTKHDF"].attrs["Type"] = np.bytes_("UnstructuredGrid")


def oddities() -> None:
    """libnetcdf 4.9.0 aborts on, refuses or misreads each of these."""
    with create("clutter", F, Field="velocity", Warning="/dangling leads nowhere") as f:
        f.update({"velocity": F, "mask": F[..., 0] > 5, "complex": F * 1j,
                  "null": h5py.Empty("f4"), "none": np.zeros((0, 3))})
        f.update({"records": np.zeros((4, 4), "f4,i2"), "loop": f["/"],
                  "dangling": h5py.SoftLink("/nothing"), "text": "words"})
        f["velocity"].attrs.update({"matrix": np.eye(3), "flag": True, "null": h5py.Empty("f4"),
                                    "reference": f["mask"].ref})
    with create("linked", F) as f:
        f["velocity"] = h5py.ExternalLink("lzf.h5", "/velocity")
    with create("virtual", Error="virtual dataset", Unsupported=True) as f:
        layout = h5py.VirtualLayout(F.shape, "f8")
        layout[:] = h5py.VirtualSource("absent.h5", "velocity", F.shape)
        f.create_virtual_dataset("velocity", layout)
    with create("external", Error="external raw files", Unsupported=True) as f:
        f.create_dataset("velocity", F.shape, "f8", external=[("absent.raw", 0, F.nbytes)])
    with create("complex", Error="complex numbers", Unsupported=True) as f:
        f["velocity"] = F * 1j
    with create("polar", Error="-coords spherical") as f:
        f.update({"velocity": F[0], "r": np.arange(NX), "theta": np.arange(NY)})
    with create("tokamak", F, Axes=[X, Y, Z]) as f:
        f.update({name: F[..., c].transpose(2, 0, 1) for c, name in enumerate(["B_R", "B_phi", "B_Z"])})
        f.update({"R": X, "phi": Y, "Z": Z})
    with create("polar_meshgrids", F, Axes=[X, Y, Z]) as f:
        f.update({name: F[..., c].T for c, name in enumerate(["ur", "uphi", "uz"])})
        f.update(zip(["r", "phi", "z"], np.meshgrid(X, Y, Z, indexing="ij"), strict=True))
    with create("polar_groups", F, Axes=[X, Y, Z]) as f:
        f.update({"B/r": F[..., 0], "B/phi": F[..., 1], "B/z": F[..., 2], "grid/r": X, "grid/phi": Y, "grid/z": Z})
    with create("blocks", Error="Athena++", Unsupported=True) as f:
        f.attrs["NumMeshBlocks"] = 4


def mesh(f: Any, iteration: int, stored: Array, labels: str, positions: Any = 0, **attributes: Any) -> Any:
    """Write the record B. Its lists of spacings and offsets follow the labels."""
    f.attrs.update(openPMD=np.bytes_("1.1.0"), basePath=np.bytes_("/data/%T/"), meshesPath=np.bytes_("fields/"))
    record = f.create_group(f"data/{iteration}/fields/B")
    f[f"data/{iteration}"].attrs.update(time=float(iteration), timeUnitSI=0.25)
    record.attrs.update(
        geometry=np.bytes_("cartesian"),
        dataOrder=np.bytes_("C"),
        axisLabels=np.array(list(labels), "S"),
        gridSpacing=[{"x": 1.0, "y": 2.0, "z": 4.0}[a] for a in labels],
        gridGlobalOffset=[{"x": 10.0, "y": 20.0, "z": 30.0}[a] for a in labels],
        gridUnitSI=0.5,
    )
    record.attrs.update(attributes)
    for c, position in enumerate(np.broadcast_to(positions, (3, len(labels)))):
        record["xyz"[c]] = stored[..., c]
        record["xyz"[c]].attrs.update(unitSI=2.0, position=position.astype(np.longdouble))
    return record


def openpmd() -> None:
    axes = [5 + np.arange(NX) / 2, 10 + np.arange(NY), 15 + 2 * np.arange(NZ)]
    with create("iterations", SERIES * 2, Axes=axes, Times=[0, 5, 25, 50]) as f:
        for iteration, values in zip([0, 20, 100, 200], SERIES, strict=True):
            mesh(f, iteration, values.transpose(2, 1, 0, 3), "xyz")
    cases.add("iterations.h5", SERIES[2] * 2, Field="/data/100/fields/B", Times=[25])
    with create("fortran", F * 2, Axes=axes, Field="B") as f:
        mesh(f, 1, F, "xyz", dataOrder="F")
    with create("centred", F * 2, Axes=[axes[0] + 0.25, axes[1] + 0.5, axes[2] + 1]) as f:
        mesh(f, 1, F, "zyx", 0.5)
    with create("constant", F[:, :1] * [2, 0, 2] + [0, 6, 0], Axes=[axes[0], None, axes[2]]) as f:
        record = mesh(f, 1, F[:, 0], "zx")
        del record["y"]
        record.create_group("y").attrs.update(value=3.0, shape=[NZ, NX], unitSI=2.0, position=[0.0, 0.0])
    with create("yee", Error="staggered", Unsupported=True) as f:
        mesh(f, 1, F, "zyx", np.eye(3) / 2)
    with create("modes", Error="thetaMode", Unsupported=True) as f:
        mesh(f, 1, F, "zyx", geometry="thetaMode")
    with create("window", Error="grid moves", Unsupported=True) as f:
        mesh(f, 1, F, "zyx")
        mesh(f, 2, F, "zyx", gridGlobalOffset=[0.0, 0.0, 0.0])


for part in [encodings, shapes, coordinates, meshgrids, vtkhdf, oddities, openpmd]:
    part()
cases.save()
