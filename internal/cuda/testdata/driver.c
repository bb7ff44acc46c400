// A libcuda.so.1 with one GPU, which can do next to nothing.

#include <string.h>

static int started;

int cuInit(unsigned flags) { return started = 1, 0; }
int cuDriverGetVersion(int *version) { return *version = 99000, 0; }
int cuDeviceGetCount(int *count) { return *count = started, 0; }
int cuDeviceGetName(char *name, int room, int device) { return strncpy(name, "Mock", room), 0; }

// These show what they were given in their status.
int cuParamSetf(void *kernel, int offset, float value) { return offset * value; }
int cuLaunchKernel(void *kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                   unsigned shared, void *stream, void **parameters, void **extra) {
  return gx * 100 + bz * 10 + shared;
}
