"""xarray's objects as a dataset. What xarray has decoded is encoded again, as far as the rules for NetCDF need it."""

from typing import Any

import numpy as np

from ._dataset import Dataset, is_lazy
from ._errors import Error, refusing, warn
from ._numbers import is_quantity, is_real, unit_of


@refusing("the dataset cannot be used")
def dataset_of(data: Any, keywords: dict[str, Any]) -> Dataset:
    """Describes the argument of from_xarray, and changes the keywords to suit."""
    import xarray

    if isinstance(data, xarray.DataArray):
        data = data.to_dataset(name="vectors" if data.name is None else data.name)
    if not isinstance(data, xarray.Dataset):
        raise Error(f"from_xarray takes a Dataset or a DataArray, not {type(data).__name__}")
    if isinstance(keywords.get("mask"), xarray.DataArray):
        data, keywords["mask"] = data.assign(mask=keywords["mask"]), "mask"
    dataset = Dataset("the dataset", data.attrs)
    for key, variable in data.variables.items():
        name, dims = str(key), [str(dim) for dim in variable.dims]
        if variable.dtype.kind in "MmO" and (key in data.coords or variable.ndim < 2):
            variable = _encoded_times(variable)
        attributes, held = _attributes(name, variable), getattr(variable, "_data", None)
        if is_quantity(held):
            variable, attributes["units"] = variable.copy(data=getattr(held, "magnitude", held)), unit_of(held)
        if key in data.data_vars:
            attributes["coordinates"] = " ".join(str(other) for other in data[key].coords if other not in dims)
        if not isinstance(variable.dtype, np.dtype) or not is_real(variable.dtype):
            labels = [str(label) for label in variable.values.astype(str)] if variable.shape in [(2,), (3,)] else None
            dataset.describe(name, dims, variable.shape, f"values of the type {variable.dtype}", labels=labels)
        elif getattr(variable, "_in_memory", False) or hasattr(getattr(variable, "_data", None), "__dlpack__"):
            dataset.add(name, dims, variable.values if is_lazy(variable.data) else variable.data, attributes)
        else:
            dataset.add_lazy(name, dims, variable, attributes, variable.dtype)
    return dataset


def _encoded_times(variable: Any) -> Any:
    """Returns dates and durations as numbers, in the file's own unit if they came from one."""
    import xarray

    if variable.dtype.kind == "O" and not (variable.size and hasattr(variable.values.flat[0], "calendar")):
        return variable
    encoding = {key: variable.encoding[key] for key in ("units", "calendar") if key in variable.encoding}
    attributes = {key: value for key, value in variable.attrs.items() if key not in ("units", "calendar")}
    plain = xarray.Variable(variable.dims, variable.values, attributes, {**encoding, "dtype": np.dtype(np.float64)})
    return xarray.conventions.encode_cf_variable(plain)


def _attributes(name: str, variable: Any) -> dict[str, Any]:
    """Returns the attributes as they hold for the values that xarray gives."""
    encoding, attributes = variable.encoding, dict(variable.attrs)
    attributes |= {key: encoding[key] for key in ("grid_mapping", "bounds", "formula_terms") if key in encoding}
    if not encoding.keys() & {"scale_factor", "add_offset", "_Unsigned"}:
        packed = [key for key in ("valid_range", "valid_min", "valid_max") if _is_packed(attributes.get(key))]
        if packed and variable.dtype.kind == "f" and "dtype" not in encoding:
            warn(
                f"{name} has a {packed[0]} for packed integers, whose scale xarray has dropped, so it is ignored; "
                "remove the attribute, or give it as floats"
            )
            return {key: value for key, value in attributes.items() if key not in packed}
        return attributes
    # xarray unpacks the values, and leaves their valid range packed.
    limits = np.ravel(attributes.pop("valid_range", [np.nan, np.nan]))
    low, high = attributes.pop("valid_min", limits[0]), attributes.pop("valid_max", limits[-1])
    scale, offset = float(encoding.get("scale_factor", 1)), float(encoding.get("add_offset", 0))
    stored = np.dtype(encoding.get("dtype", np.float64))
    slack = 0.5 * (stored.kind in "iu")
    for limit, outward in (low, -1), (high, 1):
        limit = np.ravel(limit)[0]
        if slack and limit.dtype.kind == "f":  # against the conventions, it is unpacked already
            value, upper = limit + outward * slack * abs(scale), outward > 0
        else:
            unsigned = limit < 0 and str(encoding.get("_Unsigned")).lower() == "true"
            value = (float(limit) + unsigned * 256.0**stored.itemsize + outward * slack) * scale + offset
            upper = outward * scale > 0
        if not np.isnan(value):
            attributes["valid_max" if upper else "valid_min"] = float(value)
    return attributes


def _is_packed(limit: Any) -> bool:
    return bool(np.asarray(limit).dtype.kind in "iu" and np.asarray(limit).itemsize <= 4)
