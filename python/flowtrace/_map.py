"""Values of whole lines, such as the squashing factor, by the seeds that they pass through."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from . import _keywords
from ._buffers import Array
from ._errors import Error
from ._result import Result
from ._spec import shows

_ENDS = [f"{axis}_{way}" for way in ("backward", "forward") for axis in "xyz"]


class Map:
    """Values by name, as in m["q"], with NaN where a line has none. Field.map makes it.

    On a grid each is an array a[i, j, k] along x, y and z, and otherwise it has one value for each seed.
    m["link"] holds names, such as "z-/x+". m["ends"] has two more indices: backward or forward, then x, y or z.
    """

    def __init__(self, result: Result) -> None:
        self._result = result

    @property
    def names(self) -> list[str]:
        """The values, in the order in which they were asked for. The ends are six, from x_backward to z_forward."""
        return list(self._result.per)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of each value: (nx, ny, nz) on a grid, and otherwise (n,)."""
        return tuple(self._result.arrays[self.names[0]].shape[::-1])

    def __contains__(self, name: object) -> bool:
        return name in self.names or (name == "ends" and _ENDS[0] in self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __getitem__(self, name: str) -> Array:
        if name not in self:
            raise KeyError(f"the map has no {name!r}; it has {', '.join(self.names)}")
        if name == "ends":
            return np.stack([self[part] for part in _ENDS], axis=-1).reshape(*self.shape, 2, 3)
        return self._result.named(name).T

    @property
    def id(self) -> Array:
        """The id of each seed. On a grid they count with x fastest."""
        ids = self._result.arrays.get("id")
        return np.arange(np.prod(self.shape)).reshape(self.shape, order="F") if ids is None else ids

    @property
    def coordinates(self) -> tuple[Array, Array, Array]:
        """x, y and z of the seeds: the axes of a grid, or shaped like the values if the seeds lie along no axes."""
        arrays = self._result.arrays
        return arrays["x"].T, arrays["y"].T, arrays["z"].T

    @property
    def seeds(self) -> Array:
        """Where each seed lies, with x, y and z along the last index."""
        nodes = self.coordinates
        return np.stack(np.meshgrid(*nodes, indexing="ij") if self._has_axes() else nodes, axis=-1)

    def _has_axes(self) -> bool:
        return self.coordinates[0].ndim < len(self.shape)

    @property
    def summary(self) -> dict[str, Any]:
        """What the job did, as stats= saves it. Its "map" counts the links, and the missing values by reason."""
        return self._result.summary

    def __repr__(self) -> str:
        return f"<flowtrace.Map: {' × '.join(f'{n:,}' for n in self.shape)} lines, with {', '.join(self.names)}>"

    def _repr_png_(self) -> bytes | None:
        """Shows the first value in a notebook."""
        with tempfile.TemporaryDirectory() as folder:
            try:
                self.save(picture := Path(folder, "map.png"))
            except Error:
                return None  # the seeds form no grid
            return picture.read_bytes()

    @shows(_keywords.Save)
    def save(self, *paths: str | os.PathLike[str], **keywords: Unpack[_keywords.Save]) -> None:
        """Writes .csv or .npz, and for a grid .vti, .vtr, .vts, .npy or .png. Each appears whole, or not at all."""
        self._result.save(paths, keywords)

    def to_pyvista(self) -> Any:
        """Returns a grid, as Exponents.to_pyvista does, or else a pyvista.PolyData of the seeds in Cartesian space.

        Its array link holds indices into link_names, which is field data.
        """
        result = self._result
        if len(self.shape) == 3:
            return result.to_pyvista_grid(self.coordinates if self._has_axes() else None)
        import pyvista

        cloud = pyvista.PolyData(_in_space(self.coordinates, result.info.get("coords")))
        for name in [*self.names, "id"]:
            cloud.point_data[name] = result.arrays[name]
        if "link" in self:
            cloud.field_data["link_names"] = result.labels["link"]
        return cloud

    def to_xarray(self) -> Any:
        """Returns an xarray.Dataset with the seeds' coordinates. Seeds that form no grid lie along "id"."""
        import xarray

        indices = ["i", "j", "k"] if len(self.shape) == 3 else ["id"]
        dims, coords = self._result.xarray_frame(self.coordinates, None if self._has_axes() else indices)
        if dims == ["id"]:
            coords["id"] = self.id
        return xarray.Dataset({name: (dims, self[name]) for name in self.names}, coords)

    def to_pandas(self) -> Any:
        """Returns a pandas.DataFrame with the columns and rows of the CSV."""
        import pandas

        columns = {"id": self.id} | dict(zip("xyz", np.moveaxis(self.seeds, -1, 0)))
        columns |= {name: self[name] for name in self.names}
        return pandas.DataFrame({name: array.ravel("F") for name, array in columns.items()})


def _in_space(coordinates: tuple[Array, Array, Array], coords: str | None) -> Array:
    x, y, z = coordinates
    if coords == "spherical":
        x, y, z = x * np.sin(y), z, x * np.cos(y)
    if coords in ("spherical", "cylindrical"):
        x, y = x * np.cos(y), x * np.sin(y)
    return np.stack([x, y, z], axis=-1)
