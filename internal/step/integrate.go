package step

// A Trial is a step that has been worked out, and has changed nothing yet.
type Trial struct {
	// Size is a multiple of Job.Step.
	Size float32
	// Move is in grid units, and so is Error, the estimate of an Adaptive step.
	Move, Error Vector
	// Tangent is the mean of the stages', with UnitSamples. It is short where they disagree.
	Tangent Vector
	// Gains are those of the carried values. They have the sign of Size.
	Gains Rates
}

// between returns the trial that lies part of the way from one to another, on a straight line.
func between(from, to *Trial, part float32) Trial {
	if part == 1 {
		return *to
	}
	trial := Trial{Size: lerp(from.Size, to.Size, part), Move: from.Move.plus(to.Move.minus(from.Move).times(part))}
	for i := range carriedValues {
		trial.Gains[i] = lerp(from.Gains[i], to.Gains[i], part)
	}
	return trial
}

// part returns a multiple of a trial, along its chord.
func (trial *Trial) part(part float32) Trial {
	var none Trial
	return between(&none, trial, part)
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

// stageSlope samples at the line's place plus move, and at its time plus a step of this size.
func (s *Sampler) stageSlope(job *Job, line *Line, move Vector, size float32, careful bool, slope *Slope) {
	stage := Stage{Offset: line.State.At.Offset.plus(move)}
	if job.Uses(Unsteady) {
		stage.When = job.When(line.State.T) + float32(size*job.WhenStep())
	}
	if careful {
		*slope = s.carefulSlope(job, line.State.At.Cell, stage)
	} else {
		s.slope(job, line.State.At.Cell, &stage, false, slope)
	}
}

// attempt works out a step of the given size, whose first slope is known.
func (s *Sampler) attempt(job *Job, line *Line, first *Slope, size float32, careful bool) Trial {
	if job.Uses(Adaptive) {
		return s.dormandPrince(job, line, first, size, careful)
	}
	return s.rungeKutta(job, line, first, size, careful)
}

// weigh is k1 + 2 k2 + 2 k3 + k4.
func weigh(k1, k2, k3, k4 float32) float32 {
	middle := k2 + k3
	return (k1 + k4) + (middle + middle)
}

func weighVectors(k1, k2, k3, k4 *Vector) Vector {
	var sum Vector
	for a := range 3 {
		sum[a] = weigh(k1[a], k2[a], k3[a], k4[a])
	}
	return sum
}

func (s *Sampler) rungeKutta(job *Job, line *Line, k1 *Slope, size float32, careful bool) Trial {
	half := float32(size * 0.5)
	var k2, k3, k4 Slope
	s.stageSlope(job, line, k1.Move.times(half), half, careful, &k2)
	s.stageSlope(job, line, k2.Move.times(half), half, careful, &k3)
	s.stageSlope(job, line, k3.Move.times(size), size, careful, &k4)
	sixth := float32(size * (1.0 / 6))
	trial := Trial{Size: size, Move: weighVectors(&k1.Move, &k2.Move, &k3.Move, &k4.Move).times(sixth)}
	if job.Uses(UnitSamples) {
		trial.Tangent = weighVectors(&k1.Tangent, &k2.Tangent, &k3.Tangent, &k4.Tangent).times(1.0 / 6)
	}
	for i := range carriedValues {
		if r1, r2, r3, r4 := k1.Rates[i], k2.Rates[i], k3.Rates[i], k4.Rates[i]; job.carries(i) {
			trial.Gains[i] = float32(weigh(r1, r2, r3, r4) * sixth)
			if careful && !finite(trial.Gains[i]) {
				// Rates near float32's greatest overflow in the sum.
				trial.Gains[i] = weigh(float32(r1*sixth), float32(r2*sixth), float32(r3*sixth), float32(r4*sixth))
			}
		}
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
	trial := Trial{Size: size}
	for stage := range 6 {
		var sum Vector
		for i := range 6 {
			if i <= stage {
				sum = sum.plus(slopes[i].Move.times(tableau.Weights[stage][i]))
			}
		}
		trial.Move = sum.times(size)
		s.stageSlope(job, line, trial.Move, float32(size*tableau.Times[stage]), careful, &slopes[stage+1])
	}
	for i := range 7 {
		trial.Error = trial.Error.plus(slopes[i].Move.times(tableau.Errors[i]))
	}
	trial.Error = trial.Error.times(size)
	if job.Uses(UnitSamples) {
		for i := range 6 {
			trial.Tangent = trial.Tangent.plus(slopes[i].Tangent.times(tableau.Weights[5][i]))
		}
	}
	for value := range carriedValues {
		if job.carries(value) {
			for i := range 6 {
				trial.Gains[value] += float32(slopes[i].Rates[value] * tableau.Weights[5][i])
			}
			trial.Gains[value] = float32(trial.Gains[value] * size)
		}
	}
	return trial
}
