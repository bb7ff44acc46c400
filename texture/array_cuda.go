//go:build cuda

package texture

// #cgo CFLAGS: -I/usr/local/cuda/include -I/opt/cuda/include -fvisibility=hidden
// #include "array_cuda.h"
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// An array is a cuda.Array on a real GPU.
type array struct {
	device cuda.Device
	handle C.flowtrace_array
}

func extent(dims [3]int) C.struct_cudaExtent {
	return C.struct_cudaExtent{width: C.size_t(dims[0]), height: C.size_t(dims[1]), depth: C.size_t(dims[2])}
}

func call(device cuda.Device, function func() C.cudaError_t) error {
	return device.Do(func() error { return cuda.RuntimeError(uint32(function())) })
}

func newArray(device cuda.Device, dims [3]int) (cuda.Array, error) {
	var handle C.flowtrace_array
	if err := call(device, func() C.cudaError_t { return C.flowtrace_new_array(&handle, extent(dims)) }); err != nil {
		return nil, fmt.Errorf("taking %s for a texture: %w", hostmem.Size(16*float64(flow.Box{Max: dims}.Len())), err)
	}
	return &array{device: device, handle: handle}, nil
}

// copy runs a cudaMemcpy3D of a box.
func (a *array) copy(box flow.Box, memcpy func(C.struct_cudaPos, C.struct_cudaExtent) C.cudaError_t) error {
	corner := C.struct_cudaPos{x: C.size_t(box.Min[0]), y: C.size_t(box.Min[1]), z: C.size_t(box.Min[2])}
	if err := call(a.device, func() C.cudaError_t { return memcpy(corner, extent(box.Dims())) }); err != nil {
		return fmt.Errorf("copying the nodes %v of a texture: %w", box, err)
	}
	return nil
}

func (a *array) copyHost(box flow.Box, nodes []flow.Node, kind C.enum_cudaMemcpyKind) error {
	first := unsafe.Pointer(&nodes[:box.Len()][0])
	return a.copy(box, func(corner C.struct_cudaPos, dims C.struct_cudaExtent) C.cudaError_t {
		return C.flowtrace_copy_array(a.handle.array, corner, dims, first, kind)
	})
}

func (a *array) Up(box flow.Box, src []flow.Node) error {
	return a.copyHost(box, src, C.cudaMemcpyHostToDevice)
}

func (a *array) Down(box flow.Box, dst []flow.Node) error {
	return a.copyHost(box, dst, C.cudaMemcpyDeviceToHost)
}

func (a *array) Across(box flow.Box, src cuda.Pointer) error {
	return a.copy(box, func(corner C.struct_cudaPos, dims C.struct_cudaExtent) C.cudaError_t {
		return C.flowtrace_fill_array(a.handle.array, corner, dims, C.uintptr_t(src))
	})
}

func (a *array) Texture() uint64  { return uint64(a.handle.texture) }
func (a *array) Filtered() uint64 { return uint64(a.handle.filtered) }

func (a *array) Close() {
	// This fails only when the context is lost, and the array with it.
	_ = a.device.Do(func() error {
		C.flowtrace_free_array(a.handle)
		return nil
	})
}
