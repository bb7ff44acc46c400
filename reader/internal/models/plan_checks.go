package models

import (
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// This file notices a grid that was thinned or reversed after the model wrote it. Its numbers then look
// as good as before, and give other speeds and directions.

// A probe is one cell of a plan.
type probe struct {
	i, j int
	// sides run along x and along y, on the sphere in metres, and up is the normal.
	sides [2]r3.Vector
	up    r3.Vector
}

// probesOf returns some cells from all over nx × ny corners, which with lonLat are degrees.
func probesOf(nx, ny int, corners []r3.Vector, lonLat bool) []probe {
	const perAxis = 5
	probes := make([]probe, perAxis*perAxis)
	for n := range probes {
		i, j := (2*(n%perAxis)+1)*(nx-1)/(2*perAxis), (2*(n/perAxis)+1)*(ny-1)/(2*perAxis)
		at := j*nx + i
		points, up, scale := []r3.Vector{corners[at], corners[at+1], corners[at+nx]}, r3.Vector{Z: 1}, 1.0
		if lonLat {
			points = curvilinear.NewMap(3, 1, points).Points
			up, scale = points[0], flow.EarthRadius
		}
		probes[n] = probe{i: i, j: j, up: up}
		for a, point := range points[1:] {
			probes[n].sides[a] = exact.Scale(point.Sub(points[0]), scale)
		}
	}
	return probes
}

func median(probes []probe, of func(probe) float64) float64 {
	var values []float64
	for _, p := range probes {
		if value := of(p); !math.IsNaN(value) { // sizes may be missing on land
			values = append(values, value)
		}
	}
	if slices.Sort(values); values == nil {
		return math.NaN()
	}
	return values[len(values)/2]
}

// doubtHandedness warns if y runs to the right of x, as it does in no ocean model.
func (l *Layout) doubtHandedness(probes []probe) {
	if median(probes, func(p probe) float64 { return exact.Dot(exact.Cross(p.sides[0], p.sides[1]), p.up) }) < 0 {
		l.warnf("the grid is left-handed, and the components are taken to point towards rising indices; " +
			"if its rows or columns were reversed, as by sortby, restore the model's order")
	}
}

// sizesFit reports whether the files' sizes of a cell along x and y can be those between its corners,
// and warns if they are far too small.
func (l *Layout) sizesFit(probes []probe, names string, size func(a, i, j int) float64) bool {
	const tolerance = 1.5 // every second point makes 2
	for a := range 2 {
		ratio := median(probes, func(p probe) float64 { return exact.Norm(p.sides[a]) / size(a, p.i, p.j) })
		if ratio > tolerance {
			l.warnf("the cells are %.3g times as long as %s say, as when points were left out, so their sizes "+
				"follow from their corners; give every point of the region, or drop those variables", ratio, names)
			return false
		}
	}
	return true
}
