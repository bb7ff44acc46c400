package ftle

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// A metric gives an FTLE the true lengths in a field's grid.
type metric struct {
	system  *step.System
	curved  bool
	spanned [3]bool      // the axes that have motion and length
	columns [3]r3.Vector // what measure makes of the world's x, y and z
	axes    [3]r3.Vector // what it makes of one coordinate unit along each of the grid's axes
	frame   orthoFrame   // of axes; a curved system has one for each node instead
}

func newMetric(system *step.System) metric {
	m := metric{system: system, curved: system.Curved}
	for a, axis := range system.Axes {
		if m.spanned[a] = axis.Spans; !axis.Spans {
			continue
		}
		m.axes[a] = axis.Direction
		if !axis.Angular {
			m.axes[a] = exact.Scale(axis.Direction, axis.Length)
		}
		for c, part := range exact.Array(axis.Inverse) {
			m.columns[c] = m.columns[c].Add(exact.Scale(m.axes[a], part))
		}
	}
	m.frame = newOrthoFrame(m.axes, m.spanned)
	return m
}

// measure puts a difference of world coordinates into one unit of length. Angles stay as they are.
func (m *metric) measure(v r3.Vector) r3.Vector { return mixColumns(&m.columns, v) }

func mixColumns(columns *[3]r3.Vector, v r3.Vector) r3.Vector {
	return exact.Scale(columns[0], v.X).Add(exact.Scale(columns[1], v.Y)).Add(exact.Scale(columns[2], v.Z))
}

// curvedSlopes returns the derivatives of a line's seed and end along axis a, in true lengths.
// Both come from the same differences, so that a rigid rotation shows no stretching at all.
func (m *metric) curvedSlopes(
	place, move r3.Vector, a int, reaches, weights [2]float64, neighbours [2]r3.Vector,
) (start, end r3.Vector) {
	arrival := place.Add(move)
	for side, weight := range weights {
		apart := exact.Scale(m.axes[a], reaches[side])
		start = start.Add(exact.Scale(m.system.Separation(place, apart), weight))
		end = end.Add(exact.Scale(m.system.Separation(arrival, apart.Add(neighbours[side].Sub(move))), weight))
	}
	return start, end
}
