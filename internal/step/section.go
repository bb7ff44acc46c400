package step

import "github.com/flowtrace/flowtrace/flow"

// A step is cut where it crosses the section, as it is at a face, and the line goes on from there. The line remembers
// its Side, so rounding can neither hide a crossing nor count one twice.

// A Section is the plane on which lines keep their points, with an image in each period.
type Section struct {
	// The height above it is Normal · point - Level. The point is in grid units, or with CurvedSection in MeshSpace.
	Normal Point
	Level  float64
	// Period is the height from one image to the next, or Unlimited. PerPeriod is its inverse, or 0.
	Period, PerPeriod float64
	// Touch is the height within which a point lies on it.
	Touch float64
}

// A line's Side is 1 above the nearest image and -1 below it, and twice that while it stands on a crossing.
// It is 0 until the line has left the section on which it began.
const atCrossing = 2

// Crossing returns 1 where a line stands on a crossing at which the field passes upward, -1 downward, and else 0.
func (line *Line) Crossing() float32 {
	return pick(abs32(line.Side) == atCrossing, float32(line.Side*pick(line.Size < 0, -0.5, 0.5)), 0)
}

func (job *Job) height(state *State) float64 {
	section := &job.Section
	if job.Uses(CurvedSection) {
		return section.Normal.dot(job.meshPoint(*state)) - section.Level
	}
	height, point := -section.Level, job.GridPoint(&state.At)
	for a := range 3 {
		if section.Normal[a] != 0 {
			height += float64(section.Normal[a] * point[a])
		}
	}
	return height
}

// reduced takes whole periods off a height, so that it lies less than one above least times a period.
func (section *Section) reduced(height, least float64) float64 {
	if section.PerPeriod != 0 {
		height -= float64(floor64(float64(height*section.PerPeriod)-least) * section.Period)
	}
	return height
}

// A Passage is a line's distance from the image whose Side it is on, and what a move adds to that.
type Passage struct{ Distance, Gain float64 }

// passage returns that of a move, which ends at a landing.
func (job *Job) passage(line *Line, move Vector, landing *Landing) Passage {
	section, height, gain := &job.Section, job.height(&line.State), 0.0
	if job.Uses(CurvedSection) {
		end := job.landed(line.State, landing)
		gain = section.reduced(job.height(&end)-height, -0.5)
	} else {
		gain = float64(section.Normal.narrowed().dot(move))
	}
	side := float64(pick(line.Side < 0, -1, 1))
	return Passage{section.reduced(float64(height*side), -0.25), float64(gain * side)}
}

// A passage that gains clearGain times the Touch does not run along the section.
const clearGain = 64

// crosses reports whether a passage ends beyond an image. One that all but runs along it must be clear of rounding.
func (section *Section) crosses(line *Line, p Passage) bool {
	end, slack := p.Distance+p.Gain, section.Touch
	if abs64(p.Gain) > float64(clearGain*section.Touch) {
		slack = 0
	}
	return either(both(line.Side != 0, end < -slack), abs64(end)-section.Period > slack)
}

// sideAfter returns a line's Side after a passage that crosses nothing.
func (section *Section) sideAfter(line *Line, p Passage) float32 {
	side, end := clamp(line.Side, -1, 1), p.Distance+p.Gain
	if rarely(side == 0) {
		side = pick(abs64(end) > section.Touch, pick(end < 0, -1, 1), 0)
	}
	return pick(abs64(end) > float64(section.Period*0.5), -side, side)
}

// firstSide returns the Side of a line at its seed.
func (job *Job) firstSide(state *State) float32 {
	var unknown Line
	return job.Section.sideAfter(&unknown, Passage{Distance: job.Section.reduced(job.height(state), -0.5)})
}

func (job *Job) passageOf(line *Line, move Vector) Passage {
	landing := job.land(&line.State.At, move)
	return job.passage(line, move, &landing)
}

// alongTangent returns the passage of a move to first order.
func (job *Job) alongTangent(line *Line, move Vector) Passage {
	const part = 0x1p-4
	at, short := &line.State.At, move.times(part)
	landing := Landing{At: Position{at.Cell, at.Offset.plus(short)}}
	p := job.passage(line, short, &landing)
	return Passage{p.Distance, float64(p.Gain * (1 / part))}
}

// sectionApex returns the part of an Adaptive trial after which it turns back from the section, if it may have crossed
// that and come back, and else 1. As at a face, the trial is taken as a parabola. velocity is its first slope.
func (job *Job) sectionApex(line *Line, velocity Vector, trial *Trial, landing *Landing) float32 {
	tangent, whole := job.alongTangent(line, velocity.times(trial.Size)), job.passage(line, trial.Move, landing)
	part := float32(tangent.Gain / float64(2*(tangent.Gain-whole.Gain)))
	dips := both(tangent.Gain < float64(-clearGain*job.Section.Touch), both(part > 0x1p-6, part < 0.9))
	return pick(both(dips, whole.Distance < float64(-tangent.Gain*float64(part))), part, 1)
}

// crossingEvent returns the crossing between a trial that meets none and a longer one. velocity is their first slope.
func (job *Job) crossingEvent(line *Line, velocity Vector, short, long *Trial) Event {
	section, far := &job.Section, job.passageOf(line, long.Move)
	if !section.crosses(line, far) {
		return Event{}
	}
	event, near := Event{Stop: flow.StopCrossings, Upper: line.Side < 0}, job.passageOf(line, short.Move)
	ahead := -far.Distance
	if far.Distance+far.Gain > 0 { // it is the next image
		event.Upper, ahead = !event.Upper, section.Period-far.Distance
	} else if line.Side == 0 { // that on which it began does not count
		ahead -= section.Period
	}
	event.Part = saturate(float32((ahead - near.Gain) / (far.Gain - near.Gain)))
	// A line that begins on it may first move away. One that has landed on a curved one can be further off than Touch.
	if stands := abs32(line.Side) == atCrossing; short.Size == 0 && (stands || abs64(ahead) <= section.Touch) {
		tangent := job.alongTangent(line, velocity.times(long.Size)).Gain
		event.Part = greater(returnOf(float32(tangent/far.Gain), 1), event.Part)
		if stands && event.Part <= closeEnough { // it must move before it crosses back, as MostSlots assumes
			event.Part = 0.5
		}
	}
	return event
}

// cross counts the crossing on which a line has arrived.
func (job *Job) cross(line *Line, upward bool) {
	line.Side = pick(upward, atCrossing, -atCrossing)
	line.Crossings++
}

// crossAtEnd counts a crossing where a line has ended on a face, a surface or its seed, and that lies on the section.
// move is along its tangent.
func (job *Job) crossAtEnd(line *Line, move Vector) {
	stop := line.State.Stop
	if !job.Uses(CutsAtSection) || stop != flow.StopBoundary && stop != flow.StopSurface && stop != flow.StopClosed {
		return
	}
	p := job.alongTangent(line, move)
	if abs64(p.Distance) <= float64(16*job.Section.Touch) && job.Section.crosses(line, p) && abs32(line.Side) == 1 {
		job.cross(line, line.Side < 0)
	}
}
