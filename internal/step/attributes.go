package step

// This file has what can be said of the field at a line's point, once a sampler stands there.
// when is the fraction of the way between two snapshots.

// Velocity returns the field's true vector.
func (s *Sampler) Velocity(job *Job, when float32, careful bool) Vector {
	if job.Uses(UnitNodes) {
		return s.blend(job, 1, careful)
	}
	if job.Uses(Staggered) {
		rates := s.flows[0].at(s.at.Offset)
		if job.Uses(Unsteady) {
			rates = atTime(rates, s.flows[1].at(s.at.Offset), when, careful)
		}
		return s.trueVelocity(job, rates)
	}
	v := s.blend(job, 0, careful)
	if job.Uses(Unsteady) {
		v = atTime(v, s.blend(job, 1, careful), when, careful)
	}
	return v
}

// gradient returns the true vector's derivative along each axis, times the cell's width.
func (s *Sampler) gradient(job *Job, when float32, careful bool) Matrix {
	if job.Uses(UnitNodes) {
		return s.differences(1, careful)
	}
	rows := s.differences(0, careful)
	if job.Uses(Unsteady) {
		later := s.differences(1, careful)
		for a := range 3 {
			rows[a] = atTime(rows[a], later[a], when, careful)
		}
	}
	return rows
}

// atTime is blendInTime, but gives a snapshot's very value at its time, from whichever side a line comes.
func atTime(earlier, later Vector, when float32, careful bool) Vector {
	now := blendInTime(earlier, later, saturate(when), careful)
	if when <= 0 {
		now = earlier
	} else if when >= 1 {
		now = later
	}
	return now
}

// Scalar returns the value at a position of another field, which is the first element of these corners.
func (job *Job) Scalar(layers *[2]Corners, at *Position, t float64) float32 {
	if job.Uses(Staggered) { // it holds throughout the cell
		v := Vector{layers[0][0][0]}
		if job.Uses(Unsteady) {
			v = atTime(v, Vector{layers[1][0][0]}, job.When(t), true)
		}
		return known(v[0])
	}
	var s Sampler
	s.fraction, s.corners = job.fractions(at), *layers
	// On an upper face, the other side must not count: a fill value of 1e20 there would swallow every digit.
	for a := range 3 {
		for corner := 0; corner < 8 && s.fraction[a] == 1; corner++ {
			s.corners[0][corner], s.corners[1][corner] = s.corners[0][corner|1<<a], s.corners[1][corner|1<<a]
		}
	}
	s.layers[0].fit(&s.corners[0])
	v := s.blend(job, 0, true)
	if job.Uses(Unsteady) {
		s.layers[1].fit(&s.corners[1])
		v = atTime(v, s.blend(job, 1, true), job.When(t), true)
	}
	return known(v[0])
}

// flatCurl is the curl without the terms that come from the curving of the axes.
// rows has the gradient of each axis's grid units.
// It works in float64, where no unit of length is too large or too small.
func (job *Job) flatCurl(at *Position, rows *[3]Point, gradient *Matrix) Point {
	var curl Point
	cells := job.inCells(at, at.Offset)
	for a := range 3 {
		// In a margin, values hold still.
		if row := rows[a]; row.Largest() > 0 && job.withinField(a, cells[a]) == cells[a] {
			term := row.cross(gradient[a].widened())
			if job.Uses(UnevenX << a) {
				term = term.times(1 / float64(job.Width(a, at.Cell[a])))
			}
			curl = curl.plus(term)
		}
	}
	return curl
}

// known gives all that is not finite as one NaN, and zero with one sign, since back ends differ in those.
func known(x float32) float32 { return pick(finite(x), x+0, fromBits(nanBits)) }

func (v Vector) known() Vector { return Vector{known(v[0]), known(v[1]), known(v[2])} }

func unknown() Vector { return Vector{fromBits(nanBits), fromBits(nanBits), fromBits(nanBits)} }
