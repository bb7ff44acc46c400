package step

import "math"

// SurfaceNormal returns a normal of the surface on which a state lies, which is its Surface, or the zero Point if that
// is not near. It is the gradient of a function that is constant on the surface, with respect to grid units or a Warped
// grid's MeshSpace, and has any length and either sign. It is for the host.
func (job *Job) SurfaceNormal(state *State) Point {
	m := &job.Surfaces
	if !job.Uses(StopsAtMeshes) || state.Surface == 0 {
		return Point{}
	}
	point, distance := job.meshPoint(*state), float64(8*m.Touch)
	for range 5 { // nearly every end is found at once, and the last distance is about a cell
		if i := m.sphereAt(point, int32(state.Surface), distance); i >= 0 {
			return m.Spheres[i].gradient(point)
		}
		if triangle := m.nearestTriangle(point, state.Surface, distance); triangle != nil {
			return triangle.Normal()
		}
		distance *= 16
	}
	return Point{}
}

// gradient takes central differences, which are exact but on a globe, since the level is quadratic.
func (s *Sphere) gradient(point Point) (gradient Point) {
	const apart = 0x1p-10
	for a := range 3 {
		before, after := point, point
		before[a], after[a] = point[a]-apart, point[a]+apart
		gradient[a] = (s.level(after) - s.level(before)) / (after[a] - before[a])
	}
	return gradient
}

// nearestTriangle returns that of a surface which is nearest to a point, or nil if none is within distance.
func (m *Surfaces) nearestTriangle(point Point, surface uint16, distance float64) (nearest *Triangle) {
	box := boxAround(point, point, distance)
	for leaf := nextLeaf(m.Tree, 0, &box); leaf != 0; leaf = nextLeaf(m.Tree, leaf, &box) {
		for i := firstOf(m.Tree, leaf); i < endOf(m.Tree, leaf, len(m.Triangles)); i++ {
			if triangle := &m.Triangles[i]; uint16(triangle.Surface) == surface {
				if own := triangle.distance(point); own < distance {
					nearest, distance = triangle, own
				}
			}
		}
	}
	return nearest
}

func (t *Triangle) distance(point Point) float64 {
	if normal := t.Normal(); t.crossing(rayThrough(point, normal)) != noCrossing {
		return math.Abs(normal.dot(point.minus(t.Corners[0]))) / math.Sqrt(normal.dot(normal))
	}
	square := math.Inf(1)
	for i, corner := range t.Corners {
		edge, way := t.Corners[(i+1)%3].minus(corner), point.minus(corner)
		way = way.plusTimes(edge, -min(max(way.dot(edge)/edge.dot(edge), 0), 1))
		square = min(square, way.dot(way))
	}
	return math.Sqrt(square)
}
