"""Print where VTK's RK4 tracer gets after a length, in tiny steps: for each seed, the length reached and the point.

Usage: vtk_ends.py VOLUME LENGTH X,Y,Z...
"""

import sys

import numpy as np
import pyvista
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer


def main() -> None:
    volume, length = pyvista.read(sys.argv[1]), float(sys.argv[2])
    volume.set_active_vectors(next(name for name in volume.array_names if volume[name].ndim == 2))
    tracer = vtkStreamTracer()
    tracer.SetInputData(volume)
    tracer.SetIntegratorTypeToRungeKutta4()
    tracer.SetInitialIntegrationStep(0.002)  # of a cell's diagonal
    tracer.SetMaximumNumberOfSteps(10**6)
    tracer.SetMaximumPropagation(length)
    tracer.SetComputeVorticity(False)
    for seed in sys.argv[3:]:
        tracer.SetSourceData(pyvista.PolyData(np.array([[float(x) for x in seed.split(",")]])))
        tracer.Update()
        points = np.vstack([tracer.GetInputDataObject(1, 0).GetPoint(0), pyvista.wrap(tracer.GetOutput()).points])
        print(np.linalg.norm(np.diff(points, axis=0), axis=1).sum(), *points[-1].tolist())


if __name__ == "__main__":
    main()
