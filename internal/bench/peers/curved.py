"""Time VTK beside the Python package on a curvilinear grid, and check that their lines end alike."""

import argparse
import os
import sys
import time

import flowtrace
import numpy as np
from tracers import vtk_on
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkStructuredGrid
from work import STEP, Agreement, Floats, Result, Work, abc_flow, random_seeds


def bent_points(nodes: int) -> Floats:
    """Return the points of a cube, indexed [z, y, x], with its rows bent by up to 17 degrees."""
    z, y, x = np.meshgrid(*[np.arange(nodes, dtype=float)] * 3, indexing="ij")
    waves = [0.05 * nodes * np.sin(2 * np.pi * along / (nodes - 1)) for along in (y, z, x)]
    return np.stack([x + waves[0], y + waves[1], z + waves[2]], axis=-1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dims", type=int, default=128, help="nodes along each axis")
    parser.add_argument("--seeds", type=int, default=4000, help="random seeds, the same for both")
    args = parser.parse_args()
    work, points = Work(abc_flow(args.dims), 1000, os.cpu_count() or 1), bent_points(args.dims)
    seeds = 0.8 * random_seeds(args.dims, args.seeds) + 0.1 * args.dims

    grid, places = vtkStructuredGrid(), vtkPoints()
    grid.SetDimensions(*points.shape[:3])
    places.SetData(numpy_to_vtk(points.reshape(-1, 3)))
    grid.SetPoints(places)
    in_vtk = vtk_on(grid, work)
    field = flowtrace.Field(work.vectors, x=points[..., 0], y=points[..., 1], z=points[..., 2], axes="zyx")

    def ours() -> Result:
        start = time.perf_counter()
        lines = field.trace(seeds, step=STEP, backend="cpu", check="off")
        seconds = time.perf_counter() - start
        return Result(lines.points[lines.offsets[1:] - 1], np.diff(lines.offsets) - 1, seconds)

    theirs, own = (min((run() for _ in range(3)), key=lambda r: r.seconds) for run in (lambda: in_vtk(seeds), ours))
    agreement = Agreement.of(theirs, own, work.steps)
    print(f"Whole lines from {args.seeds} seeds in a bent grid of {args.dims}³ nodes, on {work.threads} threads")
    print(f"M steps/s: VTK {theirs.rate / 1e6:.2f}, flowtrace {own.rate / 1e6:.1f}, {own.rate / theirs.rate:.1f}×")
    print(agreement)
    return 0 if agreement.holds else 1


if __name__ == "__main__":
    sys.exit(main())
