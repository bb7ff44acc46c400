package dataset

import (
	"slices"
	"sync"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// maxBlocks bounds the memory that a series on a moving grid takes before it is refused.
const maxBlocks = 8

// Blocks lets the files of a series share their points. A nil Blocks shares nothing.
type Blocks struct {
	mu    sync.Mutex
	known []*Block
}

// Of is [NewBlock], but returns a curvilinear block that it has seen before if that has the very same points.
func (s *Blocks) Of(dims [3]int, points []r3.Vector, stored Kind) (*Block, error) {
	block, err := NewBlock(dims, points, stored)
	if s == nil || err != nil || block.nodes.Points == nil {
		return block, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, known := range s.known {
		if known.dims == dims && slices.Equal(known.nodes.Points, points) {
			return known, nil
		}
	}
	if len(s.known) == maxBlocks {
		return nil, Unsupported("the files have different points; moving and multi-block grids are not supported")
	}
	s.known = append(s.known, block)
	return block, nil
}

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
