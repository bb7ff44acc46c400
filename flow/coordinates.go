package flow

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// Coordinates says what the axes of a grid measure. Angles are in radians.
// Vectors have physical components, in the order of the axes. Seeds and the points of lines are in these coordinates.
type Coordinates uint8

// The coordinates. A lon/lat grid has the first, and [Grid.LonLat].
const (
	Cartesian   Coordinates = iota // x, y and z
	Spherical                      // the radius, the colatitude θ and the longitude φ
	Cylindrical                    // the distance R from the axis, the angle φ, and the height Z
)

// String returns "cartesian", "spherical" or "cylindrical".
func (c Coordinates) String() string {
	if c > Cylindrical {
		return "unknown"
	}
	return [...]string{"cartesian", "spherical", "cylindrical"}[c]
}

// Basis returns the Cartesian direction of each component of a vector at a point.
func (c Coordinates) Basis(point r3.Vector) [3]r3.Vector {
	sin, cos := exact.SinCosPi(point.Y / math.Pi)
	switch c {
	case Spherical:
		sinPhi, cosPhi := exact.SinCosPi(point.Z / math.Pi)
		return [3]r3.Vector{
			{X: sin * cosPhi, Y: sin * sinPhi, Z: cos},
			{X: cos * cosPhi, Y: cos * sinPhi, Z: -sin},
			{X: -sinPhi, Y: cosPhi},
		}
	case Cylindrical:
		return [3]r3.Vector{{X: cos, Y: sin}, {X: -sin, Y: cos}, {Z: 1}}
	}
	return [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}
}

// ToCartesian returns where a point lies in Cartesian space, in which the poles lie on the z axis and φ is 0 along x.
func (c Coordinates) ToCartesian(point r3.Vector) r3.Vector {
	if c == Cartesian {
		return point
	}
	place := exact.Scale(c.Basis(point)[0], point.X)
	if c == Cylindrical {
		place.Z = point.Z
	}
	return place
}

// FromCartesian is the inverse of ToCartesian. Its φ lies between -π and π.
func (c Coordinates) FromCartesian(place r3.Vector) r3.Vector {
	if c == Cartesian {
		return place
	}
	fromAxis, phi := exact.Norm(r3.Vector{X: place.X, Y: place.Y}), exact.Radians(place.Y, place.X)
	if c == Cylindrical {
		return r3.Vector{X: fromAxis, Y: phi, Z: place.Z}
	}
	return r3.Vector{X: exact.Norm(place), Y: exact.Radians(fromAxis, place.Z), Z: phi}
}

// Phi returns the axis that measures φ, or -1 if there is none.
func (c Coordinates) Phi() int {
	switch c {
	case Spherical:
		return 2
	case Cylindrical:
		return 1
	}
	return -1
}

func (g Grid) validateCoordinates() error {
	// Ghost nodes past a pole are common, and lines never reach them. Degrees lie much further out.
	const mostTheta, mostPhi = 1.5 * math.Pi, 5 * math.Pi
	radii, thetas := g.Axes[0].Bounds(), g.Axes[1].Bounds()
	switch {
	case g.Coordinates == Cartesian:
		return nil
	case g.Coordinates > Cylindrical:
		return fmt.Errorf("there are no coordinates with the number %d", g.Coordinates)
	case g.LonLat || g.Turned() || g.Points != nil:
		return fmt.Errorf("a %v grid cannot be lon/lat, be turned, or have points of its own", g.Coordinates)
	case g.Axes[0].NoLength || g.Axes[1].NoLength || g.Axes[2].NoLength:
		return fmt.Errorf("a %v grid cannot have an axis without length", g.Coordinates)
	case radii.Hi <= 0 || radii.Lo < -radii.Hi/2:
		return fmt.Errorf("the radius, which is x, runs from %g to %g; it cannot be negative, or all zero",
			radii.Lo, radii.Hi)
	case g.Coordinates == Spherical && (thetas.Hi > mostTheta || thetas.Lo < -thetas.Hi/2 || thetas.Lo > math.Pi):
		return fmt.Errorf("the colatitude, which is y, runs from %g to %g; it must be in radians, from 0 at one pole "+
			"to π at the other", thetas.Lo, thetas.Hi)
	case g.Coordinates == Cylindrical && g.Axes[2].N > 1 && cmp.Or(g.Axes[0].Unit, 1) != cmp.Or(g.Axes[2].Unit, 1):
		return errors.New("the radius and the height of a cylindrical grid must have the same unit")
	}
	a := g.Coordinates.Phi()
	if phis := g.Axes[a].Bounds(); phis.Length() > mostPhi {
		return fmt.Errorf("the angle φ, which is %c, runs from %g to %g; it must be in radians",
			"xyz"[a], phis.Lo, phis.Hi)
	}
	return nil
}
