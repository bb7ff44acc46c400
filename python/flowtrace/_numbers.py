"""Numbers as other libraries wrap them: with masks, with units, and in lists."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._buffers import Array
from ._errors import Error, refusing


def is_real(dtype: np.dtype[Any]) -> bool:
    """Tells whether the library reads numbers of this type as they are."""
    return dtype.kind in "biuf" and dtype.itemsize <= 8


def is_quantity(value: Any) -> bool:
    """Tells whether a value is one of pint, astropy or unyt, whose unit is more than a label."""
    return hasattr(value, "magnitude") or hasattr(value, "to_value")


def _leaves(items: Any) -> Iterator[Any]:
    """Yields what nested lists hold."""
    for item in items:
        if isinstance(item, (list, tuple)):
            yield from _leaves(item)
        else:
            yield item


def unit_of(value: Any) -> str:
    """Returns the unit of a quantity or of a file's variable, or that of all in a list, or else ""."""
    if isinstance(value, (list, tuple)):
        units = {"" if isinstance(item, (int, float)) else unit_of(item) for item in _leaves(value)}
        if len(units) > 1:
            raise Error(f"a list has items in several units: {sorted(units)}")
        return units.pop() if units else ""
    if hasattr(value, "to_numpy") and not hasattr(value, "coords"):
        return ""  # the unit of pandas's times is their resolution
    unit = getattr(value, "units", None) or getattr(value, "unit", None)
    return unit.decode(errors="replace") if isinstance(unit, bytes) else str(unit or "")


def bare(value: Any) -> Array:
    """Returns a plain array, without the unit, and with NaN for what is masked. It copies only if it must."""
    value = getattr(value, "magnitude", value)
    if isinstance(value, (list, tuple)) and any(_is_wrapped(item) for item in _leaves(value)):
        return np.stack([bare(item) for item in value])
    if not isinstance(value, np.ma.MaskedArray) and not hasattr(value, "unmasked"):
        return np.asarray(value)
    array = np.asarray(getattr(value, "unmasked", value))
    if not np.any(value.mask):
        return array
    return np.where(value.mask, np.nan, array.astype(np.result_type(array.dtype, np.float32)))


def _is_wrapped(value: Any) -> bool:
    return not isinstance(value, (int, float)) and (hasattr(value, "mask") or is_quantity(value))


def numbers(value: Any, name: str) -> Array:
    """Is bare, for an array that the library can read."""
    with refusing(f"{name} must be an array of real numbers"):
        array = bare(value)
        if array.dtype.kind in "cSUMm" or array.dtype.names or value is None:
            raise TypeError(f"it holds {array.dtype}")
        return array if is_real(array.dtype) else array.astype(np.float64)
