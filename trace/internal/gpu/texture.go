package gpu

import (
	"context"
	"fmt"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/texture"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
)

// A Texture is one layer of a job's volume. Any goroutine may use it.
type Texture struct {
	nodes *texture.Texture
	bytes int64
}

// NewTexture returns a texture of any content.
func (d *Device) NewTexture(ctx context.Context, dims [3]int) (*Texture, error) {
	nodes, err := texture.Allocate(tuning.With(ctx, tuning.Choice{Open: d.open}), dims, 0)
	if err != nil {
		return nil, err
	}
	return &Texture{nodes, 16 * int64(flow.Box{Max: dims}.Len())}, nil
}

// BindPlaces gives a job the texture of its curvilinear grid, which is the same for all jobs on the device.
func (d *Device) BindPlaces(ctx context.Context, job *step.Job, meters *engine.Meters) error {
	places := &job.Geometry.Places
	if places.Nodes == nil {
		return nil
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.places == nil {
		box := flow.Box{Max: [3]int{int(places.Dims[0]), int(places.Dims[1]), int(places.Dims[2])}}
		made, err := d.NewTexture(ctx, box.Max)
		if err != nil {
			return fmt.Errorf("the points of a curvilinear grid must fit the GPU whole: %w", err)
		}
		if err := made.Upload(ctx, box, places.Nodes, meters); err != nil {
			made.Close()
			return err
		}
		d.places = made
	}
	places.Texture = d.places.nodes.Handle()
	return nil
}

// Borrow returns a texture that its owner closes.
func Borrow(nodes *texture.Texture) *Texture { return &Texture{nodes: nodes} }

// Bytes returns the size of the nodes.
func (t *Texture) Bytes() int64 { return t.bytes }

// Bind makes the texture a layer of the job's volume.
func (t *Texture) Bind(job *step.Job, layer int) {
	job.Volume.Textures[layer] = t.nodes.Handle()
	if job.Uses(step.Filtered) {
		job.Volume.Textures[1] = t.nodes.FilteredHandle()
	}
}

// Upload copies nodes into a box.
func (t *Texture) Upload(ctx context.Context, box flow.Box, nodes []flow.Node, meters *engine.Meters) error {
	defer meters.Upload.Since(time.Now())
	meters.BytesUp.Add(16 * int64(len(nodes)))
	return t.nodes.Upload(ctx, box, nodes)
}

// Fill gives the whole texture the nodes of a snapshot that is on the same GPU.
func (t *Texture) Fill(ctx context.Context, snapshot *card.Snapshot, meters *engine.Meters) error {
	defer meters.Upload.Since(time.Now())
	return snapshot.Fill(ctx, t.nodes)
}

// Close frees the texture.
func (t *Texture) Close() { _ = t.nodes.Close() } // it has no error to give
