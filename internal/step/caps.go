package step

import "math"

// Lines step in degrees on a lon/lat grid, which is quick, and fails for those that pass a pole. So within a cap round
// it, such a step is taken again carefully, in a frame. That lies on the map which has the pole at its centre and true
// distances from it. Its ways go out from the pole and east, both in degrees of arc, and up in grid units.

// inCap reports whether a position lies in a cap.
func (job *Job) inCap(at *Position) bool {
	return job.Uses(PolarCaps) && abs32(job.latitude(at.Cell, at.Offset)) > job.Geometry.CapLatitude
}

// passesPole reports whether a trial in degrees, with this first slope, needs a frame instead: it turns sharply in
// degrees, or goes much of the way to the pole. One that circles the pole does neither, and is better off as it is.
func (job *Job) passesPole(at *Position, first Vector, trial *Trial) bool {
	passes := false
	if rarely(job.inCap(at)) {
		g, latitude := &job.Geometry, job.latitude(at.Cell, at.Offset)
		inArc := Vector{float32(float32(job.Axes[0].Unit) * CosLatitude(latitude)), g.Degrees, 0}
		tangent, move := first.times(trial.Size).scaled(inArc), trial.Move.scaled(inArc)
		passes = either(move.minus(tangent).largest() > float32(tangent.largest()*0.125),
			greater(abs32(move[1]), abs32(tangent[1])) >= float32((90-abs32(latitude))*0.25))
	}
	return passes
}

func (f *Frame) openInCap(job *Job, at *Position) {
	g := &job.Geometry
	side := pick(job.latitude(at.Cell, at.Offset) > 0, 1, -1)
	fromPole := fma32(at.Offset[1], float32(-side*g.Degrees), 90-float32(side*g.Latitudes[int32(at.Cell[1])]))
	f.inCap, f.polar.radius, f.polar.cos = true, greater(fromPole, 0), side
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
