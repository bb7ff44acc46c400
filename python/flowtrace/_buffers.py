"""NumPy arrays to the library's buffers, and back."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import Json, library

Array = NDArray[Any]


class Buffer(dict[str, Any]):
    """An array as JSON, which keeps the array alive."""

    def __init__(self, array: Array, **more: Any) -> None:
        super().__init__(address=array.ctypes.data, type=array.dtype.str, shape=array.shape, **more)
        if not array.flags.c_contiguous:
            self["strides"] = array.strides
        self.array = array


def packed(array: Any, dtype: Any = None, **more: Any) -> Buffer:
    """Returns a buffer with no strides. It copies the array only if it must."""
    return Buffer(np.require(array, dtype, ["C", "A", "E"]), **more)


class _Memory:
    """The memory of a buffer, for NumPy to build on. With free, it is given back once no array uses it."""

    def __init__(self, buffer: Json, free: Callable[[int], None] | None = None) -> None:
        self.address, self.free = buffer["address"], free
        self.__array_interface__ = {
            "version": 3,
            "data": (self.address, False),
            "typestr": buffer["type"],
            "shape": tuple(buffer["shape"]),
        }

    def __del__(self) -> None:
        if self.free:
            self.free(self.address)


def borrowed(buffer: Json) -> Array:
    """Returns the array in a buffer that stays the library's."""
    return np.asarray(_Memory(buffer))


def owned(buffer: Json) -> Array:
    """Returns an array of a result, without a copy."""
    return np.asarray(_Memory(buffer, library().flowtrace_free))
