"""The C library: flowtrace.h has its functions, and docs/c.md its requests and events."""

import ctypes
import functools
import json
import sys
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

from ._errors import Error, warn

Json = dict[str, Any]

NATIVE = Path(__file__).parent / "native"

# Python answers Ctrl-C only between two waits.
_WAIT = 0.05
_WAIT_TO_CLOSE = 0.4


@functools.cache
def library() -> ctypes.CDLL:
    """Loads the library. ctypes gives up the GIL for every call."""
    path = NATIVE / ("libflowtrace.dylib" if sys.platform == "darwin" else "libflowtrace.so")
    try:
        loaded = ctypes.CDLL(str(path))
    except OSError as error:
        raise Error(f"the package's library cannot be loaded: {error}") from error
    handle, text, seconds = ctypes.c_int64, ctypes.c_char_p, ctypes.c_double
    loaded.flowtrace_start.argtypes, loaded.flowtrace_start.restype = [text], handle
    loaded.flowtrace_next.argtypes, loaded.flowtrace_next.restype = [handle, seconds], text
    loaded.flowtrace_close.argtypes = [handle, seconds]
    loaded.flowtrace_free.argtypes, loaded.flowtrace_free.restype = [ctypes.c_void_p], None
    loaded.flowtrace_share.argtypes, loaded.flowtrace_share.restype = [ctypes.c_void_p], ctypes.c_void_p
    return loaded


# Handles that are slow to close, such as a call that waits for the GPU's compiler, and the buffers that they may read.
_closing: dict[int, object] = {}


def close(handle: int, buffers: object) -> None:
    """Ends a call or a field, and keeps its buffers alive for as long as that takes."""
    _closing[handle] = buffers
    for other in list(_closing):
        if library().flowtrace_close(other, _WAIT_TO_CLOSE if other == handle else 0):
            _closing.pop(other, None)


def events(
    request: Json, read: Callable[[Json], None] | None = None, progress: Callable[[float], object] | None = None
) -> Generator[Json, None, None]:
    """Runs a request, and yields its batches and then its end. Closing the generator ends the work."""
    try:
        text = json.dumps(request, ensure_ascii=False).encode()
    except UnicodeError as error:
        raise Error(f"names and paths must be valid Unicode: {error}") from error
    handle, next_event = library().flowtrace_start(text), library().flowtrace_next
    try:
        kind = None
        while kind != "done":
            event = json.loads(next_event(handle, _WAIT))
            kind = event["event"]
            if kind == "error":
                raise Error(event["text"])
            if kind == "warning":
                warn(event["text"])
            elif kind == "read" and read:
                read(event)
            elif kind == "progress" and progress:
                progress(event["done"])
            elif kind in ("batch", "done"):
                yield event
    finally:
        close(handle, request)


def call(
    request: Json, read: Callable[[Json], None] | None = None, progress: Callable[[float], object] | None = None
) -> Json:
    """Runs a request that has no batches, and returns its end."""
    (done,) = events(request, read, progress)
    return done
