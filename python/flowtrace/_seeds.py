"""The seeds of a call, as parts of its request."""

import csv
import io
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._buffers import numbers, packed
from ._dlpack import DeviceBuffer, is_on_device, on_host
from ._errors import Error
from ._library import Json
from ._spec import unit_of


def describe(seeds: Any, copy: bool) -> tuple[Any, Json]:
    """Returns the value of the option seeds, and the buffer that "-" stands for, if there is one."""
    named = (str, os.PathLike)
    if seeds is None or isinstance(seeds, named):
        return seeds, {}
    if isinstance(seeds, (list, tuple)) and seeds and all(isinstance(source, named) for source in seeds):
        return seeds, {}
    if isinstance(seeds, Mapping) or hasattr(seeds, "columns"):
        return "-", {"stdin": _bytes(_table(seeds).encode(errors="replace"))}
    if unit := unit_of(seeds):
        raise Error(f"the seeds are in {unit}; give them as bare numbers, in the unit of the axes")
    if is_on_device(seeds) and tuple(seeds.shape[1:]) == (3,):
        return "-", {"seeds": DeviceBuffer(seeds, "seeds")}
    points = numbers(seeds.points if hasattr(seeds, "n_points") else on_host(seeds, "seeds"), "seeds")
    shape, points = points.shape, np.atleast_2d(points)
    if points.size == 0 or points.shape[-1] == 3:
        return "-", {"seeds": packed((points.copy() if copy else points).reshape(-1, 3), np.float64)}
    if points.shape[-1] != 2:
        raise Error(f"the seeds have the shape {shape}, and need (n, 3), or (n, 2) on a plane")
    file = io.BytesIO()  # the reader of files knows where two coordinates lie
    np.save(file, points.reshape(-1, 2))
    return "-", {"stdin": _bytes(file.getvalue())}


def _bytes(data: bytes) -> Json:
    return packed(np.frombuffer(data, np.uint8))


def _table(columns: Any) -> str:
    """Spells a table as a file of seeds, whose header may add ids, step limits, release times and units."""
    arrays = {str(name): np.ravel(on_host(columns[name], str(name))) for name in columns}
    count = max((len(values) for values in arrays.values()), default=0)
    for name, values in arrays.items():
        if len(values) not in (1, count):
            raise Error(f"the seeds' column {name!r} has {len(values)} values, and the longest {count}")
        if values.dtype.kind == "m":
            values = np.char.add((values / np.timedelta64(1, "s")).astype(str), "s")
        elif values.dtype.kind == "M":
            values = values.astype("M8[us]").astype(str)
        arrays[name] = np.broadcast_to(values, count)
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(
        f"{name} [{unit}]" if (unit := unit_of(columns[key])) else name for name, key in zip(arrays, columns)
    )
    table.writerows(zip(*(values.tolist() for values in arrays.values())))
    return text.getvalue()
