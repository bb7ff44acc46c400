package dataset

import (
	"math"

	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// This file tells a grid from points that are only listed as one.

// Folded returns the share of the cells that are inside out, or have no volume, at their centres.
func (b *Block) Folded() float64 {
	if b.nodes.Points == nil {
		return 0
	}
	g := curvilinear.Grid{Dims: b.nodes.Dims(), Points: b.nodes.Points}
	normal := g.Normal()
	var all, right, left float64
	curvilinear.Each(g.Cells(), func(cell [3]int) bool {
		corners := g.Corners(cell)
		_, edges := curvilinear.Blend(&corners, [3]float64{0.5, 0.5, 0.5})
		if volume := g.Volume(edges, normal); volume > 0 {
			right++
		} else if volume < 0 {
			left++
		}
		all++
		return true
	})
	return 1 - max(right, left)/all
}

// Bent reports whether some row of nodes leaves the line of constant coordinates on which it starts by half a cell,
// which no rounding explains.
func (b *Block) Bent() bool {
	g := curvilinear.Grid{Dims: b.nodes.Dims(), Points: b.nodes.Points}
	if g.Points == nil {
		return false
	}
	from, ok := followedIndices(g)
	return !ok || !curvilinear.Each(g.Dims, func(at [3]int) bool {
		for a, index := range from {
			var first, next [3]int
			first[index], next[index] = at[index], max(at[index]-1, 1-at[index])
			if g.Dims[index] == 1 {
				continue
			}
			own := exact.Array(g.Node(first))[a]
			if math.Abs(exact.Array(g.Node(at))[a]-own) > math.Abs(exact.Array(g.Node(next))[a]-own)/2 {
				return false
			}
		}
		return true
	})
}
