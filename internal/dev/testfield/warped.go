package testfield

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// Span returns an even axis of n nodes from one coordinate to another.
func Span(n int, from, to float64) flow.Axis {
	return flow.Axis{N: n, Origin: from, Spacing: (to - from) / float64(max(n-1, 1))}
}

// Stretched is Span with each cell longer than the last by a factor.
func Stretched(n int, from, to, factor float64) flow.Axis {
	coords := make([]float64, n)
	for i, width := 1, 1.0; i < n; i, width = i+1, float64(width*factor) {
		coords[i] = coords[i-1] + width
	}
	for i := range coords {
		coords[i] = from + float64(coords[i]/coords[n-1]*(to-from))
	}
	return flow.Axis{N: n, Coords: coords}
}

// Polar returns a spherical or a cylindrical grid.
func Polar(coordinates flow.Coordinates, x, y, z flow.Axis) flow.Grid {
	return flow.Grid{Coordinates: coordinates, Axes: [3]flow.Axis{x, y, z}}
}

// Curvilinear returns the grid whose nodes a function places, from indices that run from 0 to 1.
func Curvilinear(dims [3]int, place func(at r3.Vector) r3.Vector) flow.Grid {
	var points []r3.Vector
	curvilinear.Each(dims, func(node [3]int) bool {
		var at [3]float64
		for a, i := range node {
			at[a] = float64(i) / float64(max(dims[a]-1, 1))
		}
		points = append(points, place(exact.Vector(at)))
		return true
	})
	return flow.CurvilinearGrid(dims, points)
}

// Wavy places nodes in about the cube from -8 to 8, with bent cells that get thin towards the bottom.
func Wavy(at r3.Vector) r3.Vector {
	sinX, cosX := exact.SinCosPi(2 * at.X)
	sinY, _ := exact.SinCosPi(2 * at.Y)
	sinZ, _ := exact.SinCosPi(2 * at.Z)
	height := float64(at.Z * (0.2 + float64(0.8*at.Z)))
	return r3.Vector{
		X: float64(16*at.X) - 8 + sinY, Y: float64(16*at.Y) - 8 + float64(0.8*sinZ) + float64(0.5*cosX),
		Z: float64(16*height) - 8 + float64(0.6*sinX),
	}
}

// Ring places the nodes of a left-handed O-grid round the z axis, from the radius 2 to 8, with its seam along x.
func Ring(at r3.Vector) r3.Vector {
	sin, cos := exact.SinCosPi(2 * at.X)
	radius := 2 + float64(6*at.Y*(0.3+float64(0.7*at.Y)))
	return r3.Vector{X: radius * cos, Y: radius * sin, Z: float64(16*at.Z) - 8}
}

// Stereographic returns a map with the north pole in it, some 30 degrees to each side, whose y axis descends.
func Stereographic(nx, ny int, levels flow.Axis) flow.Grid {
	grid := flow.Grid{LonLat: true, Axes: [3]flow.Axis{Span(nx, -0.3, 0.27), Span(ny, 0.25, -0.3), levels}}
	for j := range ny {
		for i := range nx {
			x, y := grid.Axes[0].At(i), grid.Axes[1].At(j)
			up := r3.Vector{X: 2 * x, Y: 2 * y, Z: 1 - float64(x*x) - float64(y*y)}
			grid.Points = append(grid.Points, curvilinear.LonLat(up))
		}
	}
	return grid
}

// Native returns a Cartesian field as a grid's nodes hold it. On a lon/lat grid it takes the unit sphere.
// The only map that it knows is Stereographic.
func Native(grid flow.Grid, vector func(p r3.Vector, time float64) r3.Vector) func(r3.Vector, float64) r3.Vector {
	return func(point r3.Vector, time float64) r3.Vector {
		place, basis := grid.Coordinates.ToCartesian(point), grid.Coordinates.Basis(point)
		if grid.LonLat {
			basis[0], basis[1], place = curvilinear.Compass(point)
			basis[2] = r3.Vector{}
		}
		if sin, cos := exact.SinCosPi(point.X / 180); grid.LonLat && grid.Points != nil {
			east, north := basis[0], basis[1]
			basis[0] = exact.Scale(east, -sin).Sub(exact.Scale(north, cos))
			basis[1] = exact.Scale(east, cos).Sub(exact.Scale(north, sin))
		}
		v := vector(place, time)
		return r3.Vector{X: exact.Dot(v, basis[0]), Y: exact.Dot(v, basis[1]), Z: exact.Dot(v, basis[2])}
	}
}

// WarpedGrids returns small grids of every curved kind, by name. They lie about in the cube from -8 to 8.
func WarpedGrids() map[string]flow.Grid {
	const turn = 2 * math.Pi
	centred := Span(12, math.Pi*23/24, math.Pi/24)
	return map[string]flow.Grid{
		"shell":      Polar(flow.Spherical, Stretched(9, 2, 8, 1.2), Span(13, 0, math.Pi), Span(25, 0, turn)),
		"ball":       Polar(flow.Spherical, Span(9, 0, 8), centred, Span(16, -math.Pi, math.Pi*7/8)),
		"meridional": Polar(flow.Spherical, Span(12, 8, 1), Stretched(15, 0, math.Pi, 1.05), Span(1, 0.5, 0.5)),
		"pipe":       Polar(flow.Cylindrical, Span(9, 0, 8), Span(24, 0, turn*23/24), Stretched(10, -8, 8, 1.1)),
		"wedge":      Polar(flow.Cylindrical, Span(9, 2, 8), Span(6, 0, turn/3*5/6), Span(11, -8, 8)),
		"disk":       Polar(flow.Cylindrical, Stretched(12, 1, 8, 1.15), Span(33, turn, 0), Span(1, 1, 1)),
		"wavy":       Curvilinear([3]int{13, 12, 11}, Wavy),
		"ring":       Curvilinear([3]int{25, 8, 6}, Ring),
		"tilted": Curvilinear([3]int{14, 1, 12}, func(at r3.Vector) r3.Vector {
			p := Wavy(at)
			return r3.Vector{X: p.X, Y: float64(0.6 * p.Z), Z: float64(0.8 * p.Z)}
		}),
		"folded": Curvilinear([3]int{13, 12, 11}, func(at r3.Vector) r3.Vector {
			if at.X == 0.5 && at.Y > 0.3 {
				at.X = 0.35
			}
			return Wavy(at)
		}),
	}
}

// Up returns the direction of a longitude and a latitude. It shares no code with what is tested.
func Up(lonLat r3.Vector) r3.Vector {
	sinLon, cosLon := math.Sincos(lonLat.X * math.Pi / 180)
	sinLat, cosLat := math.Sincos(lonLat.Y * math.Pi / 180)
	return r3.Vector{X: cosLat * cosLon, Y: cosLat * sinLon, Z: sinLat}
}
