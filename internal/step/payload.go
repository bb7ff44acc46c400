package step

// This file has the values of maps. They are integrated by the stages of a step, as the carried values are, and never
// change where a line goes. They need UnitSamples and a steady field.

// The features that turn them on.
const (
	CarriesTube Features = CarriesTime << (1 + iota)
	CarriesTwist
	CarriesIntegrals // the second layer holds three scalars

	// Payloads are all of these, and needGradient those that differentiate the field.
	Payloads     = CarriesTube | CarriesTwist | CarriesIntegrals
	needGradient = CarriesTube | CarriesTwist
)

// A Payload goes with a Line, and lies apart from it so that other jobs need not copy it. It begins as zero.
// A value that the field could not give is NaN, whose bits differ between back ends.
type Payload struct {
	Shape TubeShape
	// Twist sums (∇×B)·B / B² over the length, and Integrals the scalars over steps of size 1.
	// Both have the other sign on the way backward.
	Twist     float64
	Integrals Point
}

// A Change is what a trial adds to a payload, or what a step of size 1 would at the rates of one stage.
type Change struct {
	Tube      Tube
	Twist     float32
	Integrals Vector
}

// plusTimes adds a multiple of another change.
func (c *Change) plusTimes(other *Change, times float32) Change {
	return Change{
		Tube:      c.Tube.plusTimes(&other.Tube, times),
		Twist:     fma32(other.Twist, times, c.Twist),
		Integrals: c.Integrals.plusTimes(other.Integrals, times),
	}
}

// lerp sets the change to one that lies part of the way between two others.
func (c *Change) lerp(from, to *Change, part float32) {
	for a := range 3 {
		c.Tube[0][a] = lerp(from.Tube[0][a], to.Tube[0][a], part)
		c.Tube[1][a] = lerp(from.Tube[1][a], to.Tube[1][a], part)
		c.Integrals[a] = lerp(from.Integrals[a], to.Integrals[a], part)
	}
	c.Twist = lerp(from.Twist, to.Twist, part)
}

func (c *Change) times(times float32) Change {
	tube := Tube{c.Tube[0].times(times), c.Tube[1].times(times)}
	return Change{tube, float32(c.Twist * times), c.Integrals.times(times)}
}

// finiteChange reports whether the field has given all that the job needs of a change.
func (job *Job) finiteChange(c *Change) bool {
	return (!job.Uses(CarriesTube) || c.Tube.finite()) && (!job.Uses(CarriesTwist) || finite(c.Twist)) &&
		(!job.Uses(CarriesIntegrals) || c.Integrals.finite())
}

// A Reading is what a payload needs of a sample.
type Reading struct {
	// Heading is the unit vector that lines follow, and Inverse that of the field's strength.
	Heading Vector
	Inverse float32
	// Differences are those of the field across the cell, which has these Widths.
	Differences Matrix
	Widths      Vector
	Integrands  Vector
}

// read takes what a reading has beside the sample.
func (s *Sampler) read(job *Job, careful bool) {
	if job.Uses(needGradient) {
		s.reading.Differences, s.reading.Widths = s.differences(0, careful), s.widths()
	}
	if job.Uses(CarriesIntegrals) {
		s.reading.Integrands = s.blend(job, 1, careful)
	}
}

// beginPayload follows Sampler.begin. At a line's seed it gives the payload its first tube, whatever comes of the try.
func (s *Sampler) beginPayload(job *Job, line *Line, payload *Payload, careful bool) {
	if job.Uses(CarriesTube) {
		if rarely(line.Steps == 0) {
			payload.Shape.begin(s.reading.Heading)
		}
		if s.tube = payload.Shape.Tube; rarely(!finite(s.tube[1][0])) {
			s.tube = Tube{} // it is lost for good, and need not make every step a careful one
		}
	}
	if job.Uses(Payloads) {
		s.firstChange = s.change(job, &line.State.At, &s.tube, true, careful)
	}
}

// changeAfter returns the rates of the stage that has just been sampled, to which the tube has come by a change.
func (s *Sampler) changeAfter(job *Job, line *Line, change *Change, times float32, careful bool) Change {
	tube := s.tube.plusTimes(&change.Tube, times)
	return s.change(job, &line.State.At, &tube, false, careful)
}

func (s *Sampler) change(job *Job, at *Position, tube *Tube, first, careful bool) Change {
	change := Change{Integrals: s.reading.Integrands}
	if job.Uses(needGradient) {
		heading := s.reading.Heading
		gradient := s.trueGradient(job, Position{at.Cell, s.offset}, careful)
		change.Twist = heading.dot(gradient.curl(job))
		change.Tube = s.frame.spread(job, tube, heading, &gradient, first, careful)
		s.lastHeading = heading
		if !first {
			s.lastHeading = s.frame.fromLocal(job, heading, careful)
		}
	}
	return change
}

// carry takes a payload along a trial.
func (job *Job) carry(payload *Payload, trial *Trial) {
	if job.Uses(CarriesTube) {
		payload.Shape.carry(&trial.Change.Tube)
	}
	if job.Uses(CarriesTwist) {
		payload.Twist += float64(trial.Change.Twist)
	}
	if job.Uses(CarriesIntegrals) {
		payload.Integrals = payload.Integrals.plus(trial.Change.Integrals.widened())
	}
}
