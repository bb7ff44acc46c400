package card

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/cuda"
)

// Allocate returns the address of memory of any content, which is the caller's to release.
func (g *GPU) Allocate(bytes int64) (uint64, error) {
	pointer, err := g.device.Allocate(bytes)
	return uint64(pointer), err
}

// Release undoes Allocate, once all work on the GPU has ended: another library's may still be reading the memory.
func (g *GPU) Release(address uint64) {
	_ = g.device.Wait() // if the GPU has failed, nothing runs any more
	g.device.Release(cuda.Pointer(address))
}

// Upload is Allocate for a copy of data.
func (g *GPU) Upload(ctx context.Context, data []byte) (uint64, error) {
	address, err := g.Allocate(int64(len(data)))
	if err != nil {
		return 0, err
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.up(ctx, cuda.Pointer(address), data)
	if err := g.stream.Wait(); err != nil {
		g.Release(address)
		return 0, err
	}
	return address, nil
}
