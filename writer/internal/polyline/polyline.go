package polyline

import (
	"iter"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// A Breaker knows which neighbouring points of a trace must not be joined in space, where a whole circle of
// φ has no seam. It takes them in the grid's coordinates.
type Breaker struct {
	dots   bool
	axes   []r3.Vector // each gives the coordinate along a wrapped axis, by a dot product
	halves []float64   // half of that axis's period
}

// Dots reports whether no points of such lines are joined at all, since only ends or crossings were kept.
func Dots(schema *flow.Schema) bool { return schema.Last || schema.Section != nil }

// NewBreaker returns the Breaker for lines of this schema.
func NewBreaker(schema *flow.Schema) Breaker {
	b := Breaker{dots: Dots(schema)}
	axes := [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}
	if schema.Grid.Turned() {
		axes = exact.Inverse(schema.Grid.Directions)
	}
	for a, period := range schema.Seam {
		closed := a == schema.Grid.Coordinates.Phi() && space.IsWhole(math.Abs(period))
		if period != 0 && !closed {
			b.axes, b.halves = append(b.axes, axes[a]), append(b.halves, math.Abs(period)/2)
		}
	}
	return b
}

// Crosses reports whether p and q lie on opposite sides of a seam.
func (b Breaker) Crosses(p, q r3.Vector) bool {
	for i, axis := range b.axes {
		if math.Abs(exact.Dot(axis, q.Sub(p))) > b.halves[i] {
			return true
		}
	}
	return false
}

// Runs yields the runs of a line, each as its points from the first up to, and not including, the second number.
// They are counted as in [flow.Lines.Point], and together are all of the line. A run may be a single point;
// for [Dots], every run is.
func (b Breaker) Runs(lines *flow.Lines, line int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from, count := 0, lines.Count(line)
		for i := 1; i < count && (b.dots || b.axes != nil); i++ {
			if b.dots || b.Crosses(lines.Point(line, i-1), lines.Point(line, i)) {
				if !yield(from, i) {
					return
				}
				from = i
			}
		}
		yield(from, count)
	}
}
