package step

import "math"

// Lines step in degrees on a lon/lat grid, which is quick, and fails for those that pass a pole. So within a cap round
// it each step is a careful one, and may take a frame. That lies on the map which has the pole at its centre and true
// distances from it. Its ways go out from the pole and east, both in degrees of arc, and up in grid units.

// inCap reports whether a position lies in a cap.
func (job *Job) inCap(at *Position) bool {
	return job.Uses(PolarCaps) && abs32(job.latitude(at.Cell, at.Offset)) > job.Geometry.CapLatitude
}

// passesPole reports whether a line's step in a cap needs a frame. One that circles the pole is better off in degrees.
//
// cuda:noinline
func (job *Job) passesPole(line Line, fromPole, side float32) bool {
	var s Sampler
	at, when := &line.State.At, job.firstStage(&line).When
	if !s.Stand(job, at) {
		return false // it has to wait in any case
	}
	v, rows := s.stored(job, when, true), s.differences(0, true)
	if !job.Uses(UnitNodes) {
		rows = s.gradient(job, when, true)
	}
	// From meridian to meridian, either the components change less, or the vector itself.
	perRadian := float32(180/math.Pi) / float32(float32(job.Axes[0].Unit)*job.Width(0, at.Cell[0]))
	components := Vector{rows[0][0], rows[0][1], 0}.times(perRadian)
	itself := components.plusTimes(Vector{-v[1], v[0], 0}, side)
	if job.Uses(UnitSamples) {
		v = v.times(1 / job.tangential(v).length())
	}
	north := float32(float32(v[1]*job.Geometry.Scale[1][1]) * float32(job.Geometry.Degrees*line.Size))
	return !(components.length() < itself.length() && abs32(north) < float32(fromPole*0.125))
}

func (f *Frame) beginInCap(job *Job, line *Line) {
	g, at := &job.Geometry, &line.State.At
	side := pick(job.latitude(at.Cell, at.Offset) > 0, 1, -1)
	fromPole := fma32(at.Offset[1], float32(-side*g.Degrees), 90-float32(side*g.Latitudes[int32(at.Cell[1])]))
	f.polar.radius, f.polar.cos = greater(fromPole, 0), side
	f.open = job.passesPole(*line, f.polar.radius, side)
	across := 1 / float32(abs32(g.Degrees)*job.Width(1, at.Cell[1]))
	f.toCells[0][0], f.toCells[1][1], f.toCells[2][2] = across, across, 1/job.Width(2, at.Cell[2])
}

// capUnits returns the way of one grid unit along y, x and z, where a degree of longitude is one of arc.
func (f *Frame) capUnits(job *Job) Vector {
	return Vector{float32(job.Geometry.Degrees * -f.polar.cos), float32(job.Axes[0].Unit), 1}
}

// moveInCap is the inverse of that: it returns the grid units of degrees out, degrees east, and grid units up.
func (f *Frame) moveInCap(job *Job, way Vector) Vector {
	units := f.capUnits(job)
	return Vector{way[1] / units[1], way[0] / units[0], way[2]}
}

func (f *Frame) followInCap(job *Job, way Vector) Vector {
	p := &f.polar
	p.round = swingOf(p.radius, way[0], way[1])
	f.out = way[0] + p.round.gain
	return f.moveInCap(job, Vector{f.out, float32(p.round.angle * (180 / math.Pi)), way[2]})
}

func (f *Frame) slopeInCap(job *Job, first bool, slope *Slope) {
	p, v := &f.polar, slope.Tangent
	// The map stretches parallels.
	fromPole := greater(float32((p.radius+pick(first, 0, f.out))*(math.Pi/180)), 0x1p-20)
	stretch := fromPole / sine(lesser(fromPole, greater(math.Pi-fromPole, 0x1p-4)))
	move := job.apply(&job.Geometry.Scale, v)
	slope.Tangent = Vector{float32(v[1] * -p.cos), v[0], v[2]}
	slope.Move = Vector{move[1], float32(move[0] * stretch), move[2]}.scaled(f.capUnits(job))
	if !first {
		slope.Tangent, slope.Move = p.round.turn(slope.Tangent), p.round.turn(slope.Move)
	}
}
