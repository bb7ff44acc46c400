package inforecord

import (
	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/reader"
)

// Coords names the coordinates of a grid's points, as -coords does.
func Coords(grid flow.Grid) string {
	if grid.LonLat {
		return "lonlat"
	}
	return grid.Coordinates.String()
}

// Wraps says why each axis wraps unasked. It is empty for one that does not.
func Wraps(info reader.Info) (reasons [3]string) {
	if info.Grid.Validate() != nil {
		return reasons
	}
	for a, axis := range step.SystemOf(info.Grid).Axes {
		switch {
		case axis.Circle:
			reasons[a] = "it is a whole circle"
		case info.Grid.Axes[a].Periodic:
			reasons[a] = "the field repeats along it"
		case axis.Seam:
			reasons[a] = "its last nodes lie on its first"
		case axis.Joins && axis.JoinsUnasked:
			reasons[a] = "its last nodes lie beside its first"
		}
	}
	return reasons
}
