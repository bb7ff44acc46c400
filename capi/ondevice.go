//go:build cgo && unix

package main

// #include "dlpack.h"
import "C"

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer"
)

// A keeper puts a job's results on a GPU.
type keeper struct {
	// points takes those of whole lines there, if the tracer can. All else is uploaded.
	points card.Points
	// up and down count the bytes that cross the bus outside the tracer.
	up, down atomic.Int64
}

func (k *keeper) metered(ctx context.Context) context.Context {
	return card.Meter{Up: &k.up, Down: &k.down}.In(ctx)
}

// start opens the GPU, and returns the context in which to run the job.
func (k *keeper) start(ctx context.Context, r *request, device int) (_ context.Context, err error) {
	if r.Spec.Device != nil {
		device = *r.Spec.Device
	}
	k.points.GPU, err = gpuNumbered(ctx, device)
	if r.Batches || r.Spec.Outputs != nil {
		return ctx, err // they need the points on the host
	}
	return k.points.In(ctx), err
}

// move puts a result's arrays on the GPU, if that was asked for. After an error the result must still be freed.
func (k *keeper) move(ctx context.Context, r *result, schema *flow.Schema) error {
	if k.points.GPU == nil || r == nil {
		return nil
	}
	ctx = k.metered(ctx)
	gathered, err := k.gathered(ctx, schema)
	if err != nil {
		return err
	}
	for _, a := range r.Arrays {
		var address uint64
		if i := slices.Index(gathered, a.Name); i >= 0 {
			a.Shape[0] = int(k.points.Offsets[len(k.points.Offsets)-1])
			address, k.points.Arrays[i] = k.points.Arrays[i], 0
		} else if a.Name == "offsets" && gathered != nil {
			address, err = k.points.GPU.Upload(ctx, hostmem.Bytes(k.points.Offsets))
		} else {
			address, err = k.points.GPU.Upload(ctx, a.data)
		}
		if err == nil {
			err = a.moveTo(k.points.GPU, address)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// gathered names the arrays that the tracer has left on the GPU.
func (k *keeper) gathered(ctx context.Context, schema *flow.Schema) (names []string, err error) {
	if k.points.Arrays == nil {
		return nil, nil
	}
	var all writer.Gatherer
	none := &flow.Lines{Schema: schema, Offsets: []int64{0}, Values: make([]flow.Floats, len(schema.Attributes))}
	err = all.Write(ctx, none)
	for _, array := range all.Take() {
		if array.Per == "point" {
			names = append(names, array.Name)
		}
	}
	return names, err
}

// close frees what the tracer has left and no result has taken.
func (k *keeper) close() {
	for _, address := range k.points.Arrays {
		if address != 0 {
			k.points.GPU.Release(address)
		}
	}
}

// moveTo makes memory of a GPU the array's, in place of the host's.
func (a *array) moveTo(gpu *card.GPU, address uint64) error {
	described := C.DLTensor{
		device: C.DLDevice{C.kDLCUDA, C.int32_t(gpu.Number)}, ndim: C.int32_t(len(a.Shape)),
		dtype: C.DLDataType{C.uint8_t(strings.Index("iuf", a.Type[1:2])), C.uint8_t(8 * a.size()), 1},
	}
	a.tensor = C.new_tensor(described, C.uintptr_t(address), (*C.int64_t)(unsafe.Pointer(&a.Shape[0])))
	if a.tensor == nil {
		gpu.Release(address)
		return errors.New("the host has no memory left")
	}
	release(a.data)
	a.data, a.Address, a.Device, a.DLPack = nil, uintptr(address), &gpu.Number, uintptr(unsafe.Pointer(a.tensor))
	return nil
}

type tensor = *C.DLManagedTensor

func deleteTensor(t tensor) {
	if t != nil {
		C.delete_tensor(t)
	}
}
