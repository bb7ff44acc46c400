package step

// Curvilinear grids. A position is a cell and fractions of it, and a frame has the world's own directions.
// Newton's method follows a way: from where the last one led, along the last cell's Jacobian, and then once more
// with that of the cell which it gets to. A careful try goes on from there until it has settled.

// Places describes a Curvilinear grid to its frames.
type Places struct {
	// Nodes holds the nodes' places on the host, and Texture on the GPU. The last nodes round an O-grid are the first
	// again, and a flat grid has a second layer along its normal, so that every cell has eight corners of its own.
	Nodes   []Node `cuda:"host"`
	Texture uint64
	// A place p lies at Origin + p × Scale in the world.
	Origin Point
	Scale  float64
	Dims   [3]int32
	// Spans is 0 for a flat axis, and 1 for the others.
	Spans Vector
	// Rounding is the most that float32 has moved a node, in parts of its shortest edge.
	Rounding float64
}

type cellFrame struct {
	// held gives the places in the cell.
	held Trilinear
	cell Vector
	// corner is the place of the first node of the line's cell, and start the way from there to the line.
	// Only differences between neighbours are used, which keeps the digits of thin cells.
	corner, start Vector
	// extent is about the longest edge of that cell.
	extent float32
	// The last way led by move. That was found at the offset looked, where inverse turns ways into cells.
	way, move, looked Vector
	inverse           Matrix
}

const (
	// Newton's method has settled once it corrects a stage, or a step's end, by less than so many cells.
	// What is left is about the square of that.
	stageSettled, endSettled = 0x1p-4, 0x1p-9
	// It has also settled at the rounding of places, which can be much of a thin cell.
	placeRounding = 0x1p-21
	// A move below linearMove cells follows from the first Jacobian, which spares it that rounding.
	linearMove = 0x1p-12
	// mostNewtons bounds the cells that a way can cross.
	mostNewtons = 1024
)

// shape returns the places in a cell.
func (c *cellFrame) shape(job *Job, cell Vector) Trilinear {
	if c.cell[0] != cell[0] || c.cell[1] != cell[1] || c.cell[2] != cell[2] {
		var corners Corners
		job.fetchPlaces(cell, &corners)
		c.held.fit(&corners)
		c.cell = cell
	}
	return c.held
}

// invert sets the inverse Jacobian at some fractions of a cell. A fold has turned it inside out.
func (f *Frame) invert(job *Job, shape *Trilinear, fraction Vector) {
	x, y, z := shape.difference(0, fraction), shape.difference(1, fraction), shape.difference(2, fraction)
	rows := Matrix{y.cross(z), z.cross(x), x.cross(y)}
	volume := x.dot(rows[0])
	f.lost = either(f.lost, !(float32(volume*job.Geometry.Hand) > 0x1p-100))
	for a := range 3 {
		f.cells.inverse[a] = rows[a].times(float32((1 / volume) * job.Geometry.Places.Spans[a]))
	}
}

func (f *Frame) beginInCells(job *Job, at *Position) {
	c := &f.cells
	shape := c.shape(job, at.Cell)
	c.corner, shape[0] = shape[0], Vector{}
	c.start = shape.at(at.Offset)
	c.extent = Vector{shape[1].largest(), shape[2].largest(), shape[4].largest()}.dot(job.Geometry.Places.Spans)
	f.invert(job, &shape, at.Offset)
	f.toCells, f.folded = c.inverse, f.lost
}

func (f *Frame) followInCells(job *Job, at *Position, way Vector, ends, careful bool) Vector {
	c := &f.cells
	tolerance := pick(ends, endSettled, stageSettled)
	settled := f.newton(job, at, way, c.inverse.times(way.minus(c.way)), tolerance)
	if job.Uses(Adaptive) && !ends { // its stages lie far apart, and what is left would count as its error
		settled = f.newton(job, at, way, Vector{}, tolerance)
	}
	if careful {
		for i := 0; i < mostNewtons && !settled && !f.lost; i++ {
			settled = f.newton(job, at, way, Vector{}, tolerance)
		}
	}
	c.way, f.lost = way, either(f.lost, !settled)
	move := c.move
	if linear := f.toCells.times(way); ends && linear.largest() < linearMove {
		move = linear
	}
	return move
}

// newton corrects the last move, after adding a guess to it, and reports whether that has settled.
// It looks at the places within the domain only, and at most a cell further each time. So the move of a way that leads
// outside goes on straight from a face.
func (f *Frame) newton(job *Job, at *Position, way, guess Vector, tolerance float32) bool {
	c := &f.cells
	var offset, cell, fraction Vector
	for a := range 3 {
		looked := c.looked[a]
		offset[a] = job.withinAxis(a, at.Cell[a], clamp((at.Offset[a]+c.move[a])+guess[a], looked-1, looked+1))
		last := job.Axes[a].Last
		cell[a] = at.Cell[a] + floor32(offset[a])
		if !job.Uses(PeriodicX << a) {
			cell[a] = clampCell(cell[a], last)
		}
		fraction[a] = offset[a] - (cell[a] - at.Cell[a])
		if job.Uses(PeriodicX << a) {
			cell[a] = clampCell(cell[a]-float32(floor32(cell[a]/(last+1))*(last+1)), last)
		}
	}
	shape := c.shape(job, cell)
	shape[0] = shape[0].minus(c.corner)
	wanted := c.start.plus(way)
	rest := wanted.minus(shape.at(fraction))
	f.invert(job, &shape, fraction)
	correction := c.inverse.times(rest)
	c.move, c.looked = offset.minus(at.Offset).plus(correction), offset
	var change Vector
	for a := range 3 {
		change[a] = job.withinAxis(a, at.Cell[a], offset[a]+correction[a]) - offset[a]
	}
	return both(finite(correction[0]+correction[1]+correction[2]),
		either(change.largest() <= tolerance, rest.largest() <= float32(placeRounding*wanted.largest())))
}

// withinAxis clamps an offset from a cell to the domain.
func (job *Job) withinAxis(a int, cell, offset float32) float32 {
	if job.Uses(PeriodicX << a) {
		return offset
	}
	return clamp(offset, -cell, (job.Axes[a].Last+1)-cell)
}

// placeOf is World.
func (job *Job) placeOf(c *cellFrame, at *Position) Point {
	places, shape := &job.Geometry.Places, c.shape(job, at.Cell)
	corner := shape[0].widened()
	shape[0] = Vector{}
	return places.Origin.plusTimes(corner.plus(shape.at(at.Offset).widened()), places.Scale)
}

func (f *Frame) curvilinearCurl(job *Job, at *Position, gradient *Matrix) Point {
	f.beginInCells(job, at)
	var rows [3]Point
	for a := range 3 {
		rows[a] = f.toCells[a].widened().times(1 / job.Geometry.Unit)
	}
	return job.flatCurl(at, &rows, gradient)
}
