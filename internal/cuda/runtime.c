//go:build cuda

#include "runtime.h"

#include <dlfcn.h>
#include <stdio.h>

// gorgonia.org/cu calls cuInit from its init function, and ends the process if that fails. It gets this one instead.
__attribute__((visibility("hidden"))) CUresult cuInit(unsigned int flags) {
  (void)flags;
  return CUDA_SUCCESS;
}

// Where the functions of forward.S jump to. A null name ends the table.
extern struct forward {
  void *function;
  const char *name;
} flowtrace_forwards[];

CUresult flowtrace_not_started(void) { return CUDA_ERROR_NOT_INITIALIZED; }
static CUresult not_in_this_driver(void) { return CUDA_ERROR_NOT_SUPPORTED; }

int flowtrace_start_driver(char *cause, size_t room) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == NULL) {
    snprintf(cause, room, "%s", dlerror());
    return -1;
  }
  CUresult (*init)(unsigned int) = dlsym(driver, "cuInit");
  if (init == NULL) {
    snprintf(cause, room, "libcuda.so.1 is not a CUDA driver");
    return -1;
  }
  for (struct forward *forward = flowtrace_forwards; forward->name != NULL; forward++) {
    void *function = dlsym(driver, forward->name);
    forward->function = function != NULL ? function : (void *)not_in_this_driver;
  }
  CUresult status = init(0);
  snprintf(cause, room, "%s", flowtrace_describe(status));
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
