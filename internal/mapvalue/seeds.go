package mapvalue

import (
	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// Coordinate returns what gives x, y or z of a map's seeds: by the node of that axis, if the map has a lattice whose
// axes are the world's, and otherwise by the line.
func Coordinate(m *flow.Map, a int) (at func(int) float64, byNode bool) {
	if grid := m.Grid; grid != nil && grid.Points == nil && !grid.Turned() {
		return grid.Axes[a].At, true
	}
	return func(line int) float64 {
		_, seed := m.Seed(line)
		return exact.Array(seed)[a]
	}, false
}
