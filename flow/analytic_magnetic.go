package flow

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// between spreads the nodes from one corner of a domain to the other. A flat axis lies in the middle.
func between(coordinates Coordinates, from, to [3]float64) func([3]int) Header {
	return func(dims [3]int) Header {
		grid := Grid{Coordinates: coordinates}
		for a, n := range dims {
			grid.Axes[a] = Axis{N: n, Origin: from[a], Spacing: (to[a] - from[a]) / cells(n)}
			if n == 1 {
				grid.Axes[a].Origin = (from[a] + to[a]) / 2
			}
		}
		return Header{Grid: grid}
	}
}

// partWay returns how far along an axis from [between] a node lies. It is exactly 1 at the last, so circles close.
func partWay(axis Axis, node int) float64 {
	if axis.N == 1 {
		return 0.5
	}
	return float64(node) / cells(axis.N)
}

var chargesHeader = between(Cartesian, [3]float64{-2.25, -2.25, 0}, [3]float64{2.25, 2.25, 2.25})

var buriedCharges = []struct {
	charge float64
	place  r3.Vector
}{
	{1, r3.Vector{X: -1.5, Z: -0.6}},
	{-1, r3.Vector{X: 1.5, Z: -0.6}},
	{0.12, r3.Vector{X: 0.15, Y: 0.26, Z: -0.3}},
	{-0.12, r3.Vector{X: -0.15, Y: -0.26, Z: -0.3}},
}

// charges is the sum of q d / |d|³, where d leads from the charge q to the point.
func charges(x, y, z float64) Node {
	var sum r3.Vector
	for _, c := range buriedCharges {
		d := r3.Vector{X: x, Y: y, Z: z}.Sub(c.place)
		square := exact.Dot(d, d)
		sum = sum.Add(exact.Scale(d, c.charge/(square*math.Sqrt(square))))
	}
	return nodeOf(sum.X, sum.Y, sum.Z)
}

const (
	sourceSurface = 2.5
	coronaTilt    = 10 // degrees from z towards x, so that the field depends on φ and lines cross the poles
)

var coronaHeader = between(Spherical, [3]float64{1, 0, 0}, [3]float64{sourceSurface, math.Pi, 2 * math.Pi})

// corona is (3 (m·r̂) r̂ - m) / r³ + m / 2.5³, where the uniform part makes it radial on the source surface.
func corona(grid Grid, _ float64, box Box) func(int, int, []Node) {
	const uniform = 1 / (sourceSurface * sourceSurface * sourceSurface)
	mx, mz := exact.SinCosPi(coronaTilt / 180.0)
	return func(j, k int, row []Node) {
		sin, cos := exact.SinCosPi(partWay(grid.Axes[1], j))
		sinPhi, cosPhi := exact.SinCosPi(float64(2 * partWay(grid.Axes[2], k)))
		mr := float64(mx*cosPhi*sin) + float64(mz*cos)
		mTheta := float64(mx*cosPhi*cos) - float64(mz*sin)
		for i := range row {
			r := grid.Axes[0].At(box.Min[0] + i)
			falling := 1 / (r * r * r)
			row[i] = nodeOf(mr*(uniform+float64(2*falling)), mTheta*(uniform-falling), -mx*sinPhi*(uniform-falling))
		}
	}
}

const majorRadius = 3

var tokamakHeader = between(Cylindrical,
	[3]float64{majorRadius - 1, 0, -1}, [3]float64{majorRadius + 1, 2 * math.Pi, 1})

// tokamakModes are in order of m. The first two make island chains, and the others overlap near the wall.
var tokamakModes = [...]struct {
	m, n      int
	amplitude float64
}{{2, 1, 6e-4}, {3, 2, 15e-4}, {3, 1, 5e-4}, {4, 1, 4e-4}, {7, 2, 12e-4}, {8, 3, 12e-4}}

// tokamak is 3 ∇φ + ∇ψ × ∇φ, which is free of divergence for any ψ. With ρ and θ about the circle R = 3, Z = 0,
//
//	ψ = ψ₀(ρ) + Σ amplitude × ρ^m cos(mθ - nφ),   dψ₀/dρ = ρ / (1.1 + 3ρ²),
//
// and without the modes the safety factor is (1.1 + 3ρ²) / √(1 - ρ²/9). The field and its grid are the same under
// (φ, Z) → (-φ, -Z), which keeps lines from drifting across surfaces although interpolation has some divergence.
func tokamak(grid Grid, _ float64, box Box) func(int, int, []Node) {
	return func(j, k int, row []Node) {
		var sin, cos [len(tokamakModes)]float64
		for i, mode := range tokamakModes {
			sin[i], cos[i] = exact.SinCosPi(float64(float64(2*mode.n) * partWay(grid.Axes[1], j)))
		}
		z := grid.Axes[2].At(k)
		for i := range row {
			radius := grid.Axes[0].At(box.Min[0] + i)
			x := radius - majorRadius
			q := 1.1 + float64(3*(float64(x*x)+float64(z*z)))
			alongR, alongZ := x/q, z/q // the gradient of ψ
			re, im, power := 1.0, 0.0, 0
			for n, mode := range tokamakModes {
				for ; power < mode.m-1; power++ { // of x + iz
					re, im = float64(re*x)-float64(im*z), float64(re*z)+float64(im*x)
				}
				size := mode.amplitude * float64(mode.m)
				alongR += float64(size * (float64(re*cos[n]) + float64(im*sin[n])))
				alongZ += float64(size * (float64(re*sin[n]) - float64(im*cos[n])))
			}
			row[i] = nodeOf(-alongZ/radius, majorRadius/radius, alongR/radius)
		}
	}
}
