package step

// A Trial is a step that has been worked out, and has changed nothing yet.
type Trial struct {
	// Size is a multiple of Job.Step.
	Size float32
	// Move is in grid units. Way is the same in the Frame, if that is open.
	Move, Way Vector
	// Cells is the move of an Adaptive step in cells, and Error its estimate. LocalSteps are judged by their Excess.
	Cells, Error Vector
	Excess       float32
	// Tangent is the mean of the stages', with UnitSamples. It is short where they disagree.
	Tangent Vector
	// Gains are those of the carried values. They have the sign of Size.
	Gains  Rates
	Change Change
	// On a Staggered grid, Sides are those of the Exit once the trial has been cut there, and else 0.
	Exit  Exit
	Sides Vector
}

// between returns the trial that lies part of the way from one to another, on a straight line.
func (job *Job) between(from, to *Trial, part float32) Trial {
	if part == 1 {
		return *to
	}
	if part == 0 {
		return *from
	}
	trial := Trial{Size: lerp(from.Size, to.Size, part), Move: from.Move.plusTimes(to.Move.minus(from.Move), part)}
	trial.Way = from.Way.plusTimes(to.Way.minus(from.Way), part)
	for i := range carriedValues {
		trial.Gains[i] = lerp(from.Gains[i], to.Gains[i], part)
	}
	if job.Uses(Payloads) {
		trial.Change.lerp(&from.Change, &to.Change, part)
	}
	return trial
}

// When returns the fraction of the way from the first layer to the second at which a t lies.
func (job *Job) When(t float64) float32 {
	return float32((t - job.Window[0]) / (job.Window[1] - job.Window[0]))
}

// WhenStep returns what a step of size 1 adds to When.
func (job *Job) WhenStep() float32 { return float32(job.Step / (job.Window[1] - job.Window[0])) }

func (job *Job) firstStage(line *Line) Stage {
	stage := Stage{Offset: line.State.At.Offset, First: true}
	if job.Uses(Unsteady) {
		stage.When = job.When(line.State.T)
	}
	return stage
}

// stageAt returns the stage at an offset from the line's cell, and at its time plus a step of this size.
func (job *Job) stageAt(line *Line, offset Vector, size float32) Stage {
	stage := Stage{Offset: offset}
	if job.Uses(Unsteady) {
		stage.When = fma32(size, job.WhenStep(), job.When(line.State.T))
	}
	return stage
}

// origin returns what a step adds its slopes to: the line's offset, or nothing in an open Frame.
func (s *Sampler) origin(job *Job, line *Line, careful bool) Vector {
	if s.frame.isOpen(job, careful) {
		return Vector{}
	}
	return line.State.At.Offset
}

// stageSlope takes a stage whose Offset counts from the origin, but for the first.
func (s *Sampler) stageSlope(job *Job, line *Line, stage Stage, careful bool, slope *Slope) {
	at, framed := &line.State.At, s.frame.isOpen(job, careful)
	answers := !careful || !s.fails() && s.absent == 0
	if careful && job.Uses(LocalSteps) && !stage.First && answers {
		way := stage.Offset.minus(s.origin(job, line, true))
		s.farthest = greater(s.frame.inCells(job, at, way, true).largest(), s.farthest)
	}
	if framed && !stage.First && answers {
		stage.Offset = at.Offset.plus(s.frame.follow(job, at, stage.Offset, false, careful))
	}
	if s.offset = stage.Offset; careful {
		*slope = s.carefulSlope(job, at.Cell, stage)
	} else if s.slope(job, at.Cell, &stage, false, slope); framed {
		s.frame.slope(job, stage.First, slope)
	}
}

// attempt works out a step of the given size, whose first slope is known.
func (s *Sampler) attempt(job *Job, line *Line, first *Slope, size float32, careful bool) Trial {
	at := &line.State.At
	s.frame.restart(job, at)
	s.farthest = 0
	var trial Trial
	if job.Uses(Adaptive) {
		trial = s.dormandPrince(job, line, first, size, careful)
		trial.Cells = s.frame.inCells(job, at, trial.Move, careful)
		trial.Error = s.frame.inCells(job, at, trial.Error, careful)
	} else {
		trial = s.rungeKutta(job, line, first, size, careful)
	}
	if s.frame.isOpen(job, careful) && (!careful || !s.fails() && s.absent == 0) {
		trial.Way = trial.Move
		if trial.Move = s.frame.follow(job, at, trial.Way, true, careful); !careful && s.frame.lost {
			trial.Move = unknown()
		}
	}
	if job.Uses(CarriesTube) {
		trial.Change.Tube = s.endTube(job, &trial.Change.Tube, careful)
	}
	return trial
}

func (s *Sampler) rungeKutta(job *Job, line *Line, first *Slope, size float32, careful bool) Trial {
	var sum Slope
	var moves [4]Vector
	slope, parts, origin := *first, job.PartsOf(size), s.origin(job, line, careful)
	var change, changes Change
	if job.Uses(Payloads) {
		change, changes = s.firstChange, s.firstChange.times(weight(0, size))
	}
	for number := range 3 {
		moves[number] = slope.Move
		job.weigh(&sum, &slope, number, size)
		s.stageSlope(job, line, job.stageAfter(line, origin, &slope, number, &parts), careful, &slope)
		if job.Uses(Payloads) {
			change = s.changeAfter(job, line, &change, pick(number < 2, float32(size*0.5), size), careful)
			changes = changes.plusTimes(&change, weight(number+1, size))
		}
	}
	job.weigh(&sum, &slope, 3, size)
	trial := job.trialOf(&sum, &parts)
	trial.Change = changes
	if moves[3] = slope.Move; job.Uses(LocalSteps) {
		drift := s.frame.inCells(job, &line.State.At, moves[3].minus(moves[0]).times(size), careful)
		trial.Excess = s.frame.excess(job, &moves, size, drift)
	}
	if job.Uses(Staggered) { // the fourth slope only lies near the end, and would make the cut ten times as wrong
		s.stageSlope(job, line, job.stageAt(line, origin.plus(trial.Move), size), careful, &slope)
		trial.Exit = s.exitOf(job, &line.State.At, &trial, first, &slope)
	}
	return trial
}

// Parts are the paces of those parts of a step of some size that RK4 takes.
type Parts struct {
	Size               float32
	Half, Whole, Sixth Vector
}

// PartsOf returns the parts of a step of this size.
func (job *Job) PartsOf(size float32) Parts {
	return Parts{size, job.paces(float32(size * 0.5)), job.paces(size), job.paces(float32(size * (1.0 / 6)))}
}

// stageAfter returns where the slope of a stage of RK4 leads: half a step on, or from the third a whole one.
func (job *Job) stageAfter(line *Line, origin Vector, slope *Slope, number int, parts *Parts) Stage {
	offset, size, paces := origin, parts.Size, parts.Whole
	if number < 2 {
		size, paces = float32(size*0.5), parts.Half
	}
	for a := range 3 {
		offset[a] = fma32(slope.Move[a], paces[a], offset[a])
	}
	return job.stageAt(line, offset, size)
}

// weigh adds a stage to k1 + 2 k2 + 2 k3 + k4. Rates take their part of the step at once, or they might overflow.
func (job *Job) weigh(sum, slope *Slope, number int, size float32) {
	sum.Move = weighed(sum.Move, slope.Move, number)
	if job.Uses(UnitSamples) && !job.paced() {
		sum.Tangent = weighed(sum.Tangent, slope.Tangent, number)
	}
	for i := range carriedValues {
		if job.carries(i) {
			sum.Rates[i] = fma32(slope.Rates[i], weight(number, size), pick(number == 0, 0, sum.Rates[i]))
		}
	}
}

// weight returns the part of a step of this size for which a stage of RK4 stands.
func weight(number int, size float32) float32 {
	return float32(size * pick(number == 0 || number == 3, 1.0/6, 1.0/3))
}

func weighed(sum, v Vector, number int) Vector {
	switch number {
	case 0:
		return v
	case 3:
		return sum.plus(v)
	}
	return sum.plusTimes(v, 2)
}

// trialOf returns the trial of RK4 whose stages have this sum.
func (job *Job) trialOf(sum *Slope, parts *Parts) Trial {
	trial := Trial{Size: parts.Size, Move: sum.Move.scaled(parts.Sixth), Gains: sum.Rates}
	if job.Uses(UnitSamples) && job.paced() {
		trial.Tangent = sum.Move.times(1.0 / 6)
	} else if job.Uses(UnitSamples) {
		trial.Tangent = sum.Tangent.times(1.0 / 6)
	}
	return trial
}

// A Tableau holds the coefficients of Dormand and Prince's pair of orders 5 and 4.
type Tableau struct {
	// Weights[i] makes stage i+1 from the slopes up to i. The last row is the step itself.
	Weights [6][6]float32
	// Times[i] is the part of the step at which stage i+1 lies.
	Times [6]float32
	// Errors weigh all seven slopes into the difference between the two orders.
	Errors [7]float32
}

func dormandPrinceTableau() Tableau {
	return Tableau{
		Weights: [6][6]float32{
			{1.0 / 5},
			{3.0 / 40, 9.0 / 40},
			{44.0 / 45, -56.0 / 15, 32.0 / 9},
			{19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
			{9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
			{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
		},
		Times:  [6]float32{1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1},
		Errors: [7]float32{71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40},
	}
}

func (s *Sampler) dormandPrince(job *Job, line *Line, first *Slope, size float32, careful bool) Trial {
	tableau := dormandPrinceTableau()
	var slopes [7]Slope
	slopes[0] = *first
	var changes [7]Change
	changes[0] = s.firstChange
	trial := Trial{Size: size}
	for stage := range 6 {
		sum := slopes[0].Move.times(tableau.Weights[stage][0])
		for i := range 6 {
			if i > 0 && i <= stage {
				sum = sum.plusTimes(slopes[i].Move, tableau.Weights[stage][i])
			}
		}
		trial.Move = sum.times(size)
		next := job.stageAt(line, s.origin(job, line, careful).plus(trial.Move), float32(size*tableau.Times[stage]))
		s.stageSlope(job, line, next, careful, &slopes[stage+1])
		if job.Uses(Payloads) {
			trial.Change = changes[0].times(float32(tableau.Weights[stage][0] * size))
			for i := range 6 {
				if i > 0 && i <= stage {
					trial.Change = trial.Change.plusTimes(&changes[i], float32(tableau.Weights[stage][i]*size))
				}
			}
			changes[stage+1] = s.changeAfter(job, line, &trial.Change, 1, careful)
		}
	}
	for i := range 7 {
		trial.Error = trial.Error.plusTimes(slopes[i].Move, tableau.Errors[i])
	}
	trial.Error = trial.Error.times(size)
	if job.Uses(UnitSamples) {
		for i := range 6 {
			trial.Tangent = trial.Tangent.plusTimes(slopes[i].Tangent, tableau.Weights[5][i])
		}
	}
	for value := range carriedValues {
		if job.carries(value) {
			for i := range 6 {
				trial.Gains[value] = fma32(slopes[i].Rates[value], tableau.Weights[5][i], trial.Gains[value])
			}
			trial.Gains[value] = float32(trial.Gains[value] * size)
		}
	}
	if job.Uses(Staggered) {
		trial.Exit = s.exitOf(job, &line.State.At, &trial, first, &slopes[6])
	}
	return trial
}
