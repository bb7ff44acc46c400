// The tracing kernels of the jobs that take rounds. The driver's time to compile grows with all the text that it gets,
// so trace.cu comes as this, tries.cu, warped.cu, drift.cu, maps.cu and three plain ones.
// unitFor in trace/internal/gpu/device.go chooses.

#define OFFERED_FEATURES ~(Roundless | CurvedSection)
#include "trace.cu"
