package step

// touched returns a surface within distance of a point, or 0. If only is not 0, no other surface counts.
//
// cuda:noinline
func (m *Surfaces) touched(point Point, only int32, distance float64) uint16 {
	box := boxAround(point, point, distance)
	for leaf := m.nextLeaf(0, &box); leaf != 0; leaf = m.nextLeaf(leaf, &box) {
		for i := m.firstOf(leaf); i < m.endOf(leaf); i++ {
			triangle := &m.Triangles[i]
			if (only == 0 || triangle.Surface == int64(only)) && triangle.planeWithin(point, distance) &&
				triangle.crossing(rayThrough(point, triangle.Normal())) != noCrossing {
				return uint16(triangle.Surface)
			}
		}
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

// winding counts, with their signs, the triangles of one surface that lie above a point.
//
// cuda:noinline
func (m *Surfaces) winding(point Point, surface int32) int32 {
	box := boxAround(point, Point{point[0], point[1], Unlimited}, 0)
	count := int32(0)
	for leaf := m.nextLeaf(0, &box); leaf != 0; leaf = m.nextLeaf(leaf, &box) {
		for i := m.firstOf(leaf); i < m.endOf(leaf); i++ {
			triangle := &m.Triangles[i]
			corners := &triangle.Corners
			a, b, c := corners[0].minus(point), corners[1].minus(point), corners[2].minus(point)
			sign := side(a, b)
			if triangle.Surface != int64(surface) || sign != side(b, c) || sign != side(c, a) {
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

// encloses reports whether a point lies inside a solid, and not just on its surface.
func (m *Surfaces) encloses(point Point) bool {
	for i := range len(m.Solids) {
		solid := m.Solids[i]
		if m.winding(point, solid.Surface)&solid.Mask != 0 && m.touched(point, solid.Surface, m.Touch) == 0 {
			return true
		}
	}
	return false
}

// solidUnder returns the solid on whose surface a point lies, or 0.
func (m *Surfaces) solidUnder(point Point) uint16 {
	for i := range len(m.Solids) {
		if surface := m.touched(point, m.Solids[i].Surface, m.Touch); surface != 0 {
			return surface
		}
	}
	return 0
}
