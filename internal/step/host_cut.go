package step

import "github.com/flowtrace/flowtrace/flow"

// A Cut is the careful step that meets a face, the length limit or the seed, or comes near a surface, with its trials left to
// the caller. Package simd works them out among those of other lines, at a tenth of the cost. It gives the bits of
// stepOn and shorten for a first trial to which no other rule of eventful applies, and must change with them.
type Cut struct {
	plan        Plan
	short, long Trial
	event       Event
	// next is the line's Share afterwards, and size the largest move of the first trial.
	next, size float32
	count      int32
}

// plain reports whether careful samples would have given the same trial.
func (trial *Trial) plain() bool {
	return trial.Move.finite() && trial.Move.largest() < farthestWrap && Vector{trial.Length, trial.Lapse, 0}.finite()
}

// BeginCut starts a cut from the trial of a line's next step. It reports false if that needs CarefulStep.
func (job *Job) BeginCut(cut *Cut, line *Line, trial *Trial) bool {
	*cut = Cut{plan: job.nextPlan(line), long: *trial, next: line.Share, size: trial.Move.largest()}
	if job.limitReached(line) != Running || cut.plan.Share != trial.Share || !trial.plain() ||
		job.Uses(Adaptive) && job.Uses(Meshed) && job.nearSurface(&line.Mark.At, trial.Move) != 0 {
		return false
	}
	if job.Uses(Adaptive) {
		verdict := job.Judge(line, cut.plan, job.inCells(&line.Mark.At, trial.Move), job.inCells(&line.Mark.At, trial.Error))
		if cut.next = verdict.Next; !verdict.Accepted {
			cut.long = Trial{}
			return true
		}
	}
	cut.event = job.firstEvent(line, &cut.short, &cut.long)
	return true
}

// Wants returns the share of the trial that the cut needs next, if it needs one.
func (cut *Cut) Wants() (share float32, more bool) {
	part := cut.event.Part
	doubt := float32(lesser(part, 1-part) * cut.long.Move.minus(cut.short.Move).largest())
	if cut.event.Stop == Running || cut.count >= mostCuts || doubt <= float32(closeEnough*lesser(cut.size, 1)) {
		return 0, false
	}
	if cut.count%4 == 3 {
		part = 0.5
	}
	return lerp(cut.short.Share, cut.long.Share, part), true
}

// Narrow gives a cut the trial that it Wants. It reports false if the step needs CarefulStep after all.
func (job *Job) Narrow(cut *Cut, line *Line, middle *Trial) bool {
	cut.count++
	if !middle.plain() {
		return false
	}
	if met := job.firstEvent(line, &cut.short, middle); met.Stop != Running {
		cut.long, cut.event = *middle, met
	} else {
		cut.short = *middle
		cut.event = job.firstEvent(line, &cut.short, &cut.long)
	}
	return true
}

// EndCut moves the line, or ends it, once the cut Wants no more. Nothing before it changes the line.
func (job *Job) EndCut(cut *Cut, line *Line) {
	line.Mark.T = job.TimeOf(line)
	if trial := cut.long; trial.Share != 0 {
		if cut.event.Stop != Running {
			trial = between(&cut.short, &cut.long, cut.event.Part)
		}
		event := job.cutAtSeed(line, &trial, cut.event)
		if job.Uses(Meshed) && job.meet(line, trial.Move, event.Stop == flow.StopBoundary).Surface != 0 {
			job.CarefulStep(line)
			return
		}
		job.takeCut(line, cut.plan, &trial, event)
	}
	if line.Mark.Stop == Running {
		line.Share = cut.next
	}
}
