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

var orders = [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}

// fits reports whether each index is as long as the list of the axis that an order gives it.
func fits(shape, order []int, lists [3]int) bool {
	return slices.EqualFunc(shape, order, func(n, axis int) bool {
		return n == lists[axis] || n == 1 && lists[axis] == 0
	})
}

// Order returns the axis of each of up to three spatial indices, such that every long one is as long as its axis's
// list of coordinates. Of several such orders it takes the one that runs as usual does. It returns nil if none fits
// or the choice stays open, and with strict also if the order that fits runs another way.
func Order(shape, usual []int, lists [3]int, strict bool) []int {
	var fitting, alike [][]int
	for _, all := range orders {
		order, runsAlike := slices.Clone(all[:len(shape)]), true
		for i, axis := range order {
			for j := range i {
				runsAlike = runsAlike && order[j] < axis == (usual[j] < usual[i])
			}
		}
		switch {
		case !fits(shape, order, lists):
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
