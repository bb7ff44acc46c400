package step

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// The host measures in the world with these. A true length is in the vectors' unit of length, and a true vector has
// its components along directions of length 1 at right angles, as the field's vectors do.

// lengths returns the true length of one unit of each of the world's coordinates, with no scale factors.
func (s *System) lengths() r3.Vector {
	for _, axis := range s.Axes {
		if !s.Aligned && axis.Spans {
			return r3.Vector{X: axis.Length, Y: axis.Length, Z: axis.Length}
		}
	}
	return r3.Vector{X: s.Axes[0].Length, Y: s.Axes[1].Length, Z: s.Axes[2].Length}
}

// TrueArea turns a patch at a point, which is its normal with its area in coordinates as the length, into a true one.
func (s *System) TrueArea(point, patch r3.Vector) r3.Vector {
	unit := s.lengths()
	if s.features&LonLat != 0 {
		_, cos := exact.SinCosPi(point.Y / 180)
		unit.X *= max(cos, 0)
	}
	return r3.Vector{X: patch.X * unit.Y * unit.Z, Y: patch.Y * unit.Z * unit.X, Z: patch.Z * unit.X * unit.Y}
}

// Separation returns the true way from a point to one whose coordinates differ by apart.
// In apart, angles are as the grid has them, and the rest is in the vectors' unit of length.
func (s *System) Separation(from, apart r3.Vector) r3.Vector {
	if s.features&LonLat != 0 {
		return s.greatCircle(from.Y, apart)
	}
	return apart
}

// Way is Separation for two points of the world.
func (s *System) Way(from, to r3.Vector) r3.Vector {
	apart, unit := exact.Array(to.Sub(from)), exact.Array(s.lengths())
	for a, axis := range s.Axes {
		if !axis.Angular {
			apart[a] *= unit[a]
		}
	}
	return s.Separation(from, exact.Vector(apart))
}

// Displace is the inverse of Way: it returns the point that a true way leads to.
func (s *System) Displace(from, way r3.Vector) r3.Vector {
	unit := s.lengths()
	apart := r3.Vector{X: way.X / unit.X, Y: way.Y / unit.Y, Z: way.Z / unit.Z}
	if s.features&LonLat != 0 {
		return alongGreatCircle(from, apart)
	}
	return from.Add(apart)
}

// Scatter returns the point that lies these fractions of the true volume across a box of a Curved system.
func (s *System) Scatter(corner, opposite, fractions r3.Vector) r3.Vector {
	side := opposite.Sub(corner)
	return r3.Vector{
		X: corner.X + float64(fractions.X*side.X),
		Y: latitudeByArea(corner.Y, opposite.Y, fractions.Y),
		Z: corner.Z + float64(fractions.Z*side.Z),
	}
}
