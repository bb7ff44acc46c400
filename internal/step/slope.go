package step

// NeedSpeed are the features that use the speed of the true vector.
const NeedSpeed = ratesNeedSpeed | eventsNeedSpeed

// A Stage is one place and time at which a step samples the field.
type Stage struct {
	// Offset counts from the start of the line's cell, and When is the fraction of the way from one layer to the next.
	Offset Vector
	When   float32
	// First says that it is the step's start.
	First bool
}

// A Sample is what the field says at a stage.
type Sample struct {
	// Vector is the one that lines follow.
	Vector Vector
	// Norm is its length, if any value is carried. Speed is that of the true vector, where a feature needs it.
	Norm, Speed float32
}

// A Slope is what a whole step would change, at the rates of one stage.
type Slope struct {
	// Move is in grid units.
	Move  Vector
	Rates Rates
	// Tangent is the vector that is followed, with UnitSamples.
	Tangent Vector
	// Speed is the true one, at a step's start, if an event needs it.
	Speed float32
}

func (s *Sampler) sample(job *Job, cell Vector, stage *Stage, careful bool, sample *Sample) {
	needsSpeed := job.Uses(ratesNeedSpeed) || stage.First && job.Uses(eventsNeedSpeed)
	s.visit(job, cell, stage.Offset, careful)
	var restored Vector
	if needsSpeed && job.Uses(UnitNodes) {
		restored = s.blendRestored(careful)
	}
	v := s.stored(job, stage.When, careful)
	sample.Vector = v
	if job.Uses(UnitSamples|carriedFeatures) || needsSpeed && !job.Uses(UnitNodes) {
		scaled := job.tangential(v).scaledLength()
		sample.Norm, sample.Speed = scaled.value(), scaled.value()
		if job.Uses(UnitSamples) {
			sample.Vector, sample.Norm = v.times(scaled.scale).times(1/scaled.length), 1
		}
		if job.Uses(UnitSamples) && careful && !sample.Vector.finite() {
			sample.Vector, sample.Norm = Vector{}, 0
		}
	}
	if needsSpeed && job.Uses(UnitNodes) {
		sample.Speed = job.tangential(restored).length()
	}
}

func (s *Sampler) slope(job *Job, cell Vector, stage *Stage, careful bool, slope *Slope) {
	var sample Sample
	s.sample(job, cell, stage, careful, &sample)
	slope.Move = job.gridVelocity(sample.Vector, cell, stage.Offset)
	if job.Uses(carriedFeatures) {
		slope.Rates = job.rates(&sample)
	}
	if job.Uses(UnitSamples) {
		slope.Tangent = sample.Vector
	}
	if stage.First && job.Uses(eventsNeedSpeed) {
		slope.Speed = sample.Speed
	}
}

// longestMove keeps the sums of an absurdly long step finite, so that it can still be cut at a face.
const longestMove = 0x1p100

// carefulSlope is slope for any place. It notes in the sampler what kept it from an answer.
func (s *Sampler) carefulSlope(job *Job, cell Vector, stage Stage) Slope {
	if s.missing || s.absent != 0 {
		return Slope{}
	}
	slope := s.outlinedSlope(job, cell, stage)
	for a := range 3 {
		slope.Move[a] = clamp(slope.Move[a], -longestMove, longestMove)
	}
	return slope
}
