package step

import (
	"math"
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// Envelope returns a grid without Points that just holds one with them, for lattices to fill. It is Cartesian, or
// lon/lat for a map. Round a tilted plane it is turned. Any other grid is its own envelope.
func (s *System) Envelope() flow.Grid {
	grid, bounds := s.Grid, s.Bounds
	if grid.Points == nil {
		return grid
	}
	dims := grid.Dims()
	if grid.LonLat {
		n := max(dims[0], dims[1])
		grid.Points, grid.Axes[0], grid.Axes[1] = nil, axisOver(bounds[0], n, 0), axisOver(bounds[1], n, 0)
		if z := &grid.Axes[2]; grid.Heights != nil && z.N > 1 && bounds[2].Length() > 0 {
			z.Origin, z.Spacing, z.Coords, z.Margin = bounds[2].Lo, bounds[2].Length()/float64(z.N-1), nil, [2]float64{}
		}
		grid.Heights = nil
		return grid
	}
	var envelope flow.Grid
	flat, normal := -1, s.PlaneNormal()
	if normal != (r3.Vector{}) {
		flat = int(normal.LargestComponent())
	}
	if flat >= 0 && normal.Abs() != exact.Basis(flat) {
		// The world's other two axes are laid into the plane.
		directions, a, b := &envelope.Directions, (flat+1)%3, (flat+2)%3
		directions[flat] = exact.Scale(normal, math.Copysign(1, exact.Array(normal)[flat]))
		directions[b] = exact.Unit(exact.Cross(directions[flat], exact.Basis(a)))
		directions[a] = exact.Cross(directions[b], directions[flat])
		for a, direction := range directions {
			bounds[a] = r1.EmptyInterval()
			for _, point := range grid.Points {
				bounds[a] = bounds[a].AddPoint(exact.Dot(point, direction))
			}
		}
	}
	for a, span := range bounds {
		envelope.Axes[a] = axisOver(span, slices.Max(dims[:]), grid.Axes[0].Unit)
		if a == flat {
			envelope.Axes[a] = flow.Axis{N: 1, Origin: span.Center(), Unit: grid.Axes[0].Unit}
		}
	}
	return envelope
}

// OverEnvelope returns the counts of a lattice along the axes of the Envelope. A user cannot tell which of those is
// flat round a curvilinear plane, so a count of 1 stands for that axis, and the other two keep their order.
func (s *System) OverEnvelope(counts [3]int) [3]int {
	normal := s.PlaneNormal()
	flat := int(normal.LargestComponent())
	if s.Grid.Points == nil || s.Grid.LonLat || normal == (r3.Vector{}) || counts[flat] == 1 {
		return counts
	}
	for a := 2; a >= 0; a-- {
		if counts[a] == 1 {
			return [3]int(slices.Insert(slices.Delete(counts[:], a, a+1), flat, 1))
		}
	}
	return counts
}

func axisOver(span r1.Interval, n int, unit float64) flow.Axis {
	return flow.Axis{N: n, Origin: span.Lo, Spacing: span.Length() / float64(n-1), Unit: unit}
}

// PlaneNormal returns a vector at right angles to the plane of the grid's last flat axis, or zero if it has none.
func (s *System) PlaneNormal() r3.Vector {
	grid := &s.Grid
	if grid.Points != nil && !grid.LonLat {
		return curvilinear.Grid{Dims: grid.Dims(), Points: grid.Points}.Normal()
	}
	for a := 2; a >= 0; a-- {
		if grid.Axes[a].N == 1 {
			return s.Axes[a].Inverse
		}
	}
	return r3.Vector{}
}
