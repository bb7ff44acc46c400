"""Print lines from VTK's RK4 tracer: for each, the number of points and then their coordinates.

Usage: vtk_lines.py VOLUME STEP STEPS X,Y,Z...
"""

import sys

import numpy as np
import pyvista
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer


def main() -> None:
    step, steps = float(sys.argv[2]), int(sys.argv[3])
    volume = pyvista.read(sys.argv[1])
    volume.set_active_vectors(next(name for name in volume.array_names if volume[name].ndim == 2))
    tracer = vtkStreamTracer()
    tracer.SetInputData(volume)
    tracer.SetIntegratorTypeToRungeKutta4()
    tracer.SetIntegrationStepUnit(vtkStreamTracer.LENGTH_UNIT)
    tracer.SetInitialIntegrationStep(step)
    tracer.SetMaximumNumberOfSteps(steps)
    tracer.SetMaximumPropagation(2 * step * steps)
    tracer.SetComputeVorticity(False)
    for seed in sys.argv[4:]:
        # Seeds in float64 make VTK keep its points so.
        tracer.SetSourceData(pyvista.PolyData(np.array([[float(x) for x in seed.split(",")]])))
        tracer.Update()
        points = pyvista.wrap(tracer.GetOutput()).points[: steps + 1]
        print(len(points), *points.ravel().tolist())


if __name__ == "__main__":
    main()
