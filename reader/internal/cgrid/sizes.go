package cgrid

import (
	"cmp"
	"math"
	"sync"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// Sizes are those of the cells and their faces, in any one unit of length.
type Sizes struct {
	// Width has that of the faces across x, and of those across y. Area is that of the cells, seen from above.
	Width [2]*Array
	Area  *Array
	// Thickness is that of the cells. It may be nil where nothing crosses the levels.
	Thickness *Array
	// FaceThickness is that of the faces across x and y. Where it is nil they have the mean of their two cells.
	FaceThickness [2]*Array
	// Unit is that of the sizes, in the velocities' unit of length.
	Unit float64
}

// SizesOfAxes returns the sizes of a rectilinear grid's cells. Along a flat axis they are 1 long.
func SizesOfAxes(grid flow.Grid) Sizes {
	length := func(a, i int) float64 {
		axis := grid.Axes[a]
		switch {
		case axis.N == 1:
			return 1
		case grid.LonLat && a < 2:
			return math.Abs(axis.Width(i)) * math.Pi / 180 * cmp.Or(grid.Radius, flow.EarthRadius)
		}
		return math.Abs(axis.Width(i)) * cmp.Or(axis.Unit, 1)
	}
	// shrunk is what a length along x is multiplied by, midway between two nodes along y.
	shrunk := func(j, next int) float64 {
		if y := grid.Axes[1]; grid.LonLat && grid.Axes[0].N > 1 {
			_, cos := exact.SinCosPi((y.At(min(j, y.N-1)) + y.At(min(next, y.N-1))) / 360)
			return max(cos, 0)
		}
		return 1
	}
	// In a unit near the cells' own size, float32 holds the volumes of pores and of galaxies.
	var cells [3]int
	var exponents int
	for a, n := range grid.Dims() {
		_, exponent := math.Frexp(length(a, 0))
		cells[a], exponents = max(n-1, 1), exponents+exponent
	}
	unit := math.Ldexp(1, exponents/3)
	size := func(a, i int) float64 { return length(a, i) / unit }
	return Sizes{
		Width: [2]*Array{
			Computed([3]int{1, cells[1], 1}, Index{}, func(_, j, _ int) float64 { return size(1, j) }),
			Computed([3]int{cells[0], grid.Axes[1].N, 1}, Index{}, func(i, j, _ int) float64 {
				return size(0, i) * shrunk(j, j)
			}),
		},
		Area: Computed([3]int{cells[0], cells[1], 1}, Index{}, func(i, j, _ int) float64 {
			return size(0, i) * shrunk(j, j+1) * size(1, j)
		}),
		Thickness: Computed([3]int{1, 1, cells[2]}, Index{}, func(_, _, k int) float64 { return size(2, k) }),
		Unit:      unit,
	}
}

// SizesOfCorners returns the widths and areas of the cells between nx × ny corners.
// With lonLat those are degrees, and the sizes metres.
func SizesOfCorners(nx, ny int, corners []r3.Vector, lonLat bool) Sizes {
	points, scale := func() []r3.Vector { return corners }, 1.0
	if lonLat {
		points = sync.OnceValue(func() []r3.Vector { return curvilinear.NewMap(nx, ny, corners).Points })
		scale = flow.EarthRadius
	}
	chord := func(i, j, di, dj int) r3.Vector {
		all := points()
		return exact.Scale(all[(j+dj)*nx+i+di].Sub(all[j*nx+i]), scale)
	}
	edge := func(i, j, di, dj int) float64 { return exact.Norm(chord(i, j, di, dj)) }
	return Sizes{
		Width: [2]*Array{
			Computed([3]int{nx, ny - 1, 1}, Index{}, func(i, j, _ int) float64 { return edge(i, j, 0, 1) }),
			Computed([3]int{nx - 1, ny, 1}, Index{}, func(i, j, _ int) float64 { return edge(i, j, 1, 0) }),
		},
		Area: Computed([3]int{nx - 1, ny - 1, 1}, Index{}, func(i, j, _ int) float64 {
			return exact.Norm(exact.Cross(chord(i, j, 1, 1), chord(i+1, j, -1, 1))) / 2
		}),
	}
}
