package ftle

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cells"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/lattice"
)

// A Lattice is where an FTLE's lines start, and where its values lie.
type Lattice struct {
	// Result places the values.
	Result flow.Grid
	// Seeds is Result, but with three nodes along an axis that has one there and more in the field:
	// a slice needs lines on both sides of it to show the stretching in three dimensions.
	Seeds flow.Grid

	field flow.Grid
	// system is that along whose axes a lattice lies, which has the field's world.
	system  *step.System
	periods [3]float64
}

// NewLattice returns the lattice of so many nodes over a box or else the domain, or of the field's own for zero dims
// and no box. On a grid with Points, the domain is its envelope.
// periods has the coordinate after which the field repeats along each axis, or 0.
func NewLattice(system *step.System, dims [3]int, box *lattice.Box, periods [3]float64) (_ *Lattice, err error) {
	field, frame := system.Grid, lattice.Frame(system, box)
	own := cells.Centres(field) // a corner is on a wall as often as not
	l := &Lattice{field: field, Result: own, Seeds: own, system: frame, periods: periods}
	if dims != [3]int{} || box != nil {
		if l.field = frame.Grid; frame != system {
			l.periods = envelopePeriods(frame, periods)
		}
		if l.Result, err = lattice.Fill(system, frame, dims, box); err == nil {
			err = l.placeSeeds()
		}
		if err != nil {
			return nil, badoption.Errorf("an FTLE cannot have %v nodes: %w", dims, err)
		}
	}
	if !slices.ContainsFunc(l.field.Axes[:], func(axis flow.Axis) bool { return axis.N > 1 && !axis.NoLength }) {
		return nil, badoption.Errorf("an FTLE needs an axis that has a length and more than one node")
	}
	if box != nil {
		if isFlat(field) && !isFlat(l.field) {
			return nil, badoption.Errorf("an FTLE cannot take a box on a plane that is tilted; leave the corners out")
		}
		l.dropPeriodsNotFilled()
	}
	return l, nil
}

func isFlat(grid flow.Grid) bool { return min(grid.Axes[0].N, grid.Axes[1].N, grid.Axes[2].N) == 1 }

// placeSeeds puts a seed on each node of the result, and on both sides of a slice.
func (l *Lattice) placeSeeds() error {
	l.Seeds = l.Result
	for a, axis := range l.field.Axes {
		switch nodes := l.Result.Axes[a]; {
		case axis.N == 1 && nodes.N > 1:
			return fmt.Errorf("the field is flat along %c", "xyz"[a])
		case axis.N > 1 && nodes.N == 1 && !axis.NoLength:
			half := float64(axis.MinWidth() / 2)
			l.Seeds.Axes[a] = lattice.Axis(axis, nodes.Origin-half, nodes.Origin+half, 3)
		}
	}
	return l.Seeds.Validate()
}

// dropPeriodsNotFilled keeps the opposite faces of a box from being neighbours, unless it holds just one period.
func (l *Lattice) dropPeriodsNotFilled() {
	for a, axis := range l.Result.Axes {
		gap, slack := l.periods[a]-axis.Bounds().Length(), l.field.Axes[a].MinWidth()/100
		if gap < -slack || gap > math.Abs(axis.Spacing)+slack {
			l.periods[a] = 0
		}
	}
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
