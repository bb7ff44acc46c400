package step

// A GPU's lanes all do the same. If each fetched a cell as soon as it needed one, the whole warp would fetch at
// nearly every other stage. So a round has one fetch, and then a fixed run of stages with no branch between them.
// A lane is on while its line stays in that cell; after that it computes along, and keeps nothing.
// The bits are those of TryStep.

// Roundless are the features whose jobs take RunCommon instead.
const Roundless = Adaptive | Uncached | Probing | Warped | LocalSteps | Payloads | Staggered | Diffuses

// A line ends up to three steps in a round, or two where longStages make an idle lane cost more than a fetch.
const (
	stepsInRound = 3
	longStages   = UnitSamples | Unsteady | Uneven | GeometryFeatures | carriedFeatures | EventFeatures | Keeps |
		Deposits
)

// A stride is an RK4 step that is under way.
type stride struct {
	plan       Plan
	parts      Parts
	first, sum Slope
	// next is the stage to come, and stages counts those done, four for each step.
	next   Stage
	stages int32
}

// RunRounds gives a running line so many rounds of common RK4 steps, and keeps its points.
// It reports whether the line needs a careful step. A step that is left half done begins again next time.
// parts are those of a step in the job's direction. As constants, they spare a GPU registers and their reads.
func (job *Job) RunRounds(line *Line, tape *Tape, place int64, rounds int32, parts Parts) bool {
	var s Sampler
	if job.Uses(BothWays) {
		parts = job.PartsOf(line.Size)
	}
	step := stride{parts: parts, next: job.firstStage(line)}
	step.begin(job, line)
	for on := false; rounds > 0; rounds-- {
		if !on {
			if step.stages&3 == 0 && step.stages > 0 && !step.land(job, line, tape, place) {
				return true
			}
			on = step.enter(job, line, &s)
		}
		on = step.run(job, line, &s, tape, place, on)
	}
	return false
}

func (step *stride) begin(job *Job, line *Line) {
	if step.plan = job.planCommon(line, line.Size); job.Uses(UnequalSteps) {
		step.parts = job.PartsOf(step.plan.Size)
	}
}

// land ends a step in another cell than that of its last stage, which is rare, if it reports that it is a common one.
func (step *stride) land(job *Job, line *Line, tape *Tape, place int64) bool {
	try := Try{First: step.first, Trial: job.trialOf(&step.sum, &step.parts)}
	end := job.land(&line.State.At, try.Trial.Move)
	if !job.takes(line, step.plan, &try, &try.Trial, &end) {
		return false
	}
	step.finish(job, line, &try.Trial, &end, tape, place)
	step.next = job.firstStage(line)
	return true
}

func (step *stride) finish(job *Job, line *Line, trial *Trial, end *Landing, tape *Tape, place int64) {
	if job.Uses(Deposits) {
		stay := job.stay(line, trial, end)
		job.Deposit(&stay)
	}
	job.commit(line, step.plan, trial, end)
	job.KeepIfDue(line, tape, place)
	step.begin(job, line)
}

// enter fetches the cell of the next stage, and reports whether the second or the fourth can follow there.
// Lines nearly always enter a cell at one of these, where their time moves on.
func (step *stride) enter(job *Job, line *Line, s *Sampler) bool {
	s.enter(job, line.State.At.Cell, step.next.Offset)
	if step.stages&1 == 1 {
		return true
	}
	if step.stages&3 == 0 {
		return step.stage(job, line, s, 0, true)
	}
	return step.stage(job, line, s, 2, true)
}

// run takes the line on from its second or fourth stage, and reports whether the sampler still holds the next.
func (step *stride) run(job *Job, line *Line, s *Sampler, tape *Tape, place int64, held bool) bool {
	cell, steps, entered := line.State.At.Cell, line.Steps, s.fraction
	joins, on := both(held, step.stages&3 == 3), both(held, step.stages&3 == 1)
	for i := range stepsInRound {
		if i == stepsInRound-1 && job.Uses(longStages) {
			break
		}
		on = step.stage(job, line, s, 2, step.stage(job, line, s, 1, on))
		if i == 0 {
			s.fraction.setIf(joins, entered)
			on = on != joins
		}
		on = step.landHere(job, line, s, tape, place, step.stage(job, line, s, 3, on))
		on = step.stage(job, line, s, 0, on)
	}
	line.State.At.Cell.setIf(line.Steps == steps, cell)
	return on
}

// landHere ends a step in the sampler's cell, if it reports that it is a common one that ends there.
// It gives the line that cell in any case, which spares a GPU a choice at every step, unless the old is needed.
func (step *stride) landHere(job *Job, line *Line, s *Sampler, tape *Tape, place int64, on bool) bool {
	try := Try{First: step.first, Trial: job.trialOf(&step.sum, &step.parts)}
	offset := line.State.At.Offset.plus(try.Trial.Move)
	// The count is always above 0. Unless it is used here, the driver puts off all counting, and spills predicates.
	on = both(both(on, step.stages > 0), s.holds(job, offset))
	end := s.landing(offset)
	on = both(on, both(job.takes(line, step.plan, &try, &try.Trial, &end), !job.leavesBrick(&line.State.At, &end.At)))
	if s.shift, s.turns = (Vector{}), (Vector{}); !job.Uses(CutsAtSection | Deposits) {
		line.State.At.Cell = s.cell
	}
	if on {
		step.finish(job, line, &try.Trial, &end, tape, place)
	}
	return on
}

// stage samples where the sampler is. It reports whether the lane is on, and the sampler holds the stage to come.
func (step *stride) stage(job *Job, line *Line, s *Sampler, number int, on bool) bool {
	stage, sum := step.next, step.sum
	if stage.First = false; number == 0 {
		stage = job.firstStage(line)
	}
	var slope Slope
	s.slopeHere(job, line.State.At.Cell, &stage, false, &slope)
	job.weigh(&sum, &slope, number, step.plan.Size)
	step.sum.setIf(on, &sum)
	countIf(on, &step.stages)
	if number == 3 {
		return on
	}
	if number == 0 {
		step.first.setIf(on, &slope)
		slope.Move = step.sum.Move // the same where the lane is on, and so it is computed in place
	}
	stage = job.stageAfter(line, line.State.At.Offset, &slope, number, &step.parts)
	step.next.Offset.setIf(on, stage.Offset)
	setIf(on, &step.next.When, stage.When)
	return both(on, s.holds(job, step.next.Offset))
}

func (v *Vector) setIf(on bool, to Vector) {
	for a := range 3 {
		setIf(on, &v[a], to[a])
	}
}

func (slope *Slope) setIf(on bool, to *Slope) {
	slope.Move.setIf(on, to.Move)
	slope.Tangent.setIf(on, to.Tangent)
	setIf(on, &slope.Speed, to.Speed)
	for i := range carriedValues {
		setIf(on, &slope.Rates[i], to.Rates[i])
	}
}
