package step

import "github.com/flowtrace/flowtrace/flow"

// CarefulStep makes one try at a step of a running line: it moves the line, ends it, or leaves it Waiting.
// A Controlled try may only shorten the next one.
func (job *Job) CarefulStep(line *Line, payload *Payload) {
	if job.Rests(line) {
		return
	}
	var s Sampler
	var try Try
	s.Forget()
	s.begin(job, line, true, &try)
	s.beginPayload(job, line, payload, true)
	if limit := job.limitReached(line); s.fails() && s.absent == 0 && limit != Running && line.Steps > 0 {
		line.State.Stop = limit
		return
	}
	if !s.fails() && job.mayBeAground(line, &try.First) {
		s.missing = s.aground(job, &line.State.At)
	}
	if s.halts(line) {
		return
	}
	if job.Uses(Probing) {
		line.Seed.Offset = job.probe(line)
		line.State.Stop = flow.StopSteps
		return
	}
	before := *line
	cut := job.BeginCut(line, &try)
	for !cut.Done() {
		trial := s.attempt(job, line, &try.First, cut.Size, true)
		if at := &line.State.At; job.inCap(at) && cut.phase == judging && !s.frame.inCap && s.absent == 0 &&
			(s.missing || job.passesPole(at, try.First.Move, &trial)) {
			s.missing = false
			s.frame.openInCap(job, at)
			s.begin(job, line, true, &try)
			s.beginPayload(job, line, payload, true)
			cut = job.BeginCut(line, &try)
			continue
		}
		if cut.phase == judging && s.held.largest() == 0 && job.mayCircle(&line.State.At, &trial) {
			if s.hold(job, line, &trial); s.held.largest() != 0 {
				try.First.Move = try.First.Move.minus(try.First.Move.scaled(s.held))
				continue
			}
		}
		if goesOn := s.fails() && s.absent == 0 && job.doesWithout(&cut, line, &s); !goesOn && s.halts(line) {
			return
		}
		job.Continue(&cut, line, payload, &trial)
	}
	job.Conclude(&cut, &before, line)
}

// Conclude follows a cut that is done, and found its line as before: it gives the kick, and deposits the stay.
func (job *Job) Conclude(cut *Cut, before, line *Line) {
	if job.Uses(Diffuses) && line.Steps > before.Steps && line.State.Stop == Running {
		var s Sampler
		if s.kickCarefully(job, before, line, cut.long.Move, job.kickSize(cut.plan, &cut.long)); s.absent != 0 {
			*line = *before
			s.halts(line)
			return
		}
	}
	if job.Uses(Deposits) {
		job.Deposit(&cut.stay)
	}
}

// probe returns the field's own vector where a line is.
func (job *Job) probe(line *Line) Vector {
	var s Sampler
	s.Forget()
	stage := job.firstStage(line)
	s.reach(job, line.State.At, true)
	return job.Reported(&line.State.At, s.Velocity(job, stage.When, true))
}

// Rests is the start of a careful step. It ends a line, or leaves it Waiting, where that needs no sample,
// and reports whether it did.
func (job *Job) Rests(line *Line) bool {
	state := &line.State
	state.T = job.TimeOf(line)
	if job.Uses(Unsteady) && !(state.T >= job.Window[0] && state.T <= job.Window[1]) {
		state.Stop = Waiting
	} else if limit := job.limitReached(line); limit != Running && line.Steps > 0 && !job.nearFace(&state.At) {
		state.Stop = limit
	}
	return state.Stop != Running
}

// halts stops a line for which the sampler had no answer, and reports whether it did.
func (s *Sampler) halts(line *Line) bool {
	if s.absent != 0 {
		line.State.Stop, line.Brick = Waiting, s.absent
	} else if s.missing {
		line.State.Stop = flow.StopMasked
	} else if s.frame.lost {
		line.State.Stop = flow.StopFolded
	}
	return line.State.Stop != Running
}

// RunCareful makes one careful try at a running line, and keeps its point.
func (job *Job) RunCareful(line *Line, payload *Payload, tape *Tape, place int64) {
	job.CarefulStep(line, payload)
	if job.Uses(Keeps) {
		job.Keep(line, tape, place)
	}
}
