"""A grid of PyVista's as a temporary file, so that the rules for VTK's files hold: cells, blanking, turned grids."""

import os
import shutil
import tempfile
import weakref
from typing import Any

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
        if not writer.Write():
            raise Error(f"the grid's copy cannot be written to {folder}; tmp= names another folder")


def _remove(folder: str, maker: int) -> None:
    if os.getpid() == maker:  # a forked child must leave its parent's file
        shutil.rmtree(folder, ignore_errors=True)
