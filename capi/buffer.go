//go:build cgo && unix

package main

import (
	"context"
	"fmt"
	"regexp"
	"runtime/debug"
	"slices"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/system/usage"
)

// A buffer is an array in the caller's memory, as NumPy would describe it. Its keys are promised.
type buffer struct {
	Address uintptr `json:"address"`
	Type    string  `json:"type"`
	Shape   []int   `json:"shape"`
	// Strides are in bytes. Without them the values are packed, last index fastest.
	Strides []int `json:"strides,omitzero"`
	// Device, if set, is the number of the GPU in whose memory the address is.
	Device *int `json:"device,omitzero"`
}

// size returns the bytes of one value, or 0 for a type that is not spelled as "<f4" is.
func (b *buffer) size() int {
	if !numberType.MatchString(b.Type) {
		return 0
	}
	return int(b.Type[2] - '0')
}

var numberType = regexp.MustCompile(`^[<>|](b1|[iu][1248]|f[248])$`)

func (b *buffer) bytes() int {
	bytes := b.size()
	for _, n := range b.Shape {
		bytes *= n
	}
	return bytes
}

func (b *buffer) validate() error {
	bytes := float64(b.size())
	for _, n := range b.Shape {
		bytes *= float64(max(n, 1))
	}
	switch {
	case b.size() == 0:
		return usage.Errorf("a buffer cannot have the type %q", b.Type)
	case bytes > 1<<56 || slices.ContainsFunc(b.Shape, func(n int) bool { return n < 0 }):
		return usage.Errorf("a buffer cannot have the shape %v", b.Shape)
	case b.Strides != nil && len(b.Strides) != len(b.Shape):
		return usage.Errorf("the strides %v do not fit the shape %v", b.Strides, b.Shape)
	case b.Address == 0 && b.bytes() > 0:
		return usage.Errorf("a buffer needs an address")
	}
	return nil
}

// pointer is the address, which is none of Go's.
func (b *buffer) pointer() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&b.Address)) }

// packed returns the memory of a buffer that must have this type, and no strides.
func (b *buffer) packed(descr string) ([]byte, error) {
	if err := b.validate(); err != nil {
		return nil, err
	}
	if b.Type != descr || b.Strides != nil || b.Device != nil || b.Address%uintptr(b.size()) != 0 {
		return nil, usage.Errorf("this buffer must be aligned, and have the type %q, no strides and no device", descr)
	}
	return unsafe.Slice((*byte)(b.pointer()), b.bytes()), nil
}

// A walk is one dimension of a box: so many values, so many bytes apart in the buffer and in the copy.
type walk struct{ count, from, to int }

// gather copies a box into dst, last index fastest.
func (b *buffer) gather(_ context.Context, start, count []int, dst []byte) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its memory cannot be read; if it maps a file, that may have been cut short (%v)", cause)
		}
	}()
	var walks []walk // fastest first
	size := b.size()
	first, packed, to := 0, size, size
	for d, n := range slices.Backward(count) {
		from := packed
		if b.Strides != nil {
			from = b.Strides[d]
		}
		if last := len(walks) - 1; last >= 0 && from == walks[last].count*walks[last].from {
			walks[last].count *= n
		} else if n > 1 {
			walks = append(walks, walk{n, from, to})
		}
		first, packed, to = first+start[d]*from, packed*b.Shape[d], to*n
	}
	if walks == nil {
		walks = []walk{{1, size, size}}
	}
	// The buffer is read along its shortest stride, since dst is small enough to stay in the cache.
	slices.SortStableFunc(walks, func(a, b walk) int { return max(a.from, -a.from) - max(b.from, -b.from) })
	if len(walks) > 1 && walks[0].count < 4 {
		walks[0], walks[1] = walks[1], walks[0]
	}
	copyWalks(dst[:to], unsafe.Add(b.pointer(), first), walks, size)
	return nil
}

func copyWalks(dst []byte, src unsafe.Pointer, walks []walk, size int) {
	switch w := walks[len(walks)-1]; {
	case len(walks) > 1:
		for i := range w.count {
			copyWalks(dst[i*w.to:], unsafe.Add(src, i*w.from), walks[:len(walks)-1], size)
		}
	case w.from == size && w.to == size:
		copy(dst, unsafe.Slice((*byte)(src), w.count*size))
	case size == 4:
		copyEach[[4]byte](dst, src, w)
	case size == 8:
		copyEach[[8]byte](dst, src, w)
	case size == 2:
		copyEach[[2]byte](dst, src, w)
	default:
		copyEach[byte](dst, src, w)
	}
}

func copyEach[T any](dst []byte, src unsafe.Pointer, w walk) {
	for i := range w.count {
		*(*T)(unsafe.Pointer(&dst[i*w.to])) = *(*T)(unsafe.Add(src, i*w.from))
	}
}
