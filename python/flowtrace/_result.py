"""What a job returns, as the library gave it."""

import dataclasses
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._buffers import Array, owned, packed
from ._dlpack import DeviceArray
from ._library import Json, call
from ._spec import spec_of


def _taken(buffer: Json) -> Any:
    return DeviceArray(buffer["dlpack"]) if "dlpack" in buffer else owned(buffer)


@dataclasses.dataclass
class Result:
    """Named arrays. Pickles hold its members, so their names stay."""

    kind: str
    # What the library needs, beside the arrays, to save them.
    schema: str
    arrays: dict[str, Array]
    # Whether an array has a row for each "point" or each "line", and what its numbers stand for.
    per: dict[str, str]
    labels: dict[str, list[str]]
    summary: Json
    # What Field.info says of the field, and whether t is a time of its clock.
    info: Json
    pathlines: bool

    @classmethod
    def of(cls, event: Json, info: Json, pathlines: bool = False) -> "Result":
        """Takes over the arrays of an event."""
        result = event.get("result") or {"kind": "lines", "arrays": []}
        arrays = result["arrays"]
        return cls(
            result["kind"],
            result.get("schema", ""),
            {array["name"]: _taken(array) for array in arrays},
            {array["name"]: array["per"] for array in arrays if "per" in array},
            {array["name"]: array["labels"] for array in arrays if "labels" in array},
            event.get("report", {}),
            info,
            pathlines,
        )

    def on_host(self) -> "Result":
        """Returns the result with NumPy's copies of those arrays that are on a GPU."""
        return dataclasses.replace(self, arrays={name: np.asarray(array) for name, array in self.arrays.items()})

    def named(self, name: str) -> Array:
        """Returns an array, with names in place of numbers that stand for them."""
        values, labels = self.arrays[name], self.labels.get(name)
        return values if labels is None else np.array([*labels, ""])[np.asarray(values)]  # -1 is none

    def request(self, do: str) -> Json:
        """Returns a request that hands the arrays back."""
        arrays = [packed(array, name=name) for name, array in self.on_host().arrays.items()]
        return {"do": do, "result": {"kind": self.kind, "schema": self.schema, "arrays": arrays}}

    def save(self, paths: tuple[Any, ...], keywords: Mapping[str, Any]) -> None:
        call(self.request("save") | {"spec": spec_of(keywords, command="merge", o=paths)})

    def to_pyvista(self, file_name: str) -> Any:
        """Returns what PyVista reads from such a file, so that the two cannot differ."""
        import pyvista

        with tempfile.TemporaryDirectory() as folder:
            self.save((path := Path(folder, file_name),), {})
            return pyvista.read(path)

    def axis(self, a: int) -> tuple[str, dict[str, str]]:
        """Returns the name of a coordinate, and its CF attributes."""
        if self.info.get("coords") == "lonlat" and a < 2:
            name, standard, unit = [("lon", "longitude", "degrees_east"), ("lat", "latitude", "degrees_north")][a]
            return name, {"standard_name": standard, "units": unit}
        unit = self.info.get("axis_units", [""] * 3)[a]
        return "xyz"[a], {"units": unit} if unit else {}
