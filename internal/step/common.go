package step

// A Try is what a common step works out on its way. Where it hands the line back, a Cut can go on from there.
type Try struct {
	// Size, if it is not 0, asks for a trial of that size, and for no step.
	Size  float32
	First Slope
	// With Warped, PolarCaps or Staggered, Velocity has the first slope in grid units,
	// and Cells the most that it crosses.
	Velocity Vector
	Cells    float32
	Trial    Trial
	// Stay is that of the step, if it was taken, and the job Deposits.
	Stay Stay
}

// velocity returns the first slope of a try in grid units.
func (job *Job) velocity(try *Try) Vector {
	if job.Uses(Warped | PolarCaps) {
		return try.Velocity
	}
	return try.First.Move.scaled(job.paces(1))
}

// Exact reports whether careful samples would have given the same, and a Cut needs no others.
func (job *Job) Exact(line *Line, try *Try) bool {
	trial := &try.Trial
	return trial.Move.finite() && trial.Move.largest() < FarthestWrap && trial.Error.finite() &&
		finite(trial.Excess) && finite(try.First.Speed) && job.finiteGains(trial) && !job.inCap(&line.State.At) &&
		!job.mayBeAground(line, &try.First) && !job.outruns(try) &&
		!job.mayCircle(&line.State.At, trial)
}

// TryStep makes one try at a step of a running line, and reports whether that went as most do.
// If not, it leaves the line as it was. A Controlled try may only shorten the next one.
func (job *Job) TryStep(line *Line, payload *Payload, s *Sampler, try *Try) bool {
	at, trial := &line.State.At, &try.Trial
	s.begin(job, line, false, try)
	s.beginPayload(job, line, payload, false)
	plan := job.planCommon(line, job.proposedSize(line, try))
	*trial = s.attempt(job, line, &try.First, pick(try.Size != 0, try.Size, plan.Size), false)
	taken := *trial
	if job.Uses(Staggered) {
		taken.cutAtExit()
	}
	landing := job.landOf(at, &taken)
	common, end := job.takes(line, plan, try, &taken, &landing), landing
	if job.Uses(Diffuses) && common {
		end = s.kicked(job, line, taken.Move, &landing, job.kickSize(plan, &taken))
		common = end.Inside
	}
	moves := common
	if job.Uses(Controlled) {
		verdict := job.judge(line, plan, trial)
		if job.Uses(Adaptive) {
			common = common && trial.Error.finite() && (!verdict.Accepted || !verdict.Lost)
			velocity := job.velocity(try)
			common = common && (!job.mayGraze() || !job.grazesFace(at, velocity, trial))
			common = common && (!job.Uses(CutsAtSection) || job.sectionApex(line, velocity, &taken, &landing) == 1)
		} else {
			common = common && finite(trial.Excess)
		}
		moves, line.Size = common && verdict.Accepted, pick(common, verdict.Next, line.Size)
	}
	if job.Uses(Deposits) {
		try.Stay = job.stay(line, &taken, &landing)
		try.Stay.Ticks = [2]float32{pick(moves, try.Stay.Ticks[0], 0), pick(moves, try.Stay.Ticks[1], 0)}
	}
	if moves {
		s.follow(job, at, &end)
		job.commit(line, plan, &taken, &end)
		job.carry(payload, trial)
	}
	return common
}

// planCommon is Job.plan for a common step, which is never the last of a time limit's equal ones.
func (job *Job) planCommon(line *Line, size float32) Plan {
	if job.Uses(UnequalSteps) {
		return job.planUnequal(line, size)
	}
	return Plan{Size: size}
}

// takes reports whether a try that takes this much of its trial is a common one, but for the control of its size.
func (job *Job) takes(line *Line, plan Plan, try *Try, taken *Trial, landing *Landing) bool {
	return landing.Inside && try.Size == 0 && (!job.Uses(UnequalSteps) || plan.Size != 0) &&
		job.finiteGains(&try.Trial) && (!job.Uses(eventsNeedSpeed) || finite(try.First.Speed)) &&
		job.stopsAtStart(line, &try.First) == Running && !job.mayMeetEvent(line, try.Trial.Move, taken, landing) &&
		!job.passesPole(&line.State.At, try.First.Move, &try.Trial) && !job.mayBeAground(line, &try.First) &&
		!job.outruns(try) && !job.mayCircle(&line.State.At, &try.Trial)
}

// commit takes the line along a common step.
func (job *Job) commit(line *Line, plan Plan, trial *Trial, landing *Landing) {
	job.move(line, trial, landing)
	if job.Uses(Staggered) {
		job.reachTime(line, job.timeAfter(line, plan, trial))
	} else if job.Uses(UnequalSteps) {
		job.reachTime(line, plan.T)
	}
}

// CommonStep is TryStep for a caller that leaves every line that is handed back to CarefulStep.
func (job *Job) CommonStep(line *Line, payload *Payload, s *Sampler) bool {
	var try Try
	common := !job.Uses(Probing) && job.TryStep(line, payload, s, &try)
	if job.Uses(Deposits) {
		job.Deposit(&try.Stay)
	}
	return common
}

// RunCommon makes up to tries common tries at a running line, and keeps its points.
// It returns the number of tries left, which is above 0 if the line needs a careful step.
func (job *Job) RunCommon(line *Line, payload *Payload, tape *Tape, place int64, tries int32) int32 {
	var s Sampler
	s.Forget()
	for ; tries > 0; tries-- {
		if !job.CommonStep(line, payload, &s) {
			return tries
		}
		job.KeepIfDue(line, tape, place)
	}
	return tries
}
