"""The times of snapshots, as numbers and their CF attributes."""

import datetime
from typing import Any

import numpy as np

from ._errors import refusing
from ._numbers import bare


@refusing("t= takes numbers, dates or durations")
def encoded(values: Any) -> tuple[Any, dict[str, str]]:
    """Returns dates and durations as seconds, and numbers as they are."""
    times = bare(values)
    first = times.flat[0] if times.size else None
    if hasattr(first, "calendar"):  # of cftime
        seconds = [(time - first).total_seconds() for time in times]
        return seconds, {"units": f"seconds since {first}", "calendar": getattr(first, "calendar", "")}
    if isinstance(first, datetime.timedelta):
        times = times.astype("m8[us]")
    elif isinstance(first, datetime.date) or isinstance(first, str) and "-" in first[1:]:
        times = times.astype("M8[us]")
    if times.dtype.kind == "m":
        return times / np.timedelta64(1, "s"), {"units": "s"}
    if times.dtype.kind == "M" and times.size:
        epoch = times.flat[0].astype("M8[s]")
        return (times - epoch) / np.timedelta64(1, "s"), {"units": f"seconds since {epoch}"}
    return values, {}
