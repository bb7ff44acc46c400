"""Traced lines, as NumPy arrays."""

import dataclasses
import operator
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, SupportsIndex, Unpack, overload

import numpy as np

from . import _keywords, _notebook, _tables
from ._buffers import Array
from ._errors import Error
from ._result import Result
from ._scalars import Density
from ._spec import shows


class Lines:
    """Lines in seed order, each from its backward end to its forward end. The arrays are those of an .npz.

    lines[i] has the points of one line, lines["speed"] is an array by its name, and lines[mask], lines[2:5] and
    lines[[3, 1]] are Lines with copies of those lines. Field.trace makes them.
    """

    def __init__(self, result: Result) -> None:
        self._result = result

    def __getstate__(self) -> dict[str, Any]:
        return self._result.state()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._result = Result(**state)

    @property
    def points(self) -> Array:
        """The points of all lines, (points, 3)."""
        return self["points"]

    @property
    def offsets(self) -> Array:
        """Line i is points[offsets[i]:offsets[i + 1]]."""
        return self["offsets"]

    @property
    def id(self) -> Array:
        """The id of each line's seed."""
        return self["id"]

    @property
    def stop(self) -> Array:
        """Why each line ended, as (lines, 2) names: backward, then forward."""
        return self["stop"]

    @property
    def summary(self) -> dict[str, Any]:
        """What the job did, as stats= saves it. For a batch it is filled in when the last has been taken."""
        return self._result.summary

    @property
    def density(self) -> Density:
        """That of all lines of a job with density=. A batch has it when the last has been taken."""
        if not self._result.density:
            raise _NoDensity("the lines have no density; density=True sums one, which batches have after the last")
        return Density._of(Result(**self._result.density))

    @property
    def names(self) -> list[str]:
        """The names of the arrays."""
        return list(self._result.arrays)

    def __len__(self) -> int:
        arrays = self._result.arrays
        if "offsets" in arrays:
            return len(arrays["offsets"]) - 1
        rows = (len(arrays[name]) for name, per in self._result.per.items() if per == "line")
        return next(rows, self.summary.get("seeds", 0))

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._result.arrays

    def __iter__(self) -> Iterator[Array]:
        return (self[i] for i in range(len(self)))

    @overload
    def __getitem__(self, key: slice | list[int] | list[bool] | Array) -> "Lines": ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: str | SupportsIndex) -> Array: ...
    def __getitem__(self, key: Any) -> "Array | Lines":
        if isinstance(key, str):
            return self._named(key)
        if isinstance(key, slice) or np.ndim(key) > 0:
            return Lines(self._result.on_host())._select(np.arange(len(self))[key])
        line = range(len(self))[operator.index(key)]
        start, end = np.asarray(self.offsets[line : line + 2])
        return self.points[start:end]

    def _named(self, name: str) -> Array:
        if name not in self:
            raise _Absent(
                f"the lines have no array {name!r}, only {', '.join(self.names)}; attr= and keep= choose them"
            )
        return self._result.named(name)

    def _select(self, lines: Array) -> "Lines":
        starts, counts = self.offsets[lines], np.diff(self.offsets)[lines]
        offsets = np.concatenate([[0], np.cumsum(counts)])
        rows = {"line": lines, "point": np.repeat(starts - offsets[:-1], counts) + np.arange(offsets[-1])}
        per = self._result.per
        arrays = {
            name: array[rows[per[name]]] if name in per else offsets for name, array in self._result.arrays.items()
        }
        faces = None if self._result.faces is None else self._result.faces[lines]
        return Lines(dataclasses.replace(self._result, arrays=arrays, faces=faces))

    def __repr__(self) -> str:
        return f"<flowtrace.Lines: {len(self):,} lines, with {', '.join(self.names)}>"

    def _repr_html_(self) -> str | None:
        """Shows the 3D page in a notebook."""
        with tempfile.TemporaryDirectory() as folder:
            try:
                self.save(page := Path(folder, "lines.html"))
            except Error:
                return None  # keep= has left too little to draw
            return _notebook.frame(page.read_text("utf-8"))

    @shows(_keywords.Save)
    def save(self, *paths: str | os.PathLike[str], **keywords: Unpack[_keywords.Save]) -> None:
        """Writes .csv, .npz, .nc, .vtp, .vtk, .out, .png or .html. Each file appears whole, or not at all."""
        self._result.save(paths, keywords)

    def to_pyvista(self) -> Any:
        """Returns a pyvista.PolyData with all that the .vtp would have, and so in Cartesian space."""
        return self._result.to_pyvista("lines.vtp")

    def to_xarray(self) -> Any:
        """Returns an xarray.Dataset of CF trajectories: the one that the .nc would open as.

        Their points follow each other along obs, and rowSize counts them. Drifts in a dated field have a time.
        """
        return _tables.to_xarray(self._result.on_host())

    def to_pandas(self) -> Any:
        """Returns a pandas.DataFrame with a row for each point, and the columns of the CSV."""
        return _tables.to_pandas(self._result.on_host())


class _Absent(Error, KeyError):
    __str__ = Error.__str__


class _NoDensity(Error, AttributeError):
    """Lets hasattr, and those who list an object's members, pass over it."""
