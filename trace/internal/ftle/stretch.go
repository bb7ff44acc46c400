package ftle

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// An orthoFrame says how to combine the derivatives along the grid's axes into derivatives
// along directions of length 1 at right angles. It is zero for an axis that takes no part.
type orthoFrame [3]r3.Vector

// newOrthoFrame is Gram-Schmidt on the derivatives of the seeds.
func newOrthoFrame(starts [3]r3.Vector, spanned [3]bool) (frame orthoFrame) {
	var units [3]r3.Vector
	for a, start := range starts {
		if !spanned[a] {
			continue
		}
		mix := exact.Basis(a)
		for b := range a {
			along := exact.Dot(start, units[b])
			start, mix = start.Sub(exact.Scale(units[b], along)), mix.Sub(exact.Scale(frame[b], along))
		}
		scale := 1 / exact.Norm(start)
		units[a], frame[a] = exact.Scale(start, scale), exact.Scale(mix, scale)
	}
	return frame
}

// greatestStretchSquared returns the greatest eigenvalue of the Cauchy-Green tensor, given the ends' derivatives.
func (f *orthoFrame) greatestStretchSquared(ends *[3]r3.Vector) float64 {
	x, y, z := mixColumns(ends, f[0]), mixColumns(ends, f[1]), mixColumns(ends, f[2])
	return greatestEigenvalue(
		exact.Dot(x, x), exact.Dot(y, y), exact.Dot(z, z), exact.Dot(x, y), exact.Dot(x, z), exact.Dot(y, z))
}

// greatestEigenvalue is for a symmetric matrix. Shifted by its mean eigenvalue and scaled by their spread, the matrix
// has the greatest eigenvalue 1 + y, where y²(y + 3) = 2 + det and y lies between 0 and 1.
func greatestEigenvalue(xx, yy, zz, xy, xz, yz float64) float64 {
	mean := (xx + yy + zz) / 3
	a := r3.Vector{X: xx - mean, Y: xy, Z: xz}
	b := r3.Vector{X: xy, Y: yy - mean, Z: yz}
	c := r3.Vector{X: xz, Y: yz, Z: zz - mean}
	spread := math.Sqrt((exact.Dot(a, a) + exact.Dot(b, b) + exact.Dot(c, c)) / 6)
	if spread <= mean*0x1p-60 {
		return mean
	}
	target := 2 + exact.Dot(a, exact.Cross(b, c))/(spread*spread*spread)
	var y float64
	if target > 0 {
		s := math.Sqrt(target)
		y = float64(s * (0.5767 + float64(s*(float64(0.0061*s)-0.0505)))) // a fit, good to 0.2%
		for range 2 {
			y -= (float64(y*y*(y+3)) - target) / (3 * y * (y + 2))
		}
	}
	return mean + float64(spread*(1+y))
}
