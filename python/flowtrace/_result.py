"""What a job returns, as the library gave it."""

import dataclasses
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._buffers import Array, owned, packed
from ._dlpack import DeviceArray
from ._errors import warn
from ._library import Json, call
from ._spec import spec_of

_RADIANS = {"units": "radian"}
# The name of each coordinate, and its attributes where those are not the file's unit.
_AXES: dict[str, list[tuple[str, dict[str, str]]]] = {
    "cartesian": [("x", {}), ("y", {}), ("z", {})],
    "lonlat": [
        ("lon", {"standard_name": "longitude", "units": "degrees_east"}),
        ("lat", {"standard_name": "latitude", "units": "degrees_north"}),
        ("z", {}),
    ],
    "spherical": [("r", {}), ("theta", _RADIANS | {"long_name": "colatitude"}), ("phi", _RADIANS)],
    "cylindrical": [("R", {}), ("phi", _RADIANS), ("Z", {})],
}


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
    # The places of a curvilinear grid's nodes, x fastest. The results of one field share them.
    grid: Array | None = None
    # The members of the Result that is the density of the lines' job, if it has one.
    density: Json = dataclasses.field(default_factory=dict)
    # What a picture draws behind the result.
    backdrop: str = ""
    # The face through which each end left, where no array says so. Pictures and pages colour by it.
    faces: Array | None = None
    # Finds a backdrop, with any slice of these keywords, while the field of lines is open. No pickle holds it.
    surveyor: Callable[[Mapping[str, Any]], str | None] | None = None

    @classmethod
    def of(cls, event: Json, info: Json, pathlines: bool = False) -> "Result":
        """Takes over the arrays of an event."""
        result = event.get("result") or {"kind": "lines", "arrays": []}
        arrays, density = result["arrays"], event.get("density")
        grid = owned(result["grid"]) if "grid" in result else None
        if grid is not None:
            grid.flags.writeable = False
        return cls(
            result["kind"],
            result.get("schema", ""),
            {array["name"]: _taken(array) for array in arrays},
            {array["name"]: array["per"] for array in arrays if "per" in array},
            {array["name"]: array["labels"] for array in arrays if "labels" in array},
            event.get("report", {}),
            info | {"coords": result["coords"]} if "coords" in result else info,
            pathlines,
            grid,
            cls.of({"result": density, "report": event["report"]}, info).state() if density else {},
            result.get("backdrop", ""),
            owned(result["faces"]) if "faces" in result else None,
        )

    def state(self) -> Json:
        """Returns the members for a pickle."""
        return {name: member for name, member in vars(self).items() if name != "surveyor"}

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
        more = {key: packed(array) for key, array in [("grid", self.grid), ("faces", self.faces)] if array is not None}
        return {"do": do, "result": {"kind": self.kind, "schema": self.schema, "arrays": arrays, **more}}

    def save(self, paths: tuple[Any, ...], keywords: Mapping[str, Any]) -> None:
        request = self.request("save") | {"spec": spec_of(keywords, command="merge", o=paths)}
        if self.kind != "lines" or any(str(path).lower().endswith((".png", ".html")) for path in request["spec"]["o"]):
            request["result"]["backdrop"] = self._backdrop_for(keywords)
        call(request)

    def _backdrop_for(self, drawing: Mapping[str, Any]) -> str:
        if self.kind != "lines" or (self.backdrop and drawing.get("slice") is None):
            return self.backdrop
        found = self.surveyor(drawing) if self.surveyor else None
        if found is None and not self.backdrop and self.summary.get("stops", {}).get("masked"):
            warn("the lines have no open field, so their picture shows no land; keep the field until they are drawn")
        return found or self.backdrop

    def to_pyvista(self, file_name: str) -> Any:
        """Returns what PyVista reads from such a file, so that the two cannot differ."""
        import pyvista

        with tempfile.TemporaryDirectory() as folder:
            self.save((path := Path(folder, file_name),), {})
            return pyvista.read(path)

    def to_pyvista_grid(self, axes: tuple[Array, ...] | None) -> Any:
        """Returns values on a grid as the plainest kind that holds it. Nodes that lie along no axes have None."""
        if axes is None or self.info.get("coords") in ("spherical", "cylindrical"):
            return self.to_pyvista("grid.vts")
        even = all(np.allclose(np.diff(nodes), np.diff(nodes)[:1], 1e-9, 0) for nodes in axes)
        return self.to_pyvista("grid.vti" if even else "grid.vtr")

    def xarray_frame(self, coordinates: tuple[Array, ...], dims: list[str] | None) -> tuple[list[str], dict[str, Any]]:
        """Returns xarray's dims and coords for x, y and z that have these dims, or with None are axes."""
        axes = [self.axis(a) for a in range(3)]
        coords = {name: (dims or name, nodes, attributes) for (name, attributes), nodes in zip(axes, coordinates)}
        return dims or [name for name, _ in axes], coords

    def axis(self, a: int) -> tuple[str, dict[str, str]]:
        """Returns the name of a coordinate, and its CF attributes."""
        name, attributes = _AXES[self.info.get("coords", "cartesian")][a]
        unit = self.info.get("axis_units", [""] * 3)[a]
        return name, dict(attributes) or ({"units": unit} if unit else {})
