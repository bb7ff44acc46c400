package testfield

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// Grids returns a grid of each Cartesian kind. All hold the ball of radius 6 about the origin.
// The one named "uniform" has a node at each whole number from -8 to 8.
func Grids() map[string]flow.Grid {
	uniform := flow.UniformGrid([3]int{17, 17, 17}, r3.Vector{X: -8, Y: -8, Z: -8}, r3.Vector{X: 1, Y: 1, Z: 1})
	stretched := flow.UniformGrid([3]int{33, 14, 9}, r3.Vector{X: -8, Y: -8.1, Z: -7}, r3.Vector{X: 0.5, Y: 1.3, Z: 2})
	descending := flow.UniformGrid([3]int{17, 12, 17}, r3.Vector{X: -8, Y: 8, Z: 8}, r3.Vector{X: 1, Y: -1.5, Z: -1})
	uneven, centred, turned, sheared := uniform, uniform, stretched, uniform
	uneven.Axes[0] = flow.Axis{N: 10, Coords: []float64{-8, -5, -3, -1.5, -1, 0, 0.5, 2, 4.5, 8}}
	uneven.Axes[1] = flow.Axis{N: 8, Coords: []float64{9, 5, 2.5, 1, 0.25, -1, -4, -8}}
	uneven.Axes[2] = flow.Axis{N: 6, Coords: []float64{-8, -2, -0.5, 0.25, 3, 8}}
	for a := range centred.Axes {
		centred.Axes[a] = flow.Axis{N: 16, Origin: -7.5, Spacing: 1, Margin: [2]float64{0.5, 0.5}}
	}
	turned.Directions = [3]r3.Vector{
		{X: 2.0 / 3, Y: 2.0 / 3, Z: -1.0 / 3},
		{X: -1.0 / 3, Y: 2.0 / 3, Z: 2.0 / 3},
		{X: 2.0 / 3, Y: -1.0 / 3, Z: 2.0 / 3},
	}
	turned.Offset = r3.Vector{X: 0.25, Y: -0.5}
	sheared.Directions = [3]r3.Vector{{X: 1}, {X: 0.6, Y: 0.8}, {Z: -1}}
	return map[string]flow.Grid{
		"uniform": uniform, "stretched": stretched, "descending": descending, "uneven": uneven,
		"cell-centred": centred, "turned": turned, "sheared": sheared,
	}
}

// Helix turns about z at one radian a unit of time, and rises at half a unit. It is linear, so sampling it is exact.
func Helix(p r3.Vector) r3.Vector { return r3.Vector{X: -p.Y, Y: p.X, Z: 0.5} }

// AlongHelix returns where Helix takes p in a time.
func AlongHelix(p r3.Vector, time float64) r3.Vector {
	sin, cos := math.Sincos(time)
	return r3.Vector{X: p.X*cos - p.Y*sin, Y: p.X*sin + p.Y*cos, Z: p.Z + time/2}
}

// A Formula is a flow.Source whose values are functions of place and time.
type Formula struct {
	Grid    flow.Grid
	Times   []float64
	Vector  func(p r3.Vector, time float64) r3.Vector
	Scalars map[string]func(p r3.Vector, time float64) float64
}

// Header describes the field.
func (f Formula) Header() flow.Header {
	return flow.Header{Grid: f.Grid, Times: f.Times, Scalars: slices.Sorted(maps.Keys(f.Scalars))}
}

// ReadVectors evaluates Vector.
func (f Formula) ReadVectors(_ context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	return evaluate(f.Header(), snapshot, box, dst, func(p r3.Vector, time float64) flow.Node {
		v := f.Vector(p, time)
		return flow.Node{float32(v.X), float32(v.Y), float32(v.Z)}
	})
}

// ReadScalar evaluates one of Scalars.
func (f Formula) ReadScalar(_ context.Context, name string, snapshot int, box flow.Box, dst []float32) error {
	scalar, ok := f.Scalars[name]
	if !ok {
		return fmt.Errorf("there is no scalar %q", name)
	}
	return evaluate(f.Header(), snapshot, box, dst, func(p r3.Vector, time float64) float32 {
		return float32(scalar(p, time))
	})
}

func evaluate[T any](header flow.Header, snapshot int, box flow.Box, dst []T, value func(r3.Vector, float64) T) error {
	if err := header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	for k := box.Min[2]; k < box.Max[2]; k++ {
		for j := box.Min[1]; j < box.Max[1]; j++ {
			for i := box.Min[0]; i < box.Max[0]; i++ {
				dst[box.Index(i, j, k)] = value(header.Grid.Position(i, j, k), header.Time(snapshot))
			}
		}
	}
	return nil
}

// Load returns the first snapshot of src.
func Load(t testing.TB, src flow.Source) *flow.Field {
	t.Helper()
	field, err := flow.Load(t.Context(), src, 0)
	if err != nil {
		t.Fatal(err)
	}
	return field
}

// Steady returns the field that has this vector at each node.
func Steady(t testing.TB, grid flow.Grid, vector func(p r3.Vector) r3.Vector) *flow.Field {
	t.Helper()
	return Load(t, Formula{Grid: grid, Vector: func(p r3.Vector, _ float64) r3.Vector { return vector(p) }})
}

// Analytic returns the first snapshot of one of flow.AnalyticFields, with n nodes along each axis.
func Analytic(t testing.TB, name string, n int) *flow.Field {
	t.Helper()
	src, err := flow.Analytic(name, [3]int{n, n, n})
	if err != nil {
		t.Fatal(err)
	}
	return Load(t, src)
}
