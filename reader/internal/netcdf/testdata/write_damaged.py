"""Write HDF5 files that libhdf5 opens, but whose dataset u leads it astray.

Usage: write_damaged.py FOLDER
"""

import struct
import sys
from pathlib import Path
from typing import Any

import h5py
import numpy as np

folder = Path(sys.argv[1])
values = np.random.default_rng(0).random((3, 64, 64, 64)).astype("f4")

# A node of the index of chunks starts so. Its first key, a chunk's size and place, leads to an address.
NODE, LEVEL, KEY, ADDRESS = b"TREE\1", 5, 24, 64
FLOAT32 = b"\x11\x20\x1f\0\4\0\0\0"


def write(name: str, **storage: Any) -> tuple[Path, bytearray]:
    path = folder / f"{name}.h5"
    with h5py.File(path, "w", libver="earliest") as f:
        for component, data in zip("uvw", values, strict=True):
            f.create_dataset(component, data=data, **{"chunks": (32, 32, 32)} | storage)
    return path, bytearray(path.read_bytes())


def damage(name: str, mark: bytes, offset: int, number: int, **storage: Any) -> None:
    path, file = write(name, **storage)
    struct.pack_into("<I", file, file.index(mark) + offset, number)
    path.write_bytes(file)


damage("wide_type", FLOAT32, 4, 4096, compression="gzip")
damage("long_chunk", struct.pack("<4I", 64, 64, 64, 4), 4, 1 << 14, chunks=(64, 64, 64), scaleoffset=3)
damage("short_chunk", NODE, KEY, 8)
damage("empty_chunk", NODE, KEY, 0, fletcher32=True)

path, file = write("index_cycle", compression="gzip")
node = file.index(NODE)
file[node + LEVEL] = 1
struct.pack_into("<Q", file, node + ADDRESS, node)
path.write_bytes(file)
