"""The library's own .nc as an xarray.Dataset. xarray alone opens no files: it would need netCDF4 or SciPy too."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

_TYPES = {2: "S1", 4: ">i4", 5: ">f4", 6: ">f8", 10: ">i8"}


class _Header:
    """Reads the header of a CDF-2 or a CDF-5 file, from start to end."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.count_bytes = 8 if file.read(4) == b"CDF\x05" else 4
        self.number()  # of records

    def number(self, size: int | None = None) -> int:
        return int.from_bytes(self.file.read(size or self.count_bytes), "big")

    def text(self) -> str:
        size = self.number()
        return self.file.read(size + -size % 4)[:size].decode()

    def names(self) -> Iterator[str]:
        """Yields the name of each item in a list. The caller reads the rest of it."""
        self.number(4)  # the list's tag
        for _ in range(self.number()):
            yield self.text()

    def attribute(self) -> Any:
        dtype = np.dtype(_TYPES[self.number(4)])
        if dtype.kind == "S":
            return self.text()
        return np.frombuffer(self.file.read(self.number() * dtype.itemsize), dtype)[0]

    def attributes(self) -> dict[str, Any]:
        return {name: self.attribute() for name in self.names()}


def load(path: Path) -> Any:
    """Returns what xarray.load_dataset would."""
    import xarray

    with path.open("rb") as file:
        header, variables = _Header(file), {}
        dimensions = [(name, header.number()) for name in header.names()]
        overall = header.attributes()
        for name in header.names():
            dims, shape = zip(*[dimensions[header.number()] for _ in range(header.number())])
            attributes, dtype = header.attributes(), np.dtype(_TYPES[header.number(4)])
            header.number()  # the size in bytes
            values = np.fromfile(path, dtype, math.prod(shape), offset=header.number(8)).reshape(shape)
            variables[name] = dims, values.byteswap(inplace=True).view(dtype.newbyteorder()), attributes
    dataset = xarray.Dataset(variables, attrs=overall)
    try:
        return xarray.decode_cf(dataset).load()
    except ValueError:
        if dataset.sizes["obs"]:
            raise
        return xarray.decode_cf(dataset, decode_times=False).load()  # cftime cannot decode no dates
