package even

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// A space measures between points of the world. Its places are Cartesian, and its unit is the lines' distance.
type space struct {
	*step.System
	periods [3]float64
	// unit is that distance as a true length.
	unit float64
	// flat is the axis along which lines do not spread, or -1.
	flat int
	// layer says that this is the z of a lon/lat grid whose levels are too close for a second layer of lines.
	layer bool
	// normal is that of a flat grid that lies in a plane.
	normal r3.Vector
}

func newSpace(system *step.System, periods [3]float64, distance float64) (*space, error) {
	if !(distance > 0 && distance <= math.MaxFloat32) {
		return nil, badoption.Errorf("the distance is %g; it must be positive and finite", distance)
	}
	grid := &system.Grid
	s := &space{System: system, periods: periods, unit: distance * grid.LengthUnit(), flat: -1}
	for a, axis := range grid.Axes {
		switch {
		case axis.N == 1:
			s.flat = a
		case axis.NoLength:
			crop := []string{":", ":", ":"}
			crop[a] = "0:0"
			return nil, badoption.Errorf("%c is not a length, so no distance can be measured across its levels; "+
				"-crop can take one level, as -crop %s does the first", "xyz"[a], strings.Join(crop, ","))
		}
	}
	if grid.LonLat && s.flat < 0 && system.Bounds[2].Length()*cmp.Or(grid.Axes[2].Unit, 1) < s.unit {
		s.flat, s.layer = 2, true
	}
	if s.flat >= 0 {
		s.normal = system.PlaneNormal()
	}
	return s, nil
}

func (s *space) place(point r3.Vector) r3.Vector {
	if !s.Grid.LonLat {
		return exact.Scale(s.Way(r3.Vector{}, s.Grid.Coordinates.ToCartesian(point)), 1/s.unit)
	}
	radius := cmp.Or(s.Grid.Radius, flow.EarthRadius)
	if s.flat != 2 {
		radius += float64(point.Z * cmp.Or(s.Grid.Axes[2].Unit, 1))
	}
	_, _, up := curvilinear.Compass(point)
	return exact.Scale(up, radius/s.unit)
}

// between returns the point a part of the way from one to the next of a line, which may cross a seam of longitude.
func (s *space) between(from, to r3.Vector, part float64) r3.Vector {
	apart := to.Sub(from)
	if s.Grid.LonLat {
		apart.X = math.Remainder(apart.X, 360)
	}
	return from.Add(exact.Scale(apart, part))
}

// start returns where a line starts for a point. A layer's lines start as near to z = 0 as the levels reach.
func (s *space) start(point r3.Vector) r3.Vector {
	if point = s.wrap(point); !s.layer {
		return point
	}
	column := s.Bounds[2]
	if s.Column != nil {
		column = s.Column(point)
	}
	if !column.IsEmpty() {
		point.Z = column.ClampPoint(0)
	}
	return point
}

// hexagon has the cosine and sine of the ways from a line to its neighbours. Those of a flat grid come first.
var hexagon = [][2]float64{{1, 0}, {-1, 0}, {0.5, sin60}, {-0.5, -sin60}, {-0.5, sin60}, {0.5, -sin60}}

const sin60 = 0.8660254037844386

// appendNeighbours adds the seeds that lie one distance to the sides of a line's step.
func (s *space) appendNeighbours(seeds []r3.Vector, from, to r3.Vector) []r3.Vector {
	inSpace := s.Grid.Coordinates.ToCartesian
	along, up, ways := exact.Unit(s.Way(inSpace(from), inSpace(to))), exact.Basis(2), hexagon[:2]
	switch {
	case s.flat < 0:
		if ways = hexagon; math.Abs(along.Z) > sin60 {
			up = exact.Basis(0)
		}
	case s.Polar() || s.Grid.LonLat:
		up = s.Grid.Coordinates.Basis(from)[s.flat]
	default:
		up = s.normal
	}
	beside := exact.Unit(exact.Cross(along, up))
	above := exact.Cross(beside, along)
	if math.IsNaN(exact.Norm(above)) {
		return seeds
	}
	for _, way := range ways {
		aside := exact.Scale(beside, way[0]*s.unit).Add(exact.Scale(above, way[1]*s.unit))
		seed := exact.Array(s.FromSpace(s.Displace(inSpace(from), aside)))
		if s.flat >= 0 && s.Aligned {
			seed[s.flat] = exact.Array(from)[s.flat] // a shell or a cone bends away
		}
		seeds = append(seeds, s.start(exact.Vector(seed)))
	}
	return seeds
}

// intoPeriod returns how far a point lies along a periodic axis, from the start of the domain.
func (s *space) intoPeriod(point r3.Vector, a int) float64 {
	return exact.Dot(s.Axes[a].Inverse, point.Sub(s.Grid.Offset)) - s.Axes[a].Extent.Lo
}

func (s *space) shift(point r3.Vector, a int, by float64) r3.Vector {
	return point.Add(exact.Scale(s.Axes[a].Direction, by))
}

// wrap brings a point into the domain along the periodic axes.
func (s *space) wrap(point r3.Vector) r3.Vector {
	for a, period := range s.periods {
		if period > 0 {
			point = s.shift(point, a, -period*math.Floor(s.intoPeriod(point, a)/period))
		}
	}
	return point
}

// appendImages adds a wrapped point, and its copies that are near the domain across a seam.
func (s *space) appendImages(images []r3.Vector, point r3.Vector) []r3.Vector {
	first := len(images)
	images = append(images, point)
	for a, period := range s.periods {
		if period == 0 || period == s.Axes[a].Turn {
			continue
		}
		into := s.intoPeriod(point, a)
		toSeam, across := -into, period
		if into > period/2 {
			toSeam, across = period-into, -period
		}
		const near = 2 // the way to the seam need not be the shortest
		if exact.Norm(s.place(s.shift(point, a, toSeam)).Sub(s.place(point))) < near {
			for _, image := range images[first:] {
				images = append(images, s.shift(image, a, across))
			}
		}
	}
	return images
}

// sides returns those of the box round some points, in rising order. In a plane the first is 0.
func (s *space) sides(points []r3.Vector) [3]float64 {
	var least, most [3]float64
	for i, point := range points {
		for a, x := range exact.Array(s.place(point)) {
			if i == 0 {
				least[a], most[a] = x, x
			}
			least[a], most[a] = min(least[a], x), max(most[a], x)
		}
	}
	sides := exact.Array(exact.Vector(most).Sub(exact.Vector(least)))
	if slices.Sort(sides[:]); s.flat >= 0 {
		sides[0] = 0
	}
	return sides
}
