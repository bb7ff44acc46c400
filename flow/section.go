package flow

import "github.com/golang/geo/r3"

// A Section is a surface at which lines keep their points, as in a Poincaré plot: the plane through Point at right
// angles to Normal, whose higher side is the one that Normal points to.
//
// It is a plane in the world's coordinates. So the Normal (0, 1, 0) gives the surface y = Point.Y, which is a
// half-plane of φ on a cylindrical grid, and a parallel on a lon/lat one. A periodic axis has one in each period.
type Section struct {
	Point, Normal r3.Vector
	// Cartesian says that on a spherical or cylindrical grid the plane lies in Cartesian space instead.
	Cartesian bool
}

// CrossingAttribute is the name of the attribute that lines with a [Section] have last. It is 1 where the field passes
// to the higher side, -1 where it passes to the lower, and 0 on an end that is no crossing.
const CrossingAttribute = "crossing"
