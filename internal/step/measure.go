package step

import (
	"cmp"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// The host measures with these. A true length is in the vectors' unit of length, and a true vector has its components
// along directions of length 1 at right angles, as the field's vectors do.
//
// Meshes, balls and disks lie in space. That is the world, but on a spherical or cylindrical grid it is Cartesian.

// Polar reports whether the grid is spherical or cylindrical, so that space is not the world.
func (s *System) Polar() bool { return s.Grid.Coordinates != flow.Cartesian }

// FromSpace returns the point of the world at a place in space, with φ in the turn that lies round the domain.
func (s *System) FromSpace(place r3.Vector) r3.Vector {
	point := exact.Array(s.Grid.Coordinates.FromCartesian(place))
	for a, axis := range s.Axes {
		if s.Polar() && axis.Turn > 0 {
			first := float64(axis.Extent.Center()) - float64(axis.Turn/2)
			if axis.Circle {
				first = axis.Extent.Lo
			}
			point[a] -= float64(axis.Turn * math.Floor((point[a]-first)/axis.Turn))
		}
	}
	return exact.Vector(point)
}

// Components returns those that the field's vectors would have, at a point of the world, of a true vector in space.
func (s *System) Components(point, v r3.Vector) r3.Vector {
	basis := s.Grid.Coordinates.Basis(point)
	return r3.Vector{X: exact.Dot(v, basis[0]), Y: exact.Dot(v, basis[1]), Z: exact.Dot(v, basis[2])}
}

// lengths returns the true length of one unit of each coordinate of space, with no scale factors.
func (s *System) lengths() r3.Vector {
	switch grid := &s.Grid; {
	case grid.LonLat:
		degree := earthDegree * (s.radius / flow.EarthRadius)
		return r3.Vector{X: degree, Y: degree, Z: cmp.Or(grid.Axes[2].Unit, 1)}
	case s.Polar() || grid.Points != nil || grid.Turned():
		unit := grid.LengthUnit()
		return r3.Vector{X: unit, Y: unit, Z: unit}
	}
	return r3.Vector{X: s.Axes[0].Length, Y: s.Axes[1].Length, Z: s.Axes[2].Length}
}

// TrueArea turns a patch in space, which is its normal with its area in coordinates as the length, into a true one.
func (s *System) TrueArea(place, patch r3.Vector) r3.Vector {
	unit := s.lengths()
	if s.Grid.LonLat {
		_, cos := exact.SinCosPi(place.Y / 180)
		unit.X *= max(cos, 0)
	}
	return r3.Vector{X: patch.X * unit.Y * unit.Z, Y: patch.Y * unit.Z * unit.X, Z: patch.Z * unit.X * unit.Y}
}

// Separation returns the true way from a point of the world to one whose coordinates differ by apart.
// In apart, angles are as the grid has them, and the rest is in the way's unit of length, as is a radius in from.
func (s *System) Separation(from, apart r3.Vector) r3.Vector {
	switch coordinates := s.Grid.Coordinates; {
	case s.Grid.LonLat:
		return s.greatCircle(from.Y, apart)
	case s.Polar():
		return coordinates.ToCartesian(from.Add(apart)).Sub(coordinates.ToCartesian(from))
	}
	return apart
}

// Way returns the true way between two places in space.
func (s *System) Way(from, to r3.Vector) r3.Vector {
	apart, unit := to.Sub(from), s.lengths()
	if apart.Z *= unit.Z; s.Grid.LonLat {
		return s.greatCircle(from.Y, apart)
	}
	return r3.Vector{X: apart.X * unit.X, Y: apart.Y * unit.Y, Z: apart.Z}
}

// Displace is the inverse of Way: it returns the place that a true way leads to.
func (s *System) Displace(from, way r3.Vector) r3.Vector {
	unit := s.lengths()
	apart := r3.Vector{X: way.X / unit.X, Y: way.Y / unit.Y, Z: way.Z / unit.Z}
	if s.Grid.LonLat {
		return alongGreatCircle(from, apart)
	}
	return from.Add(apart)
}

// Scatter returns what gives the point that lies some fractions of the true volume across a box of the world,
// or of the area where the box or the grid is flat. It is nil if they are just fractions of the box's sides.
func (s *System) Scatter(corner, opposite r3.Vector) func(fractions r3.Vector) r3.Vector {
	from, to := exact.Array(corner), exact.Array(opposite)
	var along [3]func(fraction float64) float64
	for a := range along {
		along[a] = byPower(from[a], to[a], 0)
	}
	// Each angle that has a span brings its scale factor: r for θ, r sin θ or R for φ.
	var spans [3]int
	for a, axis := range s.Grid.Axes {
		if axis.N > 1 && from[a] != to[a] {
			spans[a] = 1
		}
	}
	switch {
	case s.Grid.LonLat:
		along[1] = func(fraction float64) float64 { return latitudeByArea(corner.Y, opposite.Y, fraction) }
	case s.Grid.Coordinates == flow.Cylindrical:
		along[0] = byPower(corner.X, opposite.X, spans[1])
	case s.Grid.Coordinates == flow.Spherical:
		if along[0] = byPower(corner.X, opposite.X, spans[1]+spans[2]); spans[2] == 1 {
			along[1] = bySine(corner.Y, opposite.Y)
		}
	default:
		return nil
	}
	return func(f r3.Vector) r3.Vector { return r3.Vector{X: along[0](f.X), Y: along[1](f.Y), Z: along[2](f.Z)} }
}

// byPower spreads a coordinate between two others with a density of its power 0, 1 or 2. Under a power it is a radius.
func byPower(from, to float64, power int) func(fraction float64) float64 {
	if power == 0 || from == to || max(from, to) <= 0 {
		return func(fraction float64) float64 { return from + float64(fraction*(to-from)) }
	}
	inner, outer := max(min(from, to), 0), max(from, to)
	ratio := inner / outer
	root, hollow := math.Sqrt, float64(ratio*ratio)
	if power == 2 {
		root, hollow = cubeRoot, float64(hollow*ratio)
	}
	return func(fraction float64) float64 {
		return min(max(outer*root(hollow+float64(fraction*(1-hollow))), inner), outer)
	}
}

// cubeRoot is for x ≥ 0. It takes Halley's steps from a guess that a third of the exponent gives.
func cubeRoot(x float64) float64 {
	if x < 0x1p-300 {
		return 0
	}
	root := math.Float64frombits(math.Float64bits(x)/3 + 682<<52)
	for range 3 {
		cube := float64(root * root * root)
		root *= (cube + x + x) / (cube + cube + x)
	}
	return root
}

// bySine spreads a colatitude between two others with a density of its sine.
func bySine(from, to float64) func(fraction float64) float64 {
	north, south := min(max(min(from, to), 0), math.Pi), min(max(from, to, 0), math.Pi)
	_, first := exact.SinCosPi(north / math.Pi)
	_, last := exact.SinCosPi(south / math.Pi)
	return func(fraction float64) float64 {
		cos := first + float64(fraction*(last-first))
		return min(max(exact.Radians(math.Sqrt(max((1-cos)*(1+cos), 0)), cos), north), south)
	}
}
