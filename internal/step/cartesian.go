package step

import (
	"cmp"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// cartesianSystem has the world's own axes. Every other system starts from it, and says what differs.
func cartesianSystem(grid flow.Grid) *System {
	s := &System{Grid: grid, Bounds: grid.Bounds(), Aligned: true}
	for a, axis := range grid.Axes {
		along := exact.Basis(a)
		s.Axes[a] = SystemAxis{
			Direction: along, Inverse: along, Gradient: along,
			Length: cmp.Or(axis.Unit, 1), Spans: axis.N > 1 && !axis.NoLength, Extent: axis.Bounds(),
			SetsStep: !axis.NoLength, MeasuredBy: a, Staggered: grid.Staggered,
		}
	}
	return s
}

// turnedSystem has straight axes with directions of their own, which need not be at right angles.
func turnedSystem(grid flow.Grid) *System {
	s := cartesianSystem(grid)
	s.features, s.Aligned = Turned, false
	for a, row := range exact.Inverse(grid.Directions) {
		// Tangent is symmetric, so it can be applied to the row in place of each vector.
		s.Axes[a].Direction, s.Axes[a].Inverse, s.Axes[a].Gradient = grid.Directions[a], row, grid.Tangent(row)
	}
	s.place = func(job *Job) {
		job.Geometry.Offset = exact.Array(grid.Offset)
		for a, axis := range s.Axes {
			job.Geometry.Directions[a], job.Geometry.Inverse[a] = exact.Array(axis.Direction), exact.Array(axis.Inverse)
		}
	}
	return s
}
