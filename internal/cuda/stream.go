//go:build cuda

package cuda

// #include "runtime.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"time"
	"unsafe"

	"gorgonia.org/cu"
)

type stream struct {
	device *device
	handle cu.Stream
	// relay is the event by which this stream follows another.
	relay cu.Event
	// events are made as they are needed. The first so many have been recorded, as pairs of start and stop.
	events   []cu.Event
	recorded int
	// pinner holds host memory in place while copies are under way.
	pinner runtime.Pinner
	err    error
}

func (d *device) NewStream() (Stream, error) {
	s := &stream{device: d}
	s.do("making a stream", func() (err error) {
		if s.handle, err = cu.MakeStream(cu.NonBlocking); err != nil {
			return err
		}
		if s.relay, err = cu.MakeEvent(cu.DisableTiming); err != nil {
			return errors.Join(err, s.handle.Destroy())
		}
		return nil
	})
	return s, s.err
}

func (s *stream) do(what string, call func() error) {
	if s.err != nil {
		return
	}
	if err := s.device.Do(call); err != nil {
		s.err = fmt.Errorf("%s on the %s: %w", what, s.device.name, err)
	}
}

func (s *stream) Up(dst Pointer, src []byte) {
	if len(src) > 0 {
		s.pinner.Pin(&src[0])
		s.do("uploading", func() error {
			return cu.MemcpyHtoDAsync(cu.DevicePtr(dst), unsafe.Pointer(&src[0]), int64(len(src)), s.handle)
		})
	}
}

func (s *stream) Down(dst []byte, src Pointer) {
	if len(dst) > 0 {
		s.pinner.Pin(&dst[0])
		s.do("downloading", func() error {
			return cu.MemcpyDtoHAsync(unsafe.Pointer(&dst[0]), cu.DevicePtr(src), int64(len(dst)), s.handle)
		})
	}
}

func (s *stream) Zero(dst Pointer, bytes int64) {
	s.do("clearing memory", func() error { return cu.MemsetD8Async(cu.DevicePtr(dst), 0, bytes, s.handle) })
}

// Launch does not use cu's. That stores pointers into memory fresh from malloc, where Go's write barrier takes
// the stale content for a pointer, and now and then the collector ends the process over it.
func (s *stream) Launch(from Module, kernel string, threads int, words []uint64) {
	s.do("launching "+kernel, func() error {
		function, blocks := from.(*module).kernels[kernel], max((threads+BlockThreads-1)/BlockThreads, 1)
		status := C.flowtrace_launch(*(*C.CUfunction)(unsafe.Pointer(&function)),
			*(*C.CUstream)(unsafe.Pointer(&s.handle)),
			C.uint(blocks), BlockThreads, unsafe.Pointer(&words[0]), C.size_t(8*len(words)))
		if status != C.CUDA_SUCCESS {
			return errors.New(C.GoString(C.flowtrace_describe(status)))
		}
		return nil
	})
}

// Each of these types of cu is a handle and nothing else.
var _, _ = [1]int{}[unsafe.Sizeof(cu.Function{})-8], [1]int{}[unsafe.Sizeof(cu.Stream{})-8]

func (s *stream) Follow(other Stream) {
	s.err = cmp.Or(s.err, other.(*stream).err)
	s.do("ordering streams", func() error {
		return cmp.Or(s.relay.Record(other.(*stream).handle), s.handle.Wait(s.relay, 0))
	})
}

func (s *stream) StopTimer() { s.StartTimer() }

func (s *stream) StartTimer() {
	s.do("timing", func() error {
		if s.recorded == len(s.events) {
			event, err := cu.MakeEvent(cu.DefaultEvent)
			if err != nil {
				return err
			}
			s.events = append(s.events, event)
		}
		s.recorded++
		return s.events[s.recorded-1].Record(s.handle)
	})
}

func (s *stream) Timed() (sum time.Duration) {
	for ; s.recorded >= 2; s.recorded -= 2 {
		s.do("timing", func() error {
			milliseconds, err := s.events[s.recorded-2].Elapsed(s.events[s.recorded-1])
			sum += time.Duration(milliseconds * float64(time.Millisecond))
			return err
		})
	}
	return sum
}

func (s *stream) Wait() error {
	// Even after an error, earlier copies must end before their memory is let go.
	if err := s.device.Do(s.handle.Synchronize); err != nil && s.err == nil {
		s.err = fmt.Errorf("the %s failed: %w", s.device.name, err)
	}
	s.pinner.Unpin()
	return s.err
}

func (s *stream) Close() {
	_ = s.Wait() // whoever needed the work has waited for it
	for i := range s.events {
		s.device.free(func() error { return cu.DestroyEvent(&s.events[i]) })
	}
	s.device.free(func() error { return errors.Join(cu.DestroyEvent(&s.relay), s.handle.Destroy()) })
}
