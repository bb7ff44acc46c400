package native

import "slices"

// slabBytes is small enough for a slab to stay in a core's cache until it is used,
// and for the lock to change hands often.
const slabBytes = 512 << 10

// A Span is a box of a variable: Count values from Start on, in each dimension.
type Span struct{ Start, Count []int }

// Len returns the number of values.
func (s Span) Len() int { return product(s.Count) }

func product(lengths []int) int {
	total := 1
	for _, length := range lengths {
		total *= length
	}
	return total
}

// A plan cuts a span into slabs. It has the edges between them in each dimension, both ends included.
type plan [][]int

// newPlan cuts so that no filtered chunk is decoded twice. Where it can choose, a slab is at least as long as least.
func newPlan(want Span, v *Variable, least []int) plan {
	s := v.Storage
	budget := slabBytes / v.Element.Kind.Size()
	step, period := s.Chunk, s.Chunk
	switch {
	case s.Direct:
	case s.Chunk == nil:
		step, period = grow(least, want.Count, budget), s.Extent
	case len(s.Filters) == 0 && product(s.Chunk) > budget:
		within := slices.Clone(s.Chunk)
		for d := range within {
			within[d] = min(within[d], want.Count[d])
		}
		step = grow(least, within, budget)
	default:
		// The library keeps kilobytes for each chunk of a read, however small.
		step = grow(s.Chunk, want.Count, min(budget, 256*product(s.Chunk)))
		period = step
	}
	return cut(want, step, period)
}

// cut makes slabs of at most step, none of which reaches across a multiple of period.
func cut(want Span, step, period []int) plan {
	p := make(plan, len(want.Start))
	for d, at := range want.Start {
		p[d] = []int{at}
		for end := at + want.Count[d]; at < end; {
			at = min(end, at+step[d], at-at%period[d]+period[d])
			p[d] = append(p[d], at)
		}
	}
	return p
}

// cornerOf returns the first index of the chunk in which span starts.
func cornerOf(span Span, chunk []int) []int {
	corner := make([]int, len(chunk))
	for d, at := range span.Start {
		corner[d] = at - at%chunk[d]
	}
	return corner
}

// grow returns a multiple of unit, enlarged from the fastest dimension on until it covers goal or holds budget values.
func grow(unit, goal []int, budget int) []int {
	shape := slices.Clone(unit)
	for d := range slices.Backward(shape) {
		shape[d] *= max(min((goal[d]+unit[d]-1)/unit[d], budget/product(shape)), 1)
		if shape[d] < goal[d] {
			break
		}
	}
	return shape
}

func (p plan) count() int {
	total := 1
	for _, edges := range p {
		total *= len(edges) - 1
	}
	return total
}

func (p plan) slab(index int) Span {
	s := Span{Start: make([]int, len(p)), Count: make([]int, len(p))}
	for d, edges := range slices.Backward(p) {
		at := index % (len(edges) - 1)
		s.Start[d], s.Count[d] = edges[at], edges[at+1]-edges[at]
		index /= len(edges) - 1
	}
	return s
}
