package step

// A Gradient is that of the field B in true space, at one stage. It has the components that the field has there.
type Gradient struct {
	// Rows has (e·∇)B / |B| for the direction e of each component, times the length of a step of size 1.
	Rows Matrix
	// Turning is the angle by which the components' directions turn about z in such a step, as far as no Frame does.
	Turning float32
}

// trueGradient makes the gradient of the reading, which was taken at an offset from the line's cell.
func (s *Sampler) trueGradient(job *Job, at Position, careful bool) Gradient {
	r, g := &s.reading, &job.Geometry
	switch {
	case job.Uses(Polar):
		return s.polarGradient(job, at, careful)
	case job.Uses(Curvilinear):
		rows := job.perStep(r, Vector{g.Pace, g.Pace, g.Pace})
		return Gradient{Rows: rows.through(&s.frame.cells.inverse)}
	case job.Uses(Turned):
		rows := job.perStep(r, Vector{1, 1, 1})
		return Gradient{Rows: rows.through(&g.Scale)}
	case job.Uses(LonLat):
		return s.frame.lonLatGradient(job, &at, r, careful)
	case job.Uses(Mapped):
		return job.chartGradient(&at, r)
	}
	return Gradient{Rows: job.perStep(r, g.Scale.diagonal())}
}

// perStep returns the relative change of the field along each axis, in a step of so many grid units.
func (job *Job) perStep(r *Reading, units Vector) Matrix {
	var rows Matrix
	for a := range 3 {
		factor := float32(r.Inverse * units[a])
		if job.Uses(UnevenX << a) {
			factor /= r.Widths[a]
		}
		rows[a] = job.tangential(r.Differences[a].times(factor))
	}
	return rows
}

// through turns changes along the axes into those along the components, given the matrix that turns vectors into moves.
func (m *Matrix) through(moves *Matrix) Matrix {
	var rows Matrix
	for i := range 3 {
		rows[i] = m.blend(Vector{moves[0][i], moves[1][i], moves[2][i]})
	}
	return rows
}

// turn adds what a constant vector gains where the components' directions turn about z, by so much along x and y.
func (g *Gradient) turn(heading Vector, alongX, alongY float32) {
	g.Rows[0] = g.Rows[0].plusTimes(heading.quarterTurn(), alongX)
	g.Rows[1] = g.Rows[1].plusTimes(heading.quarterTurn(), alongY)
	g.Turning = fma32(heading[1], alongY, float32(heading[0]*alongX))
}

func (g *Gradient) curl(job *Job) Vector {
	rows := &g.Rows
	curl := Vector{rows[1][2] - rows[2][1], rows[2][0] - rows[0][2], rows[0][1] - rows[1][0]}
	if job.Uses(Mapped) {
		curl = curl.times(job.Geometry.Hand)
	}
	return curl
}

// nearAxis is the distance in grid units within which the gradient is taken no nearer to the axis.
// Its terms grow as the inverse of that distance, and cancel only as far as the sampling is exact.
const nearAxis = 0.125

func (s *Sampler) polarGradient(job *Job, at Position, careful bool) Gradient {
	arms, frame := &job.Geometry.Arms, job.polarFrameAt(&at)
	outward := job.outToGradient(&frame)
	if careful && outward.largest() > 0 && !s.fails() && s.absent == 0 {
		at.Offset = at.Offset.plus(outward)
		s.outlinedSlope(job, at.Cell, Stage{Offset: at.Offset})
		frame, s.missing = job.polarFrameAt(&at), false
	}
	pace, heading := job.Geometry.Pace, s.reading.Heading
	round := pace / frame.radius
	if !careful && outward.largest() > 0 {
		round = fromBits(nanBits) // which hands the line back
	}
	if !job.Uses(Spherical) {
		rows := job.perStep(&s.reading, arms.PerUnit.scaled(Vector{pace, round, pace}))
		rows[1] = rows[1].plusTimes(heading.quarterTurn(), round)
		return Gradient{Rows: rows}
	}
	aboutAxis := round / frame.sin
	rows := job.perStep(&s.reading, arms.PerUnit.scaled(Vector{pace, round, aboutAxis}))
	rows[1] = rows[1].plusTimes(heading.quarterTurn(), round)
	rows[2] = rows[2].plusTimes(Vector{frame.cos, -frame.sin, 0}.cross(heading), aboutAxis)
	return Gradient{Rows: rows}
}

// outToGradient returns the move from a frame to where it is nearAxis from the axis, or zero if it is further.
func (job *Job) outToGradient(frame *polarFrame) Vector {
	arms := &job.Geometry.Arms
	if !job.Uses(Spherical) {
		return Vector{outTo(frame.radius, arms.PerUnit[0]), 0, 0}
	}
	return Vector{0, outTo(frame.sin, pick(frame.cos < 0, -arms.PerUnit[1], arms.PerUnit[1])), 0}
}

func outTo(distance, perUnit float32) float32 {
	short := greater(fma32(distance, -abs32(perUnit), nearAxis), 0)
	return pick(perUnit == 0, 0, pick(perUnit < 0, -short, short))
}

func (f *Frame) lonLatGradient(job *Job, at *Position, r *Reading, careful bool) Gradient {
	latitude, units := job.latitude(at.Cell, at.Offset), job.Geometry.Scale.diagonal()
	perCosine, sine := 1/CosLatitude(latitude), sine(float32(latitude*radiansPerDegree))
	units[0] *= perCosine
	gradient, longitude := Gradient{Rows: job.perStep(r, units)}, float32(job.Geometry.Arc*perCosine)
	gradient.turn(r.Heading, float32(longitude*sine), 0)
	if f.isOpen(job, careful) {
		gradient.Turning = float32(float32(r.Heading[0]*longitude) * (sine - f.polar.cos))
	}
	return gradient
}

func (job *Job) chartGradient(at *Position, r *Reading) Gradient {
	c := job.chartCellNear(at.Cell, at.Offset)
	all, units := job.scales(&c), job.Geometry.Scale.diagonal()
	scales := c.blend(&all)
	perX, perY := 1/greater(scales[0], leastScale), 1/greater(scales[2], leastScale)
	units = units.scaled(Vector{perX, perY, 1})
	gradient := Gradient{Rows: job.perStep(r, units)}
	gradient.Rows[1] = gradient.Rows[1].plusTimes(gradient.Rows[0], -scales[1])
	byX := all[1].plusTimes(all[3], c.y).times(units[0] / job.Width(0, at.Cell[0]))
	byY := all[2].plusTimes(all[3], c.x).times(units[1] / job.Width(1, at.Cell[1]))
	alongY := float32(byX[2] * perY)
	gradient.turn(r.Heading, fma32(scales[1], alongY, fma32(byY[0], -perX, byX[1])), alongY)
	return gradient
}
