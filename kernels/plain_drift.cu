// As plain.cu, for the commonest jobs of drift.cu.

#define OFFERED_FEATURES PlainDriftFeatures
#define ROUNDLESS true
#include "trace.cu"
