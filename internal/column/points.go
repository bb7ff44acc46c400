package column

import (
	"iter"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
)

// Points returns the number of points in a batch.
func Points(lines *flow.Lines) int { return lines.Points.Len() / 3 }

// Walk yields the line, and the place in it, of each point of the batch from one up to another.
func Walk(lines *flow.Lines, from, to int) iter.Seq2[int, int] {
	return func(yield func(line, i int) bool) {
		line, _ := slices.BinarySearch(lines.Offsets, int64(from)+1)
		line--
		for point := int64(from); point < int64(to); point++ {
			if point == lines.Offsets[line+1] {
				line++
			}
			if !yield(line, int(point-lines.Offsets[line])) {
				return
			}
		}
	}
}

// Source returns the index of a line's seed source.
func Source(lines *flow.Lines, line int) int32 {
	if lines.Sources == nil {
		return 0
	}
	return lines.Sources[line]
}
