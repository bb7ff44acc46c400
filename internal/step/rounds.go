package step

// A GPU's lanes all do the same. If each fetched a cell as soon as it needed one, the whole warp would fetch at
// nearly every other stage. So a round has one fetch, and then as many stages as stay in that cell;
// a lane that leaves it idles until the next round. The bits are those of TryStep.

// Roundless are the features whose jobs take RunCommon instead.
const Roundless = Adaptive | Uncached | Probing

// Rounds says how many a line gets, and the most whole steps in each, after the one that it takes up.
type Rounds struct{ Count, Steps int32 }

// A stride is an RK4 step that is under way.
type stride struct {
	plan Plan
	try  Try
	sum  Slope
	// next is the stage to come, and number its own from 0 to 3, or landing once all are done.
	next   Stage
	number int32
}

const landing = 4

// RunRounds gives a running line so many rounds of common RK4 steps, and keeps its points.
// It reports whether the line needs a careful step. A step that is left half done begins again next time.
func (job *Job) RunRounds(line *Line, tape *Tape, place int64, rounds Rounds) bool {
	var step stride
	for step.begin(job, line); rounds.Count > 0; rounds.Count-- {
		if step.number == landing {
			// This is rare: the step has ended in another cell than its last stage, or it is no common one.
			end := job.land(&line.State.At, step.try.Trial.Move)
			if !step.finish(job, line, &end) {
				return true
			}
			job.KeepIfDue(line, tape, place)
		}
		var s Sampler
		s.enter(job, line.State.At.Cell, step.next.Offset)
		// Lines nearly always enter a cell at the second or the fourth stage, where their time moves on.
		held := true
		if step.number == 0 {
			held = step.stage(job, line, &s, 0)
		} else if step.number == 2 {
			held = step.stage(job, line, &s, 2)
		}
		if held && step.number == 1 {
			held = step.stage(job, line, &s, 1) && step.stage(job, line, &s, 2)
		}
		if held && step.stage(job, line, &s, 3) {
			step.runOn(job, line, &s, tape, place, rounds.Steps)
		}
	}
	return false
}

// runOn lands a step in the sampler's cell, and goes on for as long as the line stays there, up to so many steps.
func (step *stride) runOn(job *Job, line *Line, s *Sampler, tape *Tape, place int64, steps int32) {
	end := s.landing(step.next.Offset)
	s.shift, s.turns = Vector{}, Vector{}
	for from := line.State.At; step.finish(job, line, &end); steps-- {
		job.KeepIfDue(line, tape, place)
		if job.leavesBrick(&from, &end.At) || !step.stage(job, line, s, 0) || steps == 0 ||
			!step.stage(job, line, s, 1) || !step.stage(job, line, s, 2) || !step.stage(job, line, s, 3) {
			return
		}
		end = s.landing(step.next.Offset)
	}
}

func (step *stride) begin(job *Job, line *Line) {
	step.plan, step.next, step.number = job.planCommon(line), job.firstStage(line), 0
}

// stage samples where the sampler is, and reports whether the sampler holds what comes next.
func (step *stride) stage(job *Job, line *Line, s *Sampler, number int) bool {
	var slope Slope
	step.next.First = number == 0
	s.slopeHere(job, line.State.At.Cell, &step.next, false, &slope)
	job.weigh(&step.sum, &slope, number, step.plan.Size)
	if number == 0 {
		step.try.First = slope
	}
	if step.number = int32(number) + 1; number < 3 {
		step.next = job.stageAfter(line, &slope, number, step.plan.Size)
	} else {
		step.try.Trial = job.trialOf(&step.sum, step.plan.Size)
		step.next.Offset = line.State.At.Offset.plus(step.try.Trial.Move)
	}
	return s.holds(job, step.next.Offset)
}

// finish takes the line to the step's end and begins the next, if it reports that the step is a common one.
func (step *stride) finish(job *Job, line *Line, end *Landing) bool {
	if !job.takes(line, step.plan, &step.try, end) {
		return false
	}
	job.commit(line, step.plan, &step.try.Trial, end)
	step.begin(job, line)
	return true
}
