package texture

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/engine"
	"github.com/flowtrace/flowtrace/internal/gpu"
	"github.com/flowtrace/flowtrace/internal/tuning"
)

// A Texture is the nodes of a field on a GPU. Its methods may be called from several goroutines at once.
type Texture struct {
	whole flow.Box

	mutex  sync.RWMutex
	device *gpu.Device
	// array is nil once the texture is closed.
	array *gpu.Texture
}

var errClosed = errors.New("the texture is closed")

// New uploads a field to the GPU with this number. Where there is none, its error matches trace.ErrNoGPU.
func New(ctx context.Context, field *flow.Field, device int) (*Texture, error) {
	if field == nil || len(field.Nodes()) == 0 || device < 0 {
		return nil, errors.New("a texture needs a field, and a device number from 0")
	}
	open := tuning.From(ctx).Open
	if open == nil {
		open = func() (cuda.Device, error) { return cuda.Open(device) }
	}
	opened, err := open()
	if err != nil {
		return nil, err
	}
	t := &Texture{whole: field.Header().Grid.Box()}
	if t.device, err = gpu.New(opened); err != nil {
		return nil, err
	}
	if t.array, err = t.device.NewTexture(t.whole.Dims()); err != nil {
		t.device.Close()
		return nil, err
	}
	if err := t.Upload(ctx, t.whole, field.Nodes()); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// Upload replaces the nodes of a box with src, which has one for each, x fastest.
func (t *Texture) Upload(ctx context.Context, box flow.Box, src []flow.Node) error {
	return t.withBox(ctx, box, src, func() error { return t.array.Upload(ctx, box, src, &engine.Meters{}) })
}

// Download copies the nodes of a box into dst, which has room for exactly these, x fastest.
func (t *Texture) Download(ctx context.Context, box flow.Box, dst []flow.Node) error {
	return t.withBox(ctx, box, dst, func() error { return t.array.Down(box, dst) })
}

func (t *Texture) withBox(ctx context.Context, box flow.Box, nodes []flow.Node, copyNodes func() error) error {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	switch {
	case t.array == nil:
		return errClosed
	case !box.In(t.whole):
		return fmt.Errorf("the nodes %v are not among the texture's %v", box, t.whole)
	case len(nodes) != box.Len():
		return fmt.Errorf("the box %v has %d nodes, and the slice %d", box, box.Len(), len(nodes))
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return copyNodes()
}

// Handle returns the cudaTextureObject_t, which is valid in the device's primary context until Close, and 0 after it.
// It is unfiltered and clamped, and its coordinates count nodes: tex3D<float4>(handle, i, j, k) is node i, j, k.
func (t *Texture) Handle() uint64 {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	if t.array == nil {
		return 0
	}
	return t.array.Texture()
}

// Close waits for copies in progress, and frees the texture.
func (t *Texture) Close() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.array != nil {
		t.array.Close()
		t.device.Close()
		t.array = nil
	}
	return nil
}
