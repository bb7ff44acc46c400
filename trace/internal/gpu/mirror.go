package gpu

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// mirror returns the words of a struct of package step as a kernel takes it. The struct's slices are uploaded,
// and point to the device. A field tagged cuda:"host" stays behind. Unless always is set or the field is tagged
// cuda:"changes", a slice that this engine has already uploaded is not uploaded again.
func mirror[T any](e *Engine, value *T, always bool) []uint64 {
	words := slices.Clone(hostmem.View[uint64](hostmem.Bytes(unsafe.Slice(value, 1))))
	root := reflect.ValueOf(value).Elem()
	var walk func(v reflect.Value, always bool)
	walk = func(v reflect.Value, always bool) {
		switch v.Kind() {
		case reflect.Struct:
			for i := range v.NumField() {
				if tag := v.Type().Field(i).Tag.Get("cuda"); tag != "host" {
					walk(v.Field(i), always || tag == "changes")
				}
			}
		case reflect.Array:
			for i := 0; i < v.Len() && v.Type().Elem().Kind() == reflect.Struct; i++ {
				walk(v.Index(i), always)
			}
		case reflect.Slice:
			word := (v.UnsafeAddr() - root.UnsafeAddr()) / 8
			memory := unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(v.Type().Elem().Size()))
			words[word] = e.uploadOnce(fmt.Sprint(root.Type(), word), memory, always)
		}
	}
	walk(root, always)
	return words
}

func (e *Engine) uploadOnce(name string, memory []byte, always bool) uint64 {
	if len(memory) == 0 {
		return 0
	}
	if !always && e.uploaded[name] == &memory[0] {
		return uint64(e.buffers[name].pointer)
	}
	e.uploaded[name] = &memory[0]
	return e.upload(name, memory)
}

// Fetch brings back a slice of a job that kernels have changed, if they have had it.
func (e *Engine) Fetch(ctx context.Context, memory []byte) error {
	for name, mirrored := range e.uploaded {
		if mirrored == &memory[0] {
			return e.downloadInto(ctx, memory, uint64(e.buffers[name].pointer))
		}
	}
	return nil
}

// upload starts to copy memory into the named buffer, and returns its address.
func (e *Engine) upload(name string, memory []byte) uint64 {
	pointer := e.buffer(name, int64(len(memory)))
	if e.err == nil {
		e.meters.BytesUp.Add(int64(len(memory)))
		e.err = e.uploadStaged(pointer, memory)
	}
	return uint64(pointer)
}

// leastStaged is the size from which all threads copying into pinned buffers beat the driver's one.
const leastStaged = 4 << 20

// uploadStaged sends memory through the ring, if it is large.
// The ring is free again once the work stream has been waited for.
func (e *Engine) uploadStaged(dst cuda.Pointer, memory []byte) error {
	if len(memory) < leastStaged || e.recording {
		e.work.Up(dst, memory)
		return nil
	}
	for i := 0; len(memory) > 0; i = (i + 1) % len(e.ring) {
		if i == 0 {
			if err := e.work.Wait(); err != nil {
				return err
			}
		}
		staged, err := e.ring[i].grow(e.device, min(int64(len(memory)), int64(e.pieceLines)*lineBytes))
		if err != nil {
			return err
		}
		e.copyInParallel(staged, memory)
		e.work.Up(dst, staged)
		dst, memory = dst+cuda.Pointer(len(staged)), memory[len(staged):]
	}
	return nil
}

func (e *Engine) copyInParallel(dst, src []byte) {
	parallel.Each(e.threads, min(len(dst), len(src)), 1<<18, func(from, to int) { copy(dst[from:to], src[from:]) })
}
