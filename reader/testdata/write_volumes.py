"""write_volumes.py FOLDER: writes one field with NumPy, pynrrd and VTK in each of their encodings.

Prints a JSON list with what each file must read back as. The values are in a raw file beside it.
"""

import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nrrd
import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOImage import vtkMetaImageWriter

Array = NDArray[Any]
Case = dict[str, Any]

FOLDER = Path(sys.argv[1])
DIMS = (7, 5, 6)
ORIGIN, SPACING = (1.5, -2.0, 3.0), (0.5, 2.0, 0.25)
TYPES = ["f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
RANDOM = np.random.default_rng(1)


def field(dtype: str, shape: tuple[int, ...] = (*DIMS, 3)) -> Array:
    """Random values over the type's range, indexed [x, y, z, component]."""
    native = np.dtype(dtype).newbyteorder("=")
    if native.kind == "f":
        return (RANDOM.normal(size=shape) * 10.0 ** RANDOM.integers(-6, 4, size=shape)).astype(dtype)
    limits = np.iinfo(native)
    return RANDOM.integers(limits.min, limits.max, size=shape, dtype=native).astype(dtype)


def case(name: str, values: Array, axes: str = "", corner: Any = None) -> Case:
    if values.ndim == 3:
        values = values[:, :, np.newaxis]
    padded = np.zeros((*values.shape[:3], 3), "<f4")
    padded[..., : values.shape[3]] = values
    padded.transpose(2, 1, 0, 3).tofile(FOLDER / f"{name}.want")
    last = np.array(values.shape[:3]) - 1.0 if corner is None else np.array(corner)
    return {"File": name, "Axes": axes, "Dims": values.shape[:3], "LastNode": last.tolist()}


def numpy_cases() -> Iterator[Case]:
    layouts = itertools.product(["f2", *TYPES], "<>", "CF", [False, True], ["xyz", "zyx"])
    for kind, endian, order, first, axes in layouts:
        values = field(endian + kind)
        stored = values.transpose(2, 1, 0, 3) if axes == "zyx" else values
        name = f"{kind}-{ord(endian)}-{order}-{first}-{axes}.npy"
        np.save(FOLDER / name, (np.moveaxis(stored, 3, 0) if first else stored).copy("C" if order == "C" else "F"))
        yield case(name, values, axes)
    for version, shape in ((1, 0), (7, 5, 2)), ((2, 0), (7, 5, 3)), ((3, 0), (*DIMS, 2)):
        values, name = field("f8", shape), f"version-{version[0]}.npy"
        with open(FOLDER / name, "wb") as file:
            np.lib.format.write_array(file, values, version)
        yield case(name, values)
    for save in np.savez, np.savez_compressed:
        values, name = field("f8", (40, 30, 50, 3)), save.__name__
        save(FOLDER / f"{name}-together.npz", values, title=np.array("text"), time=2.5)
        yield case(f"{name}-together.npz", values)
        x, y, z = np.linspace(-1, 1, 40), np.geomspace(1, 8, 30), np.arange(50)[::-1]
        save(FOLDER / f"{name}-apart.npz", u=values[..., 0], v=np.asfortranarray(values[..., 1]), w=values[..., 2],
             x=x, y=y, z=z)
        yield case(f"{name}-apart.npz", values, corner=(1, 8, 0))


def nrrd_cases() -> Iterator[Case]:
    directions = np.array([[0, 0.5, 0], [-2, 0, 0.5], [0, 0, 0.25]])
    corner = ORIGIN + (np.array(DIMS) - 1) @ directions
    types = [*TYPES, ">f4", ">i2"]
    for kind, encoding, extension in itertools.product(types, ["raw", "ascii", "gzip", "bzip2"], ["nrrd", "nhdr"]):
        values, name = field(kind), f"{kind.replace('>', 'big')}-{encoding}.{extension}"
        header = {"encoding": encoding, "space": "left-posterior-superior", "space origin": ORIGIN,
                  "kinds": ["vector", "domain", "domain", "domain"],
                  "space directions": np.vstack([[np.nan] * 3, directions])}
        nrrd.write(str(FOLDER / name), np.moveaxis(values, 3, 0), header)
        yield case(name, values, corner=corner)
    for name, shape in ("bare.nrrd", (*DIMS, 3)), ("plane.nrrd", (7, 5, 2)):
        values = field("f4", shape)
        nrrd.write(str(FOLDER / name), values)
        yield case(name, values)


def metaimage_cases() -> Iterator[Case]:
    for kind, compressed, extension in itertools.product(TYPES[:8], [False, True], ["mha", "mhd"]):
        values, name = field(kind), f"{kind}-{compressed}.{extension}"
        image = vtkImageData()
        image.SetDimensions(*DIMS)
        image.SetOrigin(*ORIGIN)
        image.SetSpacing(*SPACING)
        image.GetPointData().SetScalars(numpy_to_vtk(values.transpose(2, 1, 0, 3).reshape(-1, 3), deep=True))
        writer = vtkMetaImageWriter()
        writer.SetInputData(image)
        writer.SetCompression(compressed)
        writer.SetFileName(str(FOLDER / name))
        writer.Write()
        yield case(name, values, corner=ORIGIN + (np.array(DIMS) - 1) * SPACING)


print(json.dumps([*numpy_cases(), *nrrd_cases(), *metaimage_cases()]))
