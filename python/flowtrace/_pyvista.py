"""PyVista's objects as temporary files, so that the rules for files hold: cells, blanking, turned grids."""

import concurrent.futures
import contextlib
import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._errors import Error


class Copy:
    """A grid's file, which goes when this does."""

    def __init__(self, grid: Any, tmp: Any) -> None:
        from vtkmodules.vtkCommonDataModel import vtkDataSet
        from vtkmodules.vtkIOXML import vtkXMLDataObjectWriter

        kind = type(grid).__name__
        if not isinstance(grid, vtkDataSet):
            raise Error(f"from_pyvista takes one grid, such as an ImageData or a RectilinearGrid, not {kind}")
        try:
            folder = tempfile.mkdtemp(prefix="flowtrace-", dir=tmp)
        except (OSError, TypeError) as error:
            raise Error(f"tmp= must be a folder that can be written: {error}") from error
        weakref.finalize(self, _remove, folder, os.getpid())
        self.path = os.path.join(folder, kind)
        writer = vtkXMLDataObjectWriter()
        writer.SetInputData(grid)
        writer.SetFileName(self.path)
        writer.SetCompressorTypeToNone()
        writer.SetHeaderTypeToUInt64()
        writer.EncodeAppendedDataOff()
        thread = concurrent.futures.ThreadPoolExecutor(1)  # which leaves this one free for Ctrl-C
        written = thread.submit(writer.Write)
        thread.shutdown(wait=False)
        if not written.result():
            raise Error(f"the grid's copy cannot be written to {folder}; tmp= names another folder")


def _remove(folder: str, maker: int) -> None:
    if os.getpid() == maker:  # a forked child must leave its parent's file
        shutil.rmtree(folder, ignore_errors=True)


def with_files(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], contextlib.ExitStack]:
    """Returns the keywords with a file in place of each mesh, and what removes those."""
    changed, files, folder = dict(keywords), contextlib.ExitStack(), ""
    for key, value in keywords.items():
        items = list(value) if isinstance(value, (list, tuple)) else [value]
        for i, mesh in enumerate(items):
            if hasattr(mesh, "regular_faces"):
                folder = folder or files.enter_context(tempfile.TemporaryDirectory())
                _write_mesh(path := os.path.join(folder, f"{key}_{i}.obj"), mesh)
                items[i], changed[key] = path, items
    return changed, files


def _write_mesh(path: str, mesh: Any) -> None:
    """Writes OBJ, with all the digits that VTK's writers would drop."""
    surface = mesh.triangulate()
    with open(path, "w") as file:
        np.savetxt(file, surface.points, "v %.17g %.17g %.17g")
        np.savetxt(file, np.reshape(surface.faces, (-1, 4))[:, 1:] + 1, "f %d %d %d")
