// The tracing kernels with only the features of the main job. The driver compiles this far smaller PTX much sooner,
// which counts wherever its cache is empty. The list has a twin in trace/internal/gpu/device.go.

#define OFFERED_FEATURES UnitSamples | UnitNodes | Projected | BothWays | KeepsPoints
#include "trace.cu"
