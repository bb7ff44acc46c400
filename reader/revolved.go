package reader

import (
	"context"
	"math"

	"github.com/flowtrace/flowtrace/flow"
)

// revolvedPlanes is how many a revolved field has. Any number gives the same field, and this keeps a cell's arc short.
const revolvedPlanes = 16

// revolved is a field of one plane of φ, which is the same all round.
type revolved struct {
	plane  flow.Source
	header flow.Header
	phi    int
}

// revolve makes a flat φ go round if the options ask for that, and else says what is lost.
func (v *Volume) revolve(vectors choice, opts Options) {
	header := v.source.Header()
	phi := header.Grid.Coordinates.Phi()
	switch {
	case header.Grid.Coordinates == flow.Cartesian || header.Grid.Axes[phi].N > 1:
	case opts.Periodic[phi]:
		header.Grid.Axes[phi] = flow.Axis{N: revolvedPlanes, Spacing: 2 * math.Pi / revolvedPlanes}
		v.source, v.info.Grid, v.onCard = &revolved{v.source, header, phi}, header.Grid, nil
		v.info.notef("the one plane of φ is taken to hold all round")
	case vectors.component(phi) != nil:
		v.info.notef("the grid is flat along φ, so lines leave out that component; "+
			"-periodic %c makes the field the same all round, and follows it", "xyz"[phi])
	}
}

func (r *revolved) Header() flow.Header { return r.header }

func (r *revolved) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	return readRevolved(r, snapshot, box, dst, func(flat flow.Box, dst []flow.Node) error {
		return r.plane.ReadVectors(ctx, snapshot, flat, dst)
	})
}

func (r *revolved) ReadScalar(ctx context.Context, name string, snapshot int, box flow.Box, dst []float32) error {
	return readRevolved(r, snapshot, box, dst, func(flat flow.Box, dst []float32) error {
		return r.plane.ReadScalar(ctx, name, snapshot, flat, dst)
	})
}

func readRevolved[T any](r *revolved, snapshot int, box flow.Box, dst []T, read func(flow.Box, []T) error) error {
	if err := r.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	flat := box
	flat.Min[r.phi], flat.Max[r.phi] = 0, 1
	if err := read(flat, dst[:flat.Len()]); err != nil {
		return err
	}
	spread(dst, box.Dims(), flat.Dims())
	return nil
}
