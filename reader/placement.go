package reader

import (
	"fmt"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// gridsDiffer says how the grids of two arrays differ by more than rounding, if they do.
// With spread, b may be flat where a is not, as a land mask is.
func gridsDiffer(a, b *dataset.Array, spread bool) string {
	cell := math.Inf(1)
	for i, first := range a.Grid.Axes {
		second := b.Grid.Axes[i]
		cell = min(cell, first.MinWidth())
		if spread && second.N == 1 {
			continue
		}
		if first.N != second.N {
			return fmt.Sprintf("%d against %d nodes along %c", first.N, second.N, "xyz"[i])
		}
		if node := firstApart(first, second); node >= 0 {
			return fmt.Sprintf("node %d along %c at %g against %g", node, "xyz"[i], first.At(node), second.At(node))
		}
		if !units.Same(a.Labels[i].Unit, b.Labels[i].Unit) && units.Parse(a.Labels[i].Unit).Dimension != units.Unknown {
			return fmt.Sprintf("%c in %q against %q", "xyz"[i], a.Labels[i].Unit, b.Labels[i].Unit)
		}
	}
	if !spread && a.Grid.Coordinates != b.Grid.Coordinates {
		return fmt.Sprintf("%v against %v coordinates", a.Grid.Coordinates, b.Grid.Coordinates)
	}
	for i, direction := range a.Grid.Directions {
		if direction.Distance(b.Grid.Directions[i]) > 1e-6 || a.Grid.Offset.Distance(b.Grid.Offset) > cell/1000 {
			return "they are turned or placed differently"
		}
	}
	return pointsDiffer(a.Grid, b.Grid)
}

// onPlaneOf returns b as if it lay where a does along the axes on which both are flat.
func onPlaneOf(a, b *dataset.Array) *dataset.Array {
	moved := *b
	for i, axis := range a.Grid.Axes {
		if axis.N == 1 && b.Grid.Axes[i].N == 1 {
			moved.Grid.Axes[i], moved.Labels[i] = axis, a.Labels[i]
		}
	}
	return &moved
}

// firstApart returns the first node at which two axes of one length differ, or -1.
func firstApart(a, b flow.Axis) int {
	slack, stride := a.MinWidth()/100, 1
	if a.N == 1 {
		slack = math.Abs(a.At(0)) * 1e-6
	}
	if a.Coords == nil && b.Coords == nil {
		stride = max(a.N-1, 1)
	}
	for node := 0; node < a.N; node += stride {
		if math.Abs(a.At(node)-b.At(node)) > slack {
			return node
		}
	}
	return -1
}

// place applies the options that override a grid's origin and spacing.
func place(grid flow.Grid, origin, spacing *r3.Vector) flow.Grid {
	for a, axis := range grid.Axes {
		start := corner(axis)
		if spacing != nil {
			edges := flow.Axis{N: axis.N, Origin: start, Spacing: exact.Array(*spacing)[a], Unit: axis.Unit}
			edges.Periodic = axis.Periodic
			if axis.Margin != [2]float64{} {
				edges.N++
				edges = dataset.CellAxis(edges)
			}
			axis = edges
		}
		if origin != nil {
			target := exact.Array(*origin)[a]
			if grid.Turned() {
				target = 0
			}
			axis = dataset.Stretch(dataset.Stretch(axis, 1, -start), 1, target)
		}
		grid.Axes[a] = axis
	}
	if origin != nil && grid.Turned() {
		grid.Offset = *origin
	}
	return grid
}

// corner returns where an axis starts: its first node, or the outer edge of its first cell.
func corner(axis flow.Axis) float64 {
	direction := axis.Spacing
	if axis.N > 1 {
		direction = axis.Width(0)
	}
	return axis.At(0) - math.Copysign(axis.Margin[0], direction)
}
