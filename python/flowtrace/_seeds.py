"""The seeds of a call, as parts of its request."""

import csv
import io
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._buffers import packed
from ._dlpack import DeviceBuffer, is_on_device, on_host
from ._errors import Error, refusing
from ._library import Json
from ._numbers import bare, numbers, unit_of
from ._spec import text_of


@refusing("the seeds cannot be used")
def describe(seeds: Any, copy: bool) -> tuple[Any, Json]:
    """Returns the value of the option seeds, and the buffer that "-" stands for, if there is one."""
    named = (str, os.PathLike)
    if seeds is None or isinstance(seeds, named):
        return seeds, {}
    if isinstance(seeds, (list, tuple)) and seeds and all(isinstance(source, named) for source in seeds):
        return seeds, {}
    if hasattr(seeds, "n_points"):
        if seeds.n_points:
            return "-", {"stdin": _bytes(_vtp(seeds))}
        seeds = seeds.points
    if isinstance(seeds, Mapping) or any(isinstance(name, str) for name in getattr(seeds, "columns", [])):
        return "-", {"stdin": _bytes(_table(seeds).encode(errors="replace"))}
    if unit := unit_of(seeds):
        raise Error(f"the seeds are in {unit}; give them as bare numbers, in the unit of the axes")
    if is_on_device(seeds) and tuple(seeds.shape[1:]) == (3,):
        return "-", {"seeds": DeviceBuffer(seeds, "seeds")}
    points = numbers(on_host(seeds, "seeds"), "seeds")
    shape, points = points.shape, np.atleast_2d(points)
    if points.size == 0 or points.shape[-1] == 3:
        dtype = np.float32 if points.dtype == np.float32 else np.float64
        return "-", {"seeds": packed((points.copy() if copy else points).reshape(-1, 3), dtype)}
    if points.shape[-1] != 2:
        raise Error(f"the seeds have the shape {shape}, and need (n, 3), or (n, 2) on a plane")
    file = io.BytesIO()  # the reader of files knows where two coordinates lie
    np.save(file, points.reshape(-1, 2))
    return "-", {"stdin": _bytes(file.getvalue())}


def _bytes(data: bytes) -> Json:
    return packed(np.frombuffer(data, np.uint8))


def _vtp(mesh: Any) -> bytes:
    """Returns the points and ids of a PyVista mesh as a file, so that the rules for files hold: they are Cartesian."""
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonCore import vtkPoints
    from vtkmodules.vtkCommonDataModel import vtkPolyData
    from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

    points, cloud, writer = vtkPoints(), vtkPolyData(), vtkXMLPolyDataWriter()
    points.SetData(numpy_to_vtk(mesh.points))
    cloud.SetPoints(points)
    for name in "id", "SeedIds":
        if name in mesh.point_data:
            cloud.GetPointData().AddArray(mesh.GetPointData().GetAbstractArray(name))
    writer.SetInputData(cloud)
    writer.SetCompressorTypeToNone()
    writer.SetHeaderTypeToUInt64()
    writer.WriteToOutputStringOn()
    writer.Write()
    return str(writer.GetOutputString()).encode()


def _table(table: Any) -> str:
    """Spells a table as a file of seeds, whose header may add ids, step limits, release times and units."""
    columns = {str(name): on_host(table[name], str(name)) for name in getattr(table, "columns", table)}
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(f"{name} [{unit}]" if (unit := unit_of(values)) else name for name, values in columns.items())
    rows.writerows(zip(*map(_cells, np.broadcast_arrays(*map(bare, columns.values())))))
    return text.getvalue()


def _cells(column: Any) -> Any:
    if column.dtype.kind in "iuf":
        return column.ravel().tolist()
    return map(_cell, column.flat)


def _cell(value: Any) -> Any:
    """Spells dates and durations. What cannot be spelled stays, for the reader to refuse if it needs the column."""
    try:
        text = text_of(value)
    except (TypeError, ValueError):
        text = repr(value)
    text = " ".join(text.split())
    return text if re.match(r"[\w.+-]", text) else "_" + text  # or its row might pass for a comment, or a blank line
