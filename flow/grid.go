package flow

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"
	"github.com/golang/geo/s1"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// EarthRadius is the radius, in metres, of the sphere on which a lon/lat grid lies, unless it has its own.
const EarthRadius = 6371e3

// MaxNodes is the most nodes that a grid can have.
const MaxNodes = 1 << 44

// A Grid places nodes in the world: the space in which seeds and the points of lines are given.
// On a lon/lat, a spherical or a cylindrical grid, that has those coordinates.
type Grid struct {
	// Axes place the nodes along x, y and z.
	Axes [3]Axis
	// Directions and Offset turn the grid: the point with axis coordinates c lies at
	// Offset + Σ c[a]×Directions[a]. The directions have length 1 and need not be at right angles.
	// When they are zero the grid is not turned, and Offset must be zero too.
	Directions [3]r3.Vector
	Offset     r3.Vector
	// LonLat says that x and y are degrees east and north, and that vectors are in metres per unit of time.
	LonLat bool
	// Radius is that of a lon/lat grid's sphere, in metres. Zero means [EarthRadius].
	Radius float64

	// Coordinates makes the axes spherical or cylindrical.
	Coordinates Coordinates
	// Points, if not nil, gives each node a place of its own, x fastest, and must not change.
	// The grid is then curvilinear: see [CurvilinearGrid]. Points and vectors are Cartesian, in the Unit of the axes.
	//
	// With LonLat the grid is a map, projected or rotated. Points has one level, with degrees east in X and north in Y,
	// and the x and y axes have the map's own coordinates, in any unit. A vector's first component is along rising x,
	// and its second at right angles to that, on the side of rising y. Results have them east and north.
	Points []r3.Vector
	// Heights, if not nil, gives each node of a map a z of its own, x fastest, as levels that follow the terrain have.
	// It must not change. The z axis then has each level's typical z, and all columns run the same way as that.
	// A vector's third component is the flow through the levels. Results have the true one.
	Heights []float32 `json:",omitempty"`

	// Staggered says that the field is one of fluxes through the faces of cells, whose corners are the nodes.
	// The axes have no margins. The [Node] at a cell's first corner stands for the cell: element a is the flux through
	// its first face along axis a, towards the next node, and element 3 its volume, which is positive. Flux over volume
	// is in cells per unit of time, and linear between a cell's two faces. Along a flat axis it is the velocity.
	//
	// A missing Node is a solid cell, and the faces beside it have no flux. A node that is the last along an axis has
	// only the flux out of the domain there; its other numbers are finite, and its volume is any that is positive.
	// A scalar has a value for each cell, at the same node. Along an axis that wraps, the last node repeats the first.
	//
	// The grid may be of any kind but spherical or cylindrical. The velocity across a flat curvilinear one is along
	// that normal of its plane whose greatest component is positive.
	Staggered bool `json:",omitempty"`
}

// UniformGrid returns a grid of evenly spaced nodes, with the first at origin.
func UniformGrid(dims [3]int, origin, spacing r3.Vector) Grid {
	var g Grid
	for a, n := range dims {
		g.Axes[a] = Axis{N: n, Origin: exact.Array(origin)[a], Spacing: exact.Array(spacing)[a]}
	}
	return g
}

// Dims returns the number of nodes along each axis.
func (g Grid) Dims() [3]int { return [3]int{g.Axes[0].N, g.Axes[1].N, g.Axes[2].N} }

// Box returns the box of all nodes.
func (g Grid) Box() Box { return Box{Max: g.Dims()} }

// Turned reports whether the grid has directions of its own.
func (g Grid) Turned() bool { return g.Directions != [3]r3.Vector{} }

// Position returns where node (i, j, k) lies in the world.
func (g Grid) Position(i, j, k int) r3.Vector {
	switch {
	case g.Points != nil && g.LonLat:
		point := g.Points[j*g.Axes[0].N+i]
		if point.Z = g.Axes[2].At(k); g.Heights != nil {
			point.Z = float64(g.Heights[g.Box().Index(i, j, k)])
		}
		return point
	case g.Points != nil:
		return g.Points[g.Box().Index(i, j, k)]
	}
	return g.World([3]float64{g.Axes[0].At(i), g.Axes[1].At(j), g.Axes[2].At(k)})
}

// World returns the point that has these coordinates along the grid's axes.
func (g Grid) World(coords [3]float64) r3.Vector {
	if g.Points != nil {
		return g.worldOfPoints(coords)
	}
	if !g.Turned() {
		return exact.Vector(coords)
	}
	point := g.Offset
	for a, direction := range g.Directions {
		point = point.Add(exact.Scale(direction, coords[a]))
	}
	return point
}

// coords is the inverse of World, on a grid without Points. An angle is moved by whole turns to lie nearest the domain.
func (g Grid) coords(point r3.Vector) [3]float64 {
	if !g.Turned() {
		coords, a, turn := exact.Array(point), g.Coordinates.Phi(), 2*math.Pi
		if g.LonLat {
			a, turn = 0, 360
		}
		if a >= 0 {
			coords[a] -= float64(turn * math.Round((coords[a]-float64(g.Axes[a].Bounds().Center()))/turn))
		}
		return coords
	}
	rows, from := exact.Inverse(g.Directions), point.Sub(g.Offset)
	return [3]float64{exact.Dot(rows[0], from), exact.Dot(rows[1], from), exact.Dot(rows[2], from)}
}

// Bounds returns the smallest box along the world's axes that holds the domain.
func (g Grid) Bounds() [3]r1.Interval {
	if len(g.Points) > 0 {
		return g.boundsOfPoints()
	}
	bounds := [3]r1.Interval{r1.EmptyInterval(), r1.EmptyInterval(), r1.EmptyInterval()}
	for corner := range 8 {
		var coords [3]float64
		for a, axis := range g.Axes {
			span := axis.Bounds()
			coords[a] = [2]float64{span.Lo, span.Hi}[corner>>a&1]
		}
		for a, x := range exact.Array(g.World(coords)) {
			bounds[a] = bounds[a].AddPoint(x)
		}
	}
	return bounds
}

// Longitudes returns the longitudes that a lon/lat grid covers. The interval is full when the nodes go
// round the globe, with the last one cell short of the first, on it, or past it. Lines then wrap at 360°.
// On a Staggered grid, one cell short is not round.
func (g Grid) Longitudes() s1.Interval {
	axis := g.Axes[0]
	if !g.LonLat {
		return s1.EmptyInterval()
	}
	span := g.Bounds()[0]
	round := g.Points == nil && axis.GoesRound(360)
	if g.Staggered {
		round = round && span.Length() > 360-axis.MinWidth()/100
	}
	if round || span.Length() >= 360 {
		return s1.FullInterval()
	}
	west, east := s1.Angle(span.Lo)*s1.Degree, s1.Angle(span.Hi)*s1.Degree
	return s1.IntervalFromEndpoints(west.Normalized().Radians(), east.Normalized().Radians())
}

// LengthUnit returns the unit of steps and of lines' lengths, in the vectors' unit of length: 1000 for axes in km
// with vectors in m/s. It is that of the radius or else of the first axis along which there is length,
// and the metre on a lon/lat grid.
func (g Grid) LengthUnit() float64 {
	for _, axis := range g.Axes {
		if !g.LonLat && (axis.N > 1 || g.Coordinates != Cartesian) && !axis.NoLength {
			return cmp.Or(axis.Unit, 1)
		}
	}
	return 1
}

// Tangent returns the part of v that counts towards speed and length: what is left without
// motion along axes that are flat or have no length.
func (g Grid) Tangent(v r3.Vector) r3.Vector {
	if len(g.Points) > 0 && !g.LonLat {
		normal := g.cells().Normal()
		return v.Sub(exact.Scale(normal, exact.Dot(v, normal)))
	}
	var part r3.Vector
	var spanned []r3.Vector
	for a, axis := range g.Axes {
		if axis.N == 1 || axis.NoLength {
			continue
		}
		direction := g.Directions[a]
		if !g.Turned() {
			direction = [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}[a]
		}
		for _, earlier := range spanned {
			direction = direction.Sub(exact.Scale(earlier, exact.Dot(direction, earlier)))
		}
		direction = exact.Unit(direction)
		spanned = append(spanned, direction)
		part = part.Add(exact.Scale(direction, exact.Dot(v, direction)))
	}
	if len(spanned) == 3 {
		return v
	}
	return part
}

// Validate returns an error that says what is wrong with the grid, if anything.
func (g Grid) Validate() error {
	nodes := 1.0
	for a, axis := range g.Axes {
		if err := axis.validate(); err != nil {
			return fmt.Errorf("the %c axis %w", "xyz"[a], err)
		}
		nodes *= float64(axis.N)
	}
	if nodes > MaxNodes {
		return fmt.Errorf("the grid has %.3g nodes; the limit is %.3g", nodes, float64(MaxNodes))
	}
	if !finite(g.Radius) || g.Radius < 0 {
		return fmt.Errorf("the sphere's radius is %g; it must be positive and finite", g.Radius)
	}
	latitudes := g.Axes[1]
	if g.LonLat && g.Points == nil && max(math.Abs(latitudes.At(0)), math.Abs(latitudes.At(latitudes.N-1))) > 90.001 {
		return fmt.Errorf("latitudes run from %g to %g, which is past a pole",
			latitudes.At(0), latitudes.At(latitudes.N-1))
	}
	return cmp.Or(g.validateFrame(), g.validateCoordinates(), g.validatePoints(), g.validateHeights(),
		g.validateStaggered())
}

func (g Grid) validateFrame() error {
	d := g.Directions
	switch {
	case !g.Turned() && g.Offset != r3.Vector{}:
		return errors.New("the grid has an offset but no directions")
	case !g.Turned():
		return nil
	case g.LonLat:
		return errors.New("a lon/lat grid cannot be turned")
	case !finite(g.Offset.Norm(), d[0].Norm(), d[1].Norm(), d[2].Norm()):
		return errors.New("the grid's offset or directions are not finite")
	case max(math.Abs(d[0].Norm()-1), math.Abs(d[1].Norm()-1), math.Abs(d[2].Norm()-1)) > 1e-3:
		return errors.New("the grid's directions must have length 1")
	case math.Abs(d[0].Dot(d[1].Cross(d[2]))) < 1e-6:
		return errors.New("the grid's three directions lie in one plane")
	}
	return nil
}
