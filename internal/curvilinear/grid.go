package curvilinear

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// A Grid has a point for each node, x fastest. At most one axis is flat.
type Grid struct {
	Dims   [3]int
	Points []r3.Vector
}

// Node returns the point of a node.
func (g Grid) Node(at [3]int) r3.Vector { return g.Points[(at[2]*g.Dims[1]+at[1])*g.Dims[0]+at[0]] }

// Cells returns the number of cells along each axis, which is 1 along a flat one.
func (g Grid) Cells() [3]int {
	return [3]int{max(g.Dims[0]-1, 1), max(g.Dims[1]-1, 1), max(g.Dims[2]-1, 1)}
}

// Flat returns the axis that has one node, or -1.
func (g Grid) Flat() int {
	for a, n := range g.Dims {
		if n == 1 {
			return a
		}
	}
	return -1
}

// Corners returns the points of a cell, x fastest.
func (g Grid) Corners(cell [3]int) (corners [8]r3.Vector) {
	first := (cell[2]*g.Dims[1]+cell[1])*g.Dims[0] + cell[0]
	x, y, z := min(g.Dims[0]-1, 1), min(g.Dims[1]-1, 1)*g.Dims[0], min(g.Dims[2]-1, 1)*g.Dims[0]*g.Dims[1]
	for i, hop := range [8]int{0, x, y, x + y, z, x + z, y + z, x + y + z} {
		corners[i] = g.Points[first+hop]
	}
	return corners
}

// At returns the point at an index, and its derivative along each axis. Past a face, the last cell goes on.
func (g Grid) At(index [3]float64) (point r3.Vector, edges [3]r3.Vector) {
	var cell [3]int
	for a, n := range g.Dims {
		cell[a] = max(min(int(index[a]), n-2), 0)
		index[a] -= float64(cell[a])
	}
	corners := g.Corners(cell)
	return Blend(&corners, index)
}

// Blend is At within one cell.
func Blend(c *[8]r3.Vector, f [3]float64) (point r3.Vector, edges [3]r3.Vector) {
	x0, x1, x2, x3 := c[1].Sub(c[0]), c[3].Sub(c[2]), c[5].Sub(c[4]), c[7].Sub(c[6])
	p0, p1, p2, p3 := along(c[0], x0, f[0]), along(c[2], x1, f[0]), along(c[4], x2, f[0]), along(c[6], x3, f[0])
	y0, y1 := p1.Sub(p0), p3.Sub(p2)
	low := along(p0, y0, f[1])
	edges = [3]r3.Vector{
		lerp(lerp(x0, x1, f[1]), lerp(x2, x3, f[1]), f[2]), lerp(y0, y1, f[2]), along(p2, y1, f[1]).Sub(low),
	}
	return along(low, edges[2], f[2]), edges
}

func along(from, way r3.Vector, part float64) r3.Vector { return from.Add(exact.Scale(way, part)) }
func lerp(from, to r3.Vector, part float64) r3.Vector   { return along(from, to.Sub(from), part) }

// Volume returns the volume, with its sign, of the box between three edges.
// normal stands in for the edge of a flat axis.
func (g Grid) Volume(edges [3]r3.Vector, normal r3.Vector) float64 {
	if flat := g.Flat(); flat >= 0 {
		edges[flat] = normal
	}
	return exact.Dot(edges[0], exact.Cross(edges[1], edges[2]))
}

// Normal returns that of a flat grid's plane, or zero. It looks at a few nodes only, which lie far apart.
func (g Grid) Normal() r3.Vector {
	const parts = 5
	flat := g.Flat()
	if flat < 0 {
		return r3.Vector{}
	}
	var ways [(parts + 1) * (parts + 1)]r3.Vector
	var longest, normal r3.Vector
	for i := range ways {
		var at [3]int
		a, b := (flat+1)%3, (flat+2)%3
		at[a], at[b] = (g.Dims[a]-1)*(i%(parts+1))/parts, (g.Dims[b]-1)*(i/(parts+1))/parts
		if ways[i] = g.Node(at).Sub(g.Points[0]); exact.Norm(ways[i]) > exact.Norm(longest) {
			longest = ways[i]
		}
	}
	for _, way := range ways {
		if across := exact.Cross(exact.Unit(longest), way); exact.Norm(across) > exact.Norm(normal) {
			normal = across
		}
	}
	if length := exact.Norm(normal); length > 0 {
		normal = r3.Vector{X: normal.X / length, Y: normal.Y / length, Z: normal.Z / length} // exactly 1 along an axis
	}
	return normal
}

// Upward is the Normal whose greatest component is positive, so that all parts of a plane agree on it.
func (g Grid) Upward() r3.Vector {
	normal := g.Normal()
	return exact.Scale(normal, math.Copysign(1, exact.Array(normal)[normal.LargestComponent()]))
}

// Planar reports whether the nodes of a flat grid span a plane, and lie in it but for rounding.
func (g Grid) Planar() bool {
	normal := g.Normal()
	var apart, size, far float64
	for _, point := range g.Points {
		way := point.Sub(g.Points[0])
		apart, size = max(apart, math.Abs(exact.Dot(way, normal))), max(size, exact.Norm(way))
		far = max(far, exact.Dot(point.Abs(), normal.Abs()))
	}
	return normal != r3.Vector{} && apart <= size/1e4+far/1e6
}

// Each calls visit for the nodes or cells up to dims, x fastest, until it returns false. It reports whether none did.
func Each(dims [3]int, visit func(at [3]int) bool) bool {
	for k := range dims[2] {
		for j := range dims[1] {
			for i := range dims[0] {
				if !visit([3]int{i, j, k}) {
					return false
				}
			}
		}
	}
	return true
}
