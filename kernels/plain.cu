// The tracing kernels with only the features of the main job. The driver compiles this far smaller PTX much sooner,
// which counts wherever its cache is empty.

#define OFFERED_FEATURES PlainFeatures
#include "trace.cu"
