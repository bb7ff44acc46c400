package step

import "github.com/flowtrace/flowtrace/flow"

// StagnantMove is the share of a cell below which a float32 offset no longer changes.
const StagnantMove = 0x1p-24

// CarefulStep makes one try at a step of a running line: it moves the line, ends it, or leaves it Waiting.
// An Adaptive try may only shorten the next one.
func (job *Job) CarefulStep(line *Line) {
	if !job.Uses(Timed) {
		line.Mark.T = job.TimeOf(line)
	}
	if job.Uses(Unsteady) && !(line.Mark.T >= job.Window[0] && line.Mark.T <= job.Window[1]) {
		line.Mark.Stop = Waiting
		return
	}
	limit := job.limitReached(line)
	if limit != Running && line.Steps > 0 && !job.nearFace(&line.Mark.At) {
		line.Mark.Stop = limit
		return
	}
	var s Sampler
	s.Forget()
	first := s.carefulSlope(job, line.Mark.At.Cell, job.firstStage(line))
	switch {
	case s.missing && s.wants == 0 && limit != Running && line.Steps > 0:
		line.Mark.Stop = limit
	case s.halts(line):
	case job.Uses(Probing):
		s.visit(job, line.Mark.At.Cell, line.Mark.At.Offset, true)
		line.Seed.Offset = s.actual(job, s.stored(job, saturate(job.firstStage(line).When), true), true)
		line.Mark.Stop = flow.StopSteps
	case limit != Running:
		if !job.leaves(line, first.Move.times(line.Share)) {
			line.Mark.Stop = limit
		}
	case job.Uses(MinSpeed) && first.Speed < job.LeastSpeed:
		line.Mark.Stop = flow.StopStagnant
	default:
		job.stepOn(line, &s, &first)
	}
}

// halts stops a line for which the sampler had no answer, and reports whether it did.
func (s *Sampler) halts(line *Line) bool {
	if s.wants != 0 {
		line.Mark.Stop, line.Wants = Waiting, s.wants
	} else if s.missing {
		line.Mark.Stop = flow.StopMasked
	}
	return line.Mark.Stop != Running
}

func (job *Job) limitReached(line *Line) flow.Stop {
	switch {
	case job.Uses(Timed) && float64((job.deadline(line)-line.Mark.T)*line.Sign()) <= float64(job.Step*timeSlack):
		return flow.StopTime
	case !job.Uses(Timed) && job.outOfTime(line.Steps):
		return flow.StopTime
	case job.Uses(Measured) && job.LongEnough(line.Mark.Length):
		return flow.StopLength
	case line.Steps >= line.Limit:
		return flow.StopSteps
	}
	return Running
}

// nextPlan is Plan for any job.
func (job *Job) nextPlan(line *Line) Plan {
	if job.Uses(Timed) {
		return job.Plan(line)
	}
	plan := Plan{T: job.countedTime(line, line.Steps+1), Share: line.Share}
	if job.outOfTime(line.Steps + 1) {
		plan.Share = float32(job.LastShare * line.Share)
	}
	return plan
}

// stepOn is the step of a line that has reached no limit, and whose first slope is known.
func (job *Job) stepOn(line *Line, s *Sampler, first *Slope) {
	plan := job.nextPlan(line)
	if plan.Share == 0 {
		line.Mark.Stop = Waiting
		return
	}
	if !job.Uses(Unsteady) && first.Move.largest() == 0 {
		line.Mark.Stop = flow.StopStagnant
		return
	}
	trial := s.attemptCarefully(job, line, first, plan.Share)
	if job.Uses(Adaptive) && s.missing && s.wants == 0 {
		// Come as near to the missing values as the first step would, and to within half a cell.
		least := greater(job.LeastShare, lesser(0.5/job.inCells(&line.Mark.At, first.Move).largest(), 1))
		if abs32(plan.Share) > float32(least*1.001) {
			line.Share = float32(greater(float32(abs32(plan.Share)*0.5), least) * float32(line.Sign()))
			return
		}
	}
	if s.halts(line) {
		return
	}
	verdict := job.judgeCarefully(line, plan, &trial)
	if verdict.Accepted {
		if job.Stalls && (verdict.Lost || job.Uses(Normalizes) && job.dithers(&trial)) {
			line.Mark.Stop = flow.StopStagnant
			return
		}
		event := job.shorten(line, s, first, &trial)
		if s.halts(line) {
			return
		}
		event = job.cutAtSeed(line, &trial, event)
		if job.Uses(Meshed) {
			if event = job.cutAtSurface(line, s, first, &trial, event); s.halts(line) {
				return
			}
		}
		job.takeCut(line, plan, &trial, event)
	}
	if line.Mark.Stop == Running {
		line.Share = verdict.Next
	}
}

// judgeCarefully is Judge for any job, with the rules that no common step meets.
func (job *Job) judgeCarefully(line *Line, plan Plan, trial *Trial) Verdict {
	cells := job.inCells(&line.Mark.At, trial.Move)
	verdict := Verdict{Next: line.Share, Accepted: true, Lost: cells.largest() < StagnantMove}
	if job.Uses(Adaptive) {
		creeps := verdict.Lost && abs32(plan.Share) >= job.MostShare
		errors := job.inCells(&line.Mark.At, trial.Error)
		verdict = job.Judge(line, plan, cells, errors)
		verdict.Lost = verdict.Lost || creeps
		if job.Stalls && !job.Uses(Normalizes) && settled(cells, errors) {
			verdict.Accepted, verdict.Lost = true, true
		}
		if job.Uses(Meshed) && job.nearSurface(&line.Mark.At, trial.Move) != 0 {
			job.keepShort(line, abs32(plan.Share), cells.largest(), &verdict)
		}
	}
	return verdict
}

// takeCut takes a trial that has been cut at an event, if it met one.
func (job *Job) takeCut(line *Line, plan Plan, trial *Trial, event Event) {
	if trial.Share != 0 {
		landing := job.landWithin(&line.Mark.At, trial.Move)
		job.take(line, trial, &landing)
		if trial.Share == plan.Share {
			line.Mark.T = plan.T
		} else {
			line.Mark.T += float64(float64(trial.Share) * job.Step)
		}
	}
	switch event.Stop {
	case flow.StopBoundary:
		job.putOnFace(line, event.Axis, event.Upper)
	case flow.StopLength:
		// After a whole step the next try ends the line, since another reason may come first.
		line.Mark.Length = job.MaxLength
		if trial.Share != plan.Share {
			line.Mark.Stop = flow.StopLength
		}
	default:
		line.Mark.Stop = event.Stop
	}
}
