package boxes

import "github.com/flowtrace/flowtrace/flow"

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
