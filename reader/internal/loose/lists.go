package loose

import "slices"

// ListLength returns the number of values in a shape with at most one long index, and else 0.
// MATLAB has no other way to store a list than as (1, n) or (n, 1).
func ListLength(shape []int) int {
	if len(shape) == 0 || len(long(shape)) > 1 || slices.Contains(shape, 0) {
		return 0
	}
	return slices.Max(shape)
}

// long returns the indices whose length is not 1.
func long(shape []int) (indices []int) {
	for i, n := range shape {
		if n != 1 {
			indices = append(indices, i)
		}
	}
	return indices
}

// Order returns the axis of each of up to three spatial indices, such that every long one is as long as its axis's
// list of coordinates. Of several such orders it takes the one that runs as usual does. It returns nil if none fits
// or the choice stays open, and with strict also if the order that fits runs another way.
func Order(shape, usual []int, lists [3]int, strict bool) []int {
	var fitting, alike [][]int
	for _, all := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		order, fits, runsAlike := all[:len(shape)], true, true
		for i, axis := range order {
			fits = fits && (shape[i] == lists[axis] || shape[i] == 1 && lists[axis] == 0)
			for j := range i {
				runsAlike = runsAlike && order[j] < axis == (usual[j] < usual[i])
			}
		}
		switch {
		case !fits:
		case slices.Equal(order, usual):
			return usual
		case runsAlike:
			alike = append(alike, order)
		default:
			fitting = append(fitting, order)
		}
	}
	if alike != nil || strict {
		fitting = alike
	}
	if len(fitting) != 1 {
		return nil
	}
	return fitting[0]
}
