package step

import "github.com/flowtrace/flowtrace/flow"

// This file lists the stop rules, by what they need in order to decide:
//
//	limitReached  only the line
//	stopsAtStart  the field at the step's start
//	stopsAfter    the whole trial, which is then not taken
//	firstEvent    two trials, between which a Cut finds the place
//	chordEvent    the chord of the step that is left
//
// A new rule goes into one of them, under a feature of its own, with its numbers in Limits.
// Common steps test stopsAtStart themselves. For the others, mayMeetEvent must hold wherever the rule might apply.
// A face that an Adaptive step passes only between its ends is found by Job.graze, wherever grazesFace holds.

// The features of events.
const (
	StopsSlow       Features = firstEventFeature << iota // lines stop below Limits.Speed
	StopsClosed                                          // lines stop where they come back to their seed
	StopsAtMeshes                                        // lines stop at the job's Surfaces
	CutsAtSection                                        // steps end where they cross the job's Section
	CurvedSection                                        // and its height is not linear in grid units
	CutsAtIntervals                                      // steps end at the multiples of the job's Interval

	// eventsNeedSpeed are those that need Slope.Speed.
	eventsNeedSpeed = StopsSlow
)

// Limits are the numbers of the stop rules.
type Limits struct {
	// Time and Length are Unlimited where there is none.
	Time, Length float64
	// Steps is the limit of seeds that have none of their own.
	Steps int32
	// Crossings is that of the Section at which lines end.
	Crossings int32
	// TimeSteps equal steps use up Time, and the last has LastSize.
	TimeSteps int32
	LastSize  float32
	Speed     float32
	// Move is the least that a common step moves, in grid units.
	Move float32
	// Stagnates says that a line that hardly moves is stagnant. Under a time limit only one at an exact zero is.
	Stagnates bool
}

const (
	// Unlimited stands for no limit on time or length.
	Unlimited = 1e308
	// StagnantMove is the fraction of a cell below which a float32 offset no longer changes.
	StagnantMove = 0x1p-24
	// lengthSlack is the part of the length limit within which a line has reached it: the rounding of float32 steps.
	lengthSlack = 0x1p-21
	// justPast is a part of a step.
	justPast = 0x1p-4
)

// An Event is what a step meets on its way. Its Stop is Running where there is none.
type Event struct {
	// Part is how far between two trials, or along a chord, it lies.
	Part float32
	// Axis and Upper name the face, for StopBoundary. StopCrossings stands for any crossing, which leads Upper or not.
	Axis  int32
	Upper bool
	Stop  flow.Stop
	// Surface is the mesh plus 1, for StopSurface.
	Surface uint16
}

// mayMeetEvent is a cheap test for a step that lands within the domain. Saying yes in vain is only slow.
// whole is the move before it was cut at a cell's face.
func (job *Job) mayMeetEvent(line *Line, whole Vector, trial *Trial, landing *Landing) bool {
	move, least := trial.Move, job.Limits.Move
	meets := both(abs32(whole[0]) < least, both(abs32(whole[1]) < least, abs32(whole[2]) < least))
	meets = either(meets, line.Steps >= min(line.MaxSteps, job.Limits.TimeSteps-1))
	meets = either(meets, job.Uses(UnitSamples) && job.cancels(trial))
	meets = either(meets, job.hops(line, trial))
	meets = either(meets, job.Uses(StopsClosed) && job.inCap(&line.State.At))
	meets = either(meets, job.Uses(CutsAtSection) &&
		either(line.Crossings >= job.Limits.Crossings, job.Section.crosses(line, job.passage(line, move, landing))))
	meets = meets || job.Uses(CarriesLength) && job.longEnough(job.carriedAfter(line, trial, Length))
	meets = meets || job.Uses(StopsClosed) && rarely(job.nearSeed(line, move)) &&
		(job.Uses(Warped) || job.closes(line, move) > 0)
	return meets || job.Uses(StopsAtMeshes) && (job.crossesSeam(landing) || job.MayCross(&line.State.At, move))
}

func (job *Job) limitReached(line *Line) flow.Stop {
	switch {
	case job.Uses(CutsAtSection) && line.Crossings >= job.Limits.Crossings:
		return flow.StopCrossings
	case job.Uses(UnequalSteps) && job.pastDeadline(line), !job.Uses(UnequalSteps) && job.outOfTime(line.Steps):
		return flow.StopTime
	case job.Uses(CarriesLength) && job.longEnough(line.State.Carried[Length]):
		return flow.StopLength
	case line.Steps >= line.MaxSteps:
		return flow.StopSteps
	}
	return Running
}

func (job *Job) stopsAtStart(_ *Line, first *Slope) flow.Stop {
	if job.Uses(StopsSlow) && first.Speed < job.Limits.Speed {
		return flow.StopStagnant
	}
	return Running
}

func (job *Job) stopsAfter(trial *Trial, verdict Verdict) flow.Stop {
	if job.Limits.Stagnates && (verdict.Lost || job.Uses(UnitSamples) && job.cancels(trial)) {
		return flow.StopStagnant
	}
	return Running
}

// firstEvent returns the event that comes first between a trial that meets none and a longer one.
func (job *Job) firstEvent(line *Line, velocity Vector, short, long *Trial) Event {
	event := job.exitEvent(&line.State.At, long)
	if !job.Uses(Staggered) {
		event = job.faceEvent(&line.State.At, velocity, short, long)
	}
	if job.Uses(CarriesLength) {
		event = earlier(event, job.lengthEvent(line, short, long))
	}
	if job.Uses(CutsAtSection) {
		event = earlier(event, job.crossingEvent(line, velocity, short, long))
	}
	return event
}

// earlier prefers the first event, unless the second clearly comes before it.
func earlier(first, second Event) Event {
	if second.Stop != Running && (first.Stop == Running || float32(second.Part*(1+onFace)) < first.Part) {
		return second
	}
	return first
}

// chordEvent returns the event on a step's chord, or else the one at its end, with a Part of 1.
// Meshes come after it, since they need trials of their own.
func (job *Job) chordEvent(line *Line, cut *Cut) Event {
	move, atEnd := cut.long.Move, cut.event
	if job.Uses(StopsClosed) {
		// A crossing must not shrink the distance within which a line closes.
		crosses := job.Uses(CutsAtSection) && atEnd.Stop == flow.StopCrossings
		if crosses {
			move = cut.whole
		}
		var part float32
		if job.inCap(&line.State.At) || job.Uses(Warped) && job.nearSeed(line, move) {
			part = job.closesInSpace(*line, move)
		} else if !job.Uses(Warped) {
			part = job.closes(line, move)
		}
		// The next step might not see a seed that lies just past the crossing.
		if share := cut.long.Size / cut.plan.Size; crosses && part > 0 {
			part = pick(part <= share+justPast, part/share, 0)
		}
		if part > 0 && (part < 1 || atEnd.Stop == Running || crosses) {
			return Event{Part: lesser(part, 1), Stop: flow.StopClosed}
		}
	}
	atEnd.Part = 1
	return atEnd
}

// arrive applies an event to a line that has just moved onto it. whole says that the step was not cut.
func (job *Job) arrive(line *Line, event Event, whole bool) {
	switch event.Stop {
	case flow.StopBoundary:
		job.putOnFace(line, event.Axis, event.Upper)
	case flow.StopLength:
		// After a whole step the next try ends the line, since another reason may come first.
		line.State.Carried[Length] = job.Limits.Length
		if !whole {
			line.State.Stop = flow.StopLength
		}
	case flow.StopSurface:
		line.State.Stop, line.State.Surface = flow.StopSurface, event.Surface
	case flow.StopCrossings:
		job.cross(line, event.Upper)
	default:
		line.State.Stop = event.Stop
	}
}

// cancels reports whether the unit vectors of the stages cancel, so that the line gets nowhere.
// Testing for a reversal instead would kill lines that run along a converging sheet.
func (job *Job) cancels(trial *Trial) bool {
	const shortestMean = 0.5
	mean := job.tangential(trial.Tangent)
	return mean.dot(mean) < shortestMean*shortestMean
}

func (job *Job) longEnough(length float64) bool {
	return length >= float64(job.Limits.Length*(1-lengthSlack))
}

func (job *Job) lengthEvent(line *Line, short, long *Trial) Event {
	near, far := job.carriedAfter(line, short, Length), job.carriedAfter(line, long, Length)
	switch {
	case !job.longEnough(far):
		return Event{}
	case far > float64(job.Limits.Length*(1+lengthSlack)):
		return Event{Part: saturate(float32((job.Limits.Length - near) / (far - near))), Stop: flow.StopLength}
	}
	return Event{Part: 1, Stop: flow.StopLength}
}
