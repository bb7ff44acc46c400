package spell

import (
	"fmt"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// Coordinates returns the names of a grid's coordinates, as they are typed.
func Coordinates(grid flow.Grid) [3]string {
	switch {
	case grid.LonLat:
		return [3]string{"lon", "lat", "z"}
	case grid.Coordinates == flow.Spherical:
		return [3]string{"r", "theta", "phi"}
	case grid.Coordinates == flow.Cylindrical:
		return [3]string{"R", "phi", "Z"}
	}
	return [3]string{"x", "y", "z"}
}

// Section spells a section on a grid as its option does, with every digit.
func Section(section flow.Section, grid flow.Grid) string {
	for a, along := range []r3.Vector{{X: 1}, {Y: 1}, {Z: 1}} {
		if section.Normal == along && !section.Cartesian {
			return fmt.Sprintf("%s=%v", Coordinates(grid)[a], exact.Array(section.Point)[a])
		}
	}
	p, n := section.Point, section.Normal
	return fmt.Sprintf("plane:%v,%v,%v:%v,%v,%v", p.X, p.Y, p.Z, n.X, n.Y, n.Z)
}

// SectionOutside begins the warning of a section that misses the domain.
const SectionOutside = "the section lies outside the volume, so no line crosses it"
