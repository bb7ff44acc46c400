package flow

import (
	"errors"
	"fmt"
	"math"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// This file has what is particular to a grid with Heights.

func (g Grid) validateHeights() error {
	z, level := g.Axes[2], g.Axes[0].N*g.Axes[1].N
	switch {
	case g.Heights == nil:
		return nil
	case !g.LonLat || g.Points == nil:
		return errors.New("only a map, which is lon/lat and has points of its own, can have heights")
	case len(g.Heights) != g.Box().Len():
		return fmt.Errorf("a grid of %v nodes needs %d heights, not %d", g.Dims(), g.Box().Len(), len(g.Heights))
	case z.Periodic && z.N > 1:
		return errors.New("levels that follow the terrain cannot be periodic")
	}
	rising := z.N > 1 && z.Width(0) > 0
	for i, height := range g.Heights {
		before := height
		if i >= level {
			before = g.Heights[i-level]
		}
		if height-height != 0 || height != before && (height > before) != rising {
			return fmt.Errorf("the node %d,%d,%d has the height %g; heights must be finite, "+
				"and run the way of the z axis", i%g.Axes[0].N, i%level/g.Axes[0].N, i/level, height)
		}
	}
	return nil
}

// heightIn returns that of level k at some fractions across the column of cells i, j.
func (g Grid) heightIn(i, j, k int, fraction [3]float64) float64 {
	heights, row := g.Heights[g.Box().Index(i, j, k):], g.Axes[0].N
	near := exact.Lerp(float64(heights[0]), float64(heights[1]), fraction[0])
	return exact.Lerp(near, exact.Lerp(float64(heights[row]), float64(heights[row+1]), fraction[0]), fraction[1])
}

// column returns the height of each level at some coordinates along x and y.
func (g Grid) column(coords [3]float64) func(k int) float64 {
	i, alongX := g.Axes[0].locate(coords[0])
	j, alongY := g.Axes[1].locate(coords[1])
	return func(k int) float64 { return g.heightIn(i, j, k, [3]float64{alongX, alongY}) }
}

// heightOf returns the z of the world at some coordinates. Past the first level and the last, their cells go on.
func (g Grid) heightOf(coords [3]float64) float64 {
	column, z := g.column(coords), g.Axes[2]
	if z.N == 1 {
		return column(0)
	}
	k, _ := z.locate(coords[2])
	return exact.Lerp(column(k), column(k+1), (coords[2]-z.At(k))/z.Width(k))
}

// levelOf is the inverse of heightOf: it returns the coordinate along z, given the world's in its place.
func (g Grid) levelOf(coords [3]float64) float64 {
	z := g.Axes[2]
	k, fraction := curvilinear.Level(coords[2], g.column(coords), z.N, z.Width(0) > 0)
	return exact.Lerp(z.At(k), z.At(k+1), fraction)
}

// boundsOfHeights is Bounds along z.
func (g Grid) boundsOfHeights() r1.Interval {
	z, level, bounds := g.Axes[2], g.Axes[0].N*g.Axes[1].N, r1.EmptyInterval()
	for end, k := range [2]int{0, z.N - 1} {
		inner, margin := k, 0.0
		if z.N > 1 {
			inner = k + 1 - 2*end
			margin = z.Margin[end] / math.Abs(z.At(k)-z.At(inner))
		}
		for i, height := range g.Heights[k*level:][:level] {
			bounds = bounds.AddPoint(exact.Lerp(float64(height), float64(g.Heights[inner*level+i]), -margin))
		}
	}
	return bounds
}

// cropHeights returns the Heights of some nodes. One level of a Staggered grid lies in the middle of its cells.
func (g Grid) cropHeights(box Box) []float32 {
	heights := make([]float32, box.Len())
	copyBox(heights, box, g.Heights, g.Box())
	if g.flattens(box, 2) {
		next := make([]float32, len(heights))
		copyBox(next, box.moved(2, 1), g.Heights, g.Box())
		for i, height := range next {
			heights[i] = (heights[i] + height) / 2
		}
	}
	return heights
}
