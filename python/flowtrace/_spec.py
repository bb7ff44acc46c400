"""Keywords as a job's JSON. Only Python's types are known here: the library knows the options."""

import datetime
import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from ._dlpack import on_host
from ._errors import Error, refusing
from ._library import Json
from ._numbers import bare, unit_of


def spec_of(keywords: Mapping[str, Any], **fixed: Any) -> Json:
    """Returns the job that has the user's keywords, and those that the call itself fixes."""
    if taken := keywords.keys() & {"command", "inputs", *fixed}:
        raise Error(f"this call takes no keyword {taken.pop()}=")
    given = dict(keywords) | fixed
    return {key: _value(key, value) for key, value in given.items() if value is not None}


def with_box(keywords: Mapping[str, Any], box: Any) -> Mapping[str, Any]:
    """Returns the keywords with two corners as a part of grid=."""
    if box is None:
        return keywords
    if keywords.get("grid") is None:
        raise Error("box= needs grid=, the number of nodes along each axis")
    with refusing("box= takes two corners, each with x, y and z"):
        corners = np.array(box, float)
        if corners.shape != (2, 3):
            raise ValueError(f"this has the shape {corners.shape}")
    parts = [_value("grid", part) for part in (keywords["grid"], *corners)]
    return {**keywords, "grid": ":".join(",".join(part) if isinstance(part, list) else str(part) for part in parts)}


def is_set(spec: Json, switch: str) -> bool:
    return str(spec.get(switch)).lower() in ("true", "t", "1")


def _value(key: str, value: Any) -> bool | str | list[str]:
    what = "the paths" if key in ("inputs", "o") else key + "="
    with refusing(f"{what} cannot be this {type(value).__name__}"):
        value = on_host(value, key)
        if isinstance(value, (bool, np.bool_)):
            return bool(value)
        if isinstance(value, Mapping):
            return [f"{name}={text_of(item)}" for name, item in value.items()]
        if isinstance(value, (list, tuple, range)) or getattr(value, "ndim", 0) != 0:
            return [text_of(item) for item in value]
        return text_of(value)


def text_of(value: Any) -> str:
    """Spells a value as the command takes it."""
    match value:
        case str() | bytes() | os.PathLike():
            return os.fsdecode(value)
        case datetime.timedelta():
            return f"{value.total_seconds()!r}s"
        case np.timedelta64() if np.datetime_data(value.dtype)[0] not in ("Y", "M", "generic"):
            return f"{float(value / np.timedelta64(1, 's'))!r}s"
        case np.datetime64():
            return str(value.astype("datetime64[us]"))
        case bool() | complex() | np.generic() if not isinstance(value, np.number) or value.dtype.kind in "cm":
            pass
        case int() | np.integer():
            return str(int(value))
        case float() | np.floating():
            return repr(float(value)).removesuffix(".0")
        case _ if hasattr(value, "isoformat"):
            return str(value.isoformat())
        case _ if np.shape(value) == (2,):  # one axis of crop=
            return ":".join(map(text_of, bare(value)))
        case _ if np.shape(value) == () and hasattr(date := bare(value)[()], "calendar"):  # cftime's, in a DataArray
            return text_of(date)
        case _ if np.shape(value) == () and bare(value).dtype != object:
            return text_of(bare(value)[()]) + unit_of(value)
    raise TypeError("help() shows how the command spells it")


_Function = TypeVar("_Function", bound=Callable[..., Any])


def shows(keywords: type) -> Callable[[_Function], _Function]:
    """Puts a class of _keywords into a function's signature and its help."""

    def decorate(function: _Function) -> _Function:
        signature = inspect.signature(function)
        own = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
        more = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None) for key in keywords.__annotations__
        ]
        function.__dict__["__signature__"] = signature.replace(parameters=own + more)
        function.__doc__ = f"{inspect.getdoc(function)}\n\nKeywords\n--------\n{inspect.getdoc(keywords)}"
        return function

    return decorate
