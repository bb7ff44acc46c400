"""Streamlines and pathlines through vector volumes, on a GPU or the CPU.

    field = flowtrace.open("ocean.nc")              # or Field(u, v, w), from_xarray(dataset), from_pyvista(grid)
    lines = field.trace("random:1000", max_time="3d")
    lines.points, lines.offsets, lines.stop         # NumPy arrays
    lines.save("lines.png")

Keywords are the flags of the command, with _ for -. help(flowtrace.Field.trace) lists them.
"""

from ._dlpack import DeviceArray
from ._errors import Error, Warning
from ._field import Field, from_pyvista, from_xarray, open
from ._files import gen, info, merge
from ._lines import Lines
from ._map import Map
from ._scalars import Density, Exponents

__all__ = [
    "Density",
    "DeviceArray",
    "Error",
    "Exponents",
    "Field",
    "Lines",
    "Map",
    "Warning",
    "from_pyvista",
    "from_xarray",
    "gen",
    "info",
    "merge",
    "open",
]

# Pickles and messages then name the package, not a module that may move.
for _name in __all__:
    globals()[_name].__module__ = __name__


def __getattr__(name: str) -> str:
    """Gives __version__ when asked, since a process that has not loaded the library can still fork."""
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from ._library import call

    return str(call({"do": "version"})["version"]).removeprefix("v")
