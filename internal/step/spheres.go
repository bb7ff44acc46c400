package step

import "math"

// A Sphere is an exact surface among the triangles, in whose space it may be stretched and sheared.
type Sphere struct {
	Centre Point
	// Rows turn a displacement from the centre into a way, of which the surface has those of length 1.
	Rows [3]Point
	// Degree is not 0 for a sphere of true distance on a globe. Rows then give degrees east and north, Degree is the
	// way of one along a great circle, and Latitude has the cosine and the sine of the centre's.
	Degree   float64
	Latitude Point
	// Surface is the number of its mesh, plus 1.
	Surface int32
	Solid   bool
}

// SphereTouches is the multiple of Touch within which a point lies on a sphere. Unlike a triangle, which may be chosen
// to lie along the axes, a sphere takes up the rounding of all coordinates of a seed, angles included.
const SphereTouches = 4

// Way returns that from the centre to a point, in radii.
func (s *Sphere) Way(point Point) Point {
	from := point.minus(s.Centre)
	way := Point{s.Rows[0].dot(from), s.Rows[1].dot(from), s.Rows[2].dot(from)}
	if s.Degree != 0 {
		return s.overGlobe(way)
	}
	return way
}

// overGlobe turns degrees east and north into the first heading of the great circle that leads there, with its length.
//
// cuda:noinline
func (s *Sphere) overGlobe(apart Point) Point {
	east, north := direction64(float64(apart[0]*(math.Pi/180))), direction64(float64(apart[1]*(math.Pi/180)))
	cos := float64(s.Latitude[0]*north[0]) - float64(s.Latitude[1]*north[1]) // of the point's latitude
	bulge := float64(cos * (1 - east[0]))
	way := Point{float64(cos * east[1]), north[1] + float64(s.Latitude[1]*bulge), 0}
	sine := sqrt64(way.dot(way))
	length := float64(s.Degree * degrees64(sine, north[0]-float64(s.Latitude[0]*bulge)))
	if sine == 0 {
		return Point{length, 0, apart[2]}
	}
	return Point{way[0] / sine, way[1] / sine, 0}.times(length).plus(Point{0, 0, apart[2]})
}

// level is negative inside, and 0 on the surface.
func (s *Sphere) level(point Point) float64 {
	way := s.Way(point)
	return way.dot(way) - 1
}

// touches reports whether the surface passes within a distance of a point, along each axis.
//
// cuda:noinline
func (s *Sphere) touches(point Point, distance float64) bool {
	level, change := s.level(point), float64(0)
	for a := range 3 {
		beside := point
		beside[a] += distance
		change += abs64(s.level(beside) - level)
	}
	return abs64(level) <= change && change < Unlimited
}

// crossing returns where the chord from one point to another first meets the sphere, as a part of it, or noCrossing.
// If standing is not 0, the chord leaves a point that lies within that distance of the surface, and does not count.
func (s *Sphere) crossing(from, to Point, standing float64) float64 {
	chord, first, last := to.minus(from), s.Way(from), s.Way(to)
	along := last.minus(first)
	square := along.dot(along)
	nearest := -first.dot(along) / square
	deepest, inside := lesser64(greater64(nearest, 0), 1), first.dot(first) < 1
	enters := s.level(from.plusTimes(chord, deepest)) < 0
	if standing != 0 {
		if !enters || s.touches(from.plusTimes(chord, deepest), standing) {
			return noCrossing
		}
		inside = true
	}
	// The sides on which the ends lie decide, so that rounding lets no line through.
	switch ends := last.dot(last) < 1; {
	case inside && s.Solid && nearest > 0: // rounding has put it inside, and it goes deeper
		return 0
	case inside && (s.Solid || ends), !inside && !enters && !ends:
		return noCrossing
	case s.Degree != 0 && inside:
		return s.bisect(from, chord, deepest, 1)
	case s.Degree != 0 && ends:
		return s.bisect(from, chord, 1, 0)
	case s.Degree != 0:
		return s.bisect(from, chord, deepest, 0)
	}
	apex := first.plusTimes(along, nearest)
	half := sqrt64(greater64(1-apex.dot(apex), 0) / square)
	if !inside {
		half = -half
	}
	return lesser64(greater64(nearest+half, 0), 1)
}

// bisect finds the surface between a part of a chord that is inside and one that is not. Over a globe, ways bend.
func (s *Sphere) bisect(from, chord Point, inside, outside float64) float64 {
	for range 30 {
		if middle := float64((inside + outside) * 0.5); s.level(from.plusTimes(chord, middle)) < 0 {
			inside = middle
		} else {
			outside = middle
		}
	}
	return float64((inside + outside) * 0.5)
}

// firstSphere is firstHit for the spheres.
//
// cuda:noinline
func (m *Surfaces) firstSphere(from, chord Point, beyond float64, leaving bool, best Hit) Hit {
	size, tree, touch := chord.Largest(), m.SphereTree, float64(SphereTouches*m.Touch)
	low, high := -overlap/size, 1+beyond/size
	start, end := from.plusTimes(chord, low), from.plusTimes(chord, high)
	box := boxAround(start, end, 0)
	for leaf := nextLeaf(tree, 0, &box); leaf != 0; leaf = nextLeaf(tree, leaf, &box) {
		for i := firstOf(tree, leaf); i < endOf(tree, leaf, len(m.Spheres)); i++ {
			sphere, standing := &m.Spheres[i], float64(0)
			if leaving && sphere.touches(from, touch) {
				standing = touch
			}
			if part := sphere.crossing(start, end, standing); part != noCrossing {
				best = best.orEarlier(low+float64(part*(high-low)), sphere.Surface)
			}
		}
	}
	return best
}

// sphereAt returns a sphere within distance of a point, or -1. If only is not 0, no other surface counts.
func (m *Surfaces) sphereAt(point Point, only int32, distance float64) int {
	box, tree := boxAround(point, point, distance), m.SphereTree
	for leaf := nextLeaf(tree, 0, &box); leaf != 0; leaf = nextLeaf(tree, leaf, &box) {
		for i := firstOf(tree, leaf); i < endOf(tree, leaf, len(m.Spheres)); i++ {
			if (only == 0 || m.Spheres[i].Surface == only) && m.Spheres[i].touches(point, distance) {
				return i
			}
		}
	}
	return -1
}

// ontoSphere returns the part of a move over a map that ends on the sphere which its chord has hit, if it is one.
// The two differ, since the move is straight on the map, and the chord in longitude and latitude.
//
// cuda:noinline
func (job *Job) ontoSphere(line *Line, move Vector, from, chord Point, hit Hit) float64 {
	const nudge = 0x1p-10
	m, met := &job.Surfaces, from.plusTimes(chord, hit.Part)
	i := m.sphereAt(met, int32(hit.Surface), m.Touch)
	if i < 0 || hit.Part <= 0 {
		return hit.Part
	}
	sphere, part, best, least := &m.Spheres[i], hit.Part, hit.Part, float64(Unlimited)
	slope := (sphere.level(met.plusTimes(chord, nudge)) - sphere.level(met)) / nudge
	for range 5 {
		landing := job.landWithin(&line.State.At, move.times(float32(part)))
		level := sphere.level(job.chordEnd(line, &landing, from))
		if abs64(level) < least {
			best, least = part, abs64(level)
		}
		part = lesser64(greater64(part-level/slope, 0), 1)
	}
	return best
}
