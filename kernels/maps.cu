// The tracing kernels of the jobs that carry a payload, on any grid. They keep no points.

#define OFFERED_FEATURES \
  ~(Unsteady | UnitNodes | Uncached | Filtered | Staggered | CutsAtSection | CurvedSection | CutsAtIntervals | \
    Diffuses | Deposits | Keeps)
#define ROUNDLESS true
#include "trace.cu"
