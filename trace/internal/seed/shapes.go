package trace

import (
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

func (s *seedSource) validate() error {
	switch {
	case s.kind == gridSource && slices.Min(s.dims[:]) < 1:
		return optionError("a grid needs at least one seed along each axis, not %v", s.dims)
	case s.count < 1:
		return optionError("there must be at least one seed")
	case !isFinite(s.a) || !isFinite(s.b) || !isFinite(s.b.Sub(s.a)):
		return optionError("a point is not finite")
	case (s.kind == sphereSource || s.kind == diskSource) && !(s.radius > 0 && s.radius <= math.MaxFloat64):
		return optionError("the radius is %g; it must be positive and finite", s.radius)
	case s.kind == diskSource && s.b == r3.Vector{}:
		return optionError("the normal is zero")
	case s.kind == surfaceSource && s.mesh == nil:
		return optionError("there is no mesh")
	case s.kind == nodeSource:
		return s.grid.Validate()
	}
	return nil
}

// record returns the source as a GPU expands it, without its count.
func (s *seedSource) record(grid flow.Grid) (step.Source, error) {
	if err := s.validate(); err != nil {
		return step.Source{}, err
	}
	origin, edges := s.a, [3]r3.Vector{}
	record := step.Source{Shape: step.Lattice, Dims: [3]int64{int64(s.dims[0]), int64(s.dims[1]), int64(s.dims[2])}}
	switch s.kind {
	case lineSource:
		record.Dims = [3]int64{s.count, 1, 1}
		if s.count > 1 {
			edges[0] = s.b.Sub(s.a)
		}
	case gridSource:
		origin, edges = s.box(grid)
	case randomSource:
		record.Shape = step.Scattered
		origin, edges = s.box(grid)
	case sphereSource:
		record.Shape, edges = step.Ball, [3]r3.Vector{{X: s.radius}, {Y: s.radius}, {Z: s.radius}}
	case diskSource:
		record.Shape = step.Disk
		normal := unitOf(s.b)
		across := exact.Unit(exact.Cross(normal, basis(int(normal.SmallestComponent()))))
		edges[0], edges[1] = exact.Scale(across, s.radius), exact.Scale(exact.Cross(normal, across), s.radius)
	case nodeSource:
		if slices.ContainsFunc(s.grid.Axes[:], func(axis flow.Axis) bool { return axis.Coords != nil }) {
			return step.Source{Shape: step.Listed}, nil
		}
		var first, last [3]float64
		for a, axis := range s.grid.Axes {
			record.Dims[a], first[a], last[a] = int64(axis.N), axis.At(0), axis.At(axis.N-1)
		}
		origin, edges = spanOf(s.grid, first, last)
	default:
		record.Shape = step.Listed
	}
	record.Origin, record.Edges = exact.Array(origin), [3]step.Point{exact.Array(edges[0]), exact.Array(edges[1]), exact.Array(edges[2])}
	return record, nil
}

// unitOf is exact.Unit for a vector of any size.
func unitOf(v r3.Vector) r3.Vector {
	largest := max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z))
	return exact.Unit(r3.Vector{X: v.X / largest, Y: v.Y / largest, Z: v.Z / largest})
}

// box returns a corner and the three edges of what the source fills: its own box, or the domain.
func (s *seedSource) box(grid flow.Grid) (r3.Vector, [3]r3.Vector) {
	if s.boxed {
		return spanOf(flow.Grid{}, exact.Array(s.a), exact.Array(s.b))
	}
	var low, high [3]float64
	for a, axis := range grid.Axes {
		low[a], high[a] = axis.At(0), axis.At(0)
		if axis.N > 1 {
			low[a], high[a] = axis.Bounds().Lo, axis.Bounds().Hi
		}
	}
	return spanOf(grid, low, high)
}

func spanOf(grid flow.Grid, from, to [3]float64) (corner r3.Vector, edges [3]r3.Vector) {
	for a := range edges {
		direction := basis(a)
		if grid.Turned() {
			direction = grid.Directions[a]
		}
		edges[a] = exact.Scale(direction, to[a]-from[a])
	}
	return grid.World(from), edges
}
