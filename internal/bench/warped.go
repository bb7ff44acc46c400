package bench

import (
	"context"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A resampled is the field of a plain box on a curved grid within it, which has as many nodes.
type resampled struct {
	*flow.Field
	grid flow.Grid
	// centre is where the curved grid's origin lies in the box.
	centre r3.Vector
}

func (r *resampled) Header() flow.Header { return flow.Header{Grid: r.grid} }

func (r *resampled) ReadVectors(ctx context.Context, _ int, box flow.Box, dst []flow.Node) error {
	dims, coordinates := box.Dims(), r.grid.Coordinates
	return parallel.For(ctx, 0, len(dst), 1<<14, func(from, to int) error {
		for i := from; i < to; i++ {
			point := r.grid.Position(box.Min[0]+i%dims[0], box.Min[1]+i/dims[0]%dims[1], box.Min[2]+i/dims[0]/dims[1])
			v, _ := r.Sample(coordinates.ToCartesian(point).Add(r.centre))
			for c, direction := range coordinates.Basis(point) {
				dst[i][c] = float32(v.Dot(direction))
			}
		}
		return nil
	})
}

func newResampled(field *flow.Field) (r *resampled, half r3.Vector) {
	box := field.Header().Grid.Bounds()
	centre := r3.Vector{X: box[0].Center(), Y: box[1].Center(), Z: box[2].Center()}
	return &resampled{Field: field, centre: centre}, r3.Vector{X: box[0].Hi, Y: box[1].Hi, Z: box[2].Hi}.Sub(centre)
}

// onPolarGrid fits a whole shell or a whole cylinder into a field's box.
func onPolarGrid(field *flow.Field, coordinates flow.Coordinates) flow.Source {
	r, half := newResampled(field)
	radius := min(half.X, half.Y, half.Z)
	ranges := [3][2]float64{{0, radius}, {0, 2 * math.Pi}, {-half.Z, half.Z}}
	if coordinates == flow.Spherical {
		ranges = [3][2]float64{{radius / 4, radius}, {0, math.Pi}, {0, 2 * math.Pi}}
	}
	r.grid.Coordinates = coordinates
	for a, n := range field.Header().Grid.Dims() {
		r.grid.Axes[a] = flow.Axis{N: n, Origin: ranges[a][0], Spacing: (ranges[a][1] - ranges[a][0]) / float64(n-1)}
	}
	return r
}

// onCurvilinearGrid bends the rows of a field's nodes by up to 17 degrees.
func onCurvilinearGrid(field *flow.Field) flow.Source {
	r, half := newResampled(field)
	dims := field.Header().Grid.Dims()
	var along, aside [3][]float64
	for a, n := range dims {
		for i := range n {
			at := 2*float64(i)/float64(n-1) - 1
			along[a], aside[a] = append(along[a], 0.9*at), append(aside[a], 0.09*math.Sin(math.Pi*at))
		}
	}
	points := make([]r3.Vector, 0, len(field.Nodes()))
	for node := range cap(points) {
		at, point := [3]int{node % dims[0], node / dims[0] % dims[1], node / dims[0] / dims[1]}, exact.Array(half)
		for a := range point {
			point[a] *= along[a][at[a]] + aside[(a+1)%3][at[(a+1)%3]]
		}
		points = append(points, exact.Vector(point))
	}
	r.grid = flow.CurvilinearGrid(dims, points)
	return r
}
