//go:build cuda

package cuda

// #include "runtime.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

type device struct {
	handle       cu.Device
	context      cu.CUContext
	name         string
	processors   int
	textureLimit [3]int
}

var errMemory = errors.New("the GPU has no memory left; see what holds it with nvidia-smi, or use the CPU back end")

func explain(err error) error {
	if errors.Is(err, cu.OutOfMemory) {
		return errMemory
	}
	return err
}

// RuntimeError turns a status of the runtime API into an error.
func RuntimeError(status uint32) error { return runtimeError(C.cudaError_t(status)) }

func runtimeError(status C.cudaError_t) error {
	if status == C.cudaSuccess {
		return nil
	}
	C.cudaGetLastError() // or the next call would report it again
	if status == C.cudaErrorMemoryAllocation {
		return errMemory
	}
	return errors.New(C.GoString(C.cudaGetErrorString(status)))
}

// Do keeps the goroutine on one thread meanwhile, since that is what a context belongs to.
// The thread gets its own context back: another library in the process may be using it on another card.
func (d *device) Do(call func() error) (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.PushCurrentCtx(d.context); err != nil {
		return err
	}
	defer func() {
		_, popErr := cu.PopCurrentCtx()
		err = cmp.Or(err, popErr)
	}()
	return explain(call())
}

// free is Do for calls that give something back. They fail only when the context is lost, and all it held with it.
func (d *device) free(call func() error) { _ = d.Do(call) }

func (d *device) Name() string         { return d.name }
func (d *device) TextureLimit() [3]int { return d.textureLimit }
func (d *device) Processors() int      { return d.processors }
func (d *device) Close()               { _ = d.handle.ReleasePrimaryCtx() }

func (d *device) Free() (free int64, err error) {
	err = d.Do(func() (err error) {
		free, _, err = cu.MemInfo()
		return err
	})
	return free, err
}

func (d *device) Allocate(bytes int64) (Pointer, error) {
	var pointer cu.DevicePtr
	err := d.Do(func() (err error) {
		pointer, err = cu.MemAlloc(max(bytes, 1))
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("taking %s: %w", hostmem.Size(float64(bytes)), err)
	}
	return Pointer(pointer), nil
}

func (d *device) Release(pointer Pointer) {
	d.free(func() error { return cu.MemFree(cu.DevicePtr(pointer)) })
}

// Pin registers memory that Go owns, so that a slice kept for too long holds stale points, and is not a crash.
func (d *device) Pin(memory []byte) (func(), error) {
	var pinner runtime.Pinner
	start := unsafe.Pointer(&memory[0])
	pinner.Pin(start)
	err := d.Do(func() error { return runtimeError(C.cudaHostRegister(start, C.size_t(len(memory)), 0)) })
	if err != nil {
		pinner.Unpin()
		return nil, fmt.Errorf("pinning %s: %w", hostmem.Size(float64(len(memory))), err)
	}
	return func() {
		d.free(func() error { return runtimeError(C.cudaHostUnregister(start)) })
		pinner.Unpin()
	}, nil
}

type module struct {
	device  *device
	handle  cu.Module
	kernels map[string]cu.Function
}

func (d *device) Compile(ptx string) (Module, error) {
	m := &module{device: d, kernels: map[string]cu.Function{}}
	err := d.Do(func() (err error) {
		if m.handle, err = cu.LoadData(ptx); err != nil {
			return err
		}
		// The driver loads a kernel when it is first asked for, which had better be now than between two launches.
		for _, entry := range strings.Split(ptx, ".entry ")[1:] {
			name, _, _ := strings.Cut(entry, "(")
			if m.kernels[name], err = m.handle.Function(name); err != nil {
				return errors.Join(err, m.handle.Unload())
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("compiling the kernels for the %s: %w", d.name, err)
	}
	return m, nil
}

func (m *module) Close() { m.device.free(m.handle.Unload) }
