package boxes

import (
	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// Slabs cuts a box into boxes that follow each other in memory. Each has at most so many nodes, or one row.
func Slabs(box flow.Box, nodes int) (slabs []flow.Box) {
	dims := box.Dims()
	rows, planes := dims[1], nodes/(dims[0]*dims[1])
	if planes == 0 {
		rows, planes = max(nodes/dims[0], 1), 1
	}
	for k := box.Min[2]; k < box.Max[2]; k += planes {
		for j := box.Min[1]; j < box.Max[1]; j += rows {
			slab := box
			slab.Min[1], slab.Max[1] = j, min(j+rows, box.Max[1])
			slab.Min[2], slab.Max[2] = k, min(k+planes, box.Max[2])
			slabs = append(slabs, slab)
		}
	}
	return slabs
}

// EachRow visits the rows along x of a box, several at once.
func EachRow(box flow.Box, visit func(j, k int)) {
	EachRowWith(box, func() func(j, k int) { return visit })
}

// EachRowWith is [EachRow] with a visitor for each goroutine, which may hold buffers.
func EachRowWith(box flow.Box, newVisitor func() func(j, k int)) {
	const nodesPerTask = 1 << 15
	dims := box.Dims()
	parallel.Each(0, dims[1]*dims[2], max(nodesPerTask/dims[0], 1), func(from, to int) {
		visit := newVisitor()
		for row := from; row < to; row++ {
			visit(box.Min[1]+row%dims[1], box.Min[2]+row/dims[1])
		}
	})
}
