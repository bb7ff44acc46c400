package texture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/internal/tuning"
)

// A Texture is the nodes of a field on a GPU. Its methods may be called from several goroutines at once.
type Texture struct {
	whole flow.Box

	mutex       sync.RWMutex
	device      cuda.Device
	checksummer *checksummer
	// array is nil once the texture is closed.
	array cuda.Array
}

var (
	errClosed = errors.New("the texture is closed")
	errNil    = errors.New("the texture is nil")
)

// New uploads a field to the GPU with this number. Where there is none, its error matches trace.ErrNoGPU.
func New(ctx context.Context, field *flow.Field, device int) (*Texture, error) {
	if len(field.Nodes()) == 0 {
		return nil, errors.New("a texture needs a field")
	}
	t, err := Allocate(ctx, field.Header().Grid.Dims(), device)
	if err != nil {
		return nil, err
	}
	if err := t.Upload(ctx, t.whole, field.Nodes()); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// Allocate is [New] for a texture that [Texture.Upload] fills box by box. Until then its nodes have any values.
func Allocate(ctx context.Context, dims [3]int, device int) (_ *Texture, err error) {
	if device < 0 {
		return nil, errors.New("a texture needs a device number from 0")
	}
	t := &Texture{whole: flow.Box{Max: dims}}
	if t.device, err = tuning.From(ctx).Opener(device)(); err != nil {
		return nil, err
	}
	if err := t.allocate(); err != nil {
		t.device.Close()
		return nil, err
	}
	return t, nil
}

// An emulation is a GPU of the tests, which the runtime API cannot reach.
type emulation interface {
	NewArray(dims [3]int) (cuda.Array, error)
}

func (t *Texture) allocate() (err error) {
	dims := t.whole.Max
	if limit := t.device.TextureLimit(); !t.whole.In(flow.Box{Max: limit}) {
		return fmt.Errorf("a texture on the %s can have 1 to %v nodes, not %v", t.device.Name(), limit, dims)
	}
	if t.checksummer, err = newChecksummer(t.device); err != nil {
		return err
	}
	if emulated, ok := t.device.(emulation); ok {
		t.array, err = emulated.NewArray(dims)
	} else {
		t.array, err = newArray(t.device, dims)
	}
	if err != nil {
		t.checksummer.close()
	}
	return err
}

// Upload replaces the nodes of a box with src, which has one for each, x fastest.
func (t *Texture) Upload(ctx context.Context, box flow.Box, src []flow.Node) error {
	return t.withBox(ctx, box, len(src), func() error {
		var want uint64
		summed := parallel.Go(func() (err error) {
			want, err = hostChecksum(ctx, src)
			return err
		})
		got, err := t.copyAndSum(ctx, box, src)
		if err = cmp.Or(err, summed()); err != nil {
			return err
		}
		return t.compare(box, got, want)
	})
}

// UploadFromDevice is [Texture.Upload] for nodes at an address in the same GPU's memory, which are complete by now.
// They do not pass through the host.
func (t *Texture) UploadFromDevice(ctx context.Context, box flow.Box, address uint64) error {
	return t.withBox(ctx, box, box.Len(), func() error {
		src := cuda.Pointer(address)
		if address%4 != 0 {
			return fmt.Errorf("the nodes at %#x are not aligned for float32", address)
		}
		if err := t.device.Holds(src, 16*int64(box.Len())); err != nil {
			return err
		}
		want, err := t.checksummer.packed(src, box.Len())
		if err = cmp.Or(err, t.array.Across(box, src)); err != nil {
			return err
		}
		got, err := t.checksummer.checksum(t.array.Texture(), box)
		return cmp.Or(err, t.compare(box, got, want))
	})
}

func (t *Texture) compare(box flow.Box, got, want uint64) error {
	if got == want {
		return nil
	}
	return fmt.Errorf("the upload of the nodes %v to the %s failed: their checksum is %016x there, and was %016x",
		box, t.device.Name(), got, want)
}

// nodesPerCopy is 256 MB, which takes well under a second, so that an upload can be cancelled.
const nodesPerCopy = 1 << 24

func (t *Texture) copyAndSum(ctx context.Context, box flow.Box, nodes []flow.Node) (uint64, error) {
	dims := box.Dims()
	planes := max(nodesPerCopy/(dims[0]*dims[1]), 1)
	for slab := box; slab.Min[2] < box.Max[2]; slab.Min[2] += planes {
		slab.Max[2] = min(slab.Min[2]+planes, box.Max[2])
		first := box.Index(slab.Min[0], slab.Min[1], slab.Min[2])
		if err := cmp.Or(ctx.Err(), t.array.Up(slab, nodes[first:])); err != nil {
			return 0, err
		}
	}
	return t.checksummer.checksum(t.array.Texture(), box)
}

// Download copies the nodes of a box into dst, which has room for exactly these, x fastest.
func (t *Texture) Download(ctx context.Context, box flow.Box, dst []flow.Node) error {
	return t.withBox(ctx, box, len(dst), func() error { return t.array.Down(box, dst) })
}

func (t *Texture) withBox(ctx context.Context, box flow.Box, nodes int, copyNodes func() error) error {
	if t == nil {
		return errNil
	}
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	switch {
	case t.array == nil:
		return errClosed
	case !box.In(t.whole):
		return fmt.Errorf("the nodes %v are not among the texture's %v", box, t.whole)
	case nodes != box.Len():
		return fmt.Errorf("the box %v has %d nodes, and the slice %d", box, box.Len(), nodes)
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return copyNodes()
}

// Handle returns the cudaTextureObject_t, which is valid in the device's primary context until Close, and 0 after it.
// It is unfiltered and clamped, and its coordinates count nodes: tex3D<float4>(handle, i, j, k) is node i, j, k.
func (t *Texture) Handle() uint64 { return t.handle(cuda.Array.Texture) }

// FilteredHandle is [Texture.Handle] with the hardware's trilinear filter, whose weights have only 8 bits.
// Node i, j, k lies at i+0.5, j+0.5, k+0.5.
func (t *Texture) FilteredHandle() uint64 { return t.handle(cuda.Array.Filtered) }

func (t *Texture) handle(of func(cuda.Array) uint64) uint64 {
	if t == nil {
		return 0
	}
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	if t.array == nil {
		return 0
	}
	return of(t.array)
}

// Close waits for copies in progress, and frees the texture.
func (t *Texture) Close() error {
	if t == nil {
		return errNil
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.array != nil {
		t.array.Close()
		t.checksummer.close()
		t.device.Close()
		t.array = nil
	}
	return nil
}
