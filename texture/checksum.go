package texture

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/kernels"
)

func hostChecksum(ctx context.Context, nodes []flow.Node) (uint64, error) {
	var total atomic.Uint64
	err := parallel.For(ctx, 0, len(nodes), 1<<16, func(from, to int) error {
		var sum uint64
		for i := from; i < to; i++ {
			sum += step.Digest(nodes[i], uint64(i))
		}
		total.Add(sum)
		return nil
	})
	return total.Load(), err
}

// A checksummer runs the kernel that is hostChecksum for nodes in a texture.
type checksummer struct {
	device cuda.Device
	module cuda.Module

	mutex  sync.Mutex // of the two below
	stream cuda.Stream
	total  cuda.Pointer
}

func newChecksummer(device cuda.Device) (_ *checksummer, err error) {
	s := &checksummer{device: device}
	if s.module, err = device.Compile(kernels.PTX("checksum")); err != nil {
		return nil, err
	}
	if s.stream, err = device.NewStream(); err != nil {
		s.module.Close()
		return nil, err
	}
	if s.total, err = device.Allocate(8); err != nil {
		s.stream.Close()
		s.module.Close()
		return nil, err
	}
	return s, nil
}

func (s *checksummer) checksum(texture uint64, box flow.Box) (uint64, error) {
	words, dims := []uint64{texture, uint64(s.total)}, box.Dims()
	for _, n := range append(box.Min[:], dims[:]...) {
		words = append(words, uint64(n))
	}
	return s.run("checksum", box.Len(), words)
}

// packed is checksum for nodes that lie side by side on the device.
func (s *checksummer) packed(nodes cuda.Pointer, count int) (uint64, error) {
	return s.run("checksum_packed", count, []uint64{uint64(nodes), uint64(s.total), uint64(count)})
}

func (s *checksummer) run(kernel string, nodes int, words []uint64) (uint64, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	sum := make([]uint64, 1)
	s.stream.Zero(s.total, 8)
	s.stream.Launch(s.module, kernel, min(nodes, 2048*s.device.Processors()), words)
	s.stream.Down(hostmem.Bytes(sum), s.total)
	err := s.stream.Wait()
	return sum[0], err
}

func (s *checksummer) close() {
	s.stream.Close()
	s.device.Release(s.total)
	s.module.Close()
}
