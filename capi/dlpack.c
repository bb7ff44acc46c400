//go:build cgo && unix

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "_cgo_export.h"
#include "dlpack.h"
#include "flowtrace.h"

// An allocation is memory of a GPU that lasts until its last owner is deleted.
typedef struct {
  atomic_long owners;
  uintptr_t address;
  pid_t process;
} allocation;

// An owner's shape is followed by its strides.
typedef struct {
  DLManagedTensor tensor;
  int64_t shape[];
} owner;

static DLManagedTensor *add_owner(allocation *memory, DLTensor tensor, const int64_t *shape) {
  owner *made = malloc(sizeof(owner) + 2 * tensor.ndim * sizeof(int64_t));
  if (made == NULL) return NULL;
  tensor.shape = made->shape;
  tensor.strides = made->shape + tensor.ndim;
  for (int64_t d = tensor.ndim - 1, stride = 1; d >= 0; stride *= shape[d--]) {
    tensor.shape[d] = shape[d];
    tensor.strides[d] = stride;
  }
  made->tensor = (DLManagedTensor){tensor, memory, delete_tensor};
  atomic_fetch_add(&memory->owners, 1);
  return &made->tensor;
}

DLManagedTensor *new_tensor(DLTensor tensor, uintptr_t address, const int64_t *shape) {
  allocation *memory = malloc(sizeof(allocation));
  if (memory == NULL) return NULL;
  *memory = (allocation){0, address, getpid()};
  tensor.data = (void *)address;
  DLManagedTensor *first = add_owner(memory, tensor, shape);
  if (first == NULL) free(memory);
  return first;
}

DLManagedTensor *flowtrace_share(DLManagedTensor *tensor) {
  return add_owner(tensor->manager_ctx, tensor->dl_tensor, tensor->dl_tensor.shape);
}

void delete_tensor(DLManagedTensor *tensor) {
  allocation *memory = tensor->manager_ctx;
  if (atomic_fetch_sub(&memory->owners, 1) == 1) {
    // A child made by fork has neither Go nor the memory.
    if (getpid() == memory->process) goRelease(tensor->dl_tensor.device.device_id, memory->address);
    free(memory);
  }
  free(tensor);
}
