package cells

import (
	"math"
	"slices"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
)

// A Period is the nodes of one period of an axis, with the first of the next. It has none if the axis does not wrap.
type Period = flow.Axis

// A layout is the cells round the nodes of one axis.
//
// A period of node data starts on its first node, so the seam cuts that node's cell in two, which lie at the two ends.
type layout struct {
	// faces is the staggered axis, and places says where each face lies among the nodes.
	faces  flow.Axis
	places []place
	// before and after have the node on each side of each face. On the domain's own, both are the edge node.
	before, after []int
	// cut is the share of a cut cell that lies before the seam, or 0.
	cut float64
}

// newLayout takes the domain along an axis that does not wrap.
func newLayout(axis flow.Axis, period Period, domain r1.Interval) (l layout) {
	if axis.N == 1 {
		return layout{faces: axis, places: []place{{}}, before: []int{0}, after: []int{0}}
	}
	nodes, count := axis, axis.N
	if period.N > 0 {
		nodes, count = period, period.N-1
	}
	var coords []float64
	add := func(x float64, before, after int) {
		from := max(min(len(coords)-1, nodes.N-2), 0)
		l.places = append(l.places, place{from, (from + 1) % count, (x - nodes.At(from)) / nodes.Width(from)})
		coords, l.before, l.after = append(coords, x), append(l.before, before), append(l.after, after)
	}
	first, last := domain.Lo, domain.Hi
	if axis.Width(0) < 0 {
		first, last = last, first
	}
	switch hasBox := period.N > axis.N && axis.Margin[0] > 0; {
	case period.N == 0:
		add(first, 0, 0)
		for i, x := range innerFaces(axis, first, last) {
			add(x, i, i+1)
		}
		add(last, count-1, count-1)
	case hasBox:
		last = first + period.At(count) - period.At(0)
		add(first, count-1, 0)
		for i, x := range innerFaces(axis, first, last) {
			add(x, i, i+1)
		}
		add(last, count-1, 0)
		l.places[count] = l.places[0]
	default:
		add(period.At(0), 0, 0)
		for i := range count {
			add((period.At(i)+period.At(i+1))/2, i, (i+1)%count)
		}
		add(period.At(count), 0, 0)
		l.places[count+1], l.cut = l.places[0], period.Width(count-1)/(period.Width(count-1)+period.Width(0))
	}
	l.faces = axisOf(coords, axis)
	l.faces.Periodic = period.N > 0
	return l
}

// innerFaces returns those between the nodes of a domain: where each node is in the middle of its cell, if that can be,
// as for cell data, and otherwise halfway.
func innerFaces(axis flow.Axis, first, last float64) []float64 {
	centred, halfway := make([]float64, axis.N-1), make([]float64, axis.N-1)
	face, fits := first, axis.Coords != nil && axis.Margin[0] > 0
	for i := range centred {
		face = axis.At(i) + (axis.At(i) - face)
		part := (face - axis.At(i)) / axis.Width(i)
		centred[i], halfway[i], fits = face, (axis.At(i)+axis.At(i+1))/2, fits && part > 0 && part < 1
	}
	if end := axis.At(axis.N - 1); fits && math.Abs((end-face)-(last-end)) < math.Abs(end-face)/100 {
		return centred
	}
	return halfway
}

// axisOf returns the axis with these coordinates, in the units of like. It is even if they are.
func axisOf(coords []float64, like flow.Axis) flow.Axis {
	axis, last := like, len(coords)-1
	axis.N, axis.Origin, axis.Margin, axis.Coords = len(coords), coords[0], [2]float64{}, nil
	axis.Spacing = (coords[last] - coords[0]) / float64(last)
	for i, x := range coords {
		if math.Abs(x-axis.At(i)) > 1e-9*math.Abs(axis.Spacing) {
			axis.Coords = coords
			break
		}
	}
	return axis
}

// needs returns the nodes on which some faces draw, in ascending order, and where each face finds its two among those.
func (l *layout) needs(from, to int) (nodes, before, after []int) {
	nodes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.before[from:to], l.after[from:to]))))
	for face := from; face < to; face++ {
		first, _ := slices.BinarySearch(nodes, l.before[face])
		second, _ := slices.BinarySearch(nodes, l.after[face])
		before, after = append(before, first), append(after, second)
	}
	return nodes, before, after
}
