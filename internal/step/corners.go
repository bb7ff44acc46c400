package step

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// Corners are the nodes of a cell, x fastest.
type Corners [8]Node

// Differences are those along the four edges of a cell that run along y, x fastest.
type Differences [4]Vector

func (c *Corners) differ(d *Differences) {
	for i := range 3 {
		d[0][i], d[1][i], d[2][i], d[3][i] = c[2][i]-c[0][i], c[3][i]-c[1][i], c[6][i]-c[4][i], c[7][i]-c[5][i]
	}
}

// blendWith is trilinear: along y, then z, then x, the order that suits the vector paths' loads.
func (c *Corners) blendWith(d *Differences, at Vector) Vector {
	var v Vector
	for i := range 3 {
		low := lerp(c[0][i]+float32(at[1]*d[0][i]), c[4][i]+float32(at[1]*d[2][i]), at[2])
		high := lerp(c[1][i]+float32(at[1]*d[1][i]), c[5][i]+float32(at[1]*d[3][i]), at[2])
		v[i] = lerp(low, high, at[0])
	}
	return v
}

func (c *Corners) blend(at Vector) Vector {
	var d Differences
	c.differ(&d)
	return c.blendWith(&d, at)
}

// blendChannel blends one element of the corners, without those of weight zero.
func (c *Corners) blendChannel(i int, at Vector) float32 {
	low := lerpCarefully(lerpCarefully(c[0][i], c[2][i], at[1]), lerpCarefully(c[4][i], c[6][i], at[1]), at[2])
	high := lerpCarefully(lerpCarefully(c[1][i], c[3][i], at[1]), lerpCarefully(c[5][i], c[7][i], at[1]), at[2])
	return lerpCarefully(low, high, at[0])
}

// blendCarefully is blend, wherever that is finite.
func (c *Corners) blendCarefully(at Vector) Vector {
	v := c.blend(at)
	if v.finite() {
		return v
	}
	return Vector{c.blendChannel(0, at), c.blendChannel(1, at), c.blendChannel(2, at)}
}

// Restored returns the corners as they were before normalizing.
func (c *Corners) Restored() Corners {
	var restored Corners
	for corner := range 8 {
		for i := range 3 {
			restored[corner][i] = float32(c[corner][i] * c[corner][3])
		}
	}
	return restored
}

// Value is blendCarefully for one element of the corners.
func (c *Corners) Value(i int, at Vector) float32 {
	low := lerp(lerp(c[0][i], c[2][i], at[1]), lerp(c[4][i], c[6][i], at[1]), at[2])
	high := lerp(lerp(c[1][i], c[3][i], at[1]), lerp(c[5][i], c[7][i], at[1]), at[2])
	if value := lerp(low, high, at[0]); abs32(value) <= math.MaxFloat32 {
		return value
	}
	return c.blendChannel(i, at)
}

// Fractions returns how far across its cell a position lies, and along which axes it is in a margin,
// where values hold still.
func (job *Job) Fractions(at *Position) (fractions Vector, inMargin [3]bool) {
	for a, fraction := range job.inCells(at, at.Offset) {
		fractions[a] = saturate(fraction)
		inMargin[a] = fractions[a] != fraction
	}
	return fractions, inMargin
}

// Between blends two layers' values in time, without one of weight zero.
// At a snapshot it gives that snapshot's very value, from whichever side a line comes.
func Between(earlier, later, when float32) float32 {
	if value := lerp(earlier, later, when); when > 0 && when < 1 && abs32(value) <= math.MaxFloat32 {
		return value
	}
	return lerpCarefully(earlier, later, saturate(when))
}

// A LocalField is the field round one point, as the host samples it for attributes.
type LocalField struct {
	// Layers has the true values at the corners of the point's cell. The second serves only pathlines.
	Layers [2]Corners
	// Fractions and InMargin are as Job.Fractions gives them, and When is the fraction of the way between the layers.
	Fractions Vector
	InMargin  [3]bool
	When      float32
}

// MoveTo puts the point at a state. The caller sees to the Layers, which stay good within a cell.
func (f *LocalField) MoveTo(job *Job, state *State) {
	f.Fractions, f.InMargin = job.Fractions(&state.At)
	f.When = job.When(state.T)
}

// Vector returns the field at the point.
func (f *LocalField) Vector(job *Job) r3.Vector { return f.vectorAt(job, f.Fractions) }

// Speed returns the length of the part of a vector that moves lines, as the step measures it, but in float64.
func (job *Job) Speed(v r3.Vector) float64 {
	var part [3]float64
	for a, row := range job.Geometry.Metric {
		part[a] = exact.Dot(r3.Vector{X: float64(row[0]), Y: float64(row[1]), Z: float64(row[2])}, v)
	}
	return exact.Norm(exact.Vector(part))
}

// Difference returns the field's derivative at the point along an axis, times the width of the cell.
func (f *LocalField) Difference(job *Job, a int) r3.Vector {
	low, high := f.Fractions, f.Fractions
	low[a], high[a] = 0, 1
	return f.vectorAt(job, high).Sub(f.vectorAt(job, low))
}

// Scalar returns the value at the point of another field, which is the first element of these corners.
func (f *LocalField) Scalar(job *Job, layers *[2]Corners) float64 {
	return f.element(job, layers, 0, f.Fractions)
}

func (f *LocalField) vectorAt(job *Job, at Vector) r3.Vector {
	return r3.Vector{
		X: f.element(job, &f.Layers, 0, at), Y: f.element(job, &f.Layers, 1, at), Z: f.element(job, &f.Layers, 2, at),
	}
}

func (f *LocalField) element(job *Job, layers *[2]Corners, i int, at Vector) float64 {
	value := layers[0].Value(i, at)
	if job.Uses(Unsteady) {
		value = Between(value, layers[1].Value(i, at), f.When)
	}
	return float64(value)
}
