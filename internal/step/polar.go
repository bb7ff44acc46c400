package step

import "math"

// Spherical and cylindrical grids. A frame has the directions of the components at the line's position.
// A way leads round the axis by one swing, and on a sphere along the meridian by a second.

// Arms describes a Polar grid to its frames. Lengths are in the unit of ways.
type Arms struct {
	// Radii has the radius of each cell's first node, and Colatitudes places those along θ.
	Radii       []float32
	Colatitudes []Colatitude
	// Units has the radius, height or angle of one grid unit along each axis, and PerUnit its inverse, or 0 if flat.
	Units, PerUnit Vector
	// Cells get ever narrower towards the centre and the axis, but the field changes no faster there. So they count
	// as lying at LeastRadius and LeastSine at least.
	LeastRadius, LeastSine float32
}

// A Colatitude is measured from the nearer pole, which keeps its digits there. Side is 1 in the north, and else -1.
type Colatitude struct{ FromPole, Side float32 }

// widestAngle is the most, in radians, that counts as one cell: the components' directions turn by that much.
const widestAngle = 0.25

type polarFrame struct {
	radius, sin, cos float32
	// round is the last swing round the axis, and down that along the meridian.
	round, down swing
}

// A swing is what a way does to an arm in a plane.
type swing struct {
	angle, cos, sin float32
	// gain is what the arm grows by, beyond the part of the way along it.
	gain float32
}

// swingOf returns the swing of an arm whose end moves out along it, and aside. No digits cancel, however long it is.
func swingOf(arm, out, aside float32) swing {
	ahead := arm + out
	inverse := inverseRoot(fma32(ahead, ahead, float32(aside*aside)))
	s := swing{cos: float32(ahead * inverse), sin: float32(aside * inverse)}
	// These are the series of the arc sine, and of the tangent of half of it.
	square := float32(s.sin * s.sin)
	s.angle = float32(s.sin * fma32(fma32(fma32(square, 15.0/336, 3.0/40), square, 1.0/6), square, 1))
	s.gain = float32(float32(aside*s.sin) * fma32(fma32(fma32(square, 5.0/128, 1.0/16), square, 1.0/8), square, 0.5))
	if rarely(!(abs32(aside) < fma32(ahead, 0.125, -leastArmOfSwing))) {
		s = wideSwing(ahead, aside)
	}
	return s
}

// leastArmOfSwing has a square.
const leastArmOfSwing = 0x1p-60

// wideSwing is swingOf for any angle. A point that stays on the axis keeps the angle that it had.
func wideSwing(ahead, aside float32) swing {
	ahead = pick(greater(abs32(ahead), abs32(aside)) < leastArmOfSwing, leastArmOfSwing, ahead)
	length := sqrt32(fma32(ahead, ahead, float32(aside*aside)))
	halfTangent := aside / (length + abs32(ahead))
	s := swing{doubleArcTangent(halfTangent), ahead / length, aside / length, float32(aside * halfTangent)}
	if ahead < 0 { // past the axis
		s.angle, s.gain = pick(aside < 0, -math.Pi, math.Pi)-s.angle, fma32(ahead, -2, s.gain)
	}
	return s
}

func (job *Job) polarFrameAt(at *Position) polarFrame {
	arms := &job.Geometry.Arms
	frame := polarFrame{radius: greater(fma32(at.Offset[0], arms.Units[0], arms.Radii[int32(at.Cell[0])]), 0), sin: 1}
	if job.Uses(Spherical) {
		node := &arms.Colatitudes[int32(at.Cell[1])]
		fromPole := greater(fma32(at.Offset[1], float32(arms.Units[1]*node.Side), node.FromPole), 0)
		frame.sin, frame.cos = sine(lesser(fromPole, math.Pi-fromPole)), float32(sine(math.Pi/2-fromPole)*node.Side)
	}
	return frame
}

// unitLengths returns the length of a grid unit along each axis at a frame, as steps measure it.
func (job *Job) unitLengths(frame *polarFrame) Vector {
	arms := &job.Geometry.Arms
	radius := greater(frame.radius, arms.LeastRadius)
	if job.Uses(Spherical) {
		return arms.Units.scaled(Vector{1, radius, float32(radius * greater(frame.sin, arms.LeastSine))})
	}
	return arms.Units.scaled(Vector{1, radius, 1})
}

func (f *Frame) beginPolar(job *Job, at *Position) {
	f.polar = job.polarFrameAt(at)
	arms, lengths := &job.Geometry.Arms, job.unitLengths(&f.polar)
	for a := range 3 {
		width := job.Width(a, at.Cell[a])
		if a == 1 || a == 2 && job.Uses(Spherical) {
			width = lesser(width, float32(widestAngle*abs32(arms.PerUnit[a])))
		}
		f.toCells[a][a] = pick(arms.PerUnit[a] == 0, 0, 1/float32(lengths[a]*width))
	}
}

func (f *Frame) followPolar(job *Job, way Vector) Vector {
	p, perUnit := &f.polar, job.Geometry.Arms.PerUnit
	if !job.Uses(Spherical) {
		p.round = swingOf(p.radius, way[0], way[1])
		return Vector{way[0] + p.round.gain, p.round.angle, way[2]}.scaled(perUnit)
	}
	p.round = swingOf(float32(p.radius*p.sin), p.outward(way), way[2])
	up := fma32(p.round.gain, p.sin, way[0])
	p.down = swingOf(p.radius, up, fma32(p.round.gain, p.cos, way[1]))
	return Vector{up + p.down.gain, p.down.angle, p.round.angle}.scaled(perUnit)
}

// outward returns the part of a spherical vector that leads away from the axis.
func (p *polarFrame) outward(v Vector) float32 { return fma32(v[1], p.cos, float32(v[0]*p.sin)) }

// turnBack gives the frame's components to a vector that has those of the place after the last swings.
func (p *polarFrame) turnBack(job *Job, v Vector) Vector {
	if !job.Uses(Spherical) {
		return p.round.turn(v)
	}
	return p.turnAboutAxis(&p.round, p.down.turn(v))
}

// turnForth is the inverse of turnBack.
func (p *polarFrame) turnForth(job *Job, v Vector) Vector {
	round, down := p.round.scaled(-1), p.down.scaled(-1)
	if !job.Uses(Spherical) {
		return round.turn(v)
	}
	return down.turn(p.turnAboutAxis(&round, v))
}

// turnAboutAxis turns a spherical vector by a swing.
func (p *polarFrame) turnAboutAxis(by *swing, v Vector) Vector {
	outward := p.outward(v)
	round := by.turn(Vector{outward, v[2], 0})
	return Vector{fma32(round[0]-outward, p.sin, v[0]), fma32(round[0]-outward, p.cos, v[1]), round[1]}
}

// scaled returns a swing that turns the same way for a sign of 1, and the other way for -1.
func (s *swing) scaled(sign float32) swing { return swing{cos: s.cos, sin: float32(s.sin * sign)} }

// turn rotates the first two components of a vector by the swing.
func (s *swing) turn(v Vector) Vector {
	return Vector{fma32(v[0], s.cos, -float32(v[1]*s.sin)), fma32(v[0], s.sin, float32(v[1]*s.cos)), v[2]}
}

// polarCurl has no value on the axis.
func (job *Job) polarCurl(at *Position, velocity Vector, gradient *Matrix) Point {
	frame, rows, v := job.polarFrameAt(at), job.Geometry.Derivatives, velocity.widened()
	radius := float64(float64(frame.radius) * job.Geometry.Unit)
	fromAxis := float64(radius * float64(frame.sin))
	rows[1] = rows[1].times(1 / radius)
	turning := Point{0, 0, v[1] / radius}
	if job.Uses(Spherical) {
		rows[2] = rows[2].times(1 / fromAxis)
		turning[0], turning[1] = float64(v[2]*float64(frame.cos))/fromAxis, -v[2]/radius
	}
	return job.flatCurl(at, &rows, gradient).plus(turning)
}

// polarCartesian returns where a point of the world lies in Cartesian space.
func (job *Job) polarCartesian(point Point) Point {
	second := direction64(point[1])
	if !job.Uses(Spherical) {
		return Point{float64(point[0] * second[0]), float64(point[0] * second[1]), point[2]}
	}
	place := direction64(point[2]).times(float64(point[0] * second[1]))
	return Point{place[0], place[1], float64(point[0] * second[0])}
}
