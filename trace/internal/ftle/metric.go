package ftle

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// A metric gives an FTLE the true lengths in a field's grid.
type metric struct {
	system  *step.System
	spanned [3]bool      // the axes that have motion and length
	columns [3]r3.Vector // what measure makes of the world's x, y and z
	axes    [3]r3.Vector // what it makes of one coordinate unit along each of the grid's axes
	frame   orthoFrame   // of axes; a curved lattice has one for each node instead
}

func newMetric(system *step.System) metric {
	m := metric{system: system}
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
	if system.Polar() { // one unit of length serves all, and a line that crosses a pole moves along a flat φ too
		m.axes = [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}
		m.columns = m.axes
	}
	m.frame = newOrthoFrame(m.axes, m.spanned)
	return m
}

// measure puts a difference of world coordinates into one unit of length. Angles stay as they are.
func (m *metric) measure(v r3.Vector) r3.Vector { return mixColumns(&m.columns, v) }

func mixColumns(columns *[3]r3.Vector, v r3.Vector) r3.Vector {
	return exact.Scale(columns[0], v.X).Add(exact.Scale(columns[1], v.Y)).Add(exact.Scale(columns[2], v.Z))
}
