//go:build cgo && unix

package main

// #include <stdlib.h>
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// A memory hands out arrays from C's heap, where large ones grow without being copied.
type memory struct {
	// taken is the size of all, and granted the size up to which the system has been seen to have room.
	taken, granted int64
}

// headroom is asked for beyond each need, so that the system is asked seldom, and is never left with nothing.
const headroom = 60 << 20

// grow is for [writer.Gatherer]. Room that is only reserved costs nothing, so it reserves much.
func (m *memory) grow(data []byte, size int) ([]byte, error) {
	more := int64(size - len(data))
	if m.taken += more; m.taken > max(m.granted, headroom) {
		if !hostmem.Fits(more + 4*headroom + m.taken/16) {
			return nil, m.full()
		}
		m.granted = m.taken + headroom
	}
	if data == nil || size > cap(data) {
		room := max(size+min(4*len(data), 1<<30), 1)
		grown := C.realloc(unsafe.Pointer(unsafe.SliceData(data)), C.size_t(room))
		if grown == nil {
			return nil, m.full()
		}
		data = unsafe.Slice((*byte)(grown), room)
		hostmem.AdviseHugePages(data)
	}
	return data[:size], nil
}

func (m *memory) full() error {
	return fmt.Errorf("the results do not fit in memory, at %s so far; take them in batches, or keep less, "+
		"with -last, -every or -keep", hostmem.Size(float64(m.taken)))
}

// trim gives back the room that an array has not used.
func trim(data []byte) []byte {
	if len(data) == cap(data) {
		return data
	}
	size := max(len(data), 1)
	if trimmed := C.realloc(unsafe.Pointer(unsafe.SliceData(data)), C.size_t(size)); trimmed != nil {
		return unsafe.Slice((*byte)(trimmed), size)[:len(data)]
	}
	return data
}

func release(data []byte) { C.free(unsafe.Pointer(unsafe.SliceData(data))) }
