"""Bare arrays as a dataset: this names their indices."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._buffers import numbers
from ._dataset import Dataset, is_lazy
from ._dlpack import on_host
from ._errors import Error, warn
from ._spec import unit_of


def dataset_of(
    components: Sequence[Any],
    coordinates: Mapping[str, Any],
    scalars: Mapping[str, Any],
    units: Mapping[str, str] | str,
    keywords: dict[str, Any],
) -> Dataset:
    """Describes the arguments of Field, and changes the keywords to suit."""
    if "field" in keywords or not isinstance(scalars, Mapping) or not isinstance(units, (Mapping, str)):
        raise Error("Field takes the vectors as its first arguments, and scalars= and units= as dictionaries")
    given = {name: values for name, values in coordinates.items() if values is not None}
    vectors = _vectors(components, keywords)
    if not isinstance(keywords.get("mask"), (str, type(None))):
        scalars, keywords["mask"] = {**scalars, "mask": keywords["mask"]}, "mask"
    units = {"vectors": units} if isinstance(units, str) else units
    if unknown := units.keys() - {"x", "y", "z", "t", "vectors", *scalars}:
        raise Error(f"units= has the key {unknown.pop()!r}, which is not x, y, z, t, vectors or a scalar's name")

    dataset, lengths = Dataset("the arrays"), dict[str, int]()

    def add(name: str, dims: list[str], array: Any, unit: str | None) -> None:
        dataset.add(name, dims, array, {"units": unit} if (unit := unit or unit_of(array)) else {})

    def add_values(name: str, dims: list[str], array: Any, unit: str | None) -> None:
        wanted = tuple(lengths.setdefault(dim, n) for dim, n in zip(dims, _shape(array, name)))
        if _shape(array, name) != wanted:
            raise Error(f"{name} has the shape {_shape(array, name)}, and the others {wanted}, by {', '.join(dims)}")
        add(name, dims, array, unit)

    time = ["t"] if "t" in given or keywords.get("dt") is not None else []
    name, lead = next(iter(vectors.items()))
    dims = _name_indices(name, _shape(lead, name), time, keywords.pop("axes", None), given)
    space = [dim for dim in dims if dim in ("x", "y", "z")]
    for name, array in vectors.items():
        add_values(name, dims, array, units.get("vectors"))
    for name, array in scalars.items():
        flat = [dim for dim in space if dim != "z" or len(space) == 2]
        by_rank = {len(flat): flat, len(space): space, len(time + space): time + space}
        add_values(str(name), by_rank.get(len(_shape(array, name)), space), array, units.get(name))
    for name in sorted({*space, *given}):
        values = given.get(name, np.arange(float(lengths.get(name, 0))))
        values, unit = _times(on_host(values, "t")) if name == "t" else (values, None)
        rank = len(_shape(values, name))
        if name not in dims or rank not in (1, len(space)) or name == "t" and rank != 1:
            raise Error(f"{name}= has the shape {_shape(values, name)}, which does not place the indices {dims}")
        add(name, [name] if rank == 1 else space, values, unit or units.get(name))
    return dataset


def _shape(array: Any, name: str) -> tuple[int, ...]:
    return tuple(array.shape if hasattr(array, "shape") else numbers(array, name).shape)


def _vectors(components: Sequence[Any], keywords: dict[str, Any]) -> dict[str, Any]:
    """Names the components, of which None and 0 are zero, and says so in the keywords."""
    names = ["vectors"] if len(components) == 1 else "uvw"
    vectors = {
        name: array if hasattr(array, "shape") or is_lazy(array) else numbers(array, name)
        for name, array in zip(names, components)
        if array is not None and not (isinstance(array, (int, float)) and array == 0)
    }
    if not vectors or len(components) > 3 or any(isinstance(array, str) for array in components):
        raise Error("Field takes one array of vectors, or two or three of components; open() takes files")
    if any(hasattr(array, "coords") for array in vectors.values()) and not keywords.get("axes"):
        raise Error("an xarray has its own order of axes; use from_xarray(), or give axes= to go by position")
    keywords["field"] = [name if name in vectors else "0" for name in names[: len(components)]]
    return vectors


def _name_indices(name: str, shape: tuple[int, ...], time: list[str], axes: Any, given: Mapping[str, Any]) -> list[str]:
    """Returns the name of each index: the time, and then space, with the components last or first."""
    if sorted(axes := str(axes or "xyz")) != ["x", "y", "z"]:
        raise Error(f'axes= says what the indices mean, as "xyz" or "zyx" do, not {axes!r}')
    rest = shape[len(time) :]
    rank = len(rest) - (name == "vectors")
    last, first = rank in (2, 3) and rest[-1] in (2, 3), rank in (2, 3) and rest[0] in (2, 3)
    if rank not in (2, 3) or name == "vectors" and not (first or last):
        raise Error(
            f"{name} has the shape {shape}; a field has 2 or 3 indices of space, after one of time if t= or dt= is "
            "given, and an array of vectors has one more of length 2 or 3, last or first"
        )
    plane = [axis for axis in "xyz" if axis in given]
    space = [axis for axis in axes if rank == 3 or axis in (plane if len(plane) == 2 else "xy")]
    if name != "vectors":
        return time + space
    if first and last:
        lists = [(i, _shape(given[axis], axis)) for i, axis in enumerate(space) if axis in given]
        last, first = (all(n[0] == rest[i + skip] for i, n in lists if len(n) == 1) for skip in (0, 1))
        if first and last and rest[0] >= min(rest[-1], rank):
            warn(f"in the shape {shape} the components could come first or last; they are taken to be last. "
                 "Field(u, v, w), or the coordinates x=, y= and z=, settle that")  # fmt: skip
    return time + (["component", *space] if first and not last else [*space, "component"])


def _times(values: Any) -> tuple[Any, str | None]:
    """Returns dates and durations as numbers with a unit, and numbers as they are."""
    if unit_of(values) and not hasattr(values, "to_numpy"):  # the unit of pandas's times is their resolution
        return values, None
    times = np.asarray(values)
    if times.dtype.kind in "OU" and times.size:
        try:
            times = times.astype("m8[us]" if hasattr(times.flat[0], "total_seconds") else "M8[us]")
        except (TypeError, ValueError) as error:
            raise Error(f"t= takes numbers, dates or durations; from_xarray() takes calendars: {error}") from error
    if times.dtype.kind == "m":
        return times / np.timedelta64(1, "s"), "s"
    if times.dtype.kind == "M" and times.size:
        epoch = times.flat[0].astype("M8[s]")
        return (times - epoch) / np.timedelta64(1, "s"), f"seconds since {epoch}"
    return times, None
