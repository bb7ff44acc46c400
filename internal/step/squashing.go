package step

import (
	"math"

	"github.com/flowtrace/flowtrace/flow"
)

// This file makes the squashing factor of a line that has ended, on the host.

// Squashing returns Q between two cross-sections of one tube. With Shear + i Flatness as a point of the upper half
// plane, it is twice the hyperbolic cosine of their distance, so that no rounding takes it below 2.
// It is NaN where either is not known, and +Inf beyond the range of an oval.
func Squashing(from, to Oval) float64 {
	switch least, most := min(from.Flatness, to.Flatness), max(from.Flatness, to.Flatness); {
	case !(least > 0):
		return math.NaN()
	case least <= 1/flattest || most >= flattest:
		return math.Inf(1)
	}
	part := func(x float64) float64 { return float64(float64(x/from.Flatness) * float64(x/to.Flatness)) }
	return 2 + (part(to.Flatness-from.Flatness) + part(to.Shear-from.Shear))
}

// Across returns the tube's cross-section at right angles to its line, or the zero Oval if it never began.
func (shape *TubeShape) Across() Oval {
	if shape.Heading == (Vector{}) {
		return Oval{}
	}
	return shape.Oval
}

// TooLow reports whether both halves of a line have ended at once on one face or surface. The line then loops too low
// for a step to follow, and nothing is known of the mapping between its feet.
func TooLow(backward, forward *Line) bool {
	return backward.Steps == 0 && forward.Steps == 0 &&
		backward.State.Face == forward.State.Face && backward.State.Surface == forward.State.Surface
}

// Footprint returns the oval in which a tube meets the face or the surface on which its line has ended.
// It is zero if the line has ended elsewhere, or runs along that surface.
func (job *Job) Footprint(state *State, shape *TubeShape) Oval {
	var normal Point
	switch axis := (state.Face - flow.FaceXMin) / 2; {
	case state.Stop == flow.StopSurface:
		normal = job.meshNormal(state)
	case state.Stop != flow.StopBoundary:
		return Oval{}
	case job.Uses(Turned | Curvilinear | Mapped):
		normal[axis] = 1
		normal = job.trueNormal(&state.At, normal)
	default:
		normal[axis] = 1
	}
	// This runs for every end of a map, so it keeps to plain numbers, which Go holds in registers.
	var onU, onV, onLine float64
	u, v := &shape.Tube[0], &shape.Tube[1]
	for a := range 3 {
		b, c := (a+1)%3, (a+2)%3
		line := float64(float64(u[b])*float64(v[c])) - float64(float64(u[c])*float64(v[b]))
		onU, onV = onU+float64(normal[a]*float64(u[a])), onV+float64(normal[a]*float64(v[a]))
		onLine += float64(normal[a] * line)
	}
	// Projected along the line, the two vectors gain these multiples of it.
	onU, onV = onU/onLine, onV/onLine
	square := 1 + float64(onU*onU)
	area := sqrt64(square + float64(onV*onV))
	if !(area <= math.MaxFloat64) || shape.Across().Flatness == 0 {
		return Oval{}
	}
	return shape.Oval.distorted(float64(onU*onV)/square, area/square)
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
	undo := func(angle, x, y float64) (along, aside float64) {
		d := direction64(angle)
		return d.dot(Point{x, y}), d.dot(Point{y, -x})
	}
	if !job.Uses(Spherical) {
		v[0], v[1] = undo(point[1], v[0], v[1])
		return v
	}
	outward, round := undo(point[2], v[0], v[1])
	up, down := undo(point[1], v[2], outward)
	return Point{up, down, round}
}
