"""What shows in a notebook."""

import contextlib
import html
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any


def frame(page: str) -> str:
    """Returns a whole page as a part of another. The sandbox keeps the two apart."""
    style = "width: 100%; height: 560px; border: 0"
    return f'<iframe title="lines" sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


@contextlib.contextmanager
def progress_bar(wanted: bool) -> Iterator[Callable[[float], None] | None]:
    """Gives a function that shows the progress of a call once that has taken a while, or None outside a notebook."""
    ipython = sys.modules.get("IPython")
    if not wanted or ipython is None or not hasattr(ipython.get_ipython(), "kernel"):
        yield None
        return
    display = ipython.display.display
    bar: Any = None
    due = time.monotonic() + 0.5

    def show(done: float) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        content = {"text/html": f'<progress value="{done:.3f}"></progress> {done:.0%}', "text/plain": f"{done:.0%}"}
        if bar is None:
            bar = display(content, raw=True, display_id=True)
        else:
            bar.update(content, raw=True)
        due = time.monotonic() + 0.2

    try:
        yield show
    finally:
        if bar is not None:
            bar.update({"text/html": "", "text/plain": ""}, raw=True)
