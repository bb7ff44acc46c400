package emulated

import (
	"fmt"
	"unsafe"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// An array begins with the fields of HostTexture in kernels/host/host.h.
type array struct {
	texels cuda.Pointer
	dims   [3]int
	gpu    *GPU
}

// NewArray stands in for the runtime API, in package texture.
func (g *GPU) NewArray(dims [3]int) (cuda.Array, error) {
	a := &array{dims: dims, gpu: g}
	err := g.attempt("array", func() (err error) {
		a.texels, err = g.Allocate(16 * int64(flow.Box{Max: dims}.Len()))
		return err
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

// rows passes each row of a box to visit: in the array, and among the box's packed nodes.
func (a *array) rows(box flow.Box, packed []flow.Node, visit func(stored, packed []flow.Node)) error {
	whole := flow.Box{Max: a.dims}
	if !box.In(whole) {
		return fmt.Errorf("the nodes %v are not among %v", box, whole)
	}
	memory, err := a.gpu.span(a.texels, 16*whole.Len())
	if err != nil {
		return err
	}
	x, width := box.Min[0], box.Dims()[0]
	for z := box.Min[2]; z < box.Max[2]; z++ {
		for y := box.Min[1]; y < box.Max[1]; y++ {
			visit(hostmem.View[flow.Node](memory)[whole.Index(x, y, z):][:width], packed[box.Index(x, y, z):][:width])
		}
	}
	return nil
}

func (a *array) Up(box flow.Box, src []flow.Node) error {
	return a.gpu.attempt("array up", func() error {
		return a.rows(box, src, func(stored, packed []flow.Node) { copy(stored, packed) })
	})
}

func (a *array) Across(box flow.Box, src cuda.Pointer) error {
	return a.gpu.attempt("array across", func() error {
		memory, err := a.gpu.span(src, 16*box.Len())
		if err != nil {
			return err
		}
		return a.rows(box, hostmem.View[flow.Node](memory), func(stored, packed []flow.Node) { copy(stored, packed) })
	})
}

func (a *array) Down(box flow.Box, dst []flow.Node) error {
	return a.rows(box, dst, func(stored, packed []flow.Node) { copy(packed, stored) })
}

func (a *array) Texture() uint64  { return uint64(uintptr(unsafe.Pointer(a))) }
func (a *array) Filtered() uint64 { return a.Texture() + 1 }
func (a *array) Close()           { a.gpu.Release(a.texels) }
