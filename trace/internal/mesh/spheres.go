package mesh

import (
	"errors"
	"fmt"
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// ringsFor keeps the triangles of so many spheres near 100,000. The number is even, so that there is an equator.
func ringsFor(spheres int) int { return 2 * min(max(int(math.Sqrt(6250/float64(spheres))), 2), 24) }

// sphere returns triangles whose corners lie on a sphere.
func (s *shaper) sphere(sphere flow.Sphere) (*flow.Mesh, error) {
	grid := &s.system.Grid
	switch {
	case !exact.Finite(sphere.Centre, r3.Vector{X: sphere.Radius}):
		return nil, errNotFinite
	case sphere.Radius <= 0:
		return nil, errors.New("its radius must be positive")
	case grid.LonLat && math.Abs(sphere.Centre.Y) > 90:
		return nil, errors.New("its centre lies past a pole")
	}
	for a, axis := range grid.Axes {
		if sphere.TrueRadius && axis.NoLength && axis.N > 1 {
			return nil, fmt.Errorf("its radius is a length, but %c has none", "xyz"[a])
		}
	}
	if grid.LonLat && grid.Axes[2].N == 1 {
		sphere.Centre.Z = grid.Axes[2].At(0) // a depth or a pressure is no distance from the centre of a circle
	}
	mesh, around := &flow.Mesh{Shape: sphere}, 2*s.rings
	for i := range (s.rings + 1) * around {
		sin, cos := exact.SinCosPi(float64(i/around) / float64(s.rings))
		y, x := exact.SinCosPi(float64(i%around) / float64(s.rings))
		way := exact.Scale(r3.Vector{X: sin * x, Y: sin * y, Z: cos}, sphere.Radius)
		vertex := sphere.Centre.Add(way)
		if sphere.TrueRadius {
			vertex = s.system.Displace(sphere.Centre, exact.Scale(way, grid.LengthUnit()))
		}
		mesh.Vertices = append(mesh.Vertices, vertex)
	}
	add := func(a, b, c int) {
		x, y, z := mesh.Vertices[a].X, mesh.Vertices[b].X, mesh.Vertices[c].X
		if !grid.LonLat || max(x, y, z)-min(x, y, z) < 180 { // beyond a pole, longitudes jump
			mesh.Triangles = append(mesh.Triangles, [3]int32{int32(a), int32(b), int32(c)})
		}
	}
	for i := range s.rings * around {
		next := i - i%around + (i+1)%around
		if i >= around {
			add(i, next+around, next)
		}
		if i < (s.rings-1)*around {
			add(i, i+around, next+around)
		}
	}
	return mesh, nil
}

// A boxedSphere is a sphere with the box that holds it.
type boxedSphere struct {
	step.Sphere
	box step.Box
}

// sphereOf returns a sphere in grid units or mesh space.
func sphereOf(job *step.Job, system *step.System, sphere flow.Sphere, surface int32, solid bool) boxedSphere {
	var s boxedSphere
	s.Centre, s.Surface, s.Solid = cornerAt(job, exact.Array(sphere.Centre)), surface, solid
	edges, radius := edgesOf(job, system), sphere.Radius
	if sphere.TrueRadius {
		radius *= system.Grid.LengthUnit()
		for a, edge := range edges {
			if !system.Grid.LonLat || a == 2 {
				edges[a] = system.Way(r3.Vector{}, edge)
			}
		}
	}
	var reach step.Point
	for a, row := range exact.Inverse(edges) {
		reach[a] = radius * exact.Norm(row)
		for r, x := range exact.Array(edges[a]) {
			s.Rows[r][a] = x / radius
		}
	}
	if sphere.TrueRadius && system.Grid.LonLat {
		s.Rows[0][0], s.Rows[1][1] = edges[0].X, edges[1].Y
		s.Degree = system.Way(r3.Vector{}, r3.Vector{Y: 1}).Y / radius
		s.Latitude[1], s.Latitude[0] = exact.SinCosPi(sphere.Centre.Y / 180)
		north, east := min(1/s.Degree, 180), 180.0
		if sin, _ := exact.SinCosPi(north / 180); north+math.Abs(sphere.Centre.Y) < 90 {
			east = exact.Degrees(sin, math.Sqrt(max((s.Latitude[0]-sin)*(s.Latitude[0]+sin), 0)))
		}
		reach[0], reach[1] = east/math.Abs(edges[0].X), north/math.Abs(edges[1].Y)
	}
	for a, centre := range s.Centre {
		s.box.Low[a], s.box.High[a] = centre-reach[a], centre+reach[a]
	}
	return s
}

// appendSpheres adds the images of a sphere that can matter, with boxes that hold all points which touch them.
func (t *tiling) appendSpheres(all []boxedSphere, sphere boxedSphere) []boxedSphere {
	var shifts [3][]float64
	sphere.box = padded(sphere.box, float64(4*step.SphereTouches*t.touch))
	for a, axis := range t.axes {
		shifts[a] = axis.shifts(along(&sphere.box, a), along(&t.window, a))
	}
	for _, z := range shifts[2] {
		for _, y := range shifts[1] {
			for _, x := range shifts[0] {
				image := sphere
				for a, shift := range [3]float64{x, y, z} {
					image.Centre[a] += shift
					image.box.Low[a] += shift
					image.box.High[a] += shift
				}
				all = append(all, image)
			}
		}
	}
	return all
}

// setSpheres indexes the spheres, and returns them in the order of the index.
func setSpheres(surfaces *step.Surfaces, spheres []boxedSphere) []boxedSphere {
	spheres, surfaces.SphereTree = newTree(spheres, func(sphere *boxedSphere) step.Box { return sphere.box })
	surfaces.Spheres = make([]step.Sphere, len(spheres))
	for i, sphere := range spheres {
		surfaces.Spheres[i] = sphere.Sphere
	}
	return spheres
}

// A patch is where a sphere's surface can be within a box: gradient · (point - middle) lies in rise there.
// Over a globe there is no such slab, and the gradient is zero.
type patch struct {
	middle, half, gradient step.Point
	rise                   r1.Interval
}

// patchOf reports whether a sphere's surface might pass through a box, and where.
func patchOf(s *step.Sphere, box *step.Box) (p patch, passes bool) {
	var spread step.Point // of ways within the box, about that of its middle
	for a := range 3 {
		p.middle[a], p.half[a] = float64((box.Low[a]+box.High[a])/2), float64((box.High[a]-box.Low[a])/2)
		for r, row := range s.Rows {
			spread[r] += float64(math.Abs(row[a]) * p.half[a])
		}
	}
	way := s.Way(p.middle)
	if s.Degree != 0 {
		// Every point is reached along the middle's parallel, and then along a meridian.
		sin, cos := exact.SinCosPi(s.Rows[1][1] * (p.middle[1] - s.Centre[1]) / 180)
		parallel := math.Abs(float64(s.Latitude[0]*cos) - float64(s.Latitude[1]*sin))
		spread = step.Point{s.Degree * (float64(parallel*spread[0]) + spread[1]), 0, spread[2]}
		return p, math.Abs(math.Sqrt(dot(way, way))-1) <= math.Sqrt(dot(spread, spread))
	}
	// On the surface, |way + Rows (point - middle)|² = 1.
	most := 0.0
	for a := range 3 {
		p.gradient[a] = 2 * dot(way, step.Point{s.Rows[0][a], s.Rows[1][a], s.Rows[2][a]})
		most += float64(math.Abs(p.gradient[a]) * p.half[a])
	}
	p.rise.Hi = 1 - dot(way, way)
	p.rise.Lo = p.rise.Hi - dot(spread, spread)
	return p, p.rise.Lo <= most && p.rise.Hi >= -most
}

// heights bounds normal · point over the patch, which needs a gradient.
func (p *patch) heights(normal step.Point) r1.Interval {
	share, aside := dot(normal, p.gradient)/dot(p.gradient, p.gradient), 0.0
	for a := range 3 {
		aside += float64(math.Abs(normal[a]-float64(share*p.gradient[a])) * p.half[a])
	}
	heights := r1.IntervalFromPoint(float64(share * p.rise.Lo)).AddPoint(float64(share * p.rise.Hi))
	return shifted(heights, dot(normal, p.middle)).Expanded(aside)
}

func (b *binner) addSphere(sphere *boxedSphere) {
	b.eachBin(&sphere.box, func(bin *int32, box step.Box) {
		box = padded(box, b.reach)
		patch, passes := patchOf(&sphere.Sphere, &box)
		switch square := dot(patch.gradient, patch.gradient); {
		case !passes || *bin < 0:
		case !(square > 1e-200 && square < 1e200):
			*bin = -1
		default:
			b.widen(bin, exact.Array(exact.Unit(exact.Vector(patch.gradient))), patch.heights)
		}
	})
}

// meetsSphere reports whether a sphere's surface might share a point with the region.
func (r *region) meetsSphere(sphere *boxedSphere) bool {
	if r.fromOrigin.Hi < math.Inf(1) { // space is not stretched on a spherical grid
		centre, radius := math.Sqrt(dot(sphere.Centre, sphere.Centre)), 1/sphere.Rows[0][0]
		if !r.fromOrigin.Intersects(r1.Interval{Lo: math.Abs(centre - radius), Hi: centre + radius}) {
			return false
		}
	}
	_, passes := patchOf(&sphere.Sphere, &r.box)
	return passes && r.overlaps(&sphere.box)
}
