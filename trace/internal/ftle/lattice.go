package trace

import (
	"math"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
)

// An ftleLattice is where an FTLE's lines start, and where its values lie.
type ftleLattice struct {
	field, result flow.Grid
	// seeds is result, but with three nodes along an axis that has one there and more in the field:
	// a slice needs lines on both sides of it to show the stretching in three dimensions.
	seeds flow.Grid
	// periods is the length, along each axis, after which the field repeats, or 0.
	periods [3]float64
}

func newFTLELattice(field flow.Grid, dims [3]int, periodic [3]Period) (ftleLattice, error) {
	l := ftleLattice{field: field, result: field, seeds: field}
	var spans bool
	for a, axis := range field.Axes {
		if dims != [3]int{} && (dims[a] < 1 || dims[a] > flow.MaxAxisNodes) {
			return l, optionError("an FTLE cannot have %v nodes; each axis needs 1 to %d", dims, flow.MaxAxisNodes)
		}
		if axis.N == 1 {
			continue
		}
		spans = spans || !axis.NoLength
		l.periods[a] = repeatLength(field, a, periodic[a])
		if dims[a] == 0 {
			continue
		}
		bounds := axis.Bounds()
		if field.LonLat && a == 1 {
			bounds = bounds.Intersection(r1.Interval{Lo: -90, Hi: 90})
		}
		l.result.Axes[a] = evenAxis(axis, bounds, dims[a])
		l.seeds.Axes[a] = l.result.Axes[a]
		if dims[a] == 1 && !axis.NoLength {
			middle := r1.IntervalFromPoint(float64(bounds.Center()))
			l.seeds.Axes[a] = evenAxis(axis, middle.Expanded(float64(axis.MinWidth()/2)), 3)
		}
	}
	if !spans {
		return l, optionError("an FTLE needs an axis that has a length and more than one node")
	}
	if err := l.seeds.Validate(); err != nil {
		return l, optionError("an FTLE cannot have %v nodes: %w", dims, err)
	}
	return l, nil
}

// evenAxis returns n nodes that fill bounds, or one in their middle, in the units of like.
func evenAxis(like flow.Axis, bounds r1.Interval, n int) flow.Axis {
	axis := flow.Axis{N: n, Origin: bounds.Lo, Spacing: bounds.Length() / float64(max(n-1, 1)), Unit: like.Unit, NoLength: like.NoLength}
	if n == 1 {
		axis.Origin = bounds.Center()
	}
	return axis
}

func repeatLength(field flow.Grid, a int, period Period) float64 {
	axis := field.Axes[a]
	span := math.Abs(axis.At(axis.N-1) - axis.At(0))
	switch {
	case a == 0 && field.Longitudes().IsFull():
		return 360
	case period == Periodic:
		return span + float64(math.Abs(axis.Width(0)+axis.Width(axis.N-2))/2)
	case period == PeriodicDup:
		return span
	}
	return 0
}

// An ftleStencil says where the two neighbours of a node lie along one axis.
type ftleStencil struct {
	offsets [2]int     // in seed order; 0 where there is no neighbour
	reaches [2]float64 // in the axis' coordinates, with their signs
	weights [2]float64 // turn the differences to both neighbours into a derivative, to second order
}

// stencils returns the stencil of each node along axis a, whose nodes lie stride apart in seed order.
func (l ftleLattice) stencils(a, stride int) []ftleStencil {
	axis := l.seeds.Axes[a]
	stencils := make([]ftleStencil, axis.N)
	last := axis.N - 1
	link := func(from, to int, reach float64) {
		stencils[from].offsets[1], stencils[from].reaches[1] = (to-from)*stride, reach
	}
	linkBack := func(from, to int, reach float64) {
		stencils[from].offsets[0], stencils[from].reaches[0] = (to-from)*stride, -reach
	}
	for i := range last {
		link(i, i+1, axis.Width(i))
		linkBack(i+1, i, axis.Width(i))
	}
	if l.periods[a] > 0 && l.result.Axes[a].N > 2 {
		switch gap, slack := l.periods[a]-math.Abs(axis.At(last)-axis.At(0)), l.field.Axes[a].MinWidth()/100; {
		case gap > slack:
			link(last, 0, math.Copysign(gap, axis.Width(0)))
			linkBack(0, last, math.Copysign(gap, axis.Width(0)))
		case gap >= -slack: // the last node repeats the first
			link(last, 1, axis.Width(0))
			linkBack(0, last-1, axis.Width(last-1))
		}
	}
	for i := range stencils {
		if s := &stencils[i]; s.offsets[0] != 0 && s.offsets[1] != 0 {
			back, on := s.reaches[0], s.reaches[1]
			s.weights = [2]float64{on / (on - back) / back, back / (back - on) / on}
		}
	}
	return stencils
}
