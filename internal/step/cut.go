package step

import "github.com/flowtrace/flowtrace/flow"

// A Cut is one careful step under way: it finds the first event, and takes the line there.
// It asks its caller for each trial, so that a vector path can work them out among those of other lines.
// The line keeps its place until the cut is done, so the caller may drop a cut and begin again.
type Cut struct {
	// Size is that of the trial that it needs next.
	Size  float32
	phase phase
	// trials counts those of this phase.
	trials int32

	plan Plan
	// next is the line's Size afterwards, velocity the first slope in grid units, and whole the uncut move.
	next            float32
	velocity, whole Vector
	// short meets no event, and long meets event. In the end long is the step.
	short, long Trial
	event       Event
	// extent is the largest move of the whole trial, or 1 if that is less. chord is the size with which bending began.
	extent, chord float32

	// stay is that of the step once it is done.
	stay Stay
}

type phase int32

const (
	done       phase = iota
	judging          // it needs the whole step
	bracketing       // it closes in on an event of firstEvent
	bending          // it follows a curved step up to a mesh
	moving
	grazing // it looks whether an Adaptive step was outside between its ends
)

// Done reports whether the step is over.
func (cut *Cut) Done() bool { return cut.phase == done }

// BeginCut starts the step of a line that [Job.Rests] has let go on, and whose first slope is known.
func (job *Job) BeginCut(line *Line, try *Try) Cut {
	size := job.proposedSize(line, try)
	plan, velocity := job.plan(line, size), job.velocity(try)
	limit, stop := job.limitReached(line), job.stopsAtStart(line, &try.First)
	switch {
	case limit != Running:
		if !job.leaves(line, velocity.times(size)) {
			line.State.Stop = limit
		}
		job.crossAtEnd(line, velocity.times(size))
	case stop != Running:
		line.State.Stop = stop
	case plan.Size == 0:
		line.State.Stop = Waiting
	case !job.Uses(Unsteady|Diffuses) && velocity.largest() == 0:
		line.State.Stop = flow.StopStagnant
	default:
		return Cut{Size: plan.Size, phase: judging, plan: plan, velocity: velocity}
	}
	return Cut{}
}

// Continue gives a cut the trial that it asked for, which it may overwrite.
func (job *Job) Continue(cut *Cut, line *Line, payload *Payload, trial *Trial) {
	if cut.phase == judging {
		job.accept(cut, line, trial)
	}
	if job.mayGraze() && (cut.phase == grazing || cut.phase == bracketing && cut.trials == 0) {
		job.graze(cut, line, trial)
	}
	if cut.phase == bracketing {
		job.bracket(cut, line, trial)
	}
	if cut.phase == bending && job.Uses(StopsAtMeshes) {
		job.bend(cut, line, trial)
	}
	if cut.phase == moving {
		job.finish(cut, line, payload)
	}
}

// doesWithout reports whether a cut can go on without its trial, for which a sampler has failed.
func (job *Job) doesWithout(cut *Cut, line *Line, s *Sampler) bool {
	switch {
	case cut.phase == judging && job.Uses(LocalSteps) && job.shrinksLocal(line, cut.Size, s.farthest, s.frame.lost),
		cut.phase == judging && job.Uses(Adaptive) && job.shrinks(line, cut.Size, cut.velocity, s.frame.lost),
		job.Uses(Adaptive) && cut.phase == grazing && job.shrinks(line, cut.plan.Size, cut.velocity, s.frame.lost):
		cut.phase = done
	case cut.phase == bending:
		cut.phase = moving // the chord's answer stands
	default:
		return false
	}
	return true
}

func (job *Job) accept(cut *Cut, line *Line, whole *Trial) {
	verdict := job.judgeCarefully(line, cut.plan, whole)
	if job.Uses(Staggered) {
		whole.cutAtExit()
	}
	if job.Uses(Adaptive) && job.Uses(CutsAtSection) && verdict.Accepted {
		landing := job.landOf(&line.State.At, whole)
		part := job.sectionApex(line, cut.velocity, whole, &landing)
		if size := float32(whole.Size * part); part < 1 && abs32(size) >= job.Control.MinSize {
			verdict.Accepted, verdict.Next = false, size
		}
	}
	cut.phase = done
	if !verdict.Accepted {
		line.Size = verdict.Next
	} else if line.State.Stop = job.stopsAfter(whole, verdict); line.State.Stop == Running {
		cut.phase, cut.next, cut.extent = bracketing, verdict.Next, lesser(whole.Move.largest(), 1)
		cut.whole = whole.Move
	}
}

// graze asks for a trial up to each apex near a face. It leaves in trial the one with which bracketing begins:
// the first that ends outside, or else the whole step, so that a line that stays inside is not changed.
func (job *Job) graze(cut *Cut, line *Line, trial *Trial) {
	at, after := &line.State.At, float32(0)
	if cut.phase != grazing {
		cut.long = *trial
	} else if after = trial.Size; job.faceEvent(at, cut.velocity, &cut.short, trial).Stop != Running {
		cut.phase = bracketing
		return
	}
	cut.phase, cut.Size = grazing, job.nextApex(at, cut.velocity, &cut.long, after)
	if cut.Size == cut.long.Size {
		cut.phase, *trial = bracketing, cut.long
	}
}

const (
	// A step is close enough to be finished by a straight line when so little of it is in doubt.
	closeEnough  = 0x1p-10
	mostBrackets = 16
)

// bracket is the method of false position on the step's size, halving now and then where that is slow.
func (job *Job) bracket(cut *Cut, line *Line, trial *Trial) {
	if met := job.firstEvent(line, cut.velocity, &cut.short, trial); met.Stop != Running || cut.trials == 0 {
		cut.long, cut.event = *trial, met
	} else {
		cut.short = *trial
		cut.event = job.firstEvent(line, cut.velocity, &cut.short, &cut.long)
	}
	if part := cut.event.Part; cut.event.Stop != Running {
		doubt := float32(lesser(part, 1-part) * cut.long.Move.minus(cut.short.Move).largest())
		if cut.trials < mostBrackets && !(doubt <= float32(closeEnough*cut.extent)) {
			cut.Size = lerp(cut.short.Size, cut.long.Size, pick(cut.trials%4 == 3, 0.5, part))
			cut.trials++
			return
		}
		if job.mayGraze() && job.overshoots(cut, line) {
			line.Size = float32(greater(float32(abs32(cut.plan.Size)*0.5), job.Control.MinSize) * line.sign())
			cut.phase = done
			return
		}
		cut.long = job.between(&cut.short, &cut.long, part)
	}
	cut.event = job.chordEvent(line, cut)
	cut.long, cut.phase = job.partOf(line, &cut.long, cut.event.Part), moving
	if job.Uses(StopsAtMeshes) {
		cut.phase, cut.trials, cut.chord = bending, 0, cut.long.Size
	}
}

// overshoots reports whether an Adaptive step met its face only by being too long, and can be shortened.
// If the exit is real, a shorter step finds it again.
func (job *Job) overshoots(cut *Cut, line *Line) bool {
	return cut.event.Stop == flow.StopBoundary && abs32(cut.plan.Size) > float32(job.Control.MinSize*sizeSlack) &&
		job.besideWall(line, cut.event.Axis, cut.event.Upper, cut.plan.Size)
}

const (
	// A step that ends less than this from its tangent, in grid units, lies within a quarter of it from its chord.
	straightEnough = 0x1p-11
	// A shorter step is drawn out by overshoot, so that it still meets the surface, up to mostBends times.
	overshoot, mostBends = 1.25, 3
)

// bend cuts the step where it meets a mesh. Its chord decides whether it does, which is watertight.
// A curved step is then taken again up to there, so that the end lies on the line as well as on the triangle.
func (job *Job) bend(cut *Cut, line *Line, shorter *Trial) {
	candidate, first := cut.long, cut.trials == 0
	cut.phase = moving
	if !first {
		candidate = job.partOf(line, shorter, lesser(overshoot, cut.chord/cut.long.Size))
		if !job.land(&line.State.At, candidate.Move).Inside {
			return
		}
	}
	hit := job.meet(line, candidate.Move, first && cut.event.Stop == flow.StopBoundary)
	if hit.Surface == 0 {
		return
	}
	before := cut.long.Size
	straight := first && !job.Uses(Warped) &&
		candidate.Move.minus(cut.velocity.times(before)).largest() < straightEnough
	cut.long = job.partOf(line, &candidate, saturate(float32(hit.Part)))
	cut.Size, cut.event = cut.long.Size, Event{Stop: flow.StopSurface, Surface: hit.Surface}
	settled := cut.Size == 0 || abs32(cut.Size-before) <= float32(closeEnough*abs32(before))
	if !straight && !settled && cut.trials < mostBends {
		cut.phase = bending
		cut.trials++
	}
}

func (job *Job) finish(cut *Cut, line *Line, payload *Payload) {
	trial, whole := &cut.long, cut.long.Size == cut.plan.Size
	if trial.Size != 0 || job.Uses(Staggered) && cut.event.Stop == Running {
		landing := job.landWithin(&line.State.At, trial.Move)
		if job.Uses(Staggered) {
			landing = job.landInCell(&line.State.At, trial)
		}
		if job.Uses(Deposits) {
			cut.stay = job.stay(line, trial, &landing)
		}
		job.move(line, trial, &landing)
		job.carry(payload, trial)
		job.reachTime(line, job.timeAfter(line, cut.plan, trial))
	}
	if job.arrive(line, cut.event, whole); line.State.Stop == Running {
		line.Size = cut.next
	}
	job.crossAtEnd(line, cut.velocity.times(cut.plan.Size))
	cut.phase = done
}
