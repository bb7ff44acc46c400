"""What the package raises, and warns with."""

import builtins
import contextlib
import inspect
import warnings
from collections.abc import Iterator


class Error(Exception):
    """Bad input, or a failure of the machine. The message names the cause."""


class Warning(builtins.UserWarning):
    """Something that may make a result wrong. The message names the keyword that settles it."""


@contextlib.contextmanager
def refusing(what: str) -> Iterator[None]:
    """Turns what Python and NumPy raise over a user's value into an Error. It is also a decorator."""
    try:
        yield
    except (AttributeError, LookupError, MemoryError, OverflowError, RuntimeError, TypeError, ValueError) as error:
        if isinstance(error, Error):
            raise
        raise Error(f"{what}: {error}") from error


def warn(text: str) -> None:
    """Warns at the line of the user's that called into the package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").split(".")[0] in (__package__, "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, Warning, stacklevel=level)
