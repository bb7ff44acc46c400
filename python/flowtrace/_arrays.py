"""Bare arrays as a dataset: this names their indices."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _times
from ._dataset import Dataset
from ._dlpack import on_host
from ._errors import Error, refusing, warn
from ._numbers import is_quantity, numbers, unit_of

# The attributes of an array of h5py or Zarr that say what its numbers mean.
_MEANINGS = (
    "units",
    "_FillValue",
    "missing_value",
    "scale_factor",
    "add_offset",
    "valid_range",
    "valid_min",
    "valid_max",
)


@refusing("the arguments of Field cannot be used")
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
    given = {name: on_host(values, name) for name, values in coordinates.items() if values is not None}
    vectors = _vectors(components, keywords)
    if not isinstance(keywords.get("mask"), (str, type(None))):
        scalars, keywords["mask"] = {**scalars, "mask": keywords["mask"]}, "mask"
    units = {"vectors": units} if isinstance(units, str) else units
    if unknown := units.keys() - {"x", "y", "z", "t", "vectors", *scalars}:
        raise Error(f"units= has the key {unknown.pop()!r}, which is not x, y, z, t, vectors or a scalar's name")
    clock: dict[str, str] = {}
    if "t" in given:
        given["t"], clock = _times.encoded(given["t"])

    time = ["t"] if "t" in given or keywords.get("dt") is not None else []
    name, lead = next(iter(vectors.items()))
    order = {} if keywords.get("axes") else {"index_order": "assumed"}  # which the library doubts on a map
    dims = _name_indices(name, _shape(lead, name), time, keywords.pop("axes", None), given)
    lengths, space = dict(zip(dims, _shape(lead, name))), [dim for dim in dims if dim in ("x", "y", "z")]
    faces = _find_faces(vectors, dims, lengths)
    if faces and any(len(_shape(values, name)) > 1 for name, values in given.items()):
        raise Error("components on the faces of cells take lists as x, y and z, and no meshgrids")
    _fill_plane(keywords, space)
    dataset = Dataset("the arrays")

    def add(name: str, own_dims: list[str], array: Any, unit: str | None, **more: str) -> None:
        shape, wanted = _shape(array, name), tuple(lengths[dim] for dim in own_dims)
        edges = own_dims == [name] and name != "t" and shape == (wanted[0] + 1,)
        if shape != wanted and not edges:
            raise _misfit(name, shape, lengths, bool(faces), name in vectors)
        dataset.add(name, own_dims, array, _attributes(name, array, unit) | more)

    for name, array in vectors.items():
        own_dims = [f"{dim}_face" if dim == faces.get(name) else dim for dim in dims]
        add(name, own_dims, array, units.get("vectors"), **order)
    flat = [dim for dim in space if dim != "z" or len(space) == 2]
    by_rank = {len(flat): flat, len(space): space, len(time + space): time + space}
    for name, array in scalars.items():
        add(str(name), by_rank.get(len(_shape(array, name)), space), array, units.get(name))
    ranks = {name: len(_shape(values, name)) for name, values in given.items() if name != "t"}
    for name in sorted({*space, *given}):
        rank = ranks.get(name, 1)
        if name not in dims and rank < 2:
            raise Error(f"the vectors have no index along {name}; origin= places a plane")
        values = given[name] if name in given else np.arange(float(lengths[name] + bool(faces)))
        unit = units.get(name)
        own_dims = [name] if rank < 2 else _spanned(space, ranks) if rank < len(space) else space
        if rank == 1 and name != "t" and [*ranks.values()].count(1) == len(ranks) - 1 and max(ranks.values()) > 1:
            unit = _attributes(name, values, unit).get("units")
            own_dims, values = _beside_one_meshgrid(name, values, space, lengths)
        add(name, own_dims, values, unit, **(clock if name == "t" else {}))
    return dataset


def _misfit(name: str, shape: tuple[int, ...], lengths: Mapping[str, int], staggered: bool, component: bool) -> Error:
    counts = {dim: n for dim, n in lengths.items() if not dim.endswith("_face")}
    message = (
        f"{name} has the shape {shape}, and the {'cells number' if staggered else 'vectors have'} {counts}; "
        'axes= gives another order, such as "zyx", and with t= or dt= the first index is time'
    )
    if component:
        message += (
            ". On the faces of nx × ny cells, u has (nx + 1, ny) values along x and y, v has (nx, ny + 1), and w "
            "one more along z; from_xarray() takes the layouts of ROMS and NEMO"
        )
    return Error(message)


def _find_faces(vectors: Mapping[str, Any], dims: list[str], lengths: dict[str, int]) -> dict[str, str]:
    """Returns the axis of each component if each is one longer along that, and then makes lengths count the cells."""
    faces = {name: axis for name, axis in zip("uvw", "xyz") if name in vectors and axis in dims}
    cells = {
        tuple(n - (dim == faces.get(name)) for dim, n in zip(dims, _shape(array, name)))
        for name, array in vectors.items()
    }
    if len(faces) < 2 or len(cells) > 1:
        return {}
    lengths.update(zip(dims, cells.pop()))
    lengths.update({f"{axis}_face": lengths[axis] + 1 for axis in faces.values()})
    return faces


def _spanned(space: list[str], ranks: Mapping[str, int]) -> list[str]:
    """Returns the two indices of a volume that meshgrids of a plane have: all but that of the list, or else of z."""
    lists = [axis for axis in space if ranks.get(axis, 1) == 1]
    return [axis for axis in space if axis != max(lists, default="z")]


def _beside_one_meshgrid(name: str, values: Any, space: list[str], lengths: Mapping[str, int]) -> tuple[list[str], Any]:
    """Makes a meshgrid of a list. The library doubts one that comes alone, as z does over a terrain."""
    if _shape(values, name) != (lengths[name],):
        return [name], values
    along = np.reshape(numbers(values, name), [-1 if axis == name else 1 for axis in space])
    return space, np.broadcast_to(along, [lengths[axis] for axis in space])


def _shape(array: Any, name: str) -> tuple[int, ...]:
    return tuple(array.shape if hasattr(array, "shape") else numbers(array, name).shape)


def _attributes(name: str, array: Any, unit: str | None) -> dict[str, Any]:
    stored = {} if hasattr(array, "coords") else getattr(array, "attrs", {})
    attributes, own = {key: stored[key] for key in _MEANINGS if key in stored}, unit_of(array)
    if unit and own and unit != own and (is_quantity(array) or isinstance(array, (list, tuple))):
        raise Error(f"{name} is in {own}, and units= says {unit}; leave that out, or give bare numbers")
    return attributes | ({"units": unit or own} if unit or own else {})


def _vectors(components: Sequence[Any], keywords: dict[str, Any]) -> dict[str, Any]:
    """Names the components, of which None and 0 are zero, and says so in the keywords."""
    names = ["vectors"] if len(components) == 1 else "uvw"
    vectors = {
        name: array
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
    rest = shape[len(time) :]
    rank = len(rest) - (name == "vectors")
    last, first = rank in (2, 3) and rest[-1] in (2, 3), rank in (2, 3) and rest[0] in (2, 3)
    if rank not in (2, 3) or name == "vectors" and not (first or last):
        raise Error(
            f"{name} has the shape {shape}; a field has 2 or 3 indices of space, after one of time if t= or dt= is "
            "given, and an array of vectors has one more of length 2 or 3, last or first"
        )
    space, plane = list(axes or "xyz"), given.keys() - {"t"}
    if rank == 2 and len(space) == 3:
        space = [axis for axis in space if axis in (plane if len(plane) == 2 else "xy")]
    if len(space) != rank or len({*space} & {*"xyz"}) != rank:
        raise Error(f'axes= says what the {rank} indices of space mean, as "xyz" or "zyx" do, not {axes!r}')
    if name != "vectors":
        return time + space
    if first and last:
        lists = [(i, _shape(given[axis], axis)) for i, axis in enumerate(space) if axis in given]
        last, first = (all(n[0] == rest[i + skip] for i, n in lists if len(n) == 1) for skip in (0, 1))
        if first and last and rest[0] >= min(rest[-1], rank):
            warn(
                f"in the shape {shape} the components could come first or last; they are taken to be last. "
                "Field(u, v, w), or the coordinates x=, y= and z=, settle that"
            )
    return time + (["component", *space] if first and not last else [*space, "component"])


def _fill_plane(keywords: dict[str, Any], space: list[str]) -> None:
    """Adds the flat axis to keywords that give only those of a plane, which they do in the order x, y, z."""
    for flat in {*"xyz"} - {*space}:
        for key, neutral in ("origin", 0), ("spacing", 1), ("crop", (0, 0)):
            if isinstance(keywords.get(key), (list, tuple, np.ndarray)) and len(keywords[key]) == 2:
                keywords[key] = list(keywords[key])
                keywords[key].insert("xyz".index(flat), neutral)
