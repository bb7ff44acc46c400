"""Writes files with VTK into a folder, and prints as JSON what VTK itself holds in each."""

import itertools
import json
import os
import sys
from typing import Any

import numpy as np
import vtk
from vtk.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtk.util.vtkAlgorithm import VTKPythonAlgorithmBase

EXTENT = (2, 8, -3, 1, 5, 8)
RANDOM = np.random.default_rng(1)
CASES: list[dict[str, Any]] = []


def array(name: str, values: Any) -> Any:
    result = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    result.SetName(name)
    return result


def vectors(count: int, dtype: str) -> Any:
    """Eighths, which the six digits of a legacy text file hold exactly."""
    return (RANDOM.integers(-799, 800, (count, 3)) / 8).astype(dtype)


def add_clutter(data: Any, count: int) -> None:
    """Adds every kind of array that a reader must step over."""
    data.SetScalars(array("colours", np.ones((count, 3), "u1")))
    data.SetNormals(array("normals", np.ones((count, 3), "f4")))
    data.SetTCoords(array("texture", np.ones((count, 2), "i2")))
    data.SetTensors(array("stress", np.ones((count, 6), "f8")))
    ids, words, bits = vtk.vtkIdTypeArray(), vtk.vtkStringArray(), vtk.vtkBitArray()
    for i in range(count):
        ids.InsertNextValue(i)
        words.InsertNextValue(["a b", "", "x" * 70][i % 3])
        bits.InsertNextValue(i % 2)
    for name, values in ("ids", ids), ("words", words), ("bits", bits):
        values.SetName(name)
    data.SetGlobalIds(ids)
    data.AddArray(words)
    data.AddArray(bits)


def fill(grid: Any) -> Any:
    points, cells = grid.GetNumberOfPoints(), grid.GetNumberOfCells()
    flow = array("my flow", vectors(points, "f4"))
    flow.SetComponentName(0, "east")
    flow.SetComponentName(2, "up high")
    flow.GetRange(-1)
    flow.GetInformation().Set(vtk.vtkDataArray.UNITS_LABEL(), "m s-1")
    grid.GetPointData().SetVectors(flow)
    add_clutter(grid.GetPointData(), points)
    for dtype in "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8":
        grid.GetPointData().AddArray(array(dtype, RANDOM.integers(-100 * (dtype[0] == "i"), 100, points).astype(dtype)))
    grid.GetCellData().AddArray(array("in cells", vectors(cells, "f8")))
    grid.GetFieldData().AddArray(array("TimeValue", np.array([2.5])))
    return grid


def image(turned: bool) -> Any:
    grid = vtk.vtkImageData()
    grid.SetExtent(EXTENT)
    grid.SetOrigin(1, -2, 300)
    grid.SetSpacing(0.5, 2, 0.25)
    if turned:
        grid.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, -1)
    return fill(grid)


def rectilinear() -> Any:
    grid = vtk.vtkRectilinearGrid()
    grid.SetExtent(EXTENT)
    grid.SetXCoordinates(array("x", np.arange(7.0) ** 2))
    grid.SetYCoordinates(array("y", np.array([4, 3.5, 2, 0.25, 0], "f4")))
    grid.SetZCoordinates(array("z", np.arange(4, dtype="i4")))
    return fill(grid)


def expect(name: str, grid: Any, hidden: dict[str, int] | None = None) -> None:
    centres = vtk.vtkCellCenters()
    centres.SetInputData(grid)
    centres.Update()
    arrays = {}
    for data, places in (grid.GetPointData(), grid), (grid.GetCellData(), centres.GetOutput()):
        for key in "my flow", "in cells", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8":
            if data.HasArray(key):
                arrays[key] = {
                    "Values": vtk_to_numpy(data.GetArray(key)).ravel().tolist(),
                    "Places": [places.GetPoint(i) for i in range(places.GetNumberOfPoints())],
                }
    CASES.append({"File": name, "Arrays": arrays, "Hidden": hidden})


class Pieces(VTKPythonAlgorithmBase):  # type: ignore[misc]
    """Delivers the part of a grid that a writer asks for."""

    def __init__(self, grid: Any) -> None:
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType=grid.GetClassName())
        self.grid = grid

    def RequestInformation(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        info = outputs.GetInformationObject(0)
        info.Set(vtk.vtkStreamingDemandDrivenPipeline.WHOLE_EXTENT(), EXTENT, 6)
        info.Set(vtk.vtkAlgorithm.CAN_PRODUCE_SUB_EXTENT(), 1)
        return 1

    def RequestData(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        part = vtk.vtkDataObject.GetData(outputs)
        part.DeepCopy(self.grid)
        part.Crop(outputs.GetInformationObject(0).Get(vtk.vtkStreamingDemandDrivenPipeline.UPDATE_EXTENT()))
        return 1


def save(writer: Any, name: str, data: Any) -> None:
    if isinstance(data, Pieces):
        writer.SetInputConnection(data.GetOutputPort())
    else:
        writer.SetInputData(data)
    writer.SetFileName(name)
    if not writer.Write():
        sys.exit(f"VTK could not write {name}")


def write_xml(kind: str, extension: str, grid: Any) -> None:
    modes = "Ascii", "Binary", "Appended", "Raw"
    for mode, codec, width, order in itertools.product(modes, ("None", "ZLib", "LZ4"), (32, 64), ("Little", "Big")):
        writer = getattr(vtk, f"vtkXML{kind}Writer")()
        getattr(writer, "SetDataModeTo" + mode.replace("Raw", "Appended"))()
        writer.SetEncodeAppendedData(mode != "Raw")
        getattr(writer, f"SetCompressorTypeTo{codec}")()
        getattr(writer, f"SetHeaderTypeToUInt{width}")()
        getattr(writer, f"SetByteOrderTo{order}Endian")()
        writer.SetBlockSize(80 if width == 32 else 256)
        name = f"{mode}-{codec}-{width}-{order}.{extension}"
        save(writer, name, grid)
        expect(name, grid)
    grid.GetPointData().RemoveArray("bits")  # VTK cannot crop them
    writer = getattr(vtk, f"vtkXML{kind}Writer")()
    writer.SetNumberOfPieces(3)
    writer.SetDataModeToBinary()
    save(writer, f"pieces.{extension}", Pieces(grid))
    expect(f"pieces.{extension}", grid)
    writer = getattr(vtk, f"vtkXMLP{kind}Writer")()
    writer.SetNumberOfPieces(4)
    writer.SetEndPiece(3)
    writer.SetGhostLevel(1)
    save(writer, f"parallel.p{extension}", Pieces(grid))
    expect(f"parallel.p{extension}", grid)


def write_legacy(kind: str, grid: Any) -> None:
    grid.GetPointData().SetActivePedigreeIds("words")  # which the XML writer of VTK 9.7 crashes on
    for file_type, version in itertools.product((vtk.VTK_ASCII, vtk.VTK_BINARY), (42, 51)):
        writer = getattr(vtk, f"vtk{kind}Writer")()
        writer.SetFileType(file_type)
        writer.SetFileVersion(version)
        writer.SetWriteExtent(version == 51)
        save(writer, f"{kind}-{file_type}-{version}.vtk", grid)
        expect(writer.GetFileName(), grid)


def write_blanked() -> None:
    grid = image(turned=False)
    hidden = {"my flow": 6, "in cells": 5}  # a corner of the grid, and its one cell
    expect("blanked.vti", grid, hidden)
    expect("blanked.vtk", grid, hidden)
    grid.BlankPoint(6)
    save(vtk.vtkXMLImageDataWriter(), "blanked.vti", grid)
    save(vtk.vtkStructuredPointsWriter(), "blanked.vtk", grid)


def write_points() -> None:
    cloud, points = vtk.vtkPolyData(), vtk.vtkPoints()
    points.SetData(array("Points", vectors(50, "f8") + 1024))
    cloud.SetPoints(points)
    cells = vtk.vtkCellArray()
    for point in reversed(range(50)):
        cells.InsertNextCell(1, [point])
    cloud.SetVerts(cells)
    ids = list(range(2**60, 2**60 + 50))  # too large for a float64
    for site, want in (None, None), ("Cell", ids[::-1]), ("Point", ids):
        if site:
            getattr(cloud, f"Get{site}Data")().AddArray(array("id", np.array(ids, "i8")))
        binary = vtk.vtkPolyDataWriter()
        binary.SetFileTypeToBinary()
        binary.SetFileVersion(42)
        writers = {"a.vtp": vtk.vtkXMLPolyDataWriter(), "a.vtk": vtk.vtkPolyDataWriter(), "b.vtk": binary}
        for name, writer in writers.items():
            save(writer, f"{site}-{name}", cloud)
            CASES.append({"File": f"{site}-{name}", "Points": vtk_to_numpy(points.GetData()).tolist(), "IDs": want})


def main() -> None:
    os.chdir(sys.argv[1])
    write_xml("ImageData", "vti", image(turned=True))
    write_xml("RectilinearGrid", "vtr", rectilinear())
    write_legacy("StructuredPoints", image(turned=False))
    write_legacy("RectilinearGrid", rectilinear())
    write_blanked()
    write_points()
    json.dump(CASES, sys.stdout)


if __name__ == "__main__":
    main()
