// The tracing kernels of spherical, cylindrical and curvilinear grids, and of maps.

#define OFFERED_FEATURES ~(Turned | LonLat | PolarCaps | Uncached | Filtered)
#define ROUNDLESS true
#include "trace.cu"
