package step

import (
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// Only this file and measure.go choose among coordinate systems, for steps and for the host alike.
// A new one is a file like lonlat.go, which describes it as a System and has its formulas. Here it gets a feature,
// a case in SystemOf, and a branch in each function that it changes. Those run for every point, and steps are
// translated, so they test a feature where others would call an interface.

// The features of the geometry. With none of them, a grid is Cartesian.
const (
	Turned      Features = firstGeometryFeature << iota // the grid has directions of its own
	LonLat                                              // x and y are degrees on a sphere
	Projected                                           // only a part of a vector counts as speed, as on a flat grid
	PolarCaps                                           // a LonLat grid covers a pole
	Spherical                                           // the axes are r, θ and φ
	Cylindrical                                         // the axes are R, φ and Z
	Curvilinear                                         // nodes have Cartesian places of their own
	Mapped                                              // nodes have longitudes and latitudes of their own

	Polar = Spherical | Cylindrical
	// Framed grids take every step in a Frame. On Warped ones, cells differ in size from place to place.
	Framed = Polar | Curvilinear
	Warped = Framed | Mapped
)

// A Geometry says how the grid's coordinates lie in the world.
type Geometry struct {
	// Scale turns a vector into grid units per step, but for scale factors. Metric keeps the part that counts as speed.
	// Only their diagonals are used, unless the grid is Turned or Curvilinear.
	Scale, Metric Matrix
	// Derivatives has the gradient of each axis's grid units, but for scale factors.
	// It is zero if the axis spans nothing.
	Derivatives [3]Point

	// Offset and Directions place a Turned grid, and Inverse has the rows that undo it.
	Offset              Point
	Directions, Inverse [3]Point

	// Latitudes has the latitude of every node along y, and Degrees that of one grid unit, for LonLat.
	// Positions beyond CapLatitude lie in the PolarCaps.
	Latitudes            []float32
	Radius               float64
	Degrees, CapLatitude float32

	// Unit is the length of a way of 1 in a Frame, in the vectors' unit of length. Pace turns a vector into a step's way.
	Unit float64
	Pace float32
	// Hand is -1 if the axes of a Curvilinear or Mapped grid are left-handed, and else 1.
	Hand   float32
	Arms   Arms
	Places Places
	Chart  Chart
	Mesh   MeshSpace
}

// A MeshSpace is where the triangles of a Warped grid are held: at (p - Origin) × Scale, for a Cartesian or lon/lat p.
type MeshSpace struct{ Origin, Scale Point }

// A System describes a grid's coordinates to the host: to planning, seeds, attributes and the FTLE.
// Any number of jobs may share one.
type System struct {
	Grid flow.Grid
	// Bounds are those of the Grid.
	Bounds [3]r1.Interval

	features Features
	radius   float64 // of the sphere, for LonLat and Mapped
	// place fills in the system's own part of the Geometry of a job that has its Axes. It may be nil.
	place func(job *Job)

	// Aligned says that each of the world's coordinates is that of one axis.
	Aligned bool
	// Curved says that the way between two points depends on where they are, so that it takes Separation.
	Curved bool
	// Warped says that cells differ in size from place to place. Cell is then the shortest edge of a typical one, in
	// Grid.LengthUnit. Finest is the least that the world's coordinates must resolve, if they are not Aligned.
	Warped       bool
	Cell, Finest float64
	// Locate, for a grid with Points, returns the coordinates of a point of the world, or reports that it is outside.
	Locate func(point r3.Vector) ([3]float64, bool)
	// Volumes, for a grid with Points, returns what spreads points through its cells.
	Volumes func() *curvilinear.Volumes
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
	// Seam says that the last Points along the axis are the first again, and Joins that one more cell would lead there.
	// Such an axis wraps if it is asked to, or JoinsUnasked.
	Seam, Joins, JoinsUnasked bool
	// poles are the coordinates at which other axes meet, and which lines pass through.
	poles []float64
	// SetsStep says that a normalized step is a fraction of this axis's cells, if they are the shortest.
	SetsStep bool
	// MeasuredBy is the axis in whose cells the true velocity along this one is measured, to find a step in time.
	MeasuredBy int
}

// SystemOf returns the coordinate system of a grid.
func SystemOf(grid flow.Grid) *System {
	switch {
	case grid.LonLat && grid.Points != nil:
		return mapSystem(grid)
	case grid.Points != nil:
		return curvilinearSystem(grid)
	case grid.Coordinates != flow.Cartesian:
		return polarSystem(grid)
	case grid.LonLat:
		return lonLatSystem(grid)
	case grid.Turned():
		return turnedSystem(grid)
	}
	return cartesianSystem(grid)
}

// Place gives a job that has its Axes the system's features, and all of its Geometry but the Scale.
func (s *System) Place(job *Job) {
	grid := s.Grid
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
		if axis.openPoles(grid.Axes[a], &job.Axes[a]); axis.Spans {
			job.Geometry.Derivatives[a] = exact.Array(exact.Scale(axis.Gradient, 1/(job.Axes[a].Unit*axis.Length)))
		}
	}
	if s.place != nil {
		s.place(job)
	}
}

// Bytes returns about what the grid's Points take on the host, with all that is made of them.
func (s *System) Bytes() int64 {
	const given, places, chart, index = 24, 16, 72, 20
	if s.features == Mapped {
		return (given + chart + index) * int64(len(s.Grid.Points))
	}
	return (given + places + index) * int64(len(s.Grid.Points))
}

// curl returns that of the field at a state, where it has this velocity and these differences across the cell.
func (f *Frame) curl(job *Job, state *State, velocity Vector, gradient *Matrix) Point {
	switch {
	case job.Uses(LonLat):
		return job.lonLatCurl(state, velocity, gradient)
	case job.Uses(Polar):
		return job.polarCurl(&state.At, velocity, gradient)
	case job.Uses(Curvilinear):
		return f.curvilinearCurl(job, &state.At, gradient)
	case job.Uses(Mapped):
		return job.mapCurl(&state.At, velocity, gradient)
	}
	return job.flatCurl(&state.At, &job.Geometry.Derivatives, gradient)
}

// reported returns a vector of the field at a position with the components that results have.
func (job *Job) reported(at *Position, v Vector) Vector {
	if job.Uses(Mapped) {
		return job.eastAndNorth(at, job.rightHanded(v).widened()).narrowed()
	}
	return v
}

// World returns where a state lies in the world.
func (job *Job) World(state *State) Point {
	switch {
	case job.Uses(Curvilinear):
		var c cellFrame
		c.cell[0] = -1
		return job.placeOf(&c, &state.At)
	case job.Uses(Mapped):
		return job.lonLatOf(state)
	}
	point := Point{job.coordinate(state, 0), job.coordinate(state, 1), job.coordinate(state, 2)}
	if g := &job.Geometry; job.Uses(Turned) {
		point = g.Offset.plusAlong(&g.Directions, point)
	}
	return point
}

// Cartesian returns where a point of the world lies in Cartesian space. A lon/lat one stays as it is.
func (job *Job) Cartesian(point Point) Point {
	if job.Uses(Polar) {
		return job.polarCartesian(point)
	}
	return point
}

// MeshSpace returns where a Cartesian or lon/lat point lies among the triangles of a Warped grid.
func (job *Job) MeshSpace(point Point) Point {
	space := &job.Geometry.Mesh
	from := point.minus(space.Origin)
	return Point{float64(from[0] * space.Scale[0]), float64(from[1] * space.Scale[1]), float64(from[2] * space.Scale[2])}
}

// meshPoint returns where a state lies among the triangles: in grid units, unless the grid is Warped.
//
// cuda:noinline
func (job *Job) meshPoint(state State) Point {
	if job.Uses(Cylindrical | Mapped) {
		state.Turns[2] = 0 // see MeshPeriod
	}
	switch {
	case job.Uses(Polar):
		return job.MeshSpace(job.polarCartesian(Point{
			job.unwrapped(&state, 0), job.unwrapped(&state, 1), job.unwrapped(&state, 2),
		}))
	case job.Uses(Warped):
		point := job.World(&state)
		if job.Uses(Mapped) {
			point[2] = job.unwrapped(&state, 2)
		}
		return job.MeshSpace(point)
	}
	return job.GridPoint(&state.At)
}

// worldIsCoordinates reports whether World leaves the grid's coordinates as they are.
func (job *Job) worldIsCoordinates() bool {
	return !job.Uses(GeometryFeatures &^ (LonLat | Projected | PolarCaps | Polar))
}

// Coordinates is the inverse of World: it returns the grid's coordinates of a point.
func (job *Job) Coordinates(point Point) Point {
	if g := &job.Geometry; job.Uses(Turned) {
		from := point.minus(g.Offset)
		point = Point{g.Inverse[0].dot(from), g.Inverse[1].dot(from), g.Inverse[2].dot(from)}
	}
	return point
}

// nearestImage picks, of all coordinates that name the same point, those nearest to the domain's middle.
// A φ that wraps stays as it is, since lines go on counting from it. Coordinates past a pole become NaN.
func (job *Job) nearestImage(coords Point) Point {
	switch {
	case job.Uses(LonLat):
		coords[0] = nearestAngle(coords[0], job.middle(0), 360)
		if job.Uses(PolarCaps) {
			coords[1] = job.upToPoles(1, coords[1], -90, 90)
		}
	case job.Uses(Spherical):
		coords[0], coords[1] = job.upToPoles(0, coords[0], 0, Unlimited), job.upToPoles(1, coords[1], 0, math.Pi)
		if !job.Uses(PeriodicZ) {
			coords[2] = nearestAngle(coords[2], job.middle(2), 2*math.Pi)
		}
	case job.Uses(Cylindrical):
		if coords[0] = job.upToPoles(0, coords[0], 0, Unlimited); !job.Uses(PeriodicY) {
			coords[1] = nearestAngle(coords[1], job.middle(1), 2*math.Pi)
		}
	}
	return coords
}

func (job *Job) middle(a int) float64 {
	axis := &job.Axes[a]
	var far Position
	far.Cell[a], far.Offset[a] = axis.Last, job.Width(a, axis.Last)
	return axis.Origin + float64(float64(job.GridPoint(&far)[a]*0.5)*axis.Unit)
}

func nearestAngle(angle, middle, turn float64) float64 {
	if !(abs64(angle-middle) <= float64(turn*0.5)) {
		angle -= float64(turn * floor64((angle-middle)/turn+0.5))
	}
	return angle
}

func (job *Job) upToPoles(a int, x, low, high float64) float64 {
	within := lesser64(greater64(x, low), high)
	if !(abs64(x-within) <= float64(seedSlack*abs64(job.Axes[a].Unit))) {
		return float64(fromBits(nanBits))
	}
	return within
}

// gridVelocity turns a vector of the field into grid units per step, at an offset from the start of a cell.
// A Frame does that where it is open.
func (job *Job) gridVelocity(v, cell, offset Vector) Vector {
	if job.Uses(Mapped) {
		v = job.alongChart(v, cell, offset)
	}
	move := job.apply(&job.Geometry.Scale, v)
	if job.Uses(LonLat) {
		move[0] /= CosLatitude(job.latitude(cell, offset))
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
	product := v.scaled(matrix.diagonal())
	if job.Uses(Turned | Curvilinear) {
		product = matrix.times(v)
	}
	return product
}
