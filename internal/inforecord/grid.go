package inforecord

import (
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/reader"
)

// Coords names the coordinates of a grid's points, as -coords does.
func Coords(grid flow.Grid) string {
	if grid.LonLat {
		return "lonlat"
	}
	return grid.Coordinates.String()
}

// IsCurvilinear reports whether the nodes along an axis have places of their own.
func IsCurvilinear(grid flow.Grid, a int) bool { return grid.Points != nil && (a < 2 || !grid.LonLat) }

// Wraps says why each axis wraps unasked. It is empty for one that does not.
func Wraps(info reader.Info) (reasons [3]string) {
	grid, dims := info.Grid, info.Grid.Dims()
	cells := curvilinear.Grid{Dims: dims, Points: grid.Points}
	if grid.LonLat && grid.Points != nil {
		cells = curvilinear.NewMap(dims[0], dims[1], grid.Points).Grid
	}
	for a, axis := range grid.Axes {
		isPhi := grid.Coordinates == flow.Spherical && a == 2 || grid.Coordinates == flow.Cylindrical && a == 1
		switch {
		case grid.Points != nil && cells.Seam(a):
			reasons[a] = "its last nodes lie on its first"
		case isPhi && axis.GoesRound(2*math.Pi), a == 0 && grid.Points == nil && grid.Longitudes().IsFull():
			reasons[a] = "it is a whole circle"
		}
	}
	return reasons
}
