// The late start of the driver, and launches.

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>

// Loads libcuda and calls its cuInit. Returns 0, or -1 without a driver, or cuInit's status, with the cause in words.
int flowtrace_start_driver(char *cause, size_t room);

// Launches a kernel whose parameters lie side by side.
CUresult flowtrace_launch(CUfunction kernel, CUstream stream, unsigned blocks, unsigned threads,
                          void *parameters, size_t bytes);

const char *flowtrace_describe(CUresult status);
