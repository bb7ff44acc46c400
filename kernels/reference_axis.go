package kernels

import (
	"math"
	"sort"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
)

// An axis finds the two nodes on either side of a coordinate.
type axis struct {
	// A periodic axis lists one period, and ends with the first node of the next.
	flow.Axis
	period  float64 // negative on a descending axis, and 0 if it does not wrap round
	bounds  r1.Interval
	centre  float64 // of the domain, or of its first period
	perCell float64 // 1 over the shortest cell
	stride  int     // to the next node, or 0 on a flat axis
}

// sameNode is the distance, in cells, within which the last node is the first of the next period.
const sameNode = 0.01

// seamCells returns the distance from a node to the first of the next period, in shortest cells.
func seamCells(along flow.Axis, node int, period float64) float64 {
	return (period - math.Abs(along.At(node)-along.At(0))) / along.MinWidth()
}

func newAxis(along flow.Axis, period float64, stride int) axis {
	first := along.At(0)
	if along.N == 1 {
		return axis{Axis: along, bounds: r1.IntervalFromPoint(first), centre: first}
	}
	a := axis{Axis: along, bounds: along.Bounds(), centre: along.Bounds().Center(), stride: stride}
	if period > 0 {
		distinct := sort.Search(along.N, func(i int) bool { return seamCells(along, i, period) < sameNode })
		a.period = math.Copysign(period, along.Width(0))
		a.N, a.Coords = distinct+1, nil
		for i := range distinct {
			a.Coords = append(a.Coords, along.At(i))
		}
		a.Coords = append(a.Coords, first+a.period)
		a.bounds = r1.Interval{Lo: math.Inf(-1), Hi: math.Inf(1)}
		a.centre = first - math.Copysign(along.Margin[0], a.period) + a.period/2
	}
	a.perCell = 1 / a.MinWidth()
	return a
}

// locate returns the cell nearest to x, and how far across it x lies, from 0 to 1.
func (a *axis) locate(x float64) (cell int, fraction float64) {
	switch {
	case a.N == 1:
		return 0, 0
	case a.Coords == nil:
		index := clamp((x-a.Origin)/a.Spacing, r1.Interval{Hi: float64(a.N - 1)})
		cell = min(int(index), a.N-2)
		return cell, index - float64(cell)
	case a.period != 0:
		x -= a.period * math.Floor((x-a.Coords[0])/a.period)
	}
	ascending := a.Coords[1] > a.Coords[0]
	cell = sort.Search(a.N-2, func(i int) bool { return (a.Coords[i+1] > x) == ascending })
	return cell, clamp((x-a.Coords[cell])/(a.Coords[cell+1]-a.Coords[cell]), r1.Interval{Hi: 1})
}

// bracket returns where the nodes on either side of x are stored, and the weight of the second.
func (a *axis) bracket(x float64) (first, second int, weight float64) {
	cell, weight := a.locate(x)
	if a.period != 0 && cell == a.N-2 {
		return cell * a.stride, 0, weight
	}
	return cell * a.stride, (cell + 1) * a.stride, weight
}

// clamp turns NaN into the lower bound, so that it never becomes an index.
func clamp(x float64, bounds r1.Interval) float64 {
	switch {
	case x > bounds.Hi:
		return bounds.Hi
	case x >= bounds.Lo:
		return x
	}
	return bounds.Lo
}
