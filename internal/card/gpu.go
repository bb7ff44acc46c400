package card

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/kernels"
)

// scratchBytes bounds what one kernel prepares for a copy. It holds many rows of the widest texture.
const scratchBytes = 32 << 20

// A GPU is a device with this package's kernels. Any goroutine may use it.
type GPU struct {
	// Number is the device's, among those that CUDA shows.
	Number int

	open   func() (cuda.Device, error)
	device cuda.Device
	module cuda.Module

	mutex  sync.Mutex // of the three below
	stream cuda.Stream
	// findings takes those of a kernel, and scratch its other results on their way.
	findings, scratch cuda.Pointer
}

// Open starts the GPU with this number.
func Open(ctx context.Context, number int) (_ *GPU, err error) {
	g := &GPU{Number: number, open: tuning.From(ctx).Opener(number)}
	if g.device, err = g.open(); err != nil {
		return nil, err
	}
	if err := g.start(); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

func (g *GPU) start() (err error) {
	if g.module, err = g.device.Compile(kernels.PTX("gather")); err != nil {
		return err
	}
	if g.findings, err = g.device.Allocate(findingsBytes); err != nil {
		return err
	}
	if g.scratch, err = g.device.Allocate(scratchBytes); err != nil {
		return err
	}
	stream, err := g.device.NewStream()
	if err == nil {
		g.stream = stream
	}
	return err
}

// Close frees the GPU's own memory. Nothing that was made from it may be used any more.
func (g *GPU) Close() {
	if g.stream != nil {
		g.stream.Close()
	}
	for _, pointer := range []cuda.Pointer{g.findings, g.scratch} {
		if pointer != 0 {
			g.device.Release(pointer)
		}
	}
	if g.module != nil {
		g.module.Close()
	}
	g.device.Close()
}

// launch runs a kernel that shares so many items among its threads. The parameters are a struct of whole words.
func launch[P any](g *GPU, kernel string, items int, parameters P) {
	words := hostmem.View[uint64](hostmem.Bytes([]P{parameters}))
	g.stream.Launch(g.module, kernel, min(items, 2048*g.device.Processors()), words)
}

func (g *GPU) up(ctx context.Context, dst cuda.Pointer, src []byte) {
	meterOf(ctx).Up.Add(int64(len(src)))
	g.stream.Up(dst, src)
}

// down waits for the copy, and so for all work before it.
func (g *GPU) down(ctx context.Context, dst []byte, src cuda.Pointer) error {
	meterOf(ctx).Down.Add(int64(len(dst)))
	g.stream.Down(dst, src)
	return g.stream.Wait()
}

// A Meter counts the bytes that go to and come from a GPU.
type Meter struct{ Up, Down *atomic.Int64 }

type meterKey struct{}

// In returns a context in which this package counts its copies on m. They may be made deep inside a source.
func (m Meter) In(ctx context.Context) context.Context { return context.WithValue(ctx, meterKey{}, m) }

func meterOf(ctx context.Context) Meter {
	if m, ok := ctx.Value(meterKey{}).(Meter); ok {
		return m
	}
	return Meter{new(atomic.Int64), new(atomic.Int64)}
}
