package testlines

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// Shell returns a whole spherical grid between the radii 1 and 3, whose nodes stop half a cell short of the poles.
func Shell() flow.Grid {
	return flow.Grid{Coordinates: flow.Spherical, Axes: [3]flow.Axis{
		{N: 5, Origin: 1, Spacing: 0.5}, {N: 8, Origin: math.Pi / 16, Spacing: math.Pi / 8},
		{N: 12, Spacing: math.Pi / 6},
	}}
}

// Wedge returns a quarter of a ring between the radii 2 and 4, from the height -1 to 1.
func Wedge() flow.Grid {
	return flow.Grid{Coordinates: flow.Cylindrical, Axes: [3]flow.Axis{
		{N: 5, Origin: 2, Spacing: 0.5}, {N: 7, Spacing: math.Pi / 12}, {N: 3, Origin: -1, Spacing: 1},
	}}
}

// OGrid returns a curvilinear ring round the z axis, with so many levels, between the radii 1 and outer.
func OGrid(outer float64, levels int) flow.Grid {
	return curvilinear([3]int{5, 33, levels}, func(i, j, k float64) r3.Vector {
		sin, cos := math.Sincos(j * math.Pi / 16)
		radius := math.Pow(outer, i/4)
		return r3.Vector{X: radius * cos, Y: radius * sin, Z: k}
	})
}

// Map returns a map in metres that lies aslant across the date line, from 170°E to 166°W and from 40°N to 54°N.
func Map() flow.Grid {
	grid := curvilinear([3]int{5, 5, 1}, func(i, j, _ float64) r3.Vector {
		return r3.Vector{X: math.Remainder(170+5*i+j, 360), Y: 40 + 3*j + i/2}
	})
	grid.LonLat, grid.Axes[0].Spacing, grid.Axes[1].Spacing = true, 4e5, 3e5
	return grid
}

// PolarMap returns a square polar stereographic map round the north pole, or for -1 the south pole.
// The middles of its sides lie at the latitude 60°, and the meridian 0° leads to the right.
func PolarMap(pole float64) flow.Grid {
	grid := curvilinear([3]int{9, 9, 1}, func(i, j, _ float64) r3.Vector {
		away := 2 * math.Atan(math.Hypot(i-4, j-4)/4*math.Tan(math.Pi/12))
		return r3.Vector{X: math.Atan2(j-4, i-4), Y: math.Pi/2 - away}.Mul(pole * 180 / math.Pi)
	})
	grid.LonLat = true
	return grid
}

// RingMap returns a map from 60°N to 80°N, which goes round the pole and stops one cell short of its first nodes.
func RingMap() flow.Grid {
	grid := curvilinear([3]int{32, 5, 1}, func(i, j, _ float64) r3.Vector {
		return r3.Vector{X: 360 * i / 32, Y: 60 + 5*j}
	})
	grid.LonLat = true
	return grid
}

func curvilinear(dims [3]int, place func(i, j, k float64) r3.Vector) flow.Grid {
	points := make([]r3.Vector, dims[0]*dims[1]*dims[2])
	for n := range points {
		points[n] = place(float64(n%dims[0]), float64(n/dims[0]%dims[1]), float64(n/dims[0]/dims[1]))
	}
	return flow.CurvilinearGrid(dims, points)
}

// CurvedGrids returns one grid of each kind that is no box.
func CurvedGrids() map[string]flow.Grid {
	return map[string]flow.Grid{"shell": Shell(), "wedge": Wedge(), "ring": OGrid(3, 3), "map": Map()}
}
