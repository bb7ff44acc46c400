package step

import "math"

// This file chooses among coordinate systems for steps, and system.go and measure.go do for the host. A new system has
// its formulas in a file of its own, as in lonlat.go. It gets a feature here, a branch in each function it changes,
// and a case in SystemOf. These run for every point, and steps are translated, so they test a feature where others
// would call an interface. A system whose axes bend too sharply to step along also gets a case in frame.go.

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

	// Unit is the length of a way of 1 in a Frame, in the vectors' unit of length.
	// Pace turns a vector into the way of a step.
	Unit float64
	Pace float32
	// Arc is the angle that a normalized step of size 1 covers, for LonLat.
	Arc float32
	// Hand is -1 if the axes of a Curvilinear or Mapped grid are left-handed, and else 1.
	Hand   float32
	Arms   Arms
	Places Places
	Chart  Chart
	Levels Levels
	Mesh   MeshSpace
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
		return job.chartCurl(&state.At, velocity, gradient)
	}
	return job.flatCurl(&state.At, &job.Geometry.Derivatives, gradient)
}

// Reported returns a vector of the field at a position with the components that results have.
func (job *Job) Reported(at *Position, v Vector) Vector {
	if job.Uses(Mapped) {
		return job.eastAndNorth(at, job.rightHanded(job.withClimb(at, v)).widened()).narrowed()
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

// inSpace returns where a state lies in Cartesian space, with all the periods that it has gone round.
// On a sphere, levels that have a length lie above it.
//
// cuda:noinline
func (job *Job) inSpace(state State) Point {
	point := Point{job.unwrapped(&state, 0), job.unwrapped(&state, 1), job.unwrapped(&state, 2)}
	if job.Uses(Curvilinear | Mapped) {
		level := point[2]
		if point = job.World(&state); job.Uses(Mapped) && !job.Uses(Terrain) {
			point[2] = level
		}
	}
	if g := &job.Geometry; job.Uses(LonLat | Mapped) {
		radius := g.Radius
		if g.Derivatives[2][2] != 0 {
			radius += point[2] / float64(g.Derivatives[2][2]*job.Axes[2].Unit)
		}
		round, up := direction64(float64(point[0]*(math.Pi/180))), direction64(float64(point[1]*(math.Pi/180)))
		return Point{float64(round[0] * up[0]), float64(round[1] * up[0]), up[1]}.times(radius)
	}
	return job.Cartesian(point)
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
