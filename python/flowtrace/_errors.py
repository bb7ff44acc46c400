"""What the package raises, and warns with."""

import builtins
import inspect
import warnings


class Error(Exception):
    """Bad input, or a failure of the machine. The message names the cause."""


class Warning(builtins.UserWarning):
    """Something that may make a result wrong. The message names the keyword that settles it."""


def warn(text: str) -> None:
    """Warns at the line of the user's that called into the package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, Warning, stacklevel=level)
