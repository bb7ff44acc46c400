package engine

import (
	"math/bits"
	"slices"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A sorter orders lines by place, so that those traced together share the caches. It keeps its buffers.
type sorter struct {
	keys, starts, sorted []int32
}

// order returns the numbers of the running lines, in Morton order of their cells, by a counting sort.
func (s *sorter) order(job *step.Job, lines []step.Line, threads int) []int32 {
	curve := CurveFor(job, min(bits.Len(uint(len(lines))), 15))
	s.keys = slices.Grow(s.keys[:0], len(lines))[:len(lines)]
	parallel.Each(threads, len(lines), 1<<13, func(from, to int) {
		for i := from; i < to; i++ {
			s.keys[i] = -1
			if lines[i].State.Stop == step.Running {
				s.keys[i] = int32(curve.Key(lines[i].State.At.Cell))
			}
		}
	})
	s.starts = append(s.starts[:0], make([]int32, curve.Keys()+1)...)
	for _, key := range s.keys {
		if key >= 0 {
			s.starts[key+1]++
		}
	}
	for key := range curve.Keys() {
		s.starts[key+1] += s.starts[key]
	}
	running := int(s.starts[curve.Keys()])
	s.sorted = slices.Grow(s.sorted[:0], running)[:running]
	for i, key := range s.keys {
		if key >= 0 {
			s.sorted[s.starts[key]] = int32(i)
			s.starts[key]++
		}
	}
	return s.sorted
}

// CurveFor returns a Morton order of the job's cells with keys of at most so many bits.
func CurveFor(job *step.Job, keyBits int) step.Curve {
	var curve step.Curve
	for a, axis := range job.Axes {
		curve.Bits[a] = uint8(bits.Len(uint(axis.Last)))
	}
	for int(curve.Bits[0]+curve.Bits[1]+curve.Bits[2]) > keyBits {
		// Coarsen the axis with the finest blocks, so that they stay close to cubes.
		finest := -1
		for a := range 3 {
			if curve.Bits[a] > 0 && (finest < 0 || curve.Shift[a] < curve.Shift[finest]) {
				finest = a
			}
		}
		curve.Bits[finest]--
		curve.Shift[finest]++
	}
	return curve
}
