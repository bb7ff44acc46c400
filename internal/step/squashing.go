package step

import (
	"math"

	"github.com/flowtrace/flowtrace/flow"
)

// This file makes the squashing factor of a line that has ended.

// squashing returns Q between two cross-sections of one tube. With Shear + i Flatness as a point of the upper half
// plane, it is twice the hyperbolic cosine of their distance, so that no rounding takes it below 2.
// It is NaN where either is not known, and +Inf beyond the range of an oval.
func squashing(from, to Oval) float64 {
	switch {
	case !(from.Flatness > 0 && to.Flatness > 0):
		return float64(fromBits(nanBits))
	case lesser64(from.Flatness, to.Flatness) <= 1/flattest || greater64(from.Flatness, to.Flatness) >= flattest:
		return float64(fromBits(exponentBits))
	}
	flatter, sheared := to.Flatness-from.Flatness, to.Shear-from.Shear
	return 2 + (float64((flatter/from.Flatness)*(flatter/to.Flatness)) +
		float64((sheared/from.Flatness)*(sheared/to.Flatness)))
}

// across returns the tube's cross-section at right angles to its line, or the zero Oval if it never began.
func (shape *TubeShape) across() Oval {
	if shape.Heading.largest() == 0 {
		return Oval{}
	}
	return shape.Oval
}

// squashingAtEnds returns Q between the faces or surfaces on which a line has ended, or NaN.
func (job *Job) squashingAtEnds(backward, forward Half) float64 {
	from, to := job.footprint(backward), job.footprint(forward)
	if job.tooLow(backward.Line, forward.Line, from.Slope, to.Slope) {
		return float64(fromBits(nanBits))
	}
	return squashing(from.Oval, to.Oval)
}

const (
	// A line ends once it is within onFace of a face. Below a height of lowLoop cells, that can change the slope at
	// a loop's foot, and with it Q, by a percent.
	lowLoop = 64 * onFace
	// So low a loop is a parabola, and the slopes at its feet differ by less than this part of them.
	lopsided = 0x1p-5
)

// tooLow reports whether a line comes back to its face or surface in a loop that its steps have not followed:
// both halves have ended at once, or the loop is low, and its feet have these slopes, which do not match.
func (job *Job) tooLow(backward, forward *Line, first, second float64) bool {
	from, to := &backward.State, &forward.State
	if from.Face != to.Face || from.Surface != to.Surface {
		return false
	}
	chord := job.GridPoint(&to.At).minus(job.GridPoint(&from.At))
	for a := range 3 {
		chord[a] += float64(float64(to.Turns[a]-from.Turns[a]) * job.Axes[a].Span)
	}
	steeper := greater64(first, second)
	height := float64(float64(job.inCells(&to.At, chord.narrowed()).largest())*steeper) / 4
	return backward.Steps == 0 && forward.Steps == 0 ||
		height < lowLoop && abs64(first-second) > float64(lopsided*steeper)
}

// A Footprint is the oval in which a tube meets a face or a surface, and the sine of the angle at which it does.
type Footprint struct {
	Oval  Oval
	Slope float64
}

// footprint is zero if the line has ended on no face or surface, or runs along it.
func (job *Job) footprint(half Half) Footprint {
	state, shape := &half.Line.State, &half.Payload.Shape
	var normal Point
	switch {
	case state.Stop == flow.StopSurface:
		normal = job.meshNormal(state)
	case state.Stop != flow.StopBoundary:
		return Footprint{}
	default:
		if normal[(state.Face-flow.FaceXMin)/2] = 1; job.Uses(Turned | Curvilinear | Mapped) {
			normal = job.trueNormal(&state.At, normal)
		}
	}
	u, v := shape.Tube[0].widened(), shape.Tube[1].widened()
	// Projected along the line, the two vectors gain these multiples of it.
	onLine := normal.dot(u.cross(v))
	onU, onV := normal.dot(u)/onLine, normal.dot(v)/onLine
	square := 1 + float64(onU*onU)
	area := sqrt64(square + float64(onV*onV))
	if !(area <= math.MaxFloat64) || shape.across().Flatness == 0 {
		return Footprint{}
	}
	return Footprint{shape.Oval.distorted(float64(onU*onV)/square, area/square), 1 / area}
}

// trueNormal turns a gradient with respect to grid units into a normal with the field's components, on any grid but
// a Polar one.
func (job *Job) trueNormal(at *Position, gradient Point) Point {
	rows := job.Geometry.Derivatives
	switch {
	case job.Uses(Curvilinear):
		var f Frame
		f.Forget()
		f.beginInCells(job, at)
		rows = [3]Point{f.toCells[0].widened(), f.toCells[1].widened(), f.toCells[2].widened()}
	case job.Uses(LonLat):
		rows[0] = rows[0].times(1 / float64(CosLatitude(job.latitude(at.Cell, at.Offset))))
	case job.Uses(Mapped):
		c := job.chartCellAt(at.Cell, at.Offset)
		all := job.scales(&c)
		rows[0][1] = float64(-float64(c.blend(&all)[1]) * rows[0][0])
	}
	return Point{}.plusAlong(&rows, gradient)
}

// meshNormal returns the normal of the surface on which a line has ended, with the field's components.
func (job *Job) meshNormal(state *State) Point {
	gradient := job.SurfaceNormal(state)
	if !job.Uses(Warped) {
		return job.trueNormal(&state.At, gradient)
	}
	point := job.World(state)
	switch {
	case job.Uses(Polar):
		return job.polarComponents(point, gradient)
	case job.Uses(Mapped):
		g := &job.Geometry
		degree := float64(g.Radius * (math.Pi / 180))
		normal := Point{
			float64(gradient[0]*g.Mesh.Scale[0]) / float64(degree*float64(CosLatitude(float32(point[1])))),
			float64(gradient[1]*g.Mesh.Scale[1]) / degree,
			float64(float64(gradient[2]*g.Mesh.Scale[2]) * float64(g.Derivatives[2][2]*job.Axes[2].Unit)),
		}
		x, y := job.eastAndNorth(&state.At, Point{1, 0, 0}), job.eastAndNorth(&state.At, Point{0, float64(g.Hand), 0})
		return Point{normal.dot(x), normal.dot(y), normal[2]}
	}
	return gradient
}

// polarComponents returns those of a Cartesian vector at a point of the world.
func (job *Job) polarComponents(point, v Point) Point {
	if !job.Uses(Spherical) {
		return turnedBack(v, point[1])
	}
	flat := turnedBack(v, point[2])
	return turnedBack(Point{v[2], flat[0], flat[1]}, point[1])
}

// turnedBack returns a vector's components along axes that are turned round the third by an angle.
func turnedBack(v Point, angle float64) Point {
	d := direction64(angle)
	return Point{d.dot(Point{v[0], v[1], 0}), d.dot(Point{v[1], -v[0], 0}), v[2]}
}
