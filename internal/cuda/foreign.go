//go:build cuda

package cuda

// #include "runtime.h"
import "C"

import (
	"fmt"
	"unsafe"

	"gorgonia.org/cu"
)

// This file is about the memory and the work of other libraries in the process.

func (d *device) Wait() error {
	if err := d.Do(cu.Synchronize); err != nil {
		return fmt.Errorf("the %s failed: %w", d.name, err)
	}
	return nil
}

// Holds walks through the allocations, since an allocator that maps memory itself can put an array across several.
func (d *device) Holds(start Pointer, bytes int64) error {
	return d.Do(func() error {
		for at := C.CUdeviceptr(start); int64(at-C.CUdeviceptr(start)) < bytes; {
			var base C.CUdeviceptr
			var size C.size_t
			if attribute(at, C.CU_POINTER_ATTRIBUTE_MEMORY_TYPE) != C.CU_MEMORYTYPE_DEVICE ||
				attribute(at, C.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) != int(d.handle) ||
				C.cuMemGetAddressRange(&base, &size, at) != C.CUDA_SUCCESS || base+C.CUdeviceptr(size) <= at {
				return fmt.Errorf("the %d bytes at %#x are not all in the memory of GPU %d",
					bytes, start, int(d.handle))
			}
			at = base + C.CUdeviceptr(size)
		}
		return nil
	})
}

// attribute returns what the driver says of an address, or -1 if it does not know it.
func attribute(address C.CUdeviceptr, which C.CUpointer_attribute) int {
	var value C.int
	if C.cuPointerGetAttribute(unsafe.Pointer(&value), which, address) != C.CUDA_SUCCESS {
		return -1
	}
	return int(value)
}
