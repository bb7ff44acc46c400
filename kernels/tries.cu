// The tracing kernels of the jobs that take no rounds.

#define ROUNDLESS true
#include "trace.cu"
