package step

// This file is all that tracing knows of coordinate systems. With none of these features, a grid is Cartesian.
const (
	Turned Features = firstGeometryFeature << iota // the grid has directions of its own
	LonLat                                         // x and y are degrees on a sphere
)

// A Geometry says how the grid's coordinates lie in the world.
type Geometry struct {
	// Scale turns a vector into grid units per step, but for scale factors. Metric keeps the part that counts as speed.
	// Only their diagonals are used, unless the grid is Turned.
	Scale, Metric Matrix

	// Offset and Directions place a Turned grid, and Inverse has the rows that undo it.
	Offset              Point
	Directions, Inverse [3]Point

	// Latitudes has the latitude of every node along y, and Degrees that of one grid unit, for LonLat.
	Latitudes []float32
	Degrees   float32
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
func (job *Job) worldIsCoordinates() bool { return !job.Uses(GeometryFeatures &^ LonLat) }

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
		move[0] /= CosLatitude(g.Latitudes[int32(cell[1])] + float32(offset[1]*g.Degrees))
	}
	return move
}

// tangential returns the part of a vector that counts as speed.
func (job *Job) tangential(v Vector) Vector { return job.apply(&job.Geometry.Metric, v) }

func (job *Job) apply(matrix *Matrix, v Vector) Vector {
	product := Vector{float32(matrix[0][0] * v[0]), float32(matrix[1][1] * v[1]), float32(matrix[2][2] * v[2])}
	if job.Uses(Turned) {
		product = Vector{matrix[0].dot(v), matrix[1].dot(v), matrix[2].dot(v)}
	}
	return product
}

// CosLatitude is the series of the sine of the distance from the pole, which keeps its relative accuracy there.
func CosLatitude(degrees float32) float32 {
	const (
		leastColatitude  = 1e-4 // degrees, which keep the cosine above zero at a pole
		radiansPerDegree = 0.017453292519943295
	)
	x := float32(greater(90-abs32(degrees), leastColatitude) * radiansPerDegree)
	square := float32(x * x)
	terms := [6]float32{1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800}
	sum := terms[5]
	for i := range 5 {
		sum = float32(sum*square) + terms[4-i]
	}
	return float32(sum * x)
}
