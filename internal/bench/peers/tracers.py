"""The tracers that are compared, each with its best settings.

Each is timed from seeds in memory to results in memory. It has the field in its own
layout beforehand.
"""

import ctypes
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import streamtracer
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints, vtkSMPTools, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkDataSet, vtkImageData, vtkPolyData
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer
from work import STEP, Floats, Result, Work

Trace = Callable[[Floats], Result]


@dataclass(frozen=True)
class Peer:
    """One tracer, for "last" points or whole "lines"."""

    name: str
    output: str
    normalize: str
    """What flowtrace calls its way: "samples" if it scales what it interpolates."""
    prepare: Callable[[], Trace]
    bytes_per_step: int = 0
    """About what it takes for each step that a line is allowed."""


def peers(work: Work, build: Path) -> list[Peer]:
    plain, viskores = build / "plain.so", build / "viskores.so"
    vtk_name = f"VTK {vtkVersion.GetVTKVersion()}"
    rust_name = f"streamtracer {version('streamtracer')}"
    return [
        Peer("plain C", "last", "nodes", lambda: compiled(work, plain, False)),
        Peer("Viskores", "last", "nodes", lambda: compiled(work, viskores, False)),
        Peer("plain C", "lines", "nodes", lambda: compiled(work, plain, True), 12),
        Peer("Viskores", "lines", "nodes", lambda: compiled(work, viskores, True), 40),
        Peer(vtk_name, "lines", "samples", lambda: vtk(work), 60),
        Peer(rust_name, "lines", "samples", lambda: rust(work), 60),
    ]


class CWork(ctypes.Structure):
    """The struct work of peer.h."""

    _fields_ = (
        ("vectors", ctypes.c_void_p),
        ("seeds", ctypes.c_void_p),
        ("nodes", ctypes.c_int64),
        ("count", ctypes.c_int64),
        ("steps", ctypes.c_int64),
        ("threads", ctypes.c_int64),
        ("step", ctypes.c_float),
        ("whole_lines", ctypes.c_bool),
    )


def compiled(work: Work, library: Path, whole_lines: bool) -> Trace:
    function = ctypes.CDLL(str(library.resolve())).trace
    function.restype = ctypes.c_double
    function.argtypes = (ctypes.POINTER(CWork), ctypes.c_void_p, ctypes.c_void_p)

    def trace(seeds: Floats) -> Result:
        ends, taken = np.empty_like(seeds), np.empty(len(seeds), np.int32)
        sizes = work.nodes, len(seeds), work.steps, work.threads
        arrays = work.vectors.ctypes.data, seeds.ctypes.data
        job = CWork(*arrays, *sizes, STEP, whole_lines)
        seconds = function(job, ends.ctypes.data, taken.ctypes.data)
        if seconds < 0:
            raise RuntimeError(f"{library} failed")
        return Result(ends, taken, seconds)

    return trace


def vtk(work: Work) -> Trace:
    image = vtkImageData()
    image.SetDimensions(work.nodes, work.nodes, work.nodes)
    return vtk_on(image, work)


def vtk_on(grid: vtkDataSet, work: Work) -> Trace:
    if not vtkSMPTools.SetBackend("TBB"):  # by default it runs on one thread
        raise RuntimeError("this VTK was built without TBB")
    vtkSMPTools.Initialize(work.threads)
    vectors = numpy_to_vtk(work.vectors.reshape(-1, 3))
    vectors.SetName("velocity")
    grid.GetPointData().SetVectors(vectors)

    def trace(seeds: Floats) -> Result:
        points, source = vtkPoints(), vtkPolyData()
        points.SetData(numpy_to_vtk(seeds))
        source.SetPoints(points)
        tracer = vtkStreamTracer()
        tracer.SetInputData(grid)
        tracer.SetSourceData(source)
        tracer.SetIntegratorTypeToRungeKutta4()
        tracer.SetIntegrationStepUnit(vtkStreamTracer.LENGTH_UNIT)
        tracer.SetInitialIntegrationStep(STEP)
        tracer.SetMaximumNumberOfSteps(work.steps - 1)  # it takes one more
        tracer.SetMaximumPropagation(2 * STEP * work.steps)
        tracer.SetComputeVorticity(False)
        start = time.perf_counter()
        tracer.Update()
        seconds = time.perf_counter() - start

        # A seed that takes no step gets no line.
        ends, taken = seeds.copy(), np.zeros(len(seeds), np.int32)
        lines = tracer.GetOutput()
        if lines.GetNumberOfLines() > 0:
            ids = vtk_to_numpy(lines.GetCellData().GetArray("SeedIds"))
            offsets = vtk_to_numpy(lines.GetLines().GetOffsetsArray())
            indices = vtk_to_numpy(lines.GetLines().GetConnectivityArray())
            all_points = vtk_to_numpy(lines.GetPoints().GetData())
            ends[ids] = all_points[indices[offsets[1:] - 1]]
            taken[ids] = np.diff(offsets) - 1
        return Result(ends, taken, seconds)

    return trace


def rust(work: Work) -> Trace:
    os.environ["RAYON_NUM_THREADS"] = str(work.threads)
    vectors = np.ascontiguousarray(work.vectors.transpose(2, 1, 0, 3), np.float64)
    grid = streamtracer.VectorGrid(vectors, grid_spacing=[1.0, 1.0, 1.0])

    def trace(seeds: Floats) -> Result:
        tracer = streamtracer.StreamTracer(work.steps + 1, STEP)  # it counts points
        start = time.perf_counter()
        tracer.trace(seeds, grid, direction=1)
        seconds = time.perf_counter() - start
        ends = np.array([line[-1] for line in tracer.xs])
        return Result(ends, np.array([len(line) - 1 for line in tracer.xs]), seconds)

    return trace
