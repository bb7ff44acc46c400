// The tracing kernels of spherical, cylindrical and curvilinear grids, and of projected ones.

#define OFFERED_FEATURES ~(Turned | LonLat | PolarCaps | Uncached | Filtered | Payloads | Staggered | Diffuses)
#define ROUNDLESS true
#include "trace.cu"
