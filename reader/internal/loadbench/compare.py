"""Loads one field from each binary format, with flowtrace and with the format's usual reader.

Every load is a process of its own, on a file in the page cache. Times leave out start-up and imports;
memory is the growth of the peak resident size, as a multiple of the field's 16 bytes a node.
Prints a Markdown table. Needs Linux, Go, NumPy, VTK, netCDF4, h5py and pynrrd.
"""

import argparse
import gzip
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import netCDF4
import nrrd
import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOImage import vtkMetaImageReader, vtkMetaImageWriter
from vtkmodules.vtkIOLegacy import vtkStructuredPointsReader, vtkStructuredPointsWriter
from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLImageDataWriter

Field = NDArray[np.float32]  # indexed [z, y, x, component]


def abc(n: int) -> Field:
    z, y, x = np.meshgrid(*[np.linspace(0, 2 * np.pi, n)] * 3, indexing="ij", sparse=True)
    a, b = np.sqrt(3), np.sqrt(2)
    parts = np.broadcast_arrays(a * np.sin(z) + np.cos(y), b * np.sin(x) + a * np.cos(z), np.sin(y) + b * np.cos(x))
    field = np.stack(parts, axis=-1, dtype=np.float32)
    # Each component is constant along one axis, which would compress as no real field does.
    field += np.random.default_rng(1).random(field.shape, dtype=np.float32) / 1000
    return field


def raw_bytes(field: Field) -> bytes:
    return np.array(field.shape[2::-1], "<i4").tobytes() + field.tobytes()


def components(field: Field) -> dict[str, Any]:
    return {name: np.ascontiguousarray(field[..., c]) for c, name in enumerate("uvw")}


def write_vtk(writer_class: Any, settings: dict[str, Any], path: Path, field: Field) -> None:
    image, array = vtkImageData(), numpy_to_vtk(field.reshape(-1, 3))
    image.SetDimensions(*field.shape[2::-1])
    array.SetName("v")
    (image.GetPointData().SetScalars if writer_class is vtkMetaImageWriter else image.GetPointData().SetVectors)(array)
    writer = writer_class()
    for name, value in settings.items():
        getattr(writer, "Set" + name)(value)
    writer.SetInputData(image)
    writer.SetFileName(str(path))
    writer.Write()


def read_vtk(reader_class: Any, path: Path) -> Any:
    reader = reader_class()
    reader.SetFileName(str(path))
    reader.Update()
    return reader


def write_netcdf(kind: Any, compressed: bool, path: Path, field: Field) -> None:
    with netCDF4.Dataset(path, "w", format=kind) as file:
        for name, size in zip("zyx", field.shape, strict=False):
            file.createDimension(name, size)
        for name, values in components(field).items():
            file.createVariable(name, "f4", ("z", "y", "x"), zlib=compressed)[:] = values


def read_netcdf(path: Path) -> Any:
    file = netCDF4.Dataset(path)
    return [file[name][:] for name in "uvw"]


def write_hdf5(path: Path, field: Field) -> None:
    with h5py.File(path, "w") as file:
        file.update(components(field))


@dataclass
class Format:
    file: str
    peer: str
    write: Callable[[Path, Field], object]
    read: Callable[[Path], object]


def vti(name: str, **settings: Any) -> Format:
    return Format(name, "VTK", partial(write_vtk, vtkXMLImageDataWriter, settings),
                  partial(read_vtk, vtkXMLImageDataReader))


def metaimage(name: str, compressed: bool) -> Format:
    return Format(name, "VTK", partial(write_vtk, vtkMetaImageWriter, {"Compression": compressed}),
                  partial(read_vtk, vtkMetaImageReader))


def nrrd_file(encoding: str) -> Format:
    return Format(f"{encoding}.nrrd", "pynrrd",
                  lambda p, f: nrrd.write(str(p), f.T, {"encoding": encoding}, compression_level=1),
                  lambda p: nrrd.read(str(p)))


FORMATS = [
    Format("plain.raw", "NumPy", lambda p, f: p.write_bytes(raw_bytes(f)), lambda p: np.fromfile(p, "<f4", offset=12)),
    Format("gzip.raw.gz", "gzip", lambda p, f: p.write_bytes(gzip.compress(raw_bytes(f), 1)),
           lambda p: gzip.decompress(p.read_bytes())),
    Format("c-order.npy", "NumPy", lambda p, f: np.save(p, np.ascontiguousarray(f.transpose(2, 1, 0, 3))), np.load),
    Format("fortran.npy", "NumPy", lambda p, f: np.save(p, f.T), np.load),
    Format("float64.npy", "NumPy", lambda p, f: np.save(p, f.transpose(2, 1, 0, 3).astype("f8", order="C")), np.load),
    Format("stored.npz", "NumPy", lambda p, f: np.savez(p, **components(f)), lambda p: dict(np.load(p))),
    Format("deflated.npz", "NumPy", lambda p, f: np.savez_compressed(p, **components(f)), lambda p: dict(np.load(p))),
    nrrd_file("raw"),
    nrrd_file("gzip"),
    metaimage("plain.mha", False),
    metaimage("zlib.mha", True),
    Format("binary.vtk", "VTK", partial(write_vtk, vtkStructuredPointsWriter, {"FileType": 2}),
           partial(read_vtk, vtkStructuredPointsReader)),
    vti("raw.vti", EncodeAppendedData=False, CompressorType=0),
    vti("base64.vti", CompressorType=0),
    vti("zlib.vti", EncodeAppendedData=False, CompressorType=1),
    vti("lz4.vti", EncodeAppendedData=False, CompressorType=2),
    Format("classic.nc", "netCDF4", partial(write_netcdf, "NETCDF3_64BIT_OFFSET", False), read_netcdf),
    Format("plain.nc", "netCDF4", partial(write_netcdf, "NETCDF4", False), read_netcdf),
    Format("zlib.nc", "netCDF4", partial(write_netcdf, "NETCDF4", True), read_netcdf),
    Format("plain.h5", "h5py", write_hdf5, lambda p: [values[:] for values in h5py.File(p).values()]),
]


def peak_bytes() -> int:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) << 10


def load_as_peer(path: Path) -> None:
    read = next(f.read for f in FORMATS if f.file == path.name)
    before, start = peak_bytes(), time.perf_counter()
    kept = read(path)  # freeing it is not part of the time
    print(time.perf_counter() - start, peak_bytes() - before, kept is not None)


def measure(command: list[str], repeats: int) -> tuple[float, float]:
    """The least seconds and the most bytes of several runs."""
    runs = [subprocess.check_output(command).split() for _ in range(repeats)]
    return min(float(run[0]) for run in runs), max(float(run[1]) for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=256, help="nodes along each axis")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", help="only the files whose names contain this")
    parser.add_argument("--peer", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.peer:
        load_as_peer(args.peer)
        return
    field, field_bytes = abc(args.n), 16 * args.n**3
    with tempfile.TemporaryDirectory() as folder:
        loader = f"{folder}/loadbench"
        subprocess.check_call(["go", "build", "-o", loader, "."], cwd=Path(__file__).parent)
        print("| file | usual reader | its seconds | flowtrace's | speed-up | its memory | flowtrace's |")
        print("|---" * 7 + "|")
        for entry in (f for f in FORMATS if args.only in f.file):
            path = Path(folder, entry.file)
            entry.write(path, field)
            theirs = measure([sys.executable, __file__, "--peer", str(path)], args.repeats)
            ours = measure([loader, str(path)], args.repeats)
            print(f"| {entry.file} | {entry.peer} | {theirs[0]:.3f} | {ours[0]:.3f} | {theirs[0] / ours[0]:.2f} "
                  f"| {theirs[1] / field_bytes:.2f} | {ours[1] / field_bytes:.2f} |", flush=True)
            path.unlink()


if __name__ == "__main__":
    main()
