"""Arrays on a GPU, by DLPack: those of other libraries to buffers, and results to arrays that they can take."""

import ctypes
import functools
import math
from typing import Any

import numpy as np

from ._buffers import Array, owned
from ._errors import Error
from ._library import call, library

_CPU, _CUDA, _CUDA_MANAGED = 1, 2, 13
# DLPack's codes and bits for the types that the library reads.
_TYPES = {
    (code, 8 * size): np.dtype(f"{kind}{size}").str
    for code, kind, sizes in [(0, "i", (1, 2, 4, 8)), (1, "u", (1, 2, 4, 8)), (2, "f", (2, 4, 8)), (6, "b", (1,))]
    for size in sizes
} | {(4, 16): "bfloat16"}


class _Tensor(ctypes.Structure):
    """DLManagedTensor."""

    _fields_ = (
        ("data", ctypes.c_uint64),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
        ("manager_ctx", ctypes.c_void_p),
        ("deleter", ctypes.CFUNCTYPE(None, ctypes.c_void_p)),
    )


def _capsule_function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)((f"PyCapsule_{name}", ctypes.pythonapi))


_address_in = _capsule_function("GetPointer", ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
_new_capsule = _capsule_function("New", ctypes.py_object, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)


@functools.cache
def _name_and_destructor() -> list[int]:
    """Borrows NumPy's, which are in C, and serve any tensor: the destructor deletes one that nobody has taken."""
    capsule = np.empty(1).__dlpack__()
    return [_capsule_function(get, ctypes.c_void_p, ctypes.py_object)(capsule) for get in ("GetName", "GetDestructor")]


def is_on_device(array: Any) -> bool:
    """Tells whether an array lies in the memory of a CUDA device."""
    try:
        return array.__dlpack_device__()[0] in (_CUDA, _CUDA_MANAGED)
    except (AttributeError, BufferError, RuntimeError, TypeError, ValueError):
        return False  # NumPy may still make something of it


class DeviceBuffer(dict[str, Any]):
    """An array on a GPU as JSON, which keeps the array's memory alive."""

    def __init__(self, array: Any, what: str, **more: Any) -> None:
        try:
            # With no stream named, the array is complete once the GPU is idle, for which the library waits.
            self.capsule = (array.detach() if hasattr(array, "detach") else array).__dlpack__()
            tensor = _Tensor.from_address(_address_in(self.capsule, b"dltensor"))
        except (BufferError, RuntimeError, TypeError, ValueError) as error:
            raise Error(f"{what} cannot be taken from the GPU: {error}") from error
        if (tensor.code, tensor.bits) not in _TYPES or tensor.lanes != 1:
            raise Error(f"{what} must be an array of real numbers: it holds {getattr(array, 'dtype', 'others')}")
        address, dtype = tensor.data + tensor.byte_offset, _TYPES[tensor.code, tensor.bits]
        super().__init__(address=address, type=dtype, shape=tensor.shape[: tensor.ndim], device=tensor.device_id)
        if tensor.strides:
            # CuPy divides a negative stride as if it had no sign, which multiplying in 64 bits undoes.
            self["strides"] = [ctypes.c_int64(n * tensor.bits // 8).value for n in tensor.strides[: tensor.ndim]]
        self.update(more)


def on_host(array: Any, what: str = "the array") -> Any:
    """Returns a NumPy copy of an array that is on a GPU, and anything else as it is."""
    if not is_on_device(array):
        return array
    (copy,) = call({"do": "download", "array": DeviceBuffer(array, what)})["result"]["arrays"]
    return owned(copy)


class DeviceArray:
    """An array of a result in a GPU's memory, which is freed once neither this nor any taker uses it.

    torch.from_dlpack, cupy.from_dlpack and jax.dlpack.from_dlpack take it without a copy. np.asarray copies it to the
    host. array[a:b] is a view of some rows.
    """

    def __init__(self, tensor: int) -> None:
        self._address, self._tensor = tensor, _Tensor.from_address(tensor)
        self.shape: tuple[int, ...] = tuple(self._tensor.shape[: self._tensor.ndim])
        self.dtype: np.dtype[Any] = np.dtype(_TYPES[self._tensor.code, self._tensor.bits])

    def __del__(self) -> None:
        self._tensor.deleter(self._address)

    def _share(self) -> int:
        if not (tensor := library().flowtrace_share(self._address)):
            raise MemoryError
        return int(tensor)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self._tensor.device_id

    def __dlpack__(
        self, *, stream: Any = None, max_version: Any = None, dl_device: Any = None, copy: Any = None
    ) -> Any:
        """The values are complete, so no stream has to wait for them."""
        if dl_device is not None and tuple(dl_device) == (_CPU, 0) and copy is not False:
            return np.asarray(self).__dlpack__()
        if copy or dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError("the array is handed over as it is, on its own GPU; copy it once it has been taken")
        return _new_capsule(self._share(), *_name_and_destructor())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("the array is on a GPU, so NumPy needs a copy")
        return np.asarray(on_host(self), dtype)

    def __reduce__(self) -> Any:
        return np.asarray, (np.asarray(self),)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> "DeviceArray":
        if not isinstance(rows, slice) or rows.step not in (None, 1):
            raise TypeError("an array on a GPU takes only [a:b]; from_dlpack() or np.asarray() give one that does more")
        chosen, address = range(len(self))[rows], self._share()
        view = _Tensor.from_address(address)
        view.data += chosen.start * math.prod(self.shape[1:]) * self.dtype.itemsize
        view.shape[0] = len(chosen)
        return DeviceArray(address)

    def __repr__(self) -> str:
        return f"<flowtrace.DeviceArray: {self.shape} of {self.dtype}, on GPU {self._tensor.device_id}>"
