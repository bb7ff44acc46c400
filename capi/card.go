//go:build cgo && unix

package main

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/usage"
)

// This file takes the buffers that are on a GPU.

// gpus stay open once they have been used, since results on them outlive all handles.
var gpus = struct {
	sync.Mutex
	open map[int]*card.GPU
}{open: map[int]*card.GPU{}}

func gpuNumbered(ctx context.Context, number int) (*card.GPU, error) {
	gpus.Lock()
	defer gpus.Unlock()
	if number < 0 {
		return nil, usage.Errorf("there is no device %d", number)
	}
	if gpus.open[number] == nil {
		gpu, err := card.Open(ctx, number)
		if err != nil {
			return nil, err
		}
		gpus.open[number] = gpu
	}
	return gpus.open[number], nil
}

// onCard returns the array in a buffer that has a device.
func (b *buffer) onCard(ctx context.Context) (*card.Array, error) {
	array, host := strided.Array{Address: uint64(b.Address), Shape: b.Shape, Strides: b.Strides}, *b
	if array.Type = strided.TypeOf(b.Type); array.Type == strided.None {
		return nil, usage.Errorf("a buffer on a GPU cannot have the type %q", b.Type)
	}
	host.Type = array.Type.OnHost().String()
	if err := host.validate(); err != nil {
		return nil, err
	}
	for d, stride := len(b.Shape)-1, array.Type.Size(); d >= 0 && b.Strides == nil; d-- {
		array.Strides, stride = slices.Insert(array.Strides, 0, stride), stride*b.Shape[d]
	}
	gpu, err := gpuNumbered(ctx, *b.Device)
	if err != nil {
		return nil, err
	}
	return gpu.Borrow(array)
}

// float64sFromCard is for seeds, which the host needs to plan a call and to restore them in its results.
func (b *buffer) float64sFromCard(ctx context.Context) ([]byte, error) {
	array, err := b.onCard(ctx)
	if err != nil {
		return nil, err
	}
	values, err := hostmem.Make[float64](int64((&buffer{Type: "|u1", Shape: b.Shape}).bytes()))
	if err != nil {
		return nil, err
	}
	return hostmem.Bytes(values), array.ReadFloat64(ctx, values)
}

// download copies a buffer from a GPU into an array of the host's.
func (c *call) download(r *request) (event, error) {
	if r.Array == nil || r.Array.Device == nil {
		return event{}, usage.Errorf("the request needs an array with a device")
	}
	array, err := r.Array.onCard(c.ctx)
	if err != nil {
		return event{}, err
	}
	done, descr := event{Result: &result{Kind: "array"}}, r.Array.Type
	if !strings.HasSuffix(descr, "b1") {
		descr = array.Type.OnHost().String()
	}
	data, err := addArray[byte](done.Result, "array", descr, array.Shape...)
	if err != nil {
		return done, err
	}
	return done, array.Read(c.ctx, make([]int, len(array.Shape)), array.Shape, data)
}
