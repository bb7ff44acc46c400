package volume

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace/internal/gpu"
)

// A Layer is the whole field at one time. Calls may share it: each part is loaded by the first that needs it.
type Layer struct {
	Time float64

	mutex    sync.Mutex
	nodes    []flow.Node
	scalars  map[string][]float32
	texture  *gpu.Texture
	loaded   bool
	uploaded bool
	// known has what Remember has found out.
	known sync.Map
}

// Load returns the layer's nodes.
func (l *Layer) Load(ctx context.Context, store *Store) ([]flow.Node, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.load(ctx, store)
}

func (l *Layer) load(ctx context.Context, store *Store) (_ []flow.Node, err error) {
	if nodes := store.Field(); nodes != nil {
		return nodes, nil
	}
	if l.loaded {
		return l.nodes, nil
	}
	defer store.Meters.Load.Since(time.Now())
	box := store.Source.Header().Grid.Box()
	if l.nodes, err = hostmem.Grow(l.nodes, int64(box.Len())); err != nil {
		return nil, fmt.Errorf("a field of %v nodes does not fit: %w", box.Dims(), err)
	}
	if err := store.Read(ctx, l.Time, box, l.nodes); err != nil {
		return nil, err
	}
	l.loaded = true
	return l.nodes, nil
}

// Remember returns what measure finds out about a layer's nodes, which can take longer than a small call does.
// Later calls with the same key, whose type is the caller's own, get the same answer. The layer may be nil.
func Remember[T any](l *Layer, key any, measure func() (T, error)) (T, error) {
	if l == nil {
		return measure()
	}
	if value, ok := l.known.Load(key); ok {
		return value.(T), nil
	}
	value, err := measure()
	if err == nil {
		l.known.Store(key, value)
	}
	return value, err
}

// Bytes returns what the layer takes on the host and on the GPU.
func (l *Layer) Bytes() (host, device int64) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.texture != nil {
		device = l.texture.Bytes()
	}
	return int64(len(l.nodes)) * NodeBytes, device
}

// Normalize scales the nodes that the layer has loaded, in place. No call may be using it.
func (l *Layer) Normalize(prepare func(nodes []flow.Node)) {
	if l.loaded {
		prepare(l.nodes)
	}
	l.uploaded = false
	l.known.Clear()
}

// reuse keeps the layer's memory for another time.
func (l *Layer) reuse(at float64) {
	l.Time, l.loaded, l.uploaded, l.scalars = at, false, false, nil
}

// Close frees the layer.
func (l *Layer) Close() {
	if l.texture != nil {
		l.texture.Close()
	}
	l.reuse(l.Time)
	l.nodes, l.texture = nil, nil
}

// contents are a layer's parts, once they are loaded. The nodes may be in the texture alone.
type contents struct {
	nodes   []flow.Node
	scalars [][]float32
	texture *gpu.Texture
}

func (l *Layer) fill(ctx context.Context, needs *Needs) (filled contents, err error) {
	store := needs.Store
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.loaded || needs.OnHost(l.Time) {
		if filled.nodes, err = l.load(ctx, store); err != nil {
			return filled, err
		}
	}
	box := store.Source.Header().Grid.Box()
	for _, name := range needs.Scalars {
		if l.scalars[name] == nil {
			if err := l.loadScalar(ctx, store, name, box); err != nil {
				return filled, err
			}
		}
		filled.scalars = append(filled.scalars, l.scalars[name])
	}
	if needs.Device == nil {
		return filled, nil
	}
	if snapshot := store.OnCard(l.Time); snapshot != nil && snapshot.Texture != nil {
		filled.texture = gpu.Borrow(snapshot.Texture)
		return filled, nil
	}
	if l.texture == nil {
		if l.texture, err = needs.Device.NewTexture(ctx, box.Dims()); err != nil {
			return filled, err
		}
	}
	if !l.uploaded {
		if err := l.upload(ctx, store, box); err != nil {
			return filled, err
		}
		l.uploaded = true
	}
	filled.texture = l.texture
	return filled, nil
}

// upload fills the texture: on the card if it can, and otherwise from the host.
func (l *Layer) upload(ctx context.Context, store *Store, box flow.Box) error {
	if snapshot := store.OnCard(l.Time); snapshot != nil {
		err := l.texture.Fill(ctx, snapshot, store.Meters)
		if err == nil && store.Watch != nil {
			err = store.Watch.OnCard(ctx, snapshot)
		}
		if !errors.Is(err, card.ErrNeedsHost) {
			return err
		}
	}
	nodes, err := l.load(ctx, store)
	if err != nil {
		return err
	}
	return l.texture.Upload(ctx, box, nodes, store.Meters)
}

func (l *Layer) loadScalar(ctx context.Context, store *Store, name string, box flow.Box) error {
	defer store.Meters.Load.Since(time.Now())
	values, err := hostmem.Make[float32](int64(box.Len()))
	if err != nil {
		return fmt.Errorf("the scalar %q does not fit: %w", name, err)
	}
	if err := store.ReadScalar(ctx, name, l.Time, box, values); err != nil {
		return err
	}
	if l.scalars == nil {
		l.scalars = map[string][]float32{}
	}
	l.scalars[name] = values
	return nil
}

// Needs says what a call wants of the field.
type Needs struct {
	Store *Store
	// Scalars are wanted on the host, and Integrands as a second layer.
	Scalars, Integrands []string
	// Device is nil on the CPU.
	Device *gpu.Device
	// Checks says that the host traces too.
	Checks bool
}

// OnHost reports whether the host must have all the nodes at a time.
func (n *Needs) OnHost(at float64) bool { return n.Checks || n.Store.OnCard(at) == nil }

func (n *Needs) hostView() *HostView { return &HostView{store: n.Store, Names: n.Scalars} }

// Bind makes the layer the volume of a steady job.
func (l *Layer) Bind(ctx context.Context, needs *Needs, job *step.Job) (*HostView, error) {
	filled, err := l.fill(ctx, needs)
	view := needs.hostView()
	filled.bind(job, view, 0, l.Time)
	return view, err
}

func (c contents) bind(job *step.Job, view *HostView, layer int, at float64) {
	job.Volume.Layers[layer] = c.nodes
	if c.texture != nil {
		c.texture.Bind(job, layer)
	}
	view.Times[layer], view.Scalars[layer] = at, c.scalars
}
