"""Named arrays as the library takes them, in memory or lazy."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._buffers import Buffer, borrowed
from ._dlpack import DeviceBuffer, is_on_device
from ._errors import Error
from ._library import Json
from ._numbers import is_quantity, is_real, numbers


def is_lazy(array: Any) -> bool:
    """Tells whether an array reads its values when it is sliced, as those of dask, Zarr and h5py do."""
    in_memory = isinstance(array, np.ndarray) or hasattr(array, "__dlpack__") or is_quantity(array)
    return not in_memory and all(hasattr(array, name) for name in ("shape", "dtype", "__getitem__"))


def attributes_of(attributes: Mapping[Any, Any]) -> Json:
    """Returns those attributes that are a text or a few numbers."""
    described: Json = {}
    for name, value in attributes.items():
        if isinstance(value, (str, bytes)):
            text = value.encode(errors="replace") if isinstance(value, str) else value
            described[str(name)] = {"text": text.decode(errors="replace")}
        elif isinstance(value, (list, tuple)) and not all(isinstance(item, (int, float, np.number)) for item in value):
            continue
        elif (values := np.ravel(value)).dtype.kind in "biuf" and values.size <= 64:
            known = np.nan_to_num(values[~np.isnan(values)].astype(np.float64))  # JSON has neither NaN nor infinity
            described[str(name)] = {"numbers": known.tolist(), "type": values.dtype.str}
    return described


class Dataset:
    """Variables with named dimensions. The library gives them their meaning, by its rules for NetCDF."""

    def __init__(self, name: str, attributes: Mapping[Any, Any] | None = None) -> None:
        self.variables: list[Json] = []
        self.json = {"name": name, "attributes": attributes_of(attributes or {}), "variables": self.variables}
        self.lazy: dict[str, Any] = {}

    def add(self, name: str, dims: Sequence[str], array: Any, attributes: Mapping[Any, Any]) -> None:
        """Adds an array of any kind."""
        if is_on_device(array):
            self.variables.append(DeviceBuffer(array, name, name=name, dims=dims, attributes=attributes_of(attributes)))
            return
        if is_lazy(array):
            # Those of netCDF4 and nibabel unpack their values as they are read, and tell only the type that is stored.
            as_stored = array.dtype == np.float32 or hasattr(array, "attrs") and is_real(np.dtype(array.dtype))
            self.add_lazy(name, dims, array, attributes, array.dtype if as_stored else np.float64)
            return
        variable = Buffer(numbers(array, name), name=name, dims=dims, attributes=attributes_of(attributes))
        if isinstance(array, np.memmap):
            variable["chunk"] = [1] * array.ndim
        self.variables.append(variable)

    def add_lazy(self, name: str, dims: Sequence[str], array: Any, attributes: Mapping[Any, Any], dtype: Any) -> None:
        """Adds an array that is sliced when the library asks for a box of it."""
        self.lazy[name] = array
        self.describe(name, dims, array.shape, np.dtype(dtype).str, attributes=attributes_of(attributes))
        chunks = getattr(array, "chunks", None) or getattr(array, "encoding", {}).get("chunksizes")
        if isinstance(chunks, tuple) and len(chunks) == len(dims):
            self.variables[-1]["chunk"] = [int(np.max(chunk)) for chunk in chunks]  # dask lists every chunk

    def describe(self, name: str, dims: Sequence[str], shape: Sequence[int], dtype: str, **more: Any) -> None:
        """Adds a variable that has no buffer."""
        if not np.isfinite(shape).all():
            raise Error(f"the shape of {name} is not known; dask finds it with compute_chunk_sizes()")
        self.variables.append({"name": name, "dims": dims, "shape": [int(n) for n in shape], "type": dtype, **more})

    def read(self, event: Json) -> None:
        """Answers the library's request for a box."""
        name, into = event["variable"], borrowed(event["into"])
        box = tuple(slice(start, start + count) for start, count in zip(event["start"], into.shape))
        try:
            values = numbers(self.lazy[name][box], name)
            if values.shape != into.shape:
                raise ValueError(f"a slice of the shape {into.shape} came back as {values.shape}")
            into[...] = values
        except Exception as error:
            raise Error(f"{name} cannot be read at index {event['start']}: {error}") from error
