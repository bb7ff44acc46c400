// As plain.cu, for maps on a uniform grid.

#define OFFERED_FEATURES PlainMapFeatures
#define ROUNDLESS true
#include "trace.cu"
