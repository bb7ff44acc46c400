package step

// SurfaceNormal returns a normal of the surface on which a state lies, which is its Surface, or the zero Point if that
// is not near. It is the gradient of a function that is constant on the surface, with respect to grid units or a Warped
// grid's MeshSpace, and has any length and either sign.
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
		if i := m.nearestTriangle(point, state.Surface, distance); i >= 0 {
			return m.Triangles[i].Normal()
		}
		distance *= 16
	}
	return Point{}
}

// gradient takes central differences, which are exact but on a globe, since the level is quadratic.
func (s *Sphere) gradient(point Point) Point {
	const apart = 0x1p-10
	var gradient Point
	for a := range 3 {
		before, after := point, point
		before[a], after[a] = point[a]-apart, point[a]+apart
		gradient[a] = (s.level(after) - s.level(before)) / (after[a] - before[a])
	}
	return gradient
}

// nearestTriangle returns the number of a surface's nearest to a point, or -1 if none is within distance.
func (m *Surfaces) nearestTriangle(point Point, surface uint16, distance float64) int {
	box, nearest := boxAround(point, point, distance), -1
	for leaf := nextLeaf(m.Tree, 0, &box); leaf != 0; leaf = nextLeaf(m.Tree, leaf, &box) {
		for i := firstOf(m.Tree, leaf); i < endOf(m.Tree, leaf, len(m.Triangles)); i++ {
			if triangle := &m.Triangles[i]; uint16(triangle.Surface) == surface {
				if own := triangle.distance(point); own < distance {
					nearest, distance = i, own
				}
			}
		}
	}
	return nearest
}

func (t *Triangle) distance(point Point) float64 {
	if normal := t.Normal(); t.crossing(rayThrough(point, normal)) != noCrossing {
		return abs64(normal.dot(point.minus(t.Corners[0]))) / sqrt64(normal.dot(normal))
	}
	square := float64(Unlimited)
	for i := range 3 {
		edge, way := t.Corners[(i+1)%3].minus(t.Corners[i]), point.minus(t.Corners[i])
		way = way.plusTimes(edge, -lesser64(greater64(way.dot(edge)/edge.dot(edge), 0), 1))
		square = lesser64(way.dot(way), square)
	}
	return sqrt64(square)
}
