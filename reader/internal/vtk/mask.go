package vtk

import (
	"iter"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A mask picks some of the points, or some of the cells, in a box. Cell i lies between the points i and i+1.
type mask struct {
	box flow.Box
	on  []bool // by box.Index
}

func newMask(box flow.Box) mask { return mask{box, make([]bool, box.Len())} }

func (m mask) any() bool { return slices.Contains(m.on, true) }

// row returns n entries along x.
func (m mask) row(first [3]int, n int) []bool {
	return m.on[m.box.Index(first[0], first[1], first[2]):][:n]
}

// with combines two masks of one box.
func (m mask) with(other mask, rule func(a, b bool) bool) mask {
	result := newMask(m.box)
	for i := range result.on {
		result.on[i] = rule(m.on[i], other.on[i])
	}
	return result
}

func or(a, b bool) bool      { return a || b }
func without(a, b bool) bool { return a && !b }

// cells picks, from a mask of points, the cells that have one of them as a corner.
func (m mask) cells() mask { return m.touching(boxAt(atCells, m.box), 1) }

// corners picks, from a mask of cells, the points in box that are a corner of one of them.
func (m mask) corners(box flow.Box) mask { return m.touching(box, -1) }

// touching picks each index in box from which m has a pick within one step along each axis.
func (m mask) touching(box flow.Box, step int) mask {
	result := newMask(box)
	if !m.any() {
		return result
	}
	for corner := range 8 {
		shift, shifted := [3]int{corner & 1 * step, corner >> 1 & 1 * step, corner >> 2 * step}, m.box
		for a, by := range shift {
			shifted.Min[a], shifted.Max[a] = shifted.Min[a]-by, shifted.Max[a]-by
		}
		for first, n := range rows(box, shifted) {
			to := result.row(first, n)
			for i, on := range m.row([3]int{first[0] + shift[0], first[1] + shift[1], first[2] + shift[2]}, n) {
				to[i] = to[i] || on
			}
		}
	}
	return result
}

// rows yields the first index and the length of each row along x that two boxes have in common.
func rows(a, b flow.Box) iter.Seq2[[3]int, int] {
	return func(yield func([3]int, int) bool) {
		box, overlaps := intersect(a, b)
		for k := box.Min[2]; overlaps && k < box.Max[2]; k++ {
			for j := box.Min[1]; j < box.Max[1]; j++ {
				if !yield([3]int{box.Min[0], j, k}, box.Max[0]-box.Min[0]) {
					return
				}
			}
		}
	}
}

// eachRow visits the same rows, several planes at once.
func eachRow(a, b flow.Box, visit func(first [3]int, n int)) {
	parallel.Each(0, a.Dims()[2], 1, func(from, to int) {
		planes := a
		planes.Min[2], planes.Max[2] = a.Min[2]+from, a.Min[2]+to
		for first, n := range rows(planes, b) {
			visit(first, n)
		}
	})
}
