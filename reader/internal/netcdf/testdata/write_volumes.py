"""Write one smooth field in the usual encodings.

Usage: write_volumes.py FOLDER SIZE [time]
With "time", print the seconds that netCDF4 takes to read each file, the best of three.
"""

import sys
import timeit
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import netCDF4
import numpy as np

folder, size = Path(sys.argv[1]), int(sys.argv[2])
folder.mkdir(exist_ok=True)
axis = np.linspace(0, 2 * np.pi, size, dtype="f4")
z, y, x = np.meshgrid(axis, axis, axis, indexing="ij")
vectors = {"u": np.sin(z) + np.cos(y + x), "v": np.sin(x) + np.cos(z + y), "w": np.sin(y) + np.cos(x + z)}
chunk = (min(size // 2, 64),) * 3

encodings: list[tuple[str, Any, str, dict[str, Any]]] = [
    ("classic", "NETCDF3_64BIT_OFFSET", "f4", {}),
    ("plain", "NETCDF4", "f4", {}),
    ("packed", "NETCDF4", "i2", {}),
    ("zlib", "NETCDF4", "f4", {"compression": "zlib", "complevel": 1, "chunksizes": chunk}),
]
for label, kind, dtype, how in encodings:
    with netCDF4.Dataset(folder / f"{label}.nc", "w", format=kind) as d:
        for name in "zyx":
            d.createDimension(name, size)
            d.createVariable(name, "f4", (name,))[:] = axis
        for name, values in vectors.items():
            variable = d.createVariable(name, dtype, ("z", "y", "x"), **how)
            variable.setncatts({"units": "m/s"} | ({"scale_factor": np.float32(1e-4)} if dtype == "i2" else {}))
            variable[:] = values
for label, compression in [("chunks", None), ("gzip", "gzip")]:
    with h5py.File(folder / f"{label}.h5", "w") as f:
        for name, values in vectors.items():
            f.create_dataset(name, data=values, chunks=chunk, compression=compression).attrs["units"] = "m/s"


def read(path: Path) -> list[Any]:
    with netCDF4.Dataset(path) as data:
        return [data[component][:] for component in vectors]


if sys.argv[3:] == ["time"]:
    for file in sorted(folder.iterdir()):
        print(file.name, min(timeit.repeat(partial(read, file), number=1, repeat=3)))
