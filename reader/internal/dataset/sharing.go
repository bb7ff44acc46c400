package dataset

import (
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// Share is [Blocks.Of] for the points of a map, which stay as they are.
func (s *Blocks) Share(points []r3.Vector) []r3.Vector {
	if s == nil {
		return points
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, known := range s.known {
		if slices.Equal(known.nodes.Points, points) {
			return known.nodes.Points
		}
	}
	if len(s.known) < maxBlocks {
		s.known = append(s.known, &Block{nodes: flow.Grid{Points: points}})
	}
	return points
}
