// The tracing kernels of the jobs that take no rounds.

#define OFFERED_FEATURES ~(Warped | LocalSteps | CurvedSection | Payloads)
#define ROUNDLESS true
#include "trace.cu"
