package step

// CommonSteps returns the step count up to which the line meets no limit on steps or on counted time.
func (job *Job) CommonSteps(line *Line) int32 { return min(line.Limit, job.TimeSteps-1) }

// LengthSlack is the share of MaxLength within which a line has reached it: the rounding of float32 steps.
const LengthSlack = 0x1p-21

// Lengthened returns the line's length after a step with a Trial's Length.
func (job *Job) Lengthened(line *Line, length float32) float64 {
	return line.Mark.Length + float64(float64(abs32(length))*job.LengthScale)
}

// Aged returns the line's Clock after a step with a Trial's Lapse.
func (job *Job) Aged(line *Line, lapse float32) float64 {
	return line.Mark.Clock + float64(float64(lapse)*job.TimeScale)
}

// LongEnough reports whether a line of this length has reached its limit.
func (job *Job) LongEnough(length float64) bool {
	return length >= float64(job.MaxLength*(1-LengthSlack))
}

// LeastHeading is the square of the mean heading below which normalized stages cancel, and the line gets nowhere.
// Testing for a reversal instead would kill lines that run along a converging sheet.
const LeastHeading = 0.25

func (job *Job) dithers(trial *Trial) bool {
	counted := job.apply(&job.Metric, trial.Heading)
	return counted.dot(counted) < LeastHeading
}

// CommonStep makes one try at a step of a running line, and reports whether that went as most do.
// If not, it leaves the line as it was, for CarefulStep. An Adaptive try may only shorten the next one.
func (job *Job) CommonStep(line *Line, s *Sampler) bool {
	plan := Plan{Share: line.Share}
	if job.Uses(Timed) {
		plan = job.Plan(line)
	}
	if line.Steps >= job.CommonSteps(line) || job.Uses(Timed) && plan.Share == 0 || job.Uses(Probing) {
		return false
	}
	at := &line.Mark.At
	first := s.slope(job, at.Cell, job.firstStage(line), false)
	trial := s.attempt(job, line, &first, plan.Share, false)
	landing := job.land(at, trial.Move)
	if !landing.Inside || job.eventful(line, &first, &trial, &landing) {
		return false
	}
	if job.Uses(Adaptive) {
		verdict := job.Judge(line, plan, job.inCells(at, trial.Move), job.inCells(at, trial.Error))
		if !trial.Error.finite() || verdict.Accepted && verdict.Lost {
			return false
		}
		line.Share = verdict.Next
		if !verdict.Accepted {
			return true
		}
	}
	s.follow(job, landing.Moved)
	if job.Uses(Paged) && job.Volume.brickOf(at.Cell) != job.Volume.brickOf(landing.At.Cell) {
		s.Forget() // where a line waits must not depend on what a sampler happens to hold
	}
	job.take(line, &trial, &landing)
	if job.Uses(Timed) {
		line.Mark.T = plan.T
	}
	return true
}

// eventful reports whether a stop rule might apply to a step that ends within the domain.
func (job *Job) eventful(line *Line, first *Slope, trial *Trial, landing *Landing) bool {
	switch {
	case both(abs32(trial.Move[0]) < job.Creep, both(abs32(trial.Move[1]) < job.Creep, abs32(trial.Move[2]) < job.Creep)):
		return true
	case job.Uses(Normalizes) && job.dithers(trial):
		return true
	case job.Uses(MinSpeed) && !(first.Speed >= job.LeastSpeed):
		return true
	case job.Uses(Measured) && job.LongEnough(job.Lengthened(line, trial.Length)):
		return true
	case job.Uses(Clocked) && !(abs32(trial.Lapse) < MostSlowness):
		return true
	case job.Uses(Closing) && job.homeward(line, trial.Move) && job.Closes(line, trial.Move) > 0:
		return true
	}
	return job.Uses(Meshed) && (landing.Turns.largest() != 0 || job.MayCross(&line.Mark.At, trial.Move))
}

// take moves the line by a trial, in all but its t.
func (job *Job) take(line *Line, trial *Trial, landing *Landing) {
	line.Mark.At = landing.At
	line.Steps++
	for a := range 3 {
		if job.Uses(PeriodicX << a) {
			line.Mark.Turns[a] += int32(landing.Turns[a])
		}
	}
	if job.Uses(Measured) {
		line.Mark.Length = job.Lengthened(line, trial.Length)
	}
	if job.Uses(Clocked) {
		line.Mark.Clock = job.Aged(line, trial.Lapse)
	}
}
