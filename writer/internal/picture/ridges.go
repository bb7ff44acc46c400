package picture

import (
	"math"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// widenRidges gives each node the value of greatest magnitude among so many nodes along each side,
// so that a ridge one node wide still fills a pixel. Nodes with no value stay so, and do not spread.
func (s *sheet) widenRidges(nodesPerPixel [2]float64) {
	sizes, strides := [2]int{s.width, len(s.values) / s.width}, [2]int{1, s.width}
	for side, nodes := range nodesPerPixel {
		window := int(min(math.Ceil(nodes-0.25), float64(sizes[side])))
		if window < 2 {
			continue
		}
		widened := make([]float32, len(s.values))
		parallel.Each(0, sizes[1], s.rowsAtOnce(), func(top, bottom int) {
			for row := top; row < bottom; row++ {
				for column := range s.width {
					node, i := row*s.width+column, [2]int{column, row}[side]
					best := s.values[node]
					for hop := max(-window/2, -i); hop < min(window-window/2, sizes[side]-i); hop++ {
						if value := s.values[node+hop*strides[side]]; abs(value) > abs(best) {
							best = value
						}
					}
					widened[node] = best
				}
			}
		})
		s.values = widened
	}
}
