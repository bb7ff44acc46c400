package step

// A Triangle is in grid units from node 0, or in a Warped grid's MeshSpace.
type Triangle struct {
	Corners [3]Point
	// Surface is the number of its mesh, plus 1, in the low 16 bits. The others tell apart a solid's images.
	Surface int32
	// A long triangle is listed in pieces. This one reaches from one place up to another along Axis, x or y.
	Axis     int32
	From, To float32
}

// Owns reports whether a point lies over this piece of the triangle, if over any.
func (t *Triangle) Owns(point Point) bool {
	return point.at(int(t.Axis)) >= float64(t.From) && point.at(int(t.Axis)) < float64(t.To)
}

// A Box bounds triangles.
type Box struct {
	Low, High Point
}

// A Slab holds all surfaces near one bin: they lie where Normal · point is between Low and High,
// which allow for the rounding of that product.
type Slab struct {
	Normal    Vector
	Low, High float32
}

// A Solid is a closed mesh, or a sphere.
type Solid struct {
	Surface int32
	// Mask picks the bits of a winding number that mean inside: all, or only the parity if triangles face any way.
	Mask int32
	// Sphere is an index into Spheres plus 1, or 0 for a solid of triangles.
	Sphere int32
	// Box holds all points within Touch of it.
	Box Box
}

// LeafSize is the number of triangles or solids under a leaf of a tree.
const LeafSize = 4

// Surfaces indexes the meshes in two ways. Bins tell cheaply that a step is far from every triangle,
// or on one side of them all. The tree finds the triangles for the few steps that are left.
type Surfaces struct {
	Triangles []Triangle
	Spheres   []Sphere
	// Tree is a complete binary tree: node 1 is the root, and node n has the children 2n and 2n+1.
	// SolidTree is the same for Solids, and SphereTree for Spheres.
	Tree, SolidTree, SphereTree []Box
	// Bins holds, for each block of cells, an index into Slabs, or 0 if no surface is within Reach of it.
	// It is -1 where they have no slab, as on a Warped grid, which counts Reach in cells.
	Bins   []int32
	Slabs  []Slab
	Solids []Solid
	// Touch is the distance within which a point lies on a triangle, given the rounding of both.
	Touch float64
	// BinShift is the binary logarithm of a bin's cells along each axis, and BinDims the number of bins.
	BinShift int32
	BinDims  [3]int32
	Reach    float32
}

// Overlaps reports whether two boxes share a point.
func (box *Box) Overlaps(other *Box) bool {
	overlaps := true
	for a := range 3 {
		overlaps = both(overlaps, both(box.Low[a] <= other.High[a], box.High[a] >= other.Low[a]))
	}
	return overlaps
}

func boxAround(from, to Point, margin float64) Box {
	var box Box
	for a := range 3 {
		box.Low[a], box.High[a] = lesser64(from[a], to[a])-margin, greater64(from[a], to[a])+margin
	}
	return box
}

// nextLeaf returns the first leaf after the given one that overlaps box, or 0. The search starts from leaf 0.
// It is one flat loop, in which the lanes of a GPU stay together.
func nextLeaf(tree []Box, leaf int, box *Box) int {
	node := 1
	if leaf != 0 {
		node = after(leaf)
	}
	for node != 0 {
		switch {
		case !tree[node].Overlaps(box):
			node = after(node)
		case 2*node >= len(tree):
			return node
		default:
			node *= 2
		}
	}
	return 0
}

// after returns the node that follows a node and all that is under it, or 0.
func after(node int) int {
	for node&1 == 1 {
		node >>= 1
	}
	if node == 0 {
		return 0
	}
	return node + 1
}

// firstOf and endOf give the range under a leaf, of so many things in all.
func firstOf(tree []Box, leaf int) int      { return (leaf - len(tree)/2) * LeafSize }
func endOf(tree []Box, leaf, count int) int { return min(firstOf(tree, leaf)+LeafSize, count) }

// Normal returns the triangle's normal, with twice its area as the length.
func (t *Triangle) Normal() Point {
	return t.Corners[1].minus(t.Corners[0]).cross(t.Corners[2].minus(t.Corners[0]))
}

func (t *Triangle) planeWithin(point Point, distance float64) bool {
	normal := t.Normal()
	return abs64(normal.dot(point.minus(t.Corners[0]))) <= float64(distance*sqrt64(normal.dot(normal)))
}

// edge is twice the signed area that a and b span with the origin. Swapping them negates it exactly,
// so two triangles always agree about the side of their common edge on which a line passes.
func edge(a, b Point) float64 { return float64(a[0]*b[1]) - float64(a[1]*b[0]) }

// noCrossing is a part of a chord that no search accepts.
const noCrossing = 1e300

// A Ray is a straight line, with the shear of space that makes it an axis.
type Ray struct {
	// axes names the grid's axes, with the one that the chord follows most last. from is in that order.
	axes                  [3]int
	from                  Point
	shearX, shearY, along float64
}

// at is p[a], with no index that would keep p out of a GPU's registers.
func (p Point) at(a int) float64 {
	switch a {
	case 0:
		return p[0]
	case 1:
		return p[1]
	}
	return p[2]
}

func rayThrough(from, chord Point) Ray {
	z := 0
	for a := range 3 {
		if abs64(chord[a]) > abs64(chord.at(z)) {
			z = a
		}
	}
	x, y, along := (z+1)%3, (z+2)%3, chord.at(z)
	start := Point{from.at(x), from.at(y), from.at(z)}
	return Ray{[3]int{x, y, z}, start, chord.at(x) / along, chord.at(y) / along, along}
}

// crossing returns the multiple of its chord at which a ray meets the triangle, edges included.
// It is the watertight test of Woop, Benthin and Wald: shear space until the line is an axis, and decide in the plane.
func (t *Triangle) crossing(ray Ray) float64 {
	var sheared [3]Point
	for i := range 3 {
		c := Point{t.Corners[i][ray.axes[0]], t.Corners[i][ray.axes[1]], t.Corners[i][ray.axes[2]]}.minus(ray.from)
		sheared[i] = Point{c[0] - float64(ray.shearX*c[2]), c[1] - float64(ray.shearY*c[2]), c[2]}
	}
	weights := Point{edge(sheared[1], sheared[2]), edge(sheared[2], sheared[0]), edge(sheared[0], sheared[1])}
	sum := weights[0] + weights[1] + weights[2]
	front := weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0
	if back := weights[0] <= 0 && weights[1] <= 0 && weights[2] <= 0; !front && !back || sum == 0 {
		return noCrossing
	}
	return weights.dot(Point{sheared[0][2], sheared[1][2], sheared[2][2]}) / sum / ray.along
}

// A Hit is where a chord first meets a surface.
type Hit struct {
	Part float64
	// Surface is 0 if it meets none.
	Surface uint16
}

// orEarlier returns the first of two hits. A tie goes to the surface that was given first.
func (hit Hit) orEarlier(part float64, surface int32) Hit {
	if part < hit.Part || part == hit.Part && uint16(surface) < hit.Surface {
		return Hit{Part: part, Surface: uint16(surface)}
	}
	return hit
}

// overlap lengthens a chord backward, in grid units, so that rounding opens no gap between two steps.
const overlap = 0x1p-30

// firstHit improves on best with the surfaces that a chord meets, up to beyond past its end.
// A line that is leaving its seed passes through those on which it stands.
//
// cuda:noinline
func (m *Surfaces) firstHit(from, chord Point, beyond float64, leaving bool, best Hit) Hit {
	size, ray := chord.Largest(), rayThrough(from, chord)
	box := boxAround(from, from.plusTimes(chord, 1), beyond)
	for leaf := nextLeaf(m.Tree, 0, &box); leaf != 0; leaf = nextLeaf(m.Tree, leaf, &box) {
		for i := firstOf(m.Tree, leaf); i < endOf(m.Tree, leaf, len(m.Triangles)); i++ {
			triangle := &m.Triangles[i]
			part := triangle.crossing(ray)
			if !(part >= -overlap/size && part <= 1+beyond/size) || leaving && triangle.planeWithin(from, m.Touch) {
				continue
			}
			best = best.orEarlier(part, triangle.Surface)
		}
	}
	if len(m.Spheres) > 0 {
		best = m.firstSphere(from, chord, beyond, leaving, best)
	}
	return best
}
