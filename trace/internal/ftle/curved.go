package ftle

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// This file is for lattices in which the way to a neighbour differs from node to node.

// neighbour returns the node on one side of another along an axis, or that node itself if there is none.
func (m *FlowMap) neighbour(node [3]int, a, side int) *[3]int {
	node[a] += m.stencils[a][node[a]].offsets[side] / [3]int{1, m.dims[0], m.dims[0] * m.dims[1]}[a]
	return &node
}

// apart returns how the coordinates of a node's neighbour differ from its own, as measure has them.
func (m *FlowMap) apart(node *[3]int, a, side int) r3.Vector {
	if m.seeds.Points != nil && (a < 2 || !m.seeds.LonLat || m.seeds.Heights != nil) {
		return m.metric.measure(m.place(m.neighbour(*node, a, side)).Sub(m.place(node)))
	}
	return exact.Scale(m.metric.axes[a], m.stencils[a][node[a]].reaches[side])
}

// curvedSlopes returns the derivatives of a line's seed and end along axis a, in true lengths, given its neighbours'
// moves. Both come from the same differences, so that a rigid rotation shows no stretching at all.
func (m *FlowMap) curvedSlopes(
	node *[3]int, a int, move r3.Vector, weights [2]float64, neighbours [2]r3.Vector,
) (start, end r3.Vector) {
	system, place := m.metric.system, m.place(node)
	for side, weight := range weights {
		apart := m.apart(node, a, side)
		start = start.Add(exact.Scale(system.Separation(place, apart), weight))
		end = end.Add(exact.Scale(system.Separation(place.Add(move), apart.Add(neighbours[side].Sub(move))), weight))
	}
	return start, end
}

const (
	// An edge has collapsed if it is so much shorter than the one beside it. Rounding leaves it a little length.
	collapsed = 1e-2
	// leastSine is the least volume between a node's edges, each of length 1. Below it, errors outgrow the stretching.
	leastSine = 1e-2
	// vanished is the share of a node's longest edge at which another is only the rounding of float64.
	vanished = 1e-12
)

// degenerate reports whether the edges at a node, which have these derivatives, fail to span the grid's space:
// on a pole or an axis, on a collapsed edge, or where a curvilinear grid has flattened a corner.
func (m *FlowMap) degenerate(node *[3]int, starts *[3]r3.Vector) bool {
	var lengths [3]float64
	units := make([]r3.Vector, 0, 3)
	for a, stencils := range m.stencils {
		if stencils != nil {
			s, length := &stencils[node[a]], exact.Norm(starts[a])
			lengths[a] = length * max(math.Abs(s.reaches[0]), math.Abs(s.reaches[1]))
			units = append(units, exact.Scale(starts[a], 1/length))
		}
	}
	longest := max(lengths[0], lengths[1], lengths[2])
	for a, length := range lengths {
		// A thin cell, as on a wall, has thin ones beside it.
		if m.stencils[a] != nil && length < collapsed*longest &&
			(length < vanished*longest || length < collapsed*m.longestBeside(node, a)) {
			return true
		}
	}
	switch len(units) {
	case 2:
		return exact.Norm(exact.Cross(units[0], units[1])) < leastSine
	case 3:
		return math.Abs(exact.Dot(units[0], exact.Cross(units[1], units[2]))) < leastSine
	}
	return false
}

// longestBeside returns the longest edge along axis a at a node's neighbours along the other axes.
func (m *FlowMap) longestBeside(node *[3]int, a int) (longest float64) {
	for b, stencils := range m.stencils {
		for side := 0; side < 2 && b != a && stencils != nil; side++ {
			beside := m.neighbour(*node, b, side)
			for way := range 2 {
				longest = max(longest, exact.Norm(m.metric.system.Separation(m.place(beside), m.apart(beside, a, way))))
			}
		}
	}
	return longest
}
