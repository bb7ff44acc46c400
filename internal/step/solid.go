package step

// touched returns a surface within distance of a point, or 0. If only is not 0, no other surface counts.
//
// cuda:noinline
func (m *Surfaces) touched(point Point, only int32, distance float64) uint16 {
	box := boxAround(point, point, distance)
	for leaf := nextLeaf(m.Tree, 0, &box); leaf != 0; leaf = nextLeaf(m.Tree, leaf, &box) {
		for i := firstOf(m.Tree, leaf); i < endOf(m.Tree, leaf, len(m.Triangles)); i++ {
			triangle := &m.Triangles[i]
			if (only == 0 || triangle.Surface == only) && triangle.planeWithin(point, distance) &&
				triangle.crossing(rayThrough(point, triangle.Normal())) != noCrossing {
				return uint16(triangle.Surface)
			}
		}
	}
	if i := m.sphereAt(point, only, distance); i >= 0 {
		return uint16(m.Spheres[i].Surface)
	}
	return 0
}

// side is the sign of edge. A tie is broken as if the origin lay a hair aside, the same way for every triangle,
// so that a ray through an edge or a vertex counts once.
func side(a, b Point) int32 {
	area := edge(a, b)
	if area == 0 {
		area = a[1] - b[1]
	}
	if area == 0 {
		area = b[0] - a[0]
	}
	if area > 0 {
		return 1
	}
	if area < 0 {
		return -1
	}
	return 0
}

// winding counts, with their signs, the triangles of a solid that lie above a point.
//
// cuda:noinline
func (m *Surfaces) winding(point Point, solid *Solid) int32 {
	box := boxAround(point, Point{point[0], point[1], solid.Box.High[2]}, 0)
	count := int32(0)
	for leaf := nextLeaf(m.Tree, 0, &box); leaf != 0; leaf = nextLeaf(m.Tree, leaf, &box) {
		for i := firstOf(m.Tree, leaf); i < endOf(m.Tree, leaf, len(m.Triangles)); i++ {
			triangle := &m.Triangles[i]
			corners := &triangle.Corners
			a, b, c := corners[0].minus(point), corners[1].minus(point), corners[2].minus(point)
			sign := side(a, b)
			if triangle.Surface != solid.Surface || !triangle.Owns(point) || sign != side(b, c) || sign != side(c, a) {
				continue
			}
			height := Point{edge(b, c), edge(c, a), edge(a, b)}.dot(Point{a[2], b[2], c[2]})
			if float64(height*float64(sign)) > 0 {
				count += sign
			}
		}
	}
	return count
}

// nextSolid returns the first solid after the given one whose box holds a point, or -1, from which the search starts.
func (m *Surfaces) nextSolid(solid int, point Point) int {
	box, tree := boxAround(point, point, 0), m.SolidTree
	leaf := len(tree)/2 + solid/LeafSize
	if solid < 0 {
		leaf = nextLeaf(tree, 0, &box)
	}
	for ; leaf != 0; leaf = nextLeaf(tree, leaf, &box) {
		for i := max(firstOf(tree, leaf), solid+1); i < endOf(tree, leaf, len(m.Solids)); i++ {
			if m.Solids[i].Box.Overlaps(&box) {
				return i
			}
		}
	}
	return -1
}

// encloses reports whether a point lies inside a solid, and not just on its surface.
func (m *Surfaces) encloses(point Point) bool {
	for i := m.nextSolid(-1, point); i >= 0; i = m.nextSolid(i, point) {
		solid := &m.Solids[i]
		if m.holds(solid, point) && !m.liesOn(solid, point) {
			return true
		}
	}
	return false
}

// holds reports whether a point lies inside a solid. On its surface, rounding decides.
func (m *Surfaces) holds(solid *Solid, point Point) bool {
	if solid.Sphere != 0 {
		return m.Spheres[solid.Sphere-1].level(point) < 0
	}
	return m.winding(point, solid)&solid.Mask != 0
}

func (m *Surfaces) liesOn(solid *Solid, point Point) bool {
	if solid.Sphere != 0 {
		return m.Spheres[solid.Sphere-1].touches(point, float64(SphereTouches*m.Touch))
	}
	return m.touched(point, solid.Surface, m.Touch) != 0
}

// solidUnder returns the first of the solids on whose surface a point lies, or 0.
func (m *Surfaces) solidUnder(point Point) uint16 {
	first := uint16(0)
	for i := m.nextSolid(-1, point); i >= 0; i = m.nextSolid(i, point) {
		if surface := uint16(m.Solids[i].Surface); (first == 0 || surface < first) && m.liesOn(&m.Solids[i], point) {
			first = surface
		}
	}
	return first
}
