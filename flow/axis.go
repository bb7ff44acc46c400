package flow

import (
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/golang/geo/r1"
)

// MaxAxisNodes is the most nodes that one axis can have.
const MaxAxisNodes = 1 << 24

// An Axis places the nodes along one direction of a grid. It may ascend or descend.
// An axis of one node is flat: nothing moves along it.
type Axis struct {
	// N is the number of nodes.
	N int
	// Origin and Spacing put node i at Origin + i×Spacing, unless Coords is set.
	Origin, Spacing float64
	// Coords lists the N coordinates of an uneven axis, in strict order.
	Coords []float64
	// Margin is how far the domain reaches past the first node and past the last.
	// For cell data it is half a cell, in which the edge values hold.
	Margin [2]float64
	// Unit is the length of one coordinate unit in the vectors' unit of length:
	// 1000 for an axis in km with vectors in m/s. Zero means 1. Angles ignore it.
	Unit float64
	// NoLength marks an axis such as pressure. Motion along it adds nothing to speeds and lengths.
	NoLength bool
	// Periodic says that the field repeats, with one more cell from the last node to the first. Lines wrap unasked.
	// A Staggered grid has all its cells already.
	Periodic bool
	// Down marks a z that grows downwards, as a depth does. The axes are then left-handed, which turns twist round.
	Down bool `json:",omitempty"`
}

// At returns the coordinate of node i.
func (a Axis) At(i int) float64 {
	if a.Coords != nil {
		return a.Coords[i]
	}
	return a.Origin + float64(float64(i)*a.Spacing)
}

// Width returns the distance from node i to the next, which is negative on a descending axis.
func (a Axis) Width(i int) float64 {
	if a.Coords != nil {
		return a.Coords[i+1] - a.Coords[i]
	}
	return a.Spacing
}

// MinWidth returns the length of the shortest cell, or +Inf for a flat axis.
func (a Axis) MinWidth() float64 {
	least := math.Inf(1)
	for i := 0; i < a.N-1 && (i == 0 || a.Coords != nil); i++ {
		least = min(least, math.Abs(a.Width(i)))
	}
	return least
}

// Bounds returns the coordinates that the domain covers, margins included.
func (a Axis) Bounds() r1.Interval {
	first, last := a.At(0), a.At(a.N-1)
	if first > last {
		return r1.Interval{Lo: last - a.Margin[1], Hi: first + a.Margin[0]}
	}
	return r1.Interval{Lo: first - a.Margin[0], Hi: last + a.Margin[1]}
}

// GoesRound reports whether the nodes of an angle cover a turn, such as 360,
// with the last one cell short of the first, on it, or past it.
func (a Axis) GoesRound(turn float64) bool {
	if a.N < 2 {
		return false
	}
	cell := max(math.Abs(a.Width(0)), math.Abs(a.Width(a.N-2)))
	closing := cell
	if min(a.Margin[0], a.Margin[1]) > 0 {
		closing = a.Margin[0] + a.Margin[1]
	}
	return turn-math.Abs(a.At(a.N-1)-a.At(0)) < closing+cell/100
}

// locate returns the cell nearest to x, and how far across it x lies, from 0 to 1. The axis is not flat.
func (a Axis) locate(x float64) (cell int, fraction float64) {
	if a.Coords == nil {
		cell = int(min(max((x-a.Origin)/a.Spacing, 0), float64(a.N-2)))
	} else {
		ascending := a.Width(0) > 0
		cell = sort.Search(a.N-2, func(i int) bool { return (a.Coords[i+1] > x) == ascending })
	}
	fraction = min(max((x-a.At(cell))/a.Width(cell), 0), 1)
	if min(fraction, 1-fraction) < 0x1p-25 { // on a node but for rounding, which must not make its neighbour needed
		fraction = math.Round(fraction)
	}
	return cell, fraction
}

// slice returns the nodes from first up to, and not including, end. An end that is cut loses its margin.
func (a Axis) slice(first, end int) Axis {
	a.Periodic = a.Periodic && end-first == a.N
	if first > 0 {
		a.Margin[0] = 0
	}
	if end < a.N {
		a.Margin[1] = 0
	}
	a.N, a.Origin = end-first, a.At(first)
	if a.Coords != nil {
		a.Coords = a.Coords[first:end]
	}
	return a
}

func (a Axis) validate() error {
	switch {
	case a.N < 1 || a.N > MaxAxisNodes:
		return fmt.Errorf("has %d nodes; it needs 1 to %d", a.N, MaxAxisNodes)
	case a.Coords != nil && len(a.Coords) != a.N:
		return fmt.Errorf("has %d nodes but %d coordinates", a.N, len(a.Coords))
	case !finite(a.At(0), a.At(a.N-1), a.At(a.N-1)-a.At(0)):
		return errors.New("has coordinates that are not finite")
	case !finite(a.Unit, a.Margin[0], a.Margin[1]) || min(a.Unit, a.Margin[0], a.Margin[1]) < 0:
		return errors.New("has a margin or a unit that is negative or not finite")
	case a.N > 1 && a.Coords == nil && (a.At(0) == a.At(1) || a.At(a.N-2) == a.At(a.N-1)):
		return fmt.Errorf("has a spacing of %g, which does not set its nodes apart at %g", a.Spacing, a.Origin)
	}
	for i := range len(a.Coords) - 1 {
		if width := a.Width(i); !finite(width) || width == 0 || (width > 0) != (a.Width(0) > 0) {
			return fmt.Errorf("is not in strict order: node %d lies at %g, and the next at %g",
				i, a.Coords[i], a.Coords[i+1])
		}
	}
	return nil
}

func finite(values ...float64) bool {
	for _, value := range values {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return false
		}
	}
	return true
}
