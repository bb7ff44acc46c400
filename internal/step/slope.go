package step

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
	// Inverse is that of the Speed, with UnitSamples.
	Inverse float32
}

// A Slope is what a whole step would change, at the rates of one stage.
type Slope struct {
	// Move is in paces. Job.paces turns it into grid units, or into a way if the Frame is open.
	Move  Vector
	Rates Rates
	// Tangent is the vector that is followed, with UnitSamples unless Move is that too, and where a Frame needs it.
	Tangent Vector
	// Speed is the true one, at a step's start, if an event needs it.
	Speed float32
}

// sample takes the field where the sampler is.
func (s *Sampler) sample(job *Job, stage *Stage, careful bool, sample *Sample) {
	needsSpeed := job.Uses(ratesNeedSpeed) || stage.First && job.Uses(eventsNeedSpeed)
	var restored Vector
	if needsSpeed && job.Uses(UnitNodes) {
		restored = s.blend(job, 1, careful)
	}
	v := s.stored(job, stage.When, careful)
	if job.Uses(UnitSamples) {
		job.normalize(v, careful, sample)
		return
	}
	sample.Vector = v
	if job.Uses(carriedFeatures) || needsSpeed && !job.Uses(UnitNodes) {
		sample.Norm = job.tangential(v).length()
	}
	if sample.Speed = sample.Norm; needsSpeed && job.Uses(UnitNodes) {
		sample.Speed = job.tangential(restored).length()
	}
}

// normalize makes the sample of a vector for UnitSamples. A careful one gives zero where there is no direction.
func (job *Job) normalize(v Vector, careful bool, sample *Sample) {
	part := job.tangential(v)
	square := part.dot(part)
	inverse := inverseRoot(square)
	*sample = Sample{Vector: v.times(inverse), Norm: 1, Speed: float32(square * inverse), Inverse: inverse}
	if careful && !sample.Vector.finite() {
		scaled := part.times(part.nearOne())
		sample.Vector, sample.Speed = v.times(part.nearOne()).times(inverseRoot(scaled.dot(scaled))), part.length()
		if sample.Inverse = 1 / sample.Speed; !sample.Vector.finite() {
			sample.Vector, sample.Norm, sample.Inverse = Vector{}, 0, 0
		}
	}
}

func (s *Sampler) slope(job *Job, cell Vector, stage *Stage, careful bool, slope *Slope) {
	s.reach(job, Position{cell, stage.Offset}, stage.First || careful)
	s.slopeHere(job, cell, stage, careful, slope)
}

// slopeHere is slope for a stage that the sampler has visited.
func (s *Sampler) slopeHere(job *Job, cell Vector, stage *Stage, careful bool, slope *Slope) {
	var sample Sample
	s.read(job, careful)
	if s.sample(job, stage, careful, &sample); job.Uses(needGradient) {
		s.reading.Heading, s.reading.Inverse = job.tangential(sample.Vector), sample.Inverse
	}
	if slope.Move = sample.Vector; job.Uses(Staggered) {
		if slope.Move = s.rates.scaled(job.Staggering.Paces); job.Uses(UnitSamples) {
			slope.Move = slope.Move.times(sample.Inverse)
		}
	} else if !job.paced() && !job.Uses(Framed) {
		slope.Move = job.gridVelocity(sample.Vector, cell, stage.Offset)
	}
	if job.Uses(carriedFeatures) {
		slope.Rates = job.rates(&sample)
	}
	if job.Uses(UnitSamples) && !job.paced() || job.Uses(Framed) || job.Uses(PolarCaps) && careful {
		slope.Tangent = sample.Vector
	}
	if stage.First && job.Uses(eventsNeedSpeed) {
		slope.Speed = sample.Speed
	}
}

// paced reports whether slopes are the sampled vectors themselves, so that their scale can go in with the step's size.
// It takes components that are at most 1, or sums might leave the range of float32.
func (job *Job) paced() bool {
	return job.Uses(UnitSamples|UnitNodes) && !job.Uses(GeometryFeatures|Adaptive|Staggered)
}

// paces returns the grid units that a slope of 1 moves along each axis, in a step of this size.
func (job *Job) paces(size float32) Vector {
	if scale := &job.Geometry.Scale; job.paced() {
		return Vector{scale[0][0], scale[1][1], scale[2][2]}.times(size)
	}
	return Vector{size, size, size}
}

// LongestMove keeps the sums of an absurdly long step finite, so that it can still be cut at a face.
const LongestMove = 0x1p100

// carefulSlope is slope for any place. It notes in the sampler what kept it from an answer.
func (s *Sampler) carefulSlope(job *Job, cell Vector, stage Stage) Slope {
	if s.fails() || s.absent != 0 {
		return Slope{}
	}
	slope := s.outlinedSlope(job, cell, stage)
	if s.frame.isOpen(job, true) {
		s.frame.slope(job, stage.First, &slope)
	}
	for a := range 3 {
		slope.Move[a] = clamp(slope.Move[a], -LongestMove, LongestMove)
		slope.Move[a] = pick(job.Uses(Staggered) && s.held[a] != 0, 0, slope.Move[a])
	}
	return slope
}

// fails reports whether a careful trial has no answer, and will have none in any brick.
func (s *Sampler) fails() bool { return s.missing || s.frame.lost }

// begin gives a try its first slope, and what follows from that.
func (s *Sampler) begin(job *Job, line *Line, careful bool, try *Try) {
	at := &line.State.At
	s.frame.begin(job, at)
	s.stageSlope(job, line, job.firstStage(line), careful, &try.First)
	if careful && job.Uses(Staggered) { // a careful slope may have a sampler of its own
		s.reach(job, *at, true)
	}
	if job.Uses(Warped | PolarCaps | Staggered) {
		try.Velocity, try.Cells = try.First.Move, s.frame.inCells(job, at, try.First.Move, careful).largest()
		if s.frame.isOpen(job, careful) {
			try.Velocity = s.frame.inGridUnits(job, at, try.First.Move)
		}
	}
}
