// Package stagger brings arrays that have meshes of their own onto the union of those. An array that is trilinear
// between its own nodes is so between the union's too, so nothing is lost, as it would be by averaging.
package stagger

import (
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

const turn = 2 * math.Pi

// A Union is a grid that has the nodes of several, as far as all of them reach.
type Union struct {
	Grid flow.Grid
	// round marks the angle that goes round, in which a mesh may lack its last plane or its first.
	round [3]bool
}

// A node is one of a mesh's along an axis, which may have been moved by a turn.
type node struct {
	at    float64
	index int
}

// NewUnion returns the union of grids whose axes ascend. It leaves out their ghost nodes, and those past a pole.
func NewUnion(grids []flow.Grid) (Union, error) {
	u := Union{Grid: flow.Grid{Coordinates: grids[0].Coordinates}}
	phi := u.Grid.Coordinates.Phi()
	for a := range u.Grid.Axes {
		var meshes []flow.Axis
		for _, grid := range grids {
			if axis := grid.Axes[a]; axis.N > 1 && !(axis.Width(0) > 0) || axis.N == 1 != (grids[0].Axes[a].N == 1) {
				return u, fmt.Errorf("their meshes do not all ascend along %c", "xyz"[a])
			}
			meshes = append(meshes, grid.Axes[a])
		}
		if u.Grid.Axes[a] = meshes[0]; meshes[0].N == 1 {
			continue
		}
		u.round[a] = a == phi &&
			!slices.ContainsFunc(meshes, func(mesh flow.Axis) bool { return !mesh.GoesRound(turn) })
		span := domain(meshes, u.round[a])
		if a == 1 && u.Grid.Coordinates == flow.Spherical {
			span = withinPoles(span)
		}
		if !(span.Length() > slack(meshes[0], span.Hi)) {
			return u, fmt.Errorf("their meshes do not overlap along %c", "xyz"[a])
		}
		u.Grid.Axes[a] = merge(meshes, span, u.round[a])
	}
	return u, nil
}

// domain returns what all meshes cover. A circle starts at the first node that is nearest to 0.
func domain(meshes []flow.Axis, round bool) r1.Interval {
	span, start := meshes[0].Bounds(), meshes[0].At(0)
	for _, mesh := range meshes {
		if span = span.Intersection(mesh.Bounds()); math.Abs(mesh.At(0)) < math.Abs(start) {
			start = mesh.At(0)
		}
	}
	if round {
		return r1.Interval{Lo: start, Hi: start + turn}
	}
	return span
}

// withinPoles ends colatitudes at a pole that they pass, or reach but for rounding.
func withinPoles(span r1.Interval) r1.Interval {
	const rounding = 1e-5
	if span.Lo < rounding {
		span.Lo = 0
	}
	if span.Hi > math.Pi-rounding {
		span.Hi = math.Pi
	}
	return span
}

// slack returns how far a place near x may lie from a node of a mesh, and be that node but for rounding.
func slack(mesh flow.Axis, x float64) float64 {
	return min(max(mesh.MinWidth()/100, math.Abs(x)*0x1p-21), mesh.MinWidth()/8)
}

// merge returns the nodes of all meshes within a span, and its ends. Twins become one, as steps follow the least cell.
func merge(meshes []flow.Axis, span r1.Interval, round bool) flow.Axis {
	var all []float64
	near := math.Inf(1)
	for _, mesh := range meshes {
		for _, n := range nodesOf(mesh, round) {
			all = append(all, n.at)
		}
		near = min(near, slack(mesh, span.Hi))
	}
	slices.Sort(all)
	coords := []float64{span.Lo}
	for _, x := range all {
		if x > coords[len(coords)-1]+near && x < span.Hi-near {
			coords = append(coords, x)
		}
	}
	return dataset.AxisOf(append(coords, span.Hi), dataset.Float32)
}

// nodesOf lists a mesh's nodes in order. One that goes round is continued by a turn at each end.
func nodesOf(mesh flow.Axis, round bool) (nodes []node) {
	own := mesh.Bounds().Expanded(mesh.MinWidth() / 2)
	for _, shift := range []float64{-turn, 0, turn} {
		for i := range mesh.N {
			if at := mesh.At(i) + shift; shift == 0 || round && !own.Contains(at) {
				nodes = append(nodes, node{at, i})
			}
		}
	}
	return nodes
}
