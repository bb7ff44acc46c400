package step

import (
	"math"

	"github.com/flowtrace/flowtrace/flow"
)

// This file makes the squashing factor of a line that has ended, on the host.

// Squashing returns Q between two cross-sections of one tube. With Shear + i Flatness as a point of the upper half
// plane, it is twice the hyperbolic cosine of their distance, so that no rounding takes it below 2.
// It is NaN where either is not known, and +Inf beyond the range of a shape.
func Squashing(from, to *TubeShape) float64 {
	flatness, shear := to.Flatness-from.Flatness, to.Shear-from.Shear
	switch {
	case from.Heading == Vector{} || math.IsNaN(flatness):
		return math.NaN()
	case min(from.Flatness, to.Flatness) <= 1/Flattest || max(from.Flatness, to.Flatness) >= Flattest:
		return math.Inf(1)
	}
	part := func(x float64) float64 { return float64(float64(x/from.Flatness) * float64(x/to.Flatness)) }
	return 2 + (part(flatness) + part(shear))
}

// Footprint returns the shape in which a tube meets the face or the surface on which its line has ended.
// It is not known if the line has ended elsewhere, or runs along that surface.
func (job *Job) Footprint(state *State, shape TubeShape) TubeShape {
	var normal Point
	switch state.Stop {
	case flow.StopBoundary:
		var gradient Point
		gradient[(state.Face-flow.FaceXMin)/2] = 1
		normal = job.trueNormal(&state.At, gradient)
	case flow.StopSurface:
		normal = job.meshNormal(state)
	}
	u, v := shape.Tube[0].widened(), shape.Tube[1].widened()
	steepness := normal.dot(u.cross(v))
	// Projected along the line, a vector gains these multiples of it.
	alongU, alongV := normal.dot(u)/steepness, normal.dot(v)/steepness
	square := 1 + float64(alongU*alongU)
	if !(square+float64(alongV*alongV) <= math.MaxFloat64) {
		return TubeShape{Flatness: math.NaN()}
	}
	shape.distort(float64(alongU*alongV)/square, sqrt64(square+float64(alongV*alongV))/square)
	return shape
}

// trueNormal turns a gradient with respect to grid units into a normal with the field's components.
func (job *Job) trueNormal(at *Position, gradient Point) Point {
	rows := job.Geometry.Derivatives
	switch {
	case job.Uses(Polar): // only for faces, whose normal lies along their axis
		return gradient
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
