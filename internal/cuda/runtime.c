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

CUresult flowtrace_launch(CUfunction kernel, CUstream stream, unsigned blocks, unsigned threads, void *parameters, size_t bytes) {
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, parameters, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
  return cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0, stream, NULL, extra);
}

const char *flowtrace_describe(CUresult status) {
  const char *text = NULL;
  cuGetErrorString(status, &text);
  return text != NULL ? text : "unknown error";
}

static cudaError_t new_texture(cudaTextureObject_t *texture, cudaArray_t array, enum cudaTextureFilterMode filter) {
  struct cudaResourceDesc resource = {.resType = cudaResourceTypeArray, .res.array.array = array};
  struct cudaTextureDesc reading = {
      .addressMode = {cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp},
      .filterMode = filter,
      .readMode = cudaReadModeElementType,
  };
  return cudaCreateTextureObject(texture, &resource, &reading, NULL);
}

cudaError_t flowtrace_new_array(flowtrace_array *made, struct cudaExtent dims) {
  struct cudaChannelFormatDesc node = {32, 32, 32, 32, cudaChannelFormatKindFloat};
  cudaError_t status = cudaMalloc3DArray(&made->array, &node, dims, 0);
  if (status == cudaSuccess) status = new_texture(&made->texture, made->array, cudaFilterModePoint);
  if (status == cudaSuccess) status = new_texture(&made->filtered, made->array, cudaFilterModeLinear);
  if (status != cudaSuccess) flowtrace_free_array(*made);
  return status;
}

void flowtrace_free_array(flowtrace_array made) {
  if (made.texture != 0) cudaDestroyTextureObject(made.texture);
  if (made.filtered != 0) cudaDestroyTextureObject(made.filtered);
  if (made.array != NULL) cudaFreeArray(made.array);
}

cudaError_t flowtrace_copy_array(cudaArray_t array, struct cudaPos corner, struct cudaExtent dims, void *nodes,
                                 enum cudaMemcpyKind kind) {
  // The extent and the corner count nodes, since an array takes part. Only the pitch is in bytes.
  struct cudaPitchedPtr host = {.ptr = nodes, .pitch = dims.width * 4 * sizeof(float), .xsize = dims.width, .ysize = dims.height};
  struct cudaMemcpy3DParms copy = {.extent = dims, .kind = kind};
  if (kind == cudaMemcpyHostToDevice) {
    copy.srcPtr = host;
    copy.dstArray = array;
    copy.dstPos = corner;
  } else {
    copy.srcArray = array;
    copy.srcPos = corner;
    copy.dstPtr = host;
  }
  // From pageable memory, cudaMemcpy3D may return while its last piece is still on the way.
  cudaError_t status = cudaMemcpy3D(&copy);
  return status == cudaSuccess ? cudaStreamSynchronize(0) : status;
}
