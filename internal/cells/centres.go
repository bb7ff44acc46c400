package cells

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// Centres returns the grid with a node in the middle of each cell of a staggered one. Any other stays as it is.
func Centres(grid flow.Grid) flow.Grid {
	if !grid.Staggered {
		return grid
	}
	centres := grid
	var places [3][]place
	for a, axis := range grid.Axes {
		if places[a] = []place{{}}; axis.N == 1 {
			continue
		}
		places[a] = make([]place, axis.N-1)
		middle := &centres.Axes[a]
		middle.N, middle.Origin, middle.Coords = axis.N-1, axis.At(0)+float64(axis.Width(0)/2), nil
		for i := range places[a] {
			if places[a][i] = (place{i, i + 1, 0.5}); axis.Coords != nil {
				middle.Coords = append(middle.Coords, (axis.At(i)+axis.At(i+1))/2)
			}
		}
		if middle.N > 1 {
			middle.Margin = [2]float64{math.Abs(axis.Width(0)) / 2, math.Abs(axis.Width(axis.N-2)) / 2}
		}
	}
	if centres.Staggered = false; grid.Points != nil && !grid.LonLat {
		return curvilinearCentres(grid, centres)
	}
	centres.Points, centres.Heights = resample(grid, places)
	return centres
}

// curvilinearCentres places the centres, whose axes only count them.
func curvilinearCentres(grid, centres flow.Grid) flow.Grid {
	for a := range centres.Axes {
		centres.Axes[a].Origin, centres.Axes[a].Margin = 0, [2]float64{}
	}
	cells := curvilinear.Grid{Dims: grid.Dims(), Points: grid.Points}
	centres.Points = make([]r3.Vector, 0, centres.Box().Len())
	curvilinear.Each(centres.Dims(), func(at [3]int) bool {
		corners := cells.Corners(at)
		point, _ := curvilinear.Blend(&corners, [3]float64{0.5, 0.5, 0.5})
		centres.Points = append(centres.Points, point)
		return true
	})
	return centres
}

// A place lies a part of the way from one node of an axis to another.
type place struct {
	from, to int
	part     float64
}

// resample returns the Points and the Heights that a map has at other places along its axes.
func resample(grid flow.Grid, places [3][]place) (points []r3.Vector, heights []float32) {
	if grid.Points == nil {
		return nil, nil
	}
	nx, ny := grid.Axes[0].N, grid.Axes[1].N
	sphere := curvilinear.NewMap(nx, ny, grid.Points)
	for _, y := range places[1] {
		for _, x := range places[0] {
			first, second := y.from*nx, y.to*nx
			up, _ := curvilinear.Blend(&[8]r3.Vector{
				sphere.Points[first+x.from], sphere.Points[first+x.to],
				sphere.Points[second+x.from], sphere.Points[second+x.to],
			}, [3]float64{x.part, y.part})
			point, near := curvilinear.LonLat(up), grid.Points[first+x.from].X
			point.X = near + math.Remainder(point.X-near, 360)
			points = append(points, point)
		}
	}
	if grid.Heights == nil {
		return points, nil
	}
	heights = make([]float32, 0, len(points)*len(places[2]))
	for _, z := range places[2] {
		for _, y := range places[1] {
			for _, x := range places[0] {
				inRow := func(j, k int) float64 {
					row := grid.Heights[(k*ny+j)*nx:]
					return exact.Lerp(float64(row[x.from]), float64(row[x.to]), x.part)
				}
				inLevel := func(k int) float64 { return exact.Lerp(inRow(y.from, k), inRow(y.to, k), y.part) }
				heights = append(heights, float32(exact.Lerp(inLevel(z.from), inLevel(z.to), z.part)))
			}
		}
	}
	return points, heights
}
