package column

import (
	"iter"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
)

// Points returns the number of points in a batch.
func Points(lines *flow.Lines) int { return lines.Points.Len() / 3 }

// EndsPerLine returns the number of ends that were traced.
func EndsPerLine(schema *flow.Schema) int {
	if schema.Direction == flow.Both {
		return 2
	}
	return 1
}

// Find returns the i for which offsets[i] <= place < offsets[i+1]. The offsets ascend strictly.
func Find(offsets []int64, place int) int {
	next, _ := slices.BinarySearch(offsets, int64(place)+1)
	return next - 1
}

// Walk yields the line, and the place in it, of each point of the batch from one up to another.
func Walk(lines *flow.Lines, from, to int) iter.Seq2[int, int] {
	return func(yield func(line, i int) bool) {
		line := Find(lines.Offsets, from)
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

// Times fills dst with t at the points of a batch, from a given one on. It is [flow.Lines.TAt] for many points.
func Times(dst []float64, lines *flow.Lines, from int) {
	if lines.Schema.Timed {
		copy(dst, lines.T[from:])
		return
	}
	every, step := max(lines.Schema.Every, 1), lines.Schema.Step
	for line := Find(lines.Offsets, from); len(dst) > 0; line++ {
		first := from - int(lines.Offsets[line])
		count := min(lines.Count(line)-first, len(dst))
		steps := (first - lines.SeedPoint(line)) * every
		for i := range dst[:count] {
			dst[i] = float64(steps) * step
			steps += every
		}
		// Only the ends break the pattern.
		dst[0], dst[count-1] = lines.TAt(line, first), lines.TAt(line, first+count-1)
		dst, from = dst[count:], from+count
	}
}

// StepsAt is Times for [flow.Lines.StepAt].
func StepsAt(dst []int32, lines *flow.Lines, from int) {
	if lines.Schema.HasSteps() {
		copy(dst, lines.Steps[from:])
		return
	}
	every := max(lines.Schema.Every, 1)
	for line := Find(lines.Offsets, from); len(dst) > 0; line++ {
		first := from - int(lines.Offsets[line])
		count := min(lines.Count(line)-first, len(dst))
		steps := (first - lines.SeedPoint(line)) * every
		for i := range dst[:count] {
			dst[i] = int32(steps + i*every)
		}
		dst[0], dst[count-1] = int32(lines.StepAt(line, first)), int32(lines.StepAt(line, first+count-1))
		dst, from = dst[count:], from+count
	}
}

// Source returns the index of a line's seed source.
func Source(lines *flow.Lines, line int) int32 {
	if lines.Sources == nil {
		return 0
	}
	return lines.Sources[line]
}
