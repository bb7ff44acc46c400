//go:build cgo && unix

package main

// #include <stdlib.h>
import "C"

import (
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A memory hands out arrays from C's heap, where large ones grow without being copied.
type memory struct {
	// taken is the size of all, and granted the size up to which the system has been seen to have room.
	taken, granted int64
	threads        int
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
	held := len(data)
	if data == nil || size > cap(data) {
		room := max(size+min(4*held, 1<<30), 1)
		grown := C.realloc(unsafe.Pointer(unsafe.SliceData(data)), C.size_t(room))
		if grown == nil {
			return nil, m.full()
		}
		data = unsafe.Slice((*byte)(grown), room)
		hostmem.AdviseHugePages(data)
	}
	if from, to := ahead(held), min(ahead(size), cap(data)); held >= hugePage && from < to {
		m.touch(data[from:to])
	}
	return data[:size], nil
}

const hugePage = 2 << 20

// ahead rounds a size up, by at most itself and at most sixteen huge pages.
func ahead(size int) int {
	unit := min(1<<bits.Len(uint(size/2)), 16*hugePage)
	return (size + unit - 1) / unit * unit
}

// touch has fresh pages made on all threads. A batch spans too few to share that work, which is most of its time.
func (m *memory) touch(fresh []byte) {
	parallel.Each(m.threads, len(fresh), hugePage, func(from, to int) {
		for i := from; i < to; i += 4096 {
			fresh[i] = 0
		}
	})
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
