package backdrop

import (
	"sort"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// unsettled stands for the cause of a site that only a sample can tell.
const unsettled = causeCount

// Held has all nodes of a field. Under any rule for walls and interpolation, a cell whose corners are all missing is
// missing throughout, and one that has them all lacks nothing.
type Held struct {
	// Axes measure as those of the survey's grid do. They may be those of the cells round its nodes.
	Axes  [3]flow.Axis
	Nodes []flow.Node
}

// IsMissing reports whether a node that has been loaded is.
func IsMissing(node flow.Node) bool { return node[0] != node[0] || node[3] != node[3] }

// settle gives their causes to the sites in such cells.
func (h *Held) settle(causes []Cause, coords [3][]float64, threads int) {
	var cells [3][]int
	corners, stride := []int{0}, 1 // as what they add to the index of the first
	for a, axis := range h.Axes {
		for _, x := range coords[a] {
			cells[a] = append(cells[a], stride*cellAt(axis, x))
		}
		if axis.N > 1 {
			for _, corner := range corners {
				corners = append(corners, corner+stride)
			}
		}
		stride *= axis.N
	}
	parallel.Each(threads, len(cells[1])*len(cells[2]), 64, func(from, to int) {
		for row := from; row < to; row++ {
			y, z := cells[1][row%len(cells[1])], cells[2][row/len(cells[1])]
			for i, x := range cells[0] {
				if min(x, y, z) >= 0 {
					causes[row*len(cells[0])+i] = h.causeIn(x+y+z, corners)
				}
			}
		}
	})
}

func (h *Held) causeIn(first int, corners []int) Cause {
	missing := IsMissing(h.Nodes[first])
	for _, corner := range corners[1:] {
		if IsMissing(h.Nodes[first+corner]) != missing {
			return unsettled
		}
	}
	if missing {
		return Missing
	}
	return None
}

// cellAt returns the first node of a cell that holds a coordinate, or -1 if that lies beyond the nodes.
func cellAt(axis flow.Axis, x float64) int {
	if axis.N == 1 {
		return 0
	}
	first, last := axis.At(0), axis.At(axis.N-1)
	if x < min(first, last) || x > max(first, last) {
		return -1
	}
	return sort.Search(axis.N-2, func(i int) bool { return axis.At(i+1) > x == (first < last) })
}
