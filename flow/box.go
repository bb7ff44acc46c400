package flow

import "fmt"

// A Box is the nodes (i, j, k) from Min up to, and not including, Max.
type Box struct {
	Min, Max [3]int
}

// Dims returns the number of nodes along each axis.
func (b Box) Dims() [3]int {
	return [3]int{b.Max[0] - b.Min[0], b.Max[1] - b.Min[1], b.Max[2] - b.Min[2]}
}

// Len returns the number of nodes.
func (b Box) Len() int {
	dims := b.Dims()
	return dims[0] * dims[1] * dims[2]
}

// Index returns the place of node (i, j, k) in a slice that holds the box, x fastest.
func (b Box) Index(i, j, k int) int {
	dims := b.Dims()
	return ((k-b.Min[2])*dims[1]+j-b.Min[1])*dims[0] + i - b.Min[0]
}

// In reports whether b holds at least one node and lies wholly in outer.
func (b Box) In(outer Box) bool {
	for a := range 3 {
		if b.Min[a] < outer.Min[a] || b.Max[a] > outer.Max[a] || b.Min[a] >= b.Max[a] {
			return false
		}
	}
	return true
}

// String spells the box with both ends included, as in "0:63,0:63,8:15".
func (b Box) String() string {
	return fmt.Sprintf("%d:%d,%d:%d,%d:%d", b.Min[0], b.Max[0]-1, b.Min[1], b.Max[1]-1, b.Min[2], b.Max[2]-1)
}

// moved returns the box so many nodes further along an axis.
func (b Box) moved(a, nodes int) Box {
	b.Min[a] += nodes
	b.Max[a] += nodes
	return b
}

// grown returns the box with one more node on each side, as far as outer has them.
func (b Box) grown(outer Box) Box {
	for a := range 3 {
		b.Min[a], b.Max[a] = max(b.Min[a]-1, outer.Min[a]), min(b.Max[a]+1, outer.Max[a])
	}
	return b
}

// copyBox fills dst with the part box of src, which holds whole.
func copyBox[T any](dst []T, box Box, src []T, whole Box) {
	for k := box.Min[2]; k < box.Max[2]; k++ {
		for j := box.Min[1]; j < box.Max[1]; j++ {
			copy(dst[box.Index(box.Min[0], j, k):][:box.Dims()[0]], src[whole.Index(box.Min[0], j, k):])
		}
	}
}
