package step

import "github.com/flowtrace/flowtrace/flow"

const (
	// On a face, an outward motion below both of these is rounding (sin π), not an exit.
	slideOfStep, slideOfCell = 1e-6, 0x1p-23
	// A step in a Frame follows a curved or tilted face only to within its own error.
	slideInFrame = 1e-4
	// onFace is the fraction of a cell within which a line has arrived at a face, and gains no sliver of a step.
	onFace = 0x1p-17
	// A face with an inflow of over wallInflow tolerances a step is no wall: it keeps lines where errors are seen.
	wallInflow = 32
)

func (job *Job) slide() float32 { return pick(job.Uses(Framed), slideInFrame, slideOfStep) }

// gap returns the way from a position to the lower or the upper face of an axis, in grid units.
func (job *Job) gap(at *Position, a int, upper bool) float32 {
	axis := &job.Axes[a]
	cell, fraction := float32(0), axis.Low
	if upper {
		cell, fraction = axis.Last, axis.High
	}
	nodes := cell - at.Cell[a]
	if job.Uses(UnevenX << a) {
		nodes = float32((axis.Coords[int32(cell)] - axis.Coords[int32(at.Cell[a])]) / axis.Unit)
	}
	return (nodes + float32(fraction*job.Width(a, cell))) - at.Offset[a]
}

func (job *Job) hasFaces(a int) bool { return job.Axes[a].Nodes > 1 && !job.Uses(PeriodicX<<a) }

func (job *Job) atFace(at *Position, a int, upper bool) bool {
	return job.hasFaces(a) && abs32(job.gap(at, a, upper)) <= float32(onFace*job.Width(a, at.Cell[a]))
}

func (job *Job) nearFace(at *Position) bool {
	for a := range 3 {
		if job.atFace(at, a, false) || job.atFace(at, a, true) {
			return true
		}
	}
	return false
}

// exits reports whether a move passes a face of this axis, and does not just slide along it.
func (job *Job) exits(at *Position, a int, move *Vector) bool {
	axis := &job.Axes[a]
	if !job.hasFaces(a) || at.Cell[a] >= 2 && at.Cell[a]+2 <= axis.Last && abs32(move[a]) < 1 {
		return false
	}
	width, whole := job.Width(a, at.Cell[a]), move.largest()
	if job.Uses(Warped) { // where grid units of different axes have nothing in common
		whole = float32(lesser(job.inCells(at, *move).largest(), 1) * width)
	}
	slide := greater(float32(job.slide()*whole), float32(slideOfCell*width))
	var found Location
	job.locate(a, at.Cell[a], at.Offset[a]+move[a], &found)
	return move[a] < -slide && found.Fraction < axis.Low || move[a] > slide && found.Fraction > axis.High
}

// leaves ends a line that is on a face and would move out through it, and reports whether it did.
func (job *Job) leaves(line *Line, move Vector) bool {
	for a := range 3 {
		upper := move[a] > 0
		if job.atFace(&line.State.At, a, upper) && job.exits(&line.State.At, a, &move) &&
			!(job.Uses(Adaptive) && job.besideWall(line, int32(a), upper, line.Size)) {
			job.putOnFace(line, int32(a), upper)
			return true
		}
	}
	return false
}

// besideWall reports whether the face beside a line is a wall: in a step of this size, the field on it moves
// outward only by rounding, and hardly inward. No true line reaches a wall, but Adaptive steps grow past
// stability once the gap is below the tolerance, and overshoot it.
func (job *Job) besideWall(line *Line, a int32, upper bool, size float32) bool {
	foot := *line
	job.putOnFace(&foot, a, upper)
	at, on := &line.State.At, &foot.State.At
	if on.Cell.minus(at.Cell).largest() != 0 {
		return false // that cell's brick might be absent
	}
	var s Sampler
	s.Forget()
	var try Try
	s.begin(job, &foot, true, &try)
	move := job.inCells(on, job.velocity(&try).times(size))
	var out float32
	for each := range int32(3) {
		out = pick(each == a, pick(upper, move[each], -move[each]), out)
	}
	// On the face, only an inflow opens a gap to overshoot.
	apart := on.Offset.minus(at.Offset).largest() != 0 || out < 0
	return !s.fails() && apart && out <= float32(job.slide()*move.largest()) &&
		out >= float32(-wallInflow*job.Control.Tolerance)
}

func (job *Job) putOnFace(line *Line, a int32, upper bool) {
	axis, at := &job.Axes[a], &line.State.At
	cell, fraction := float32(0), axis.Low
	if upper {
		cell, fraction = axis.Last, axis.High
	}
	// An index that is not a constant would keep the line out of a GPU's registers.
	for each := range int32(3) {
		at.Cell[each] = pick(each == a, cell, at.Cell[each])
		at.Offset[each] = pick(each == a, float32(fraction*job.Width(int(a), cell)), at.Offset[each])
	}
	line.State.Stop, line.State.Face = flow.StopBoundary, flow.FaceXMin+flow.Face(2*a)
	if upper == (axis.Unit > 0) {
		line.State.Face++
	}
}

// faceEvent returns the face that comes first between a trial that meets none and a longer one.
// velocity is their first slope.
func (job *Job) faceEvent(at *Position, velocity Vector, short, long *Trial) Event {
	var event Event
	for a := range 3 {
		if !job.exits(at, a, &long.Move) {
			continue
		}
		upper := long.Move[a] > 0
		part := saturate((job.gap(at, a, upper) - short.Move[a]) / (long.Move[a] - short.Move[a]))
		if short.Size == 0 && job.atFace(at, a, upper) {
			part = returnOf(float32(velocity[a]*long.Size), long.Move[a])
		}
		if event.Stop == Running || part < event.Part {
			event = Event{Part: part, Axis: int32(a), Upper: upper, Stop: flow.StopBoundary}
		}
	}
	return event
}

// returnOf returns the part of a step after which a line that starts on a face is back on it, as a low loop is.
// That is 0 unless its tangent leads inside. The step is taken as the parabola with that tangent and its outward move.
func returnOf(tangent, move float32) float32 {
	part := tangent / (tangent - move)
	return pick(part > 4*closeEnough && part < 1, part, 0)
}

// An Adaptive step is long enough to leave through a face and come back. To second order it is the parabola with its
// first slope and its end, which stays between its ends and the point half a step along that slope.
// Where that point is past a face, a Cut makes a trial up to the parabola's apex, and so sees whether the line leaves.

// mayGraze reports whether the job's steps are so long. Those on a Staggered grid stay in their cells.
func (job *Job) mayGraze() bool { return job.Uses(Adaptive) && !job.Uses(Staggered) }

// grazes reports whether a trial turns back along an axis, so near a face that it may have been outside.
// velocity is its first slope. The margin of onFace leaves alone the lines that have settled onto a wall.
func (job *Job) grazes(at *Position, a int, velocity Vector, trial *Trial) bool {
	half := float32(velocity[a] * float32(trial.Size*0.5))
	upper, reach := half > 0, at.Offset[a]+half
	out, end := abs32(half), pick(upper, trial.Move[a], -trial.Move[a])
	// No cell is narrower than a grid unit, so this spares nearly all steps the exact gap.
	near := either(reach < -at.Cell[a], reach > job.Axes[a].Last-at.Cell[a]+1)
	grazes := false
	if rarely(job.hasFaces(a) && both(near, both(out > end, out > onFace))) {
		gap := pick(upper, job.gap(at, a, true), -job.gap(at, a, false))
		// An end that is well outside needs no help. One that barely is would pass for the place where the line left.
		grazes = both(out-gap > float32(onFace*job.Width(a, at.Cell[a])), end-gap <= float32(2*closeEnough*end))
	}
	return grazes
}

// grazesFace is the test on which a common step hands the line back.
func (job *Job) grazesFace(at *Position, velocity Vector, trial *Trial) bool {
	grazes := false
	for a := range 3 {
		grazes = either(grazes, job.grazes(at, a, velocity, trial))
	}
	return grazes
}

// nextApex returns the least size beyond after at which a trial turns back from a face that it grazes,
// or else the trial's own.
func (job *Job) nextApex(at *Position, velocity Vector, trial *Trial, after float32) float32 {
	next := trial.Size
	for a := range 3 {
		if job.grazes(at, a, velocity, trial) {
			tangent := float32(velocity[a] * trial.Size)
			size := float32(float32(trial.Size*0.5) * (tangent / (tangent - trial.Move[a])))
			next = pick(abs32(size) > abs32(after) && abs32(size) < abs32(next), size, next)
		}
	}
	return next
}
