package ftle

import (
	"math"
	"sort"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// A Lattice is where an FTLE's lines start, and where its values lie.
type Lattice struct {
	// Result places the values.
	Result flow.Grid
	// Seeds is Result, but with three nodes along an axis that has one there and more in the field:
	// a slice needs lines on both sides of it to show the stretching in three dimensions.
	Seeds flow.Grid

	field flow.Grid
	// system is that of the field's envelope, which has the same world.
	system  *step.System
	periods [3]float64
}

// NewLattice returns the lattice of so many nodes, or of the field's own for zero dims.
// On a grid with Points, so many nodes fill its envelope.
// periods has the coordinate after which the field repeats along each axis, or 0.
func NewLattice(system *step.System, dims [3]int, periods [3]float64) (*Lattice, error) {
	field := system.Grid
	if field.Points != nil {
		dims = system.OverEnvelope(dims)
		if system = step.SystemOf(system.Envelope()); dims != [3]int{} {
			field, periods = system.Grid, envelopePeriods(system, periods)
		}
	}
	l := &Lattice{field: field, Result: field, Seeds: field, system: system, periods: periods}
	var spans bool
	for a, axis := range field.Axes {
		if dims != [3]int{} && (dims[a] < 1 || dims[a] > flow.MaxAxisNodes) {
			return nil, badoption.Errorf("an FTLE cannot have %v nodes; each axis needs 1 to %d",
				dims, flow.MaxAxisNodes)
		}
		if axis.N == 1 {
			continue
		}
		spans = spans || !axis.NoLength
		if dims[a] == 0 {
			continue
		}
		bounds := l.system.Axes[a].Extent
		l.Result.Axes[a] = evenAxis(axis, bounds, dims[a])
		l.Seeds.Axes[a] = l.Result.Axes[a]
		if dims[a] == 1 && !axis.NoLength {
			middle := r1.IntervalFromPoint(float64(bounds.Center()))
			l.Seeds.Axes[a] = evenAxis(axis, middle.Expanded(float64(axis.MinWidth()/2)), 3)
		}
	}
	if !spans {
		return nil, badoption.Errorf("an FTLE needs an axis that has a length and more than one node")
	}
	if err := l.Seeds.Validate(); err != nil {
		return nil, badoption.Errorf("an FTLE cannot have %v nodes: %w", dims, err)
	}
	return l, nil
}

// envelopePeriods leaves out the periods of the axes that Points place. A map's envelope may go round the globe.
func envelopePeriods(envelope *step.System, own [3]float64) (periods [3]float64) {
	if envelope.Grid.LonLat {
		periods[2] = own[2]
	}
	if x := envelope.Axes[0]; x.Circle {
		periods[0] = x.Turn
	}
	return periods
}

// evenAxis returns n nodes that fill bounds, or one in their middle, in the units of like.
func evenAxis(like flow.Axis, bounds r1.Interval, n int) flow.Axis {
	spacing := bounds.Length() / float64(max(n-1, 1))
	axis := flow.Axis{N: n, Origin: bounds.Lo, Spacing: spacing, Unit: like.Unit, NoLength: like.NoLength}
	if n == 1 {
		axis.Origin = bounds.Center()
	}
	return axis
}

// A stencil says where the two neighbours of a node lie along one axis.
type stencil struct {
	offsets [2]int     // in seed order; 0 where there is no neighbour
	reaches [2]float64 // in the axis' coordinates, with their signs
	weights [2]float64 // turn the differences to both neighbours into a derivative, to second order
}

// stencils returns the stencil of each node along axis a, whose nodes lie stride apart in seed order.
func (l *Lattice) stencils(a, stride int) []stencil {
	axis := l.Seeds.Axes[a]
	stencils := make([]stencil, axis.N)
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
	if l.periods[a] > 0 && l.Result.Axes[a].N > 2 {
		switch gap, slack := l.periods[a]-math.Abs(axis.At(last)-axis.At(0)), l.field.Axes[a].MinWidth()/100; {
		case gap > slack:
			link(last, 0, math.Copysign(gap, axis.Width(0)))
			linkBack(0, last, math.Copysign(gap, axis.Width(0)))
		case gap >= -slack: // the last node repeats the first
			link(last, 1, axis.Width(0))
			linkBack(0, last-1, axis.Width(last-1))
		case stride*axis.N < l.Seeds.Box().Len(): // a halo, whose far neighbours a FlowMap holds within a slab
			past := func(from, to int) float64 { return math.Abs(axis.At(to)-axis.At(from)) + gap }
			on := sort.Search(last, func(i int) bool { return past(0, i) > slack })
			back := last - sort.Search(last, func(i int) bool { return past(last, last-i) > slack })
			link(last, on, math.Copysign(past(0, on), axis.Width(0)))
			linkBack(0, back, math.Copysign(past(last, back), axis.Width(0)))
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
