//go:build cuda

package cuda

// #include "runtime.h"
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

type array struct {
	device *device
	handle C.flowtrace_array
}

func extent(dims [3]int) C.struct_cudaExtent {
	return C.struct_cudaExtent{width: C.size_t(dims[0]), height: C.size_t(dims[1]), depth: C.size_t(dims[2])}
}

func (d *device) NewArray(dims [3]int) (Array, error) {
	var handle C.flowtrace_array
	if err := d.do(func() error { return runtimeError(C.flowtrace_new_array(&handle, extent(dims))) }); err != nil {
		return nil, fmt.Errorf("taking %s for a texture: %w", hostmem.Size(16*float64(flow.Box{Max: dims}.Len())), err)
	}
	return &array{device: d, handle: handle}, nil
}

func (a *array) copy(box flow.Box, nodes []flow.Node, kind C.enum_cudaMemcpyKind) error {
	corner := C.struct_cudaPos{x: C.size_t(box.Min[0]), y: C.size_t(box.Min[1]), z: C.size_t(box.Min[2])}
	err := a.device.do(func() error {
		return runtimeError(C.flowtrace_copy_array(a.handle.array, corner, extent(box.Dims()), unsafe.Pointer(&nodes[:box.Len()][0]), kind))
	})
	if err != nil {
		return fmt.Errorf("copying the nodes %v of a texture: %w", box, err)
	}
	return nil
}

func (a *array) Up(box flow.Box, src []flow.Node) error {
	return a.copy(box, src, C.cudaMemcpyHostToDevice)
}

func (a *array) Down(box flow.Box, dst []flow.Node) error {
	return a.copy(box, dst, C.cudaMemcpyDeviceToHost)
}

func (a *array) Texture() uint64  { return uint64(a.handle.texture) }
func (a *array) Filtered() uint64 { return uint64(a.handle.filtered) }

func (a *array) Close() {
	a.device.free(func() error {
		C.flowtrace_free_array(a.handle)
		return nil
	})
}
