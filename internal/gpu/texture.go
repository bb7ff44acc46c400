package gpu

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/engine"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A Texture is a 3D array of nodes whose every upload is verified. Any goroutine may use it.
type Texture struct {
	cuda.Array
	device *Device
	dims   [3]int

	mutex  sync.Mutex // of the two below
	stream cuda.Stream
	sum    cuda.Pointer
}

// NewTexture returns a texture of any content.
func (d *Device) NewTexture(dims [3]int) (_ *Texture, err error) {
	if limit := d.TextureLimit(); !(flow.Box{Max: dims}).In(flow.Box{Max: limit}) {
		return nil, fmt.Errorf("a texture on the %s can have 1 to %v nodes, not %v", d.Name(), limit, dims)
	}
	t := &Texture{device: d, dims: dims}
	if t.stream, err = d.NewStream(); err != nil {
		return nil, err
	}
	if t.sum, err = d.Allocate(8); err != nil {
		t.stream.Close()
		return nil, err
	}
	if t.Array, err = d.NewArray(dims); err != nil {
		t.stream.Close()
		d.Release(t.sum)
		return nil, err
	}
	return t, nil
}

// Bytes returns the size of the nodes.
func (t *Texture) Bytes() int64 { return 16 * int64(flow.Box{Max: t.dims}.Len()) }

// Bind makes the texture a layer of the job's volume.
func (t *Texture) Bind(job *step.Job, layer int) {
	job.Volume.Textures[layer] = t.Texture()
	if job.Uses(step.Filtered) {
		job.Volume.Textures[1] = t.Filtered()
	}
}

// nodesPerCopy is 256 MB, which takes well under a second, so that an upload can be cancelled.
const nodesPerCopy = 1 << 24

// Upload copies nodes into a box. It has the GPU read them back through the texture and sum them, and compares with the host's sum.
func (t *Texture) Upload(ctx context.Context, box flow.Box, nodes []flow.Node, meters *engine.Meters) error {
	defer meters.Upload.Since(time.Now())
	meters.BytesUp.Add(16 * int64(len(nodes)))
	var want atomic.Uint64
	summed := parallel.Go(func() error {
		return parallel.For(ctx, 0, len(nodes), 1<<16, func(from, to int) error {
			var sum uint64
			for i := from; i < to; i++ {
				sum += step.Digest(nodes[i], uint64(i))
			}
			want.Add(sum)
			return nil
		})
	})
	got, err := t.copyAndSum(ctx, box, nodes)
	if err = cmp.Or(err, summed()); err != nil {
		return err
	}
	if got != want.Load() {
		return fmt.Errorf("the upload of the nodes %v to the %s failed: their checksum is %016x there, and %016x here", box, t.device.Name(), got, want.Load())
	}
	return nil
}

func (t *Texture) copyAndSum(ctx context.Context, box flow.Box, nodes []flow.Node) (uint64, error) {
	dims := box.Dims()
	planes := max(nodesPerCopy/(dims[0]*dims[1]), 1)
	for slab := box; slab.Min[2] < box.Max[2]; slab.Min[2] += planes {
		slab.Max[2] = min(slab.Min[2]+planes, box.Max[2])
		if err := cmp.Or(ctx.Err(), t.Up(slab, nodes[box.Index(slab.Min[0], slab.Min[1], slab.Min[2]):])); err != nil {
			return 0, err
		}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	words := []uint64{t.Texture(), uint64(t.sum)}
	for _, n := range append(box.Min[:], dims[:]...) {
		words = append(words, uint64(n))
	}
	sum := make([]uint64, 1)
	t.stream.Zero(t.sum, 8)
	t.stream.Launch(t.device.support, "checksum", min(box.Len(), 2048*t.device.Processors()), words)
	t.stream.Down(hostmem.Bytes(sum), t.sum)
	err := t.stream.Wait()
	return sum[0], err
}

// Close frees the texture.
func (t *Texture) Close() {
	t.stream.Close()
	t.device.Release(t.sum)
	t.Array.Close()
}
