// What flowtrace takes from the CUDA runtime API, the late start of the driver, and launches.

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>

// Loads libcuda and calls its cuInit. Returns 0, or -1 without a driver, or cuInit's status, with the cause in words.
int flowtrace_start_driver(char *cause, size_t room);

// Launches a kernel whose parameters lie side by side.
CUresult flowtrace_launch(CUfunction kernel, CUstream stream, unsigned blocks, unsigned threads, void *parameters, size_t bytes);

const char *flowtrace_describe(CUresult status);

typedef struct {
  cudaArray_t array;
  cudaTextureObject_t texture, filtered;
} flowtrace_array;

cudaError_t flowtrace_new_array(flowtrace_array *made, struct cudaExtent dims);
void flowtrace_free_array(flowtrace_array made);

// Copies a box of the array from or to packed nodes on the host, and waits for it.
cudaError_t flowtrace_copy_array(cudaArray_t array, struct cudaPos corner, struct cudaExtent dims, void *nodes,
                                 enum cudaMemcpyKind kind);
