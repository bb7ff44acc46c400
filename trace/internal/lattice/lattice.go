package lattice

import (
	"fmt"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// A Box is two opposite corners, with edges along the world's axes. A lattice runs from the first to the second.
type Box = [2]r3.Vector

// Frame returns the system along whose axes a lattice lies. It has the field's world, and no Points.
// For a box it is not turned either.
func Frame(field *step.System, box *Box) *step.System {
	grid := field.Envelope()
	if box != nil && grid.Turned() {
		cell := min(grid.Axes[0].MinWidth(), grid.Axes[1].MinWidth(), grid.Axes[2].MinWidth())
		upright := flow.Grid{}
		for a, span := range grid.Bounds() {
			cells := min(span.Length()/cell+0.5, flow.MaxAxisNodes-1)
			upright.Axes[a] = Axis(flow.Axis{Unit: grid.LengthUnit()}, span.Lo, span.Hi, int(cells)+1)
		}
		return step.SystemOf(upright)
	}
	if field.Grid.Points == nil {
		return field
	}
	return step.SystemOf(grid)
}

// Fill returns so many nodes that fill a box or else the domain, faces included. One node lies in the middle.
// A flat axis of the field has one node, unless the box has a width there.
func Fill(field, frame *step.System, dims [3]int, box *Box) (flow.Grid, error) {
	if box == nil {
		dims = field.OverEnvelope(dims)
	}
	grid := frame.Grid
	grid.Staggered = false
	for a, axis := range grid.Axes {
		n, extent := dims[a], frame.Axes[a].Extent
		from, to := extent.Lo, extent.Hi
		if box != nil {
			from, to = exact.Array(box[0])[a], exact.Array(box[1])[a]
		}
		switch {
		case n < 1 || n > flow.MaxAxisNodes:
			return grid, fmt.Errorf("each axis needs 1 to %d", flow.MaxAxisNodes)
		case axis.N == 1 && box == nil:
		case axis.N == 1 && from == to:
			grid.Axes[a] = Axis(axis, from, to, 1)
		case n > 1 && from == to:
			return grid, fmt.Errorf("both corners have %c = %g, which leaves room for only one", "xyz"[a], from)
		default:
			grid.Axes[a] = Axis(axis, from, to, n)
		}
	}
	return grid, grid.Validate()
}

// Axis returns n nodes from one coordinate to another, or one in their middle, in the units of like.
func Axis(like flow.Axis, from, to float64, n int) flow.Axis {
	spacing := (to - from) / float64(max(n-1, 1))
	axis := flow.Axis{N: n, Origin: from, Spacing: spacing, Unit: like.Unit, NoLength: like.NoLength, Down: like.Down}
	if n == 1 {
		axis.Origin = r1.Interval{Lo: from, Hi: to}.Center()
	}
	return axis
}
