"""Lines as the tables of pandas and xarray."""

import dataclasses
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from . import _netcdf
from ._buffers import Array
from ._library import call
from ._result import Result


def _steps(lines: Result) -> dict[str, Array]:
    """Returns step and t for each point."""
    return Result.of(call(lines.request("steps")), {}).arrays


def _claim(taken: Any, name: str) -> str:
    """Keeps an attribute from hiding a column, as the files do."""
    while name in taken:
        name = "attr_" + name
    return name


def _attributes(lines: Result) -> dict[str, Array]:
    own = ("points", "t", "step") if _has_steps(lines) else ("points", "t")
    return {name: lines.arrays[name] for name, per in lines.per.items() if per == "point" and name not in own}


def _has_steps(lines: Result) -> bool:
    """With a section or an interval, step is an array of whole numbers. Else it would be a scalar of the file."""
    return "step" in lines.arrays and lines.arrays["step"].dtype.kind == "i"


def to_pandas(lines: Result) -> Any:
    import pandas

    steps, arrays = _steps(lines), lines.arrays
    offsets = arrays["offsets"]
    counts = np.diff(offsets)

    def on_ends(name: str) -> Any:
        codes = np.full(offsets[-1], -1)
        for end, rows in enumerate([offsets[:-1], offsets[1:] - 1]):
            traced = arrays["stop"][:, end] != 0
            codes[rows[traced]] = arrays[name][traced, end]
        labels = pandas.Categorical([label or None for label in lines.labels[name]] + [None])
        return labels.take(codes)

    columns = {"id": np.repeat(arrays["id"], counts), **steps, **dict(zip("xyz", arrays["points"].T))}
    columns |= {name: on_ends(name) for name in lines.labels}
    if len(lines.summary.get("sources", [])) > 1 or arrays["source"].any():
        columns["source"] = np.repeat(arrays["source"], counts)
    if "weight" in arrays:
        columns["weight"] = np.repeat(arrays["weight"], counts)
    for name, values in _attributes(lines).items():
        parts = {name: values} if values.ndim == 1 else {f"{name}_{axis}": part for axis, part in zip("xyz", values.T)}
        for part_name, part in parts.items():
            columns[_claim(columns, part_name)] = part
    return pandas.DataFrame(columns)


def to_xarray(lines: Result) -> Any:
    """Returns what the .nc holds, so that the two cannot differ."""
    with tempfile.TemporaryDirectory() as folder:
        _with_units(lines).save((path := Path(folder, "lines.nc"),), {})
        return _netcdf.load(path)


def _with_units(lines: Result) -> Result:
    """Completes the schema of a pickle from a release that kept the units and the clock beside it."""
    schema, info = json.loads(lines.schema or "{}"), lines.info
    if not schema or "Units" in schema or not info.keys() & {"axis_units", "epoch"}:
        return lines
    units = {"Axes": info.get("axis_units")}
    if lines.pathlines:
        units |= {"Time": info.get("time_unit"), "Epoch": info.get("epoch"), "Calendar": info.get("calendar")}
    return dataclasses.replace(lines, schema=json.dumps(schema | {"Units": units, "Pathlines": lines.pathlines}))
