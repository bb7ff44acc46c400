package step

// A Trial is a step that has been worked out, and has changed nothing yet.
type Trial struct {
	// Share is its size, as a multiple of Job.Step.
	Share float32
	// Move is in grid units, and so is Error, the estimate of an Adaptive step.
	Move, Error Vector
	// Heading is the mean of the stages' headings. It is short where they disagree.
	Heading Vector
	// Length and Lapse are the way and the travel time, before the job's scales. Both have Share's sign.
	Length, Lapse float32
}

// Sixth is RK4's weight.
const Sixth = 1.0 / 6

// Moment returns how far the line's time lies from the first layer to the second.
func (job *Job) Moment(line *Line) float32 {
	return float32((line.Mark.T - job.Window[0]) / (job.Window[1] - job.Window[0]))
}

// MomentStep returns what a whole step adds to Moment.
func (job *Job) MomentStep() float32 { return float32(job.Step / (job.Window[1] - job.Window[0])) }

// stageSlope samples at the line's place plus move, and at its time plus share of a step.
func (s *Sampler) stageSlope(job *Job, line *Line, move Vector, share float32, careful bool) Slope {
	stage := Stage{Offset: line.Mark.At.Offset.plus(move)}
	if job.Uses(Unsteady) {
		stage.When = job.Moment(line) + float32(share*job.MomentStep())
	}
	if careful {
		return s.carefulSlope(job, line.Mark.At.Cell, stage)
	}
	return s.slope(job, line.Mark.At.Cell, stage, false)
}

func (job *Job) firstStage(line *Line) Stage {
	stage := Stage{Offset: line.Mark.At.Offset, First: true}
	if job.Uses(Unsteady) {
		stage.When = job.Moment(line)
	}
	return stage
}

// attempt works out a step of the given share, whose first slope is known.
func (s *Sampler) attempt(job *Job, line *Line, first *Slope, share float32, careful bool) Trial {
	if job.Uses(Adaptive) {
		return s.dormandPrince(job, line, first, share, careful)
	}
	return s.rungeKutta(job, line, first, share, careful)
}

func (s *Sampler) attemptCarefully(job *Job, line *Line, first *Slope, share float32) Trial {
	return s.attempt(job, line, first, share, true)
}

// weigh is k1 + 2 k2 + 2 k3 + k4, in the one order that all paths use.
func weigh(k1, k2, k3, k4 float32) float32 {
	middle := k2 + k3
	return (k1 + k4) + (middle + middle)
}

func (s *Sampler) rungeKutta(job *Job, line *Line, k1 *Slope, share float32, careful bool) Trial {
	half, sixth := float32(share*0.5), float32(share*Sixth)
	k2 := s.stageSlope(job, line, k1.Move.times(half), half, careful)
	k3 := s.stageSlope(job, line, k2.Move.times(half), half, careful)
	k4 := s.stageSlope(job, line, k3.Move.times(share), share, careful)
	trial := Trial{Share: share}
	for a := range 3 {
		trial.Move[a] = float32(weigh(k1.Move[a], k2.Move[a], k3.Move[a], k4.Move[a]) * sixth)
		trial.Heading[a] = float32(weigh(k1.Heading[a], k2.Heading[a], k3.Heading[a], k4.Heading[a]) * Sixth)
	}
	trial.Length = float32(weigh(k1.Pace, k2.Pace, k3.Pace, k4.Pace) * sixth)
	if careful && job.Uses(Measured) && toBits(trial.Length)&ExponentBits == ExponentBits {
		// Speeds near float32's greatest overflow in the sum.
		trial.Length = weigh(float32(k1.Pace*sixth), float32(k2.Pace*sixth), float32(k3.Pace*sixth), float32(k4.Pace*sixth))
	}
	trial.Lapse = float32(weigh(k1.Slowness, k2.Slowness, k3.Slowness, k4.Slowness) * sixth)
	return trial
}

// A Tableau holds the coefficients of Dormand and Prince's pair of orders 5 and 4.
type Tableau struct {
	// Weights[i] makes stage i+1 from the slopes up to i. The last row is the step itself.
	Weights [6][6]float32
	// Times[i] is the share of the step at which stage i+1 lies.
	Times [6]float32
	// Errors weigh all seven slopes into the difference between the two orders.
	Errors [7]float32
}

// DormandPrince returns the coefficients.
func DormandPrince() Tableau {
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

func (s *Sampler) dormandPrince(job *Job, line *Line, first *Slope, share float32, careful bool) Trial {
	tableau := DormandPrince()
	var slopes [7]Slope
	slopes[0] = *first
	trial := Trial{Share: share}
	for stage := range 6 {
		var sum Vector
		for i := range 6 {
			if i <= stage {
				sum = sum.plus(slopes[i].Move.times(tableau.Weights[stage][i]))
			}
		}
		trial.Move = sum.times(share)
		slopes[stage+1] = s.stageSlope(job, line, trial.Move, float32(share*tableau.Times[stage]), careful)
	}
	for i := range 6 {
		weight := tableau.Weights[5][i]
		trial.Heading = trial.Heading.plus(slopes[i].Heading.times(weight))
		trial.Length += float32(slopes[i].Pace * weight)
		trial.Lapse += float32(slopes[i].Slowness * weight)
	}
	for i := range 7 {
		trial.Error = trial.Error.plus(slopes[i].Move.times(tableau.Errors[i]))
	}
	trial.Error, trial.Length, trial.Lapse = trial.Error.times(share), float32(trial.Length*share), float32(trial.Lapse*share)
	return trial
}
