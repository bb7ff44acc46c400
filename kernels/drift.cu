// The tracing kernels of staggered grids, and of lines that diffuse.

#define OFFERED_FEATURES ~(Framed | UnitNodes | Uncached | Filtered | Payloads)
#define ROUNDLESS true
#include "trace.cu"
