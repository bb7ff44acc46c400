package step

import (
	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// Only this file and measure.go choose among coordinate systems, for steps and for the host alike.
// A new one is a file like lonlat.go, which describes it as a System and has its formulas. Here it gets a feature,
// a case in SystemOf, and a branch in each function that it changes. Those run for every point, and steps are
// translated, so they test a feature where others would call an interface.

// The features of the geometry. With none of them, a grid is Cartesian.
const (
	Turned    Features = firstGeometryFeature << iota // the grid has directions of its own
	LonLat                                            // x and y are degrees on a sphere
	Projected                                         // only a part of a vector counts as speed, as on a flat grid
)

// A Geometry says how the grid's coordinates lie in the world.
type Geometry struct {
	// Scale turns a vector into grid units per step, but for scale factors. Metric keeps the part that counts as speed.
	// Only their diagonals are used, unless the grid is Turned.
	Scale, Metric Matrix
	// Derivatives has the gradient of each axis's grid units, but for scale factors.
	// It is zero if the axis spans nothing.
	Derivatives [3]Point

	// Offset and Directions place a Turned grid, and Inverse has the rows that undo it.
	Offset              Point
	Directions, Inverse [3]Point

	// Latitudes has the latitude of every node along y, and Degrees that of one grid unit, for LonLat.
	Latitudes []float32
	Radius    float64
	Degrees   float32
}

// A System describes a grid's coordinates to the host: to planning, seeds, attributes and the FTLE.
type System struct {
	features Features
	radius   float64 // of the sphere, for LonLat
	// place fills in the system's own part of the Geometry of a job that has its Axes. It may be nil.
	place func(job *Job)

	// Aligned says that each of the world's coordinates is that of one axis.
	Aligned bool
	// Curved says that the way between two points depends on where they are, so that it takes Separation.
	Curved bool
	// Axes describes each coordinate.
	Axes [3]SystemAxis
}

// A SystemAxis is what a System says of one coordinate.
type SystemAxis struct {
	// Direction is the way in which the axis runs in the world, and Inverse the row that finds a point's coordinate.
	// Gradient is that row for a vector of the field, of which only the part that counts as speed moves a line.
	Direction, Inverse, Gradient r3.Vector
	// Length is that of one unit of the coordinate, in the vectors' unit of length, where its scale factor is 1.
	Length float64
	// Spans says that the axis has a length, and more than one node.
	Spans bool
	// Angular says that the coordinate is an angle.
	Angular bool
	// Extent is the domain along the axis, without coordinates that name no point, or name one a second time.
	Extent r1.Interval
	// Turn is the change of the coordinate that comes back to the same point, or 0.
	Turn float64
	// Circle says that the grid covers that turn. Such an axis wraps by itself.
	Circle bool
	// SetsStep says that a normalized step is a fraction of this axis's cells, if they are the shortest.
	SetsStep bool
	// MeasuredBy is the axis in whose cells the true velocity along this one is measured, to find a step in time.
	MeasuredBy int
}

// SystemOf returns the coordinate system of a grid.
func SystemOf(grid flow.Grid) *System {
	switch {
	case grid.LonLat:
		return lonLatSystem(grid)
	case grid.Turned():
		return turnedSystem(grid)
	}
	return cartesianSystem(grid)
}

// Place gives a job that has its Axes the system's features, and all of its Geometry but the Scale.
func (s *System) Place(job *Job, grid flow.Grid) {
	job.Features |= s.features
	for column := range 3 {
		for row, x := range exact.Array(grid.Tangent(exact.Basis(column))) {
			job.Geometry.Metric[row][column] = float32(x)
		}
	}
	if job.Geometry.Metric != (Matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
		job.Features |= Projected
	}
	for a, axis := range s.Axes {
		if axis.Spans {
			job.Geometry.Derivatives[a] = exact.Array(exact.Scale(axis.Gradient, 1/(job.Axes[a].Unit*axis.Length)))
		}
	}
	if s.place != nil {
		s.place(job)
	}
}

// curl returns that of the field at a state, where it has this velocity and these differences across the cell.
func (job *Job) curl(state *State, velocity Vector, gradient *Matrix) Point {
	if job.Uses(LonLat) {
		return job.lonLatCurl(state, velocity, gradient)
	}
	return job.flatCurl(&state.At, gradient, 1)
}

// World returns where a state lies in the world.
func (job *Job) World(state *State) Point {
	point := Point{job.coordinate(state, 0), job.coordinate(state, 1), job.coordinate(state, 2)}
	if g := &job.Geometry; job.Uses(Turned) {
		point = g.Offset.plusAlong(&g.Directions, point)
	}
	return point
}

// worldIsCoordinates reports whether World leaves the grid's coordinates as they are.
func (job *Job) worldIsCoordinates() bool { return !job.Uses(GeometryFeatures &^ (LonLat | Projected)) }

// Coordinates is the inverse of World: it returns the grid's coordinates of a point.
func (job *Job) Coordinates(point Point) Point {
	if g := &job.Geometry; job.Uses(Turned) {
		from := point.minus(g.Offset)
		point = Point{g.Inverse[0].dot(from), g.Inverse[1].dot(from), g.Inverse[2].dot(from)}
	}
	return point
}

// nearestImage picks, of all coordinates that name the same point, those nearest to the domain's middle.
func (job *Job) nearestImage(coords Point) Point {
	if axis := &job.Axes[0]; job.Uses(LonLat) {
		far := Position{Cell: Vector{axis.Last, 0, 0}, Offset: Vector{job.Width(0, axis.Last), 0, 0}}
		middle := axis.Origin + float64(float64(job.GridPoint(&far)[0]*0.5)*axis.Unit)
		if !(abs64(coords[0]-middle) <= 180) {
			coords[0] -= float64(360 * floor64((coords[0]-middle)/360+0.5))
		}
	}
	return coords
}

// gridVelocity turns a vector of the field into grid units per step, at an offset from the start of a cell.
func (job *Job) gridVelocity(v, cell, offset Vector) Vector {
	g := &job.Geometry
	move := job.apply(&g.Scale, v)
	if job.Uses(LonLat) {
		move[0] /= CosLatitude(fma32(offset[1], g.Degrees, g.Latitudes[int32(cell[1])]))
	}
	return move
}

// tangential returns the part of a vector that counts as speed.
func (job *Job) tangential(v Vector) Vector {
	if job.Uses(Projected) {
		return job.apply(&job.Geometry.Metric, v)
	}
	return v
}

func (job *Job) apply(matrix *Matrix, v Vector) Vector {
	product := v.scaled(Vector{matrix[0][0], matrix[1][1], matrix[2][2]})
	if job.Uses(Turned) {
		product = Vector{matrix[0].dot(v), matrix[1].dot(v), matrix[2].dot(v)}
	}
	return product
}
