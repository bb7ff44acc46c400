package step

// Where a grid's axes bend sharply, as at a pole or between two cells of a curvilinear grid, a straight line is crooked
// in the grid's coordinates, and stepping in them loses the method's order. So such a step is taken in a Cartesian
// frame at the line's position. Its slopes and their sums are then ways in that frame, and the frame turns each way
// into the move, in grid units, that leads to the same place.

// A Frame serves the trials of one step. Where a line needs none, it stays closed, and ways are moves.
type Frame struct {
	// inCap says that the step passes a pole of a lon/lat grid.
	inCap bool
	// lost says that a way could not be followed. After a careful try, a cell is then folded or collapsed.
	// folded says that of the line's own position.
	lost, folded bool
	// toCells turns a way into cells, to first order. Only its diagonal is used, unless the grid is Curvilinear.
	toCells Matrix

	polar polarFrame
	cells cellFrame
	// out is how far the last way led from the pole, in a cap.
	out float32
}

// begin readies the frame of a Framed grid for a step from a position.
func (f *Frame) begin(job *Job, at *Position) {
	switch f.lost = false; {
	case !job.framed():
	case job.Uses(Curvilinear):
		f.beginInCells(job, at)
	case job.Uses(Polar):
		f.beginPolar(job, at)
	}
}

// framed reports whether every step of a job is taken in a frame. Fluxes lead through cells with no need of one.
func (job *Job) framed() bool { return job.Uses(Framed) && !job.Uses(Probing|Staggered) }

// isOpen reports whether slopes are ways. It is a constant but for careful steps in PolarCaps.
func (f *Frame) isOpen(job *Job, careful bool) bool {
	return job.framed() || job.Uses(PolarCaps) && careful && f.inCap
}

// restart readies the frame for another trial.
func (f *Frame) restart(job *Job, at *Position) {
	if c := &f.cells; job.Uses(Curvilinear) {
		c.way, c.move, c.looked, c.inverse, f.lost = Vector{}, Vector{}, at.Offset, f.toCells, f.folded
	}
}

// follow returns the move that leads where a way does. A step's end needs that more exactly than a stage.
func (f *Frame) follow(job *Job, at *Position, way Vector, ends, careful bool) Vector {
	if careful {
		return f.followCarefully(job, *at, way, ends)
	}
	if job.Uses(Curvilinear) {
		return f.followInCells(job, at, way, ends, false)
	}
	return f.followPolar(job, way)
}

// cuda:noinline
func (f *Frame) followCarefully(job *Job, at Position, way Vector, ends bool) Vector {
	const longestWay = 0x1p60 // has a square
	if way.largest() > longestWay {
		way = way.times(longestWay / way.largest())
	}
	switch {
	case job.Uses(Curvilinear):
		return f.followInCells(job, &at, way, ends, true)
	case job.Uses(Polar):
		return f.followPolar(job, way)
	}
	return f.followInCap(job, way)
}

// slope gives a slope the way of a vector that was sampled where the frame was last followed to, or else at its start.
func (f *Frame) slope(job *Job, first bool, slope *Slope) {
	if job.Uses(PolarCaps) {
		f.slopeInCap(job, first, slope)
		return
	}
	slope.Tangent = job.tangential(slope.Tangent)
	if job.Uses(Polar) && !first {
		slope.Tangent = f.polar.turnBack(job, slope.Tangent)
	}
	slope.Move = slope.Tangent.times(job.Geometry.Pace)
}

// fromLocal gives the frame's components to a vector that has those of the place to which it was last followed.
// In a cap, those are east and north at the frame's start.
func (f *Frame) fromLocal(job *Job, v Vector, careful bool) Vector {
	if job.Uses(Polar) {
		return f.polar.turnBack(job, v)
	}
	if job.Uses(PolarCaps) && f.isOpen(job, careful) {
		round := f.polar.round.scaled(f.polar.cos)
		return round.turn(v)
	}
	return v
}

// toLocal is the inverse of fromLocal.
func (f *Frame) toLocal(job *Job, v Vector, careful bool) Vector {
	if job.Uses(Polar) {
		return f.polar.turnForth(job, v)
	}
	if job.Uses(PolarCaps) && f.isOpen(job, careful) {
		round := f.polar.round.scaled(-f.polar.cos)
		return round.turn(v)
	}
	return v
}

// inCells returns about how many cells a way crosses along each axis.
func (f *Frame) inCells(job *Job, at *Position, way Vector, careful bool) Vector {
	if !f.isOpen(job, careful) {
		return job.inCells(at, way)
	}
	if job.Uses(Curvilinear) {
		return f.toCells.times(way)
	}
	return way.scaled(f.toCells.diagonal())
}

// inGridUnits returns about the move of a way, where the frame is open. It stays finite on an axis.
func (f *Frame) inGridUnits(job *Job, at *Position, way Vector) Vector {
	if job.Uses(PolarCaps) {
		return f.moveInCap(job, way)
	}
	widths := Vector{job.Width(0, at.Cell[0]), job.Width(1, at.Cell[1]), job.Width(2, at.Cell[2])}
	return f.inCells(job, at, way, false).scaled(widths)
}

// partOf returns a multiple of a trial, along its chord in true space.
func (job *Job) partOf(line *Line, trial *Trial, part float32) Trial {
	var none Trial
	shorter := job.between(&none, trial, part)
	if job.framed() && part != 1 {
		var f Frame
		f.Forget()
		f.begin(job, &line.State.At)
		f.restart(job, &line.State.At)
		if job.Uses(Curvilinear) { // just past a cell's face, Newton's method settles with more left than a mesh allows
			f.follow(job, &line.State.At, shorter.Way, true, true)
		}
		if move := f.follow(job, &line.State.At, shorter.Way, true, true); !f.lost {
			shorter.Move = move
		}
	}
	return shorter
}

// Forget empties the frame.
func (f *Frame) Forget() { f.cells.cell[0], f.inCap, f.lost = -1, false, false }
