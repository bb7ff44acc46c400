package step

// The squashing factor says how a thin tube round a line changes its shape. Two vectors lead from the line to its
// neighbours, and each follows the gradient of the unit vector b:
//
//	dU/ds = (U·∇)b
//
// Left to themselves they would soon be parallel, and then leave the range of float32. So after each step they are put
// at right angles to the line and to each other, with length 1, and what that took is kept in two numbers.

// A Tube is the two vectors. They have the field's components at the line, or those of the Frame during a step.
type Tube [2]Vector

// A TubeShape is a tube that was round at the seed.
type TubeShape struct {
	Tube Tube
	// Heading is the unit vector at the seed, or zero if there is none.
	Heading Vector
	_       int32
	Oval    Oval
}

// An Oval is the cross-section of a tube. But for a common factor, the two vectors with which that began have become
//
//	U = Tube[0]    V = Shear Tube[0] + Flatness Tube[1]
type Oval struct{ Flatness, Shear float64 }

// flattest bounds the Flatness and its inverse.
const flattest = 0x1p900

func (t *Tube) plusTimes(other *Tube, times float32) Tube {
	return Tube{t[0].plusTimes(other[0], times), t[1].plusTimes(other[1], times)}
}

func (t *Tube) finite() bool { return finite(t[0].plus(t[1]).dot(Vector{1, 1, 1})) }

// begin makes the shape at a seed.
func (shape *TubeShape) begin(heading Vector) {
	across := Vector{0, -heading[2], heading[1]}
	if abs32(heading[0]) > abs32(heading[2]) {
		across = Vector{-heading[1], heading[0], 0}
	}
	across = across.times(inverseRoot(across.dot(across)))
	shape.Tube, shape.Heading, shape.Oval.Flatness = Tube{across, heading.cross(across)}, heading, 1
}

// spread returns the rates of a tube, at a stage with this heading and gradient.
func (f *Frame) spread(job *Job, tube *Tube, heading Vector, gradient *Gradient, first, careful bool) Tube {
	var rates Tube
	for i := range 2 {
		u := tube[i]
		if !first {
			u = f.toLocal(job, u, careful)
		}
		rate := gradient.Rows.blend(u).across(heading)
		if job.Uses(LonLat | Mapped) {
			rate = rate.plusTimes(u.quarterTurn(), -gradient.Turning)
		}
		if rates[i] = rate; !first {
			rates[i] = f.fromLocal(job, rate, careful)
		}
	}
	return rates
}

// endTube returns what a step does to the tube in all, given the sum of its rates. The frame stands at the step's end.
func (s *Sampler) endTube(job *Job, sum *Tube, careful bool) Tube {
	var change Tube
	for i := range 2 {
		change[i] = s.frame.toLocal(job, s.tube[i].plus(sum[i]).across(s.lastHeading), careful).minus(s.tube[i])
	}
	return change
}

// carry adds a change, and makes the vectors orthonormal again, as Gram and Schmidt do.
func (shape *TubeShape) carry(change *Tube) {
	u, v := shape.Tube[0].plus(change[0]), shape.Tube[1].plus(change[1])
	perU := inverseRoot(u.dot(u))
	u = u.times(perU)
	along := u.dot(v)
	v = v.plusTimes(u, -along)
	square := v.dot(v)
	perV := inverseRoot(square)
	// Back ends differ in the sign of a zero along a flat axis.
	shape.Tube = Tube{u.plus(Vector{}), v.times(perV).plus(Vector{})}
	shape.Oval = shape.Oval.distorted(float64(float32(along*perU)), float64(float32(float32(square*perV)*perU)))
}

// distorted applies the linear map that keeps Tube[0], and takes Tube[1] to shear Tube[0] + flatness Tube[1].
func (o Oval) distorted(shear, flatness float64) Oval {
	flatness = lesser64(flattest, greater64(1/flattest, float64(o.Flatness*flatness)))
	return Oval{flatness, o.Shear + float64(shear*o.Flatness)}
}
