package cgrid

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// halved returns a grid with each cell cut in two along each axis.
func halved(grid flow.Grid) (fine flow.Grid, err error) {
	fine = grid
	for a, axis := range grid.Axes {
		half := &fine.Axes[a]
		if half.N = 2*axis.N - 1; axis.N > 1 && (grid.Points == nil || grid.LonLat) {
			half.Spacing /= 2
		}
		if axis.Coords != nil {
			half.Coords = make([]float64, half.N)
			for i := range half.Coords {
				half.Coords[i] = (axis.At(i/2) + axis.At((i+1)/2)) / 2
			}
		}
	}
	if grid.Points != nil {
		if fine.Points, err = halvedPoints(grid, fine.Box()); err != nil {
			return fine, err
		}
	}
	if grid.Heights != nil {
		if fine.Heights, err = hostmem.Make[float32](int64(fine.Box().Len())); err != nil {
			return fine, err
		}
		coarse := grid.Box()
		Fill(fine.Box(), fine.Heights, func(i, j, k int) (sum float64) {
			for _, at := range round(coarse, i, j, k) {
				sum += float64(grid.Heights[at])
			}
			return sum / 8
		})
	}
	return fine, nil
}

// round returns the nodes of a box whose mean is a node of the halved grid. They need not all differ.
func round(box flow.Box, i, j, k int) (nodes [8]int) {
	for n := range nodes {
		nodes[n] = box.Index((i+n&1)/2, (j+n>>1&1)/2, (k+n>>2)/2)
	}
	return nodes
}

func halvedPoints(grid flow.Grid, box flow.Box) ([]r3.Vector, error) {
	coarse, inSpace := grid.Box(), grid.Points
	if grid.LonLat {
		box.Max[2], inSpace = 1, curvilinear.NewMap(coarse.Max[0], coarse.Max[1], grid.Points).Points
	}
	points, err := hostmem.Make[r3.Vector](int64(box.Len()))
	if err != nil {
		return nil, err
	}
	boxes.EachRow(box, func(j, k int) {
		for i := range box.Max[0] {
			var mean r3.Vector
			nodes := round(coarse, i, j, k)
			for _, at := range nodes {
				mean = mean.Add(exact.Scale(inSpace[at], 1.0/8))
			}
			if grid.LonLat {
				mean = LonLatNear(mean, grid.Points[nodes[0]].X)
			}
			points[box.Index(i, j, k)] = mean
		}
	})
	return points, nil
}

// LonLatNear returns the longitude and the latitude of a direction, within half a turn of some longitude.
func LonLatNear(direction r3.Vector, longitude float64) r3.Vector {
	point := curvilinear.LonLat(direction)
	point.X += float64(360 * math.Round((longitude-point.X)/360))
	return point
}
