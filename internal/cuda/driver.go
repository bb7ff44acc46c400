//go:build cuda

package cuda

// #cgo CFLAGS: -I/usr/local/cuda/include -I/opt/cuda/include -fvisibility=hidden
// // gorgonia.org/cu asks for -lcuda, and gets the empty libcuda.a in this folder. If it finds a real one first,
// // that is not needed: forward.S has all its functions.
// #cgo LDFLAGS: -L${SRCDIR} -Wl,--as-needed
// #cgo LDFLAGS: -L/usr/local/cuda/lib64 -L/opt/cuda/lib64 -lcudart_static -ldl -lrt -lpthread
// #include "runtime.h"
import "C"

import (
	"fmt"
	"sync"

	"gorgonia.org/cu"
)

// Built reports whether the program has GPU support.
const Built = true

// leastDriver is CUDA 12.0, which the PTX's version needs, and leastCapability the architecture it was made for.
const leastDriver, leastCapability = 12000, 7

// start loads and initializes the driver, and returns the number of GPUs.
var start = sync.OnceValues(func() (int, error) {
	var cause [256]C.char
	switch status := C.flowtrace_start_driver(&cause[0], C.size_t(len(cause))); {
	case status < 0:
		return 0, fmt.Errorf("%w: the NVIDIA driver is not installed (%s); install it, or use the CPU back end",
			ErrUnavailable, C.GoString(&cause[0]))
	case status > 0:
		return 0, fmt.Errorf(
			"%w: the NVIDIA driver says %q; check nvidia-smi and CUDA_VISIBLE_DEVICES, or use the CPU back end",
			ErrUnavailable, C.GoString(&cause[0]))
	}
	if version, least := cu.Version(), max(leastDriver, C.CUDART_VERSION/1000*1000); version < least {
		return 0, fmt.Errorf("%w: the NVIDIA driver is for CUDA %d.%d, and this program needs %d.%d; "+
			"update the driver, or use the CPU back end",
			ErrUnavailable, version/1000, version%1000/10, least/1000, least%1000/10)
	}
	count, err := cu.NumDevices()
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return count, nil
})

// Names returns the name of each GPU.
func Names() ([]string, error) {
	count, err := start()
	names := make([]string, count)
	for i := 0; i < count && err == nil; i++ {
		names[i], err = cu.Device(i).Name()
	}
	return names, err
}

// Open starts the GPU with this number.
func Open(number int) (Device, error) {
	count, err := start()
	if err != nil {
		return nil, err
	}
	if number >= count {
		return nil, fmt.Errorf("%w: there is no device %d among %d, which count from 0", ErrUnavailable, number, count)
	}
	d := &device{handle: cu.Device(number)}
	if d.name, err = d.handle.Name(); err != nil {
		return nil, fmt.Errorf("naming the GPU: %w", err)
	}
	facts, err := d.handle.Attributes(cu.ComputeCapabilityMajor, cu.MultiprocessorCount, cu.MaximumTexture3dWidth,
		cu.MaximumTexture3dHeight, cu.MaximumTexture3dDepth)
	if err != nil {
		return nil, fmt.Errorf("asking about the %s: %w", d.name, err)
	}
	if facts[0] < leastCapability {
		return nil, fmt.Errorf("%w: the %s is older than compute capability %d.0; use the CPU back end",
			ErrUnavailable, d.name, leastCapability)
	}
	d.processors, d.textureLimit = facts[1], [3]int(facts[2:])
	if d.context, err = d.handle.RetainPrimaryCtx(); err != nil {
		return nil, fmt.Errorf("starting the %s: %w", d.name, explain(err))
	}
	return d, nil
}
