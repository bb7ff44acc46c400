package card

import (
	"context"
	"errors"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/texture"
)

// A Field is a source whose vectors are on a GPU, where a tracer takes them from.
type Field struct {
	// Source is the same field by way of the host.
	flow.Source
	GPU *GPU
	// Snapshots says where the vectors of each lie, in arrays that GPU has borrowed.
	Snapshots []strided.Vectors

	captured *texture.Texture
}

// Capture copies the only snapshot into a texture, so that later changes to the arrays do not matter.
// It must come before any other use. Its error is [ErrNeedsHost] where the host must hold the field in its place.
func (f *Field) Capture(ctx context.Context) error {
	only := f.At(0, false)
	if only == nil {
		return ErrNeedsHost
	}
	captured, err := texture.Allocate(tuning.With(ctx, tuning.Choice{Open: f.GPU.open}), only.nodes.dims, 0)
	if err != nil {
		return err
	}
	if err := only.Fill(ctx, captured); err != nil {
		return errors.Join(err, captured.Close())
	}
	f.captured = captured
	return nil
}

// Close frees what Capture took. No tracer may be using the field, which may be nil.
func (f *Field) Close() {
	if f != nil && f.captured != nil {
		_ = f.captured.Close() // it has no error to give
	}
}

// ReadVectors implements flow.Source.
func (f *Field) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	if f.captured == nil {
		return f.Source.ReadVectors(ctx, snapshot, box, dst)
	}
	if err := f.Header().CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	meterOf(ctx).Down.Add(nodeBytes * int64(len(dst)))
	return f.captured.Download(ctx, box, dst)
}

// At returns the snapshot of a time, with normalized nodes or true ones. It returns nil where the host is needed:
// between two snapshots, for a grid that fits no texture, and for a nil field.
func (f *Field) At(time float64, normalize bool) *Snapshot {
	if f == nil || !f.Header().Grid.Box().In(flow.Box{Max: f.GPU.device.TextureLimit()}) {
		return nil
	}
	if len(f.Snapshots) == 1 {
		return f.snapshot(0, normalize)
	}
	if number, found := slices.BinarySearch(f.Header().Times, time); found {
		return f.snapshot(number, normalize)
	}
	return nil
}
