//go:build cuda

#include "array_cuda.h"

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
  struct cudaPitchedPtr packed = {
      .ptr = nodes, .pitch = dims.width * 4 * sizeof(float), .xsize = dims.width, .ysize = dims.height};
  struct cudaMemcpy3DParms copy = {.extent = dims, .kind = kind};
  if (kind != cudaMemcpyDeviceToHost) {
    copy.srcPtr = packed;
    copy.dstArray = array;
    copy.dstPos = corner;
  } else {
    copy.srcArray = array;
    copy.srcPos = corner;
    copy.dstPtr = packed;
  }
  // From pageable memory or from the device, cudaMemcpy3D may return while its last piece is still on the way.
  cudaError_t status = cudaMemcpy3D(&copy);
  return status == cudaSuccess ? cudaStreamSynchronize(0) : status;
}

cudaError_t flowtrace_fill_array(cudaArray_t array, struct cudaPos corner, struct cudaExtent dims, uintptr_t nodes) {
  return flowtrace_copy_array(array, corner, dims, (void *)nodes, cudaMemcpyDeviceToDevice);
}
