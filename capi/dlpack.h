// The structs of DLPack's ABI, and the tensors by which results on a GPU are owned.

#include <stdint.h>

enum { kDLCUDA = 2 };

typedef struct {
  int32_t device_type, device_id;
} DLDevice;

// The codes 0, 1 and 2 are for signed, unsigned and floating numbers.
typedef struct {
  uint8_t code, bits;
  uint16_t lanes;
} DLDataType;

typedef struct {
  void *data;
  DLDevice device;
  int32_t ndim;
  DLDataType dtype;
  int64_t *shape, *strides;
  uint64_t byte_offset;
} DLTensor;

typedef struct DLManagedTensor {
  DLTensor dl_tensor;
  void *manager_ctx;
  void (*deleter)(struct DLManagedTensor *);
} DLManagedTensor;

// Returns the first owner of a packed array at an address, or NULL. The shape is copied.
DLManagedTensor *new_tensor(DLTensor tensor, uintptr_t address, const int64_t *shape);
void delete_tensor(DLManagedTensor *tensor);
