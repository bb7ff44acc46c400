package curvilinear

import (
	"sort"

	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// A Map is a flat grid on the unit sphere. A place in a cell is the direction of the blend of its corners,
// so that neither a pole nor the date line is special.
type Map struct{ Grid }

// NewMap takes nx × ny points, with degrees east in X and north in Y.
func NewMap(nx, ny int, lonLat []r3.Vector) Map {
	m := Map{Grid{Dims: [3]int{nx, ny, 1}, Points: make([]r3.Vector, len(lonLat))}}
	for i, point := range lonLat {
		_, _, m.Points[i] = Compass(point)
	}
	return m
}

// Compass returns the directions east, north and up at a longitude and latitude.
func Compass(lonLat r3.Vector) (east, north, up r3.Vector) {
	sinLon, cosLon := exact.SinCosPi(lonLat.X / 180)
	sinLat, cosLat := exact.SinCosPi(lonLat.Y / 180)
	return r3.Vector{X: -sinLon, Y: cosLon}, r3.Vector{X: -sinLat * cosLon, Y: -sinLat * sinLon, Z: cosLat},
		r3.Vector{X: cosLat * cosLon, Y: cosLat * sinLon, Z: sinLat}
}

// LonLat returns the longitude, from -180 to 180, and the latitude of a direction.
func LonLat(up r3.Vector) r3.Vector {
	return r3.Vector{X: exact.Degrees(up.Y, up.X), Y: exact.Degrees(up.Z, exact.Norm(r3.Vector{X: up.X, Y: up.Y}))}
}

// Finder indexes the map, and returns what gives the coordinates of a longitude, a latitude and a level,
// or reports that they lie outside. coordinate gives that of a node along x or y.
func (m Map) Finder(coordinate func(a, i int) float64) func(lonLat r3.Vector) ([3]float64, bool) {
	locator := (&Locator{Grid: m.Grid, onSphere: true}).build()
	return func(lonLat r3.Vector) ([3]float64, bool) {
		_, _, up := Compass(lonLat)
		coords, inside := locator.Locate(up)
		for a := 0; a < 2 && inside; a++ {
			cell := min(int(coords[a]), m.Dims[a]-2)
			coords[a] = exact.Lerp(coordinate(a, cell), coordinate(a, cell+1), coords[a]-float64(cell))
		}
		coords[2] = lonLat.Z
		return coords, inside && lonLat.Y >= -90 && lonLat.Y <= 90
	}
}

// Tangents returns the derivative of the direction at a node, along x and y. coordinate gives that of a node along
// an axis. They are of second order, at the edges too, and are the same on both sides of a seam.
func (m Map) Tangents(i, j int, seams [2]bool, coordinate func(a, i int) float64) (tangents [2]r3.Vector) {
	here := m.Node([3]int{i, j})
	for a := range 2 {
		at, n := [3]int{i, j}, m.Dims[a]
		own := at[a]
		// chord returns the slope of the arc to a node so many on, and how far that is in the coordinate.
		chord := func(hop int) (r3.Vector, float64) {
			from := own
			if seams[a] && (own+hop < 0 || own+hop >= n) {
				from = n - 1 - own
			}
			at[a] = from + hop
			apart := coordinate(a, at[a]) - coordinate(a, from)
			return exact.Scale(arc(here, m.Node(at)), 1/apart), apart
		}
		first, second := -1, 1
		switch {
		case n == 2:
			tangents[a], _ = chord(1 - 2*own)
			continue
		case own == 0 && !seams[a]:
			first = 2
		case own == n-1 && !seams[a]:
			second = -2
		}
		p, pApart := chord(first)
		q, qApart := chord(second)
		tangents[a] = lerp(p, q, pApart/(pApart-qApart))
	}
	return tangents
}

// arc returns the first heading of the great circle between two directions, with its length.
func arc(from, to r3.Vector) r3.Vector {
	apart := to.Sub(from)
	way := along(apart, from, -exact.Dot(apart, from))
	if sin := exact.Norm(way); sin > 0 {
		way = exact.Scale(way, exact.Angle(sin, exact.Dot(from, to))/sin)
	}
	return way
}

// Headings returns the east and north components of the directions, of length 1, that the first two components
// of a vector have at a point: along the x axis, and at right angles to that on the side of the y axis.
func Headings(lonLat r3.Vector, tangents [2]r3.Vector) (first, second r2.Point) {
	east, north, _ := Compass(lonLat)
	x := exact.Unit(r3.Vector{X: exact.Dot(tangents[0], east), Y: exact.Dot(tangents[0], north)})
	first, second = r2.Point{X: x.X, Y: x.Y}, r2.Point{X: -x.Y, Y: x.X}
	if exact.Dot(tangents[1], along(exact.Scale(east, second.X), north, second.Y)) < 0 {
		second = second.Mul(-1)
	}
	return first, second
}

// Level returns the cell of a column in which a height lies, and how far across it. The column has n levels, at
// least two, which rise or else fall. Past the first level and the last, their cells go on.
func Level(height float64, column func(k int) float64, n int, rising bool) (k int, fraction float64) {
	k = sort.Search(n-2, func(k int) bool { return column(k+1) != height && column(k+1) > height == rising })
	for k > 0 && column(k) == column(k+1) { // a cell with no thickness holds nothing
		k--
	}
	if from := column(k); height != from {
		fraction = (height - from) / (column(k+1) - from)
	}
	return k, fraction
}
