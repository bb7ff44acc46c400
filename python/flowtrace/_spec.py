"""Keywords as a job's JSON. Only Python's types are known here: the library knows the options."""

import datetime
import inspect
import os
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from ._dlpack import on_host
from ._errors import Error
from ._library import Json


def spec_of(keywords: Mapping[str, Any], **fixed: Any) -> Json:
    """Returns the job that has the user's keywords, and those that the call itself fixes."""
    if taken := keywords.keys() & {"command", "inputs", *fixed}:
        raise Error(f"this call takes no keyword {taken.pop()}=")
    return {
        key: _value(key, on_host(value, key)) for key, value in (dict(keywords) | fixed).items() if value is not None
    }


def unit_of(value: Any) -> str:
    """Returns the unit of a quantity of pint, astropy or unyt, or else ""."""
    unit = getattr(value, "units", None) or getattr(value, "unit", "")
    return unit.decode(errors="replace") if isinstance(unit, bytes) else str(unit or "")


def _value(key: str, value: Any) -> bool | str | list[str]:
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, Mapping):
        return [f"{name}={_text(key, item)}" for name, item in value.items()]
    if isinstance(value, (list, tuple, range)) or getattr(value, "ndim", 0) != 0:
        return [_text(key, item) for item in value]
    return _text(key, value)


def _text(key: str, value: Any) -> str:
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
        case bool() | np.timedelta64():
            pass
        case int() | np.integer():
            return str(int(value))
        case float() | np.floating():
            return repr(float(value)).removesuffix(".0")
        case (low, high):  # one axis of crop=
            return f"{_text(key, low)}:{_text(key, high)}"
        case _ if hasattr(value, "isoformat"):
            return str(value.isoformat())
        case _ if getattr(value, "ndim", 0) == 0 and (unit := unit_of(value)):
            return _text(key, np.asarray(getattr(value, "magnitude", value))[()]) + unit
        case _ if getattr(value, "ndim", None) == 0 and np.asarray(value).dtype != object:
            return _text(key, np.asarray(value)[()])
    raise Error(f"{key}= takes text, a path, numbers, a date or a time, not {textwrap.shorten(repr(value), 60)}")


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
