// A 3D array and its texture objects, through the CUDA runtime API.

#include <cuda_runtime_api.h>
#include <stdint.h>

typedef struct {
  cudaArray_t array;
  cudaTextureObject_t texture, filtered;
} flowtrace_array;

cudaError_t flowtrace_new_array(flowtrace_array *made, struct cudaExtent dims);
void flowtrace_free_array(flowtrace_array made);

// Copies a box of the array from or to packed nodes on the host, and waits for it.
cudaError_t flowtrace_copy_array(cudaArray_t array, struct cudaPos corner, struct cudaExtent dims, void *nodes,
                                 enum cudaMemcpyKind kind);

// The same from nodes on the device, whose address Go must not hold as a pointer.
cudaError_t flowtrace_fill_array(cudaArray_t array, struct cudaPos corner, struct cudaExtent dims, uintptr_t nodes);
