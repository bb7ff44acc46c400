package mesh

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// Validate returns an error unless the mesh has triangles, which name vertices that exist and are finite.
func Validate(mesh *flow.Mesh) error {
	if len(mesh.Triangles) == 0 {
		return fmt.Errorf("the mesh %q has no triangles", mesh.Name)
	}
	for i, triangle := range mesh.Triangles {
		for _, vertex := range triangle {
			if vertex < 0 || int(vertex) >= len(mesh.Vertices) {
				return fmt.Errorf("triangle %d of the mesh %q names vertex %d of %d",
					i, mesh.Name, vertex, len(mesh.Vertices))
			}
			if v := mesh.Vertices[vertex]; !(math.Abs(v.X)+math.Abs(v.Y)+math.Abs(v.Z) <= math.MaxFloat64) {
				return fmt.Errorf("triangle %d of the mesh %q has a corner that is not finite", i, mesh.Name)
			}
		}
	}
	return nil
}

// Bounds returns the box of a valid mesh's triangles.
func Bounds(mesh *flow.Mesh) [3]r1.Interval {
	bounds := [3]r1.Interval{r1.EmptyInterval(), r1.EmptyInterval(), r1.EmptyInterval()}
	for _, triangle := range mesh.Triangles {
		for _, vertex := range triangle {
			for a, x := range exact.Array(mesh.Vertices[vertex]) {
				bounds[a] = bounds[a].AddPoint(x)
			}
		}
	}
	return bounds
}

// weld returns, for each vertex, the first that lies at the same place.
func weld(vertices []r3.Vector) []uint32 {
	// An open hash table: a map takes several times as long over the 1.5 million corners of a large STL file.
	table := make([]uint32, 2*len(vertices)+1)
	first := make([]uint32, len(vertices))
	for i, vertex := range vertices {
		var hash uint64
		for _, x := range exact.Array(vertex) {
			hash = (hash ^ math.Float64bits(x+0)) * 0x9E3779B97F4A7C15
			hash ^= hash >> 32
		}
		slot := hash % uint64(len(table))
		for table[slot] != 0 && vertices[table[slot]-1] != vertex {
			slot = (slot + 1) % uint64(len(table))
		}
		if table[slot] == 0 {
			table[slot] = uint32(i) + 1
		}
		first[i] = table[slot] - 1
	}
	return first
}

// checkClosed returns an error with the place of a hole, if the mesh has one. Otherwise it reports whether
// the triangles all face one way, so that each edge is passed as often in one direction as in the other.
func checkClosed(mesh *flow.Mesh) (oriented bool, err error) {
	first := weld(mesh.Vertices)
	edges := make([]uint64, 0, 3*len(mesh.Triangles))
	for _, triangle := range mesh.Triangles {
		for i := range triangle {
			switch from, to := uint64(first[triangle[i]]), uint64(first[triangle[(i+1)%3]]); cmp.Compare(from, to) {
			case -1:
				edges = append(edges, from<<32|to<<1)
			case 1:
				edges = append(edges, to<<32|from<<1|1)
			}
		}
	}
	slices.Sort(edges)
	oriented = true
	for len(edges) > 0 {
		edge, balance := edges[0]>>1, 0
		for ; len(edges) > 0 && edges[0]>>1 == edge; edges = edges[1:] {
			balance += 1 - 2*int(edges[0]&1)
		}
		if balance%2 != 0 {
			from, to := mesh.Vertices[edge>>31], mesh.Vertices[edge&(1<<31-1)]
			return false, fmt.Errorf(
				"the mesh %q is not closed, so it has no inside: there is a hole at the edge from %.7g to %.7g",
				mesh.Name, exact.Array(from), exact.Array(to))
		}
		oriented = oriented && balance == 0
	}
	return oriented, nil
}
