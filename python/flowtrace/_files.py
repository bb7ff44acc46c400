"""The commands that need no field."""

import os
import re
import subprocess
from typing import Any, Unpack, cast

from . import _keywords
from ._errors import Error, refusing
from ._field import Paths, flatten, wrap
from ._library import NATIVE, call
from ._lines import Lines
from ._map import Map
from ._result import Result
from ._scalars import Exponents
from ._spec import shows, spec_of


@shows(_keywords.Open)
def info(*paths: Paths, **keywords: Unpack[_keywords.Open]) -> dict[str, Any]:
    """Says what files hold, as Field.info does. It also works where no vectors can be chosen, and lists the choices."""
    return cast(dict[str, Any], call({"do": "info", "spec": spec_of(keywords, inputs=flatten(paths))})["info"])


@shows(_keywords.Merge)
def merge(*shards: Paths, **keywords: Unpack[_keywords.Merge]) -> Lines | Exponents | Map:
    """Returns the result of a whole job from the .npz files of its shards."""
    request = {"do": "run", "spec": spec_of(keywords, command="merge", inputs=flatten(shards))}
    return wrap(Result.of(call(request | {"faces": True}), {}))


@refusing("gen cannot run")
def gen(name: str, o: str | os.PathLike[str], *, dims: Any = None, time: float | None = None) -> None:
    """Writes an analytic volume, such as "tornado" or "abc", by the package's own command."""
    options = spec_of({"dims": dims, "time": time, "o": o})
    flags = [f"-{key}={','.join(value) if isinstance(value, list) else value}" for key, value in options.items()]
    command = [str(NATIVE / "flowtrace"), "gen", "-quiet", *flags, "--", str(name)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise Error(re.sub(r"-(dims|time|o) ", r"\1=", done.stderr.strip().removeprefix("flowtrace: ")))
