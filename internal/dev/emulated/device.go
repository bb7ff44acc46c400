package emulated

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/cuda"
)

// A launcher runs a kernel, and returns the number of words that its parameters have,
// or -1 if there is none of that name.
type launcher func(kernel string, blocks, blockThreads uint32, words *uint64) int64

// A GPU is a cuda.Device. Its exported fields may be set before it is opened.
type GPU struct {
	// Unpinnable is a system that cannot lock pages.
	Unpinnable bool
	// Memory is its size in bytes, and Limit that of a texture.
	Memory int64
	Limit  [3]int
	// Fault is asked before each operation: "allocate", "wait", "up", "down", "array", "array up", "array across" or a
	// kernel's name. It fails with the error that it returns, except that ErrSilent makes it do nothing.
	Fault func(operation string) error

	launch  launcher
	objects atomic.Int64
	mutex   sync.Mutex // of the two below
	buffers map[cuda.Pointer][]byte
	used    int64
}

var (
	// ErrSilent has an operation fail without a word.
	ErrSilent = errors.New("the operation is left out")
	// ErrUnavailable says that this machine cannot emulate a GPU.
	ErrUnavailable = errors.New("emulating a GPU needs Linux, g++ and the source tree")
)

// New returns a GPU.
func New() (*GPU, error) {
	launch, err := kernels()
	if err != nil {
		return nil, err
	}
	return &GPU{
		Memory: 1 << 30, Limit: [3]int{16384, 16384, 16384}, launch: launch, buffers: map[cuda.Pointer][]byte{},
	}, nil
}

// For returns a GPU for one test, or skips the test. The test fails unless all is freed by its end.
func For(t testing.TB) *GPU {
	t.Helper()
	g, err := New()
	if errors.Is(err, ErrUnavailable) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if open := g.objects.Load(); open != 0 || g.used != 0 {
			t.Errorf("the GPU still has %d open objects and %d bytes in use", open, g.used)
		}
	})
	return g
}

// Open is what tuning.Choice.Open takes.
func (g *GPU) Open() (cuda.Device, error) {
	g.objects.Add(1)
	return g, nil
}

func (g *GPU) attempt(operation string, do func() error) error {
	if g.Fault != nil {
		if err := g.Fault(operation); errors.Is(err, ErrSilent) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return do()
}

// Name implements cuda.Device.
func (g *GPU) Name() string { return "emulated GPU" }

// TextureLimit implements cuda.Device.
func (g *GPU) TextureLimit() [3]int { return g.Limit }

// Processors implements cuda.Device.
func (g *GPU) Processors() int { return 1 }

// Do implements cuda.Device.
func (g *GPU) Do(call func() error) error { return call() }

// Close implements cuda.Device.
func (g *GPU) Close() { g.objects.Add(-1) }

// Free implements cuda.Device.
func (g *GPU) Free() (int64, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.Memory - g.used, nil
}

// fence follows each buffer, so that a write past its end shows. New buffers are full of it, and never of zeros.
var fence = bytes.Repeat([]byte{0xA5}, 256)

// Allocate implements cuda.Device.
func (g *GPU) Allocate(size int64) (pointer cuda.Pointer, err error) {
	err = g.attempt("allocate", func() error {
		g.mutex.Lock()
		defer g.mutex.Unlock()
		if g.used+size > g.Memory {
			return errors.New("the GPU has no memory left")
		}
		memory := bytes.Repeat(fence[:1], int(size)+len(fence))
		pointer = cuda.Pointer(uintptr(unsafe.Pointer(&memory[0])))
		g.buffers[pointer], g.used = memory[:size], g.used+size
		return nil
	})
	return pointer, err
}

// Release implements cuda.Device.
func (g *GPU) Release(pointer cuda.Pointer) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	memory, ok := g.buffers[pointer]
	if !ok || !bytes.Equal(memory[len(memory):][:len(fence)], fence) {
		panic("a buffer was freed twice, or written past its end")
	}
	g.used -= int64(len(memory))
	delete(g.buffers, pointer)
}

// span returns device memory, if it lies within one buffer.
func (g *GPU) span(start cuda.Pointer, size int) ([]byte, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for pointer, memory := range g.buffers {
		if start >= pointer && int(start-pointer)+size <= len(memory) {
			return memory[start-pointer:][:size], nil
		}
	}
	return nil, fmt.Errorf("%d bytes at %#x lie in no buffer", size, start)
}

// Holds implements cuda.Device.
func (g *GPU) Holds(start cuda.Pointer, bytes int64) error {
	_, err := g.span(start, int(bytes))
	return err
}

// Wait implements cuda.Device. Only a Fault can stand for the work of another library.
func (g *GPU) Wait() error { return g.attempt("wait", func() error { return nil }) }

// Pin implements cuda.Device.
func (g *GPU) Pin([]byte) (func(), error) {
	if g.Unpinnable {
		return nil, errors.ErrUnsupported
	}
	g.objects.Add(1)
	return g.Close, nil
}

// Compile implements cuda.Device. The kernels for the host read the features from the job.
func (g *GPU) Compile(string) (cuda.Module, error) { return g.Open() }
