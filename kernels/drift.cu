// The tracing kernels of staggered grids, and of lines that diffuse.

#define OFFERED_FEATURES ~(Polar | UnitNodes | Uncached | Filtered | Payloads)
#define ROUNDLESS true
#include "trace.cu"
