// The tracing kernels of the jobs that take no rounds.

#define OFFERED_FEATURES ~(Warped | LocalSteps | CurvedSection | Payloads | Staggered | Diffuses)
#define ROUNDLESS true
#include "trace.cu"
