package models

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/cgrid"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// pointsOf joins x and y, or longitudes and latitudes.
func pointsOf(planes []*plane, names string) ([]r3.Vector, error) {
	x, y := planes[0], planes[1]
	points := make([]r3.Vector, len(x.values))
	for n := range points {
		if points[n] = (r3.Vector{X: x.values[n], Y: y.values[n]}); math.IsNaN(points[n].X + points[n].Y) {
			return nil, fmt.Errorf("%s is missing at the index %d,%d; the grid needs the place of every point",
				names, n/x.nx, n%x.nx)
		}
	}
	return points, nil
}

// setPlan makes the grid one level of nx × ny corners, in "degrees" or in a unit of length.
func (l *Layout) setPlan(nx, ny int, corners []r3.Vector, unit string) error {
	if nx < 2 || ny < 2 {
		return errors.New("the grid has no cells within its outer row of points")
	}
	grid := flow.CurvilinearGrid([3]int{nx, ny, 1}, corners)
	if grid.LonLat = unit == "degrees"; !grid.LonLat {
		l.Labels[0], l.Labels[1] = dataset.Label{Name: "x", Unit: unit}, dataset.Label{Name: "y", Unit: unit}
		if axes, ok := straight(nx, corners); ok {
			grid.Axes[0], grid.Axes[1], grid.Points = axes[0], axes[1], nil
		}
	}
	l.Header.Grid = grid
	return nil
}

// straight returns the axes of corners that lie in rows of rising x and columns of rising y, if they do.
func straight(nx int, corners []r3.Vector) (axes [2]flow.Axis, ok bool) {
	var xs, ys []float64
	for n, corner := range corners {
		if n < nx {
			xs = append(xs, corner.X)
		}
		if n%nx == 0 {
			ys = append(ys, corner.Y)
		}
	}
	axes = [2]flow.Axis{dataset.AxisOf(xs, dataset.Float32), dataset.AxisOf(ys, dataset.Float32)}
	for n, corner := range corners {
		if math.Abs(corner.X-xs[n%nx]) > axes[0].Width(0)/1000 || math.Abs(corner.Y-ys[n/nx]) > axes[1].Width(0)/1000 {
			return axes, false
		}
	}
	return axes, true
}

// setLevels gives the plan levels, with a typical z each. If they follow a terrain, height has the true z.
func (l *Layout) setLevels(typical []float64, label dataset.Label, height func(i, j, k int) float64) (err error) {
	plan, grid := l.Header.Grid, &l.Header.Grid
	grid.Axes[2], l.Labels[2] = dataset.AxisOf(typical, dataset.Float64), label
	box := grid.Box()
	switch {
	case height == nil && (grid.LonLat || grid.Points == nil):
		return nil
	case height == nil:
		height = func(_, _, k int) float64 { return typical[k] }
	case grid.LonLat:
		if grid.Heights, err = hostmem.Make[float32](int64(box.Len())); err == nil {
			cgrid.Fill(box, grid.Heights, height)
		}
		return err
	}
	points, err := hostmem.Make[r3.Vector](int64(box.Len()))
	nx, ny := box.Max[0], box.Max[1]
	for n := range points {
		i, j, k := n%nx, n/nx%ny, n/nx/ny
		points[n] = plan.Position(i, j, 0)
		points[n].Z = height(i, j, k)
	}
	*grid = flow.CurvilinearGrid(box.Max, points)
	return err
}

// facesBetween returns those halfway between two or more centres, and as far outside the first and the last.
func facesBetween(centres []float64) []float64 {
	n := len(centres)
	faces := make([]float64, n+1)
	for i := 1; i < n; i++ {
		faces[i] = (centres[i-1] + centres[i]) / 2
	}
	faces[0], faces[n] = centres[0]+(centres[0]-faces[1]), centres[n-1]+(centres[n-1]-faces[n-1])
	return faces
}

// coordinates lists those of an axis.
func coordinates(axis flow.Axis) []float64 {
	if axis.Coords != nil {
		return slices.Clone(axis.Coords)
	}
	values := make([]float64, axis.N)
	for i := range values {
		values[i] = axis.At(i)
	}
	return values
}
