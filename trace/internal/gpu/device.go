package gpu

import (
	"sync"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/kernels"
)

// unitFor names the smallest PTX that offers the features, since the driver compiles that sooner.
func unitFor(features step.Features) string {
	switch drifts := features&(step.Staggered|step.Diffuses) != 0; {
	case features&^step.PlainFeatures == 0:
		return "plain"
	case features&^step.PlainMapFeatures == 0 && features&step.Payloads != 0:
		return "plain_maps"
	case features&step.Payloads != 0:
		return "maps"
	case drifts && features&^step.PlainDriftFeatures == 0:
		return "plain_drift"
	case drifts:
		return "drift"
	case features&step.Warped != 0:
		return "warped"
	case features&step.Roundless != 0:
		return "tries"
	}
	return "rounds"
}

// residentBlocks has the jobs whose common steps take just too many registers for one more block on each processor.
// On an H100, holding them to that gains 17% for pathlines and 4% for the others. Most other jobs lose by it.
var residentBlocks = map[step.Features]int{
	step.Unsteady: 4, step.Diffuses: 7, step.Staggered | step.LocalSteps | step.Uneven: 7,
}

// A Device is a GPU with the modules and buffers that calls have needed so far. Any goroutine may use it.
type Device struct {
	cuda.Device
	// open gives another hold on the same GPU.
	open    func() (cuda.Device, error)
	support cuda.Module

	mutex   sync.Mutex
	modules map[variant]*compiled
	idle    []*workspace
	// places has those of a curvilinear grid, once a call has needed them.
	places *Texture
}

// A variant is a unit of the kernels, with the features for which it is compiled.
type variant struct {
	unit     string
	features step.Features
}

type compiled struct {
	once   sync.Once
	module cuda.Module
	err    error
}

// Open starts the GPU that open gives.
func Open(open func() (cuda.Device, error)) (*Device, error) {
	device, err := open()
	if err != nil {
		return nil, err
	}
	support, err := device.Compile(kernels.PTX("support"))
	if err != nil {
		device.Close()
		return nil, err
	}
	return &Device{Device: device, open: open, support: support, modules: map[variant]*compiled{}}, nil
}

// forKernels returns a job with the features that only the kernels need to know.
func forKernels(job step.Job) *step.Job {
	if job.Direction == flow.Both {
		job.Features |= step.BothWays
	}
	return &job
}

// Module returns the tracing kernels for a job's features. The driver keeps what it has compiled on disk.
func (d *Device) Module(job *step.Job) (cuda.Module, error) {
	features := forKernels(*job).Features
	return d.module(variant{unitFor(features), features})
}

// WholesModule is Module for the kernel that follows those, where a batch has a Row.
func (d *Device) WholesModule(job *step.Job) (cuda.Module, error) {
	return d.module(variant{"wholes", forKernels(*job).Features})
}

func (d *Device) module(key variant) (cuda.Module, error) {
	d.mutex.Lock()
	entry := d.modules[key]
	if entry == nil {
		entry = &compiled{}
		d.modules[key] = entry
	}
	d.mutex.Unlock()
	entry.once.Do(func() {
		ptx := cuda.WithFeatures(kernels.PTX(key.unit), uint64(key.features))
		if blocks, ok := residentBlocks[key.features&^(step.Projected|step.BothWays)]; ok {
			ptx = cuda.WithResidentBlocks(ptx, "common_steps", blocks)
		}
		entry.module, entry.err = d.Compile(ptx)
	})
	if entry.err != nil {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		if d.modules[key] == entry {
			delete(d.modules, key) // memory that was short may be free next time
		}
	}
	return entry.module, entry.err
}

// Room returns the bytes that are free.
// If they are fewer than wanted, it first frees the buffers that earlier calls have left.
func (d *Device) Room(wanted int64) (int64, error) {
	if room, err := d.Free(); err != nil || room >= wanted {
		return room, err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, idle := range d.idle {
		idle.close()
	}
	d.idle = nil
	return d.Free()
}

// Close frees everything. No engine or texture may still be open.
func (d *Device) Close() {
	for _, idle := range d.idle {
		idle.close()
	}
	for _, entry := range d.modules {
		entry.module.Close()
	}
	if d.places != nil {
		d.places.Close()
	}
	d.support.Close()
	d.Device.Close()
}
