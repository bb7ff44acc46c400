"""Exponents and densities, as arrays that know their grid."""

import os
from typing import Any, Self, Unpack

import numpy as np

from . import _keywords
from ._buffers import Array
from ._errors import Error
from ._result import Result
from ._spec import shows


class _Scalar(np.ndarray[Any, np.dtype[np.float32]]):
    """A value for each node. Slices of it, and what is computed from it, are plain arrays."""

    _result: Result | None = None

    @classmethod
    def _of(cls, result: Result) -> Self:
        values = result.arrays[result.kind].T.view(cls)
        values._result = result
        return values

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self._result is None:
            return np.asarray(self).__reduce_ex__(protocol)
        return type(self)._restore, (self._result.state(),)

    def __copy__(self) -> Any:
        return np.array(self) if self._result is None else self._restore(self._result.state())

    def __deepcopy__(self, memo: Any) -> Any:
        return self.__copy__()

    @classmethod
    def _restore(cls, state: dict[str, Any]) -> Self:
        arrays = {name: np.array(array) for name, array in state["arrays"].items()}
        return cls._of(Result(**state | {"arrays": arrays}))

    def _whole(self) -> Result:
        if self._result is None:
            raise Error("this array was made from a result, and has lost its grid")
        return self._result

    @property
    def coordinates(self) -> tuple[Array, Array, Array]:
        """The nodes along x, y and z. On a curvilinear grid, each has a value for every node, as a[i, j, k] does."""
        whole = self._whole()
        if whole.grid is None:
            return whole.arrays["x"], whole.arrays["y"], whole.arrays["z"]
        columns = whole.grid.reshape(-1, self.shape[1], self.shape[0], whole.grid.shape[-1]).T
        x, y, z = columns[:3]
        if len(columns) > 3:  # the heights of levels that follow the terrain
            z = np.concatenate(columns[3:], axis=-1)
        elif whole.info["coords"] == "lonlat":
            z = whole.arrays["z"]
        return np.broadcast_to(x, self.shape), np.broadcast_to(y, self.shape), np.broadcast_to(z, self.shape)

    @property
    def summary(self) -> dict[str, Any]:
        """What the job did, as stats= saves it."""
        return self._whole().summary

    @shows(_keywords.Save)
    def save(self, *paths: str | os.PathLike[str], **keywords: Unpack[_keywords.Save]) -> None:
        """Writes .csv, .vti, .vtr, .vts, .npy or .png. Each file appears whole, or not at all."""
        self._whole().save(paths, keywords)

    def to_pyvista(self) -> Any:
        """Returns a pyvista.ImageData, a RectilinearGrid for uneven nodes, or a StructuredGrid for a curved grid."""
        whole = self._whole()
        return whole.to_pyvista_grid(self.coordinates if whole.grid is None else None)

    def to_xarray(self) -> Any:
        """Returns an xarray.DataArray with its coordinates."""
        import xarray

        whole = self._whole()
        dims, coords = whole.xarray_frame(self.coordinates, None if whole.grid is None else ["i", "j", "k"])
        return xarray.DataArray(np.asarray(self), coords, dims, name=whole.kind)

    def to_pandas(self) -> Any:
        """Returns a pandas.DataFrame with x, y, z and the value for each node, x fastest."""
        import pandas

        nodes = self.coordinates
        arrays = [*(np.meshgrid(*nodes, indexing="ij") if nodes[0].ndim == 1 else nodes), np.asarray(self)]
        names = ["x", "y", "z", self._whole().kind]
        return pandas.DataFrame({name: array.ravel("F") for name, array in zip(names, arrays)})


class Exponents(_Scalar):
    """An array a[i, j, k] of exponents along x, y and z, with NaN where there is none. Field.ftle makes it.

    Slices of it, and what is computed from it, are plain arrays.
    """


class Density(_Scalar):
    """An array a[i, j, k] of the time that lines spent nearest to each node, times their weights: Lines.density.

    Slices of it, and what is computed from it, are plain arrays.
    """
