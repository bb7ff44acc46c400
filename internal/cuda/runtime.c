//go:build cuda

#include "runtime.h"

#include <dlfcn.h>
#include <stdio.h>

// gorgonia.org/cu calls cuInit from its init function, and ends the process if that fails. It gets this one instead.
// Hidden, so that other users of CUDA in the process still find the driver's.
__attribute__((visibility("hidden"))) CUresult cuInit(unsigned int flags) {
  (void)flags;
  return CUDA_SUCCESS;
}

int flowtrace_start_driver(char *cause, size_t room) {
  // RTLD_GLOBAL lets the lazy binding of cu's other calls find their symbols from now on.
  void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_GLOBAL);
  if (driver == NULL) {
    snprintf(cause, room, "%s", dlerror());
    return -1;
  }
  int (*init)(unsigned int) = (int (*)(unsigned int))dlsym(driver, "cuInit");
  int (*describe)(int, const char **) = (int (*)(int, const char **))dlsym(driver, "cuGetErrorString");
  if (init == NULL || describe == NULL) {
    snprintf(cause, room, "libcuda.so.1 is not a CUDA driver");
    return -1;
  }
  int status = init(0);
  const char *text = NULL;
  describe(status, &text);
  snprintf(cause, room, "%s", text != NULL ? text : "unknown error");
  return status;
}

CUresult flowtrace_launch(CUfunction kernel, CUstream stream, unsigned blocks, unsigned threads,
                          void *parameters, size_t bytes) {
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, parameters,
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
  return cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0, stream, NULL, extra);
}

const char *flowtrace_describe(CUresult status) {
  const char *text = NULL;
  cuGetErrorString(status, &text);
  return text != NULL ? text : "unknown error";
}
