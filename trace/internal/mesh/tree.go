package mesh

import (
	"math/bits"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A centroid stands for a triangle while they are being ordered.
type centroid struct {
	// centre is the sum of the corners, from the corner of the meshes' box.
	centre   [3]float32
	triangle int32
}

// inTreeOrder returns the triangles so that each node of the tree parts its own across their longest extent.
// Then siblings hardly overlap, and a search opens few nodes. In Morton order it opened several times as many.
func inTreeOrder(triangles []step.Triangle) []step.Triangle {
	low, centroids := boxOf(triangles).Low, make([]centroid, len(triangles))
	for i := range triangles {
		corners := &triangles[i].Corners
		for a := range 3 {
			sum := (corners[0][a] - low[a]) + (corners[1][a] - low[a]) + (corners[2][a] - low[a])
			centroids[i].centre[a] = float32(sum)
		}
		centroids[i].triangle = int32(i)
	}
	for span := leavesFor(len(centroids)) * step.LeafSize; span > step.LeafSize; span /= 2 {
		parallel.Each(0, (len(centroids)+span-1)/span, max(1<<14/span, 1), func(from, to int) {
			for node := from; node < to; node++ {
				if own := centroids[node*span : min((node+1)*span, len(centroids))]; len(own) > span/2 {
					partition(own, span/2, longestAxis(own))
				}
			}
		})
	}
	ordered := make([]step.Triangle, len(triangles))
	for i := range centroids {
		ordered[i] = triangles[centroids[i].triangle]
	}
	return ordered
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

func leavesFor(triangles int) int { return 1 << bits.Len(uint(max(triangles-1, 0)/step.LeafSize)) }

func tree(triangles []step.Triangle) []step.Box {
	leaves := leavesFor(len(triangles))
	boxes := make([]step.Box, 2*leaves)
	for leaf := range leaves {
		first, end := min(leaf*step.LeafSize, len(triangles)), min((leaf+1)*step.LeafSize, len(triangles))
		boxes[leaves+leaf] = boxOf(triangles[first:end])
	}
	for node := leaves - 1; node > 0; node-- {
		boxes[node] = boxes[2*node]
		include(&boxes[node], boxes[2*node+1].Low, boxes[2*node+1].High)
	}
	return boxes
}
