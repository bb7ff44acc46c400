package mesh

import (
	"math"
	"math/bits"
	"slices"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A centroid stands for a thing while they are being ordered.
type centroid struct {
	// centre is twice that of its box.
	centre [3]float32
	thing  int32
}

// newTree returns things in the order of a tree of their boxes, and that tree.
func newTree[T any](things []T, boxOf func(*T) step.Box) (ordered []T, tree []step.Box) {
	centroids := make([]centroid, len(things))
	parallel.Each(0, len(things), 1<<12, func(from, to int) {
		for i := from; i < to; i++ {
			box := boxOf(&things[i])
			for a := range 3 {
				if centre := float32(box.Low[a] + box.High[a]); !math.IsNaN(float64(centre)) { // as of an empty box
					centroids[i].centre[a] = centre
				}
			}
			centroids[i].thing = int32(i)
		}
	})
	arrange(centroids)
	leaves := leavesFor(len(things))
	ordered, tree = make([]T, len(things)), slices.Repeat([]step.Box{emptyBox()}, 2*leaves)
	parallel.Each(0, len(things), step.LeafSize<<10, func(from, to int) {
		for i := from; i < to; i++ {
			ordered[i] = things[centroids[i].thing]
			box := boxOf(&ordered[i])
			include(&tree[leaves+i/step.LeafSize], box.Low, box.High)
		}
	})
	for node := 2*leaves - 1; node > 1; node-- {
		include(&tree[node/2], tree[node].Low, tree[node].High)
	}
	return ordered, tree
}

// arrange orders centroids so that each node of the tree parts its own across their longest extent.
// Then siblings hardly overlap, and a search opens few nodes. In Morton order it opens several times as many.
func arrange(centroids []centroid) {
	for span := leavesFor(len(centroids)) * step.LeafSize; span > step.LeafSize; span /= 2 {
		parallel.Each(0, (len(centroids)+span-1)/span, max(1<<14/span, 1), func(from, to int) {
			for node := from; node < to; node++ {
				if own := centroids[node*span : min((node+1)*span, len(centroids))]; len(own) > span/2 {
					partition(own, span/2, longestAxis(own))
				}
			}
		})
	}
}

func longestAxis(centroids []centroid) (longest int) {
	var extents [3]float32
	for a := range 3 {
		low, high := centroids[0].centre[a], centroids[0].centre[a]
		for i := range centroids {
			if x := centroids[i].centre[a]; x < low {
				low = x
			} else if x > high {
				high = x
			}
		}
		if extents[a] = high - low; extents[a] > extents[longest] {
			longest = a
		}
	}
	return longest
}

// partition moves the count centroids that are least along an axis to the front, by Hoare's selection.
func partition(centroids []centroid, count, a int) {
	for low, high := 0, len(centroids)-1; low < high; {
		drawn := low + int(step.Random(0, int64(low), int64(high))*float64(high-low))
		pivot, i, j := centroids[drawn].centre[a], low, high
		for i <= j {
			for centroids[i].centre[a] < pivot {
				i++
			}
			for centroids[j].centre[a] > pivot {
				j--
			}
			if i <= j {
				centroids[i], centroids[j] = centroids[j], centroids[i]
				i, j = i+1, j-1
			}
		}
		if j < count {
			low = i
		}
		if count < i {
			high = j
		}
	}
}

func leavesFor(things int) int { return 1 << bits.Len(uint(max(things-1, 0)/step.LeafSize)) }
