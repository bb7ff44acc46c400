package step

import "github.com/flowtrace/flowtrace/flow"

// An Event is what a step meets on its way.
type Event struct {
	// Part is how far between two trials it lies.
	Part float32
	// Axis and Upper name the face, for StopBoundary.
	Axis  int32
	Upper bool
	Stop  flow.Stop
}

const (
	// On a face, an outward motion below both of these is rounding (sin π), not an exit.
	slideOfStep, slideOfCell = 1e-6, 0x1p-23
	// onFace is the share of a cell within which a line has arrived at a face, and gains no sliver of a step.
	onFace = 0x1p-17
	// A shortened step is close enough to be finished by a straight line when so little of it is in doubt.
	closeEnough = 0x1p-10
	mostCuts    = 16
)

// gap returns the way from a position to the lower or the upper face of an axis, in grid units.
func (job *Job) gap(at *Position, a int, upper bool) float32 {
	axis := &job.Axes[a]
	cell, share := float32(0), axis.Low
	if upper {
		cell, share = axis.Last, axis.High
	}
	nodes := cell - at.Cell[a]
	if job.Uses(UnevenX << a) {
		nodes = float32((axis.Coords[int32(cell)] - axis.Coords[int32(at.Cell[a])]) / axis.Unit)
	}
	return (nodes + float32(share*job.Width(a, cell))) - at.Offset[a]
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
func (job *Job) exits(at *Position, a int, move Vector) bool {
	if !job.hasFaces(a) || abs32(move[a]) <= greater(float32(slideOfStep*move.largest()), float32(slideOfCell*job.Width(a, at.Cell[a]))) {
		return false
	}
	share := job.locate(a, at.Cell[a], at.Offset[a]+move[a]).Share
	return move[a] < 0 && share < job.Axes[a].Low || move[a] > 0 && share > job.Axes[a].High
}

// leaves ends a line that is on a face and would move out through it, and reports whether it did.
func (job *Job) leaves(line *Line, move Vector) bool {
	for a := range 3 {
		if job.atFace(&line.Mark.At, a, move[a] > 0) && job.exits(&line.Mark.At, a, move) {
			job.putOnFace(line, int32(a), move[a] > 0)
			return true
		}
	}
	return false
}

func (job *Job) putOnFace(line *Line, a int32, upper bool) {
	axis, at := &job.Axes[a], &line.Mark.At
	cell, share := float32(0), axis.Low
	if upper {
		cell, share = axis.Last, axis.High
	}
	// An index that is not a constant would keep the line out of a GPU's registers.
	for each := range int32(3) {
		at.Cell[each] = pick(each == a, cell, at.Cell[each])
		at.Offset[each] = pick(each == a, float32(share*job.Width(int(a), cell)), at.Offset[each])
	}
	line.Mark.Stop, line.Mark.Face = flow.StopBoundary, flow.FaceXMin+flow.Face(2*a)
	if upper == (axis.Unit > 0) {
		line.Mark.Face++
	}
}

// between returns the trial that lies part of the way from one to another, on a straight line.
func between(from, to *Trial, part float32) Trial {
	if part == 1 {
		return *to
	}
	return Trial{
		Share: lerp(from.Share, to.Share, part), Move: from.Move.plus(to.Move.minus(from.Move).times(part)),
		Length: lerp(from.Length, to.Length, part), Lapse: lerp(from.Lapse, to.Lapse, part),
	}
}

// part returns a multiple of a trial, along its chord.
func (trial *Trial) part(part float32) Trial {
	var none Trial
	return between(&none, trial, part)
}

// firstEvent returns the face or the length limit that comes first between a trial that meets neither and a longer one.
func (job *Job) firstEvent(line *Line, short, long *Trial) Event {
	at := &line.Mark.At
	event := Event{Part: 2}
	for a := range 3 {
		if !job.exits(at, a, long.Move) {
			continue
		}
		upper := long.Move[a] > 0
		part := saturate((job.gap(at, a, upper) - short.Move[a]) / (long.Move[a] - short.Move[a]))
		if short.Share == 0 && job.atFace(at, a, upper) {
			part = 0
		}
		if part < event.Part {
			event = Event{Part: part, Axis: int32(a), Upper: upper, Stop: flow.StopBoundary}
		}
	}
	if far := job.Lengthened(line, long.Length); job.Uses(Measured) && job.LongEnough(far) {
		near, part := job.Lengthened(line, short.Length), float32(1)
		if far > float64(job.MaxLength*(1+LengthSlack)) {
			part = saturate(float32((job.MaxLength - near) / (far - near)))
		}
		if float32(part*(1+onFace)) < event.Part {
			event = Event{Part: part, Stop: flow.StopLength}
		}
	}
	return event
}

// shorten cuts a trial back onto the first face or length limit that it passes, and returns that event.
// It is the method of false position on the step's size, halving now and then where that is slow.
func (job *Job) shorten(line *Line, s *Sampler, first *Slope, trial *Trial) Event {
	var short Trial
	long := *trial
	event := job.firstEvent(line, &short, &long)
	for cut := int32(0); event.Stop != Running && cut < mostCuts; cut++ {
		doubt := float32(lesser(event.Part, 1-event.Part) * long.Move.minus(short.Move).largest())
		if doubt <= float32(closeEnough*lesser(trial.Move.largest(), 1)) {
			break
		}
		part := event.Part
		if cut%4 == 3 {
			part = 0.5
		}
		middle := s.attemptCarefully(job, line, first, lerp(short.Share, long.Share, part))
		if s.missing || s.wants != 0 {
			return event
		}
		if met := job.firstEvent(line, &short, &middle); met.Stop != Running {
			long, event = middle, met
		} else {
			short = middle
			event = job.firstEvent(line, &short, &long)
		}
	}
	if event.Stop != Running {
		*trial = between(&short, &long, event.Part)
	}
	return event
}
