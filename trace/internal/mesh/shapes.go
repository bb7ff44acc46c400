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
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// A box and a plane are exactly some triangles, once the domain is known. A sphere has them only for drawing.

// Prepare validates meshes, of which those from firstSolid on are solids.
// It replaces each that has a shape with a copy that also has triangles. The job needs its Axes and its Geometry.
func Prepare(job *step.Job, system *step.System, meshes []*flow.Mesh, firstSolid int) error {
	var s *shaper
	for i, mesh := range meshes {
		if mesh.Shape == nil {
			if err := Validate(mesh); err != nil {
				return err
			}
			continue
		}
		if s == nil {
			s = &shaper{job, system, Domain(job, system), newTiling(job, system, 0), ringsFor(len(meshes))}
		}
		made, err := s.meshOf(mesh.Shape, i >= firstSolid)
		if err == nil && !exact.Finite(made.Vertices...) {
			err = errors.New("its numbers are too large")
		}
		if err != nil {
			return badoption.Errorf("the shape %q: %w", mesh.Name, err)
		}
		made.Name, meshes[i] = mesh.Name, made
	}
	return nil
}

type shaper struct {
	job    *step.Job
	system *step.System
	domain [3]r1.Interval
	tiles  *tiling
	// rings is the number of bands from pole to pole in which a sphere is drawn.
	rings int
}

var errNotFinite = errors.New("its numbers must be finite")

func (s *shaper) meshOf(shape flow.Shape, solid bool) (*flow.Mesh, error) {
	switch shape := shape.(type) {
	case flow.Sphere:
		return s.sphere(shape)
	case flow.Cuboid:
		return s.cuboid(shape)
	case flow.Plane:
		if solid {
			return nil, errors.New("a plane has no inside, so it can stop lines but be no solid; take a box")
		}
		return s.plane(shape)
	}
	return nil, fmt.Errorf("it is a %T, and must be a flow.Sphere, a flow.Cuboid or a flow.Plane", shape)
}

// size returns a length along an axis of space that is no less than the domain's, nor than half a period.
func (s *shaper) size(a int) float64 {
	own := s.domain[a].Length()
	switch grid := &s.system.Grid; {
	case grid.LonLat && a == 0:
		return 360
	case own > 0 && !grid.Turned():
		return own
	}
	return max(s.domain[0].Length(), s.domain[1].Length(), s.domain[2].Length(), math.Abs(s.domain[a].Lo), 1e-30)
}

func (s *shaper) cuboid(c flow.Cuboid) (*flow.Mesh, error) {
	if !exact.Finite(c.Corner, c.Opposite) {
		return nil, errNotFinite
	}
	var sides [3]r1.Interval
	thin := 0
	for a := range sides {
		span := r1.IntervalFromPoint(exact.Array(c.Corner)[a]).AddPoint(exact.Array(c.Opposite)[a])
		if sides[a] = s.fitSide(a, span); sides[a].Length() == 0 {
			thin++
		}
	}
	if thin > 1 {
		return nil, errors.New("its corners must differ in at least two coordinates")
	}
	mesh := &flow.Mesh{Shape: c}
	for corner := range 8 {
		var vertex [3]float64
		for a, side := range sides {
			vertex[a] = [2]float64{side.Lo, side.Hi}[corner>>a&1]
		}
		mesh.Vertices = append(mesh.Vertices, exact.Vector(vertex))
	}
	for _, f := range [][4]int32{{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}} {
		mesh.Triangles = append(mesh.Triangles, [3]int32{f[0], f[1], f[2]}, [3]int32{f[0], f[2], f[3]})
	}
	return mesh, nil
}

// fitSide changes a box's span along an axis only outside the domain, so that rounding does no harm within.
func (s *shaper) fitSide(a int, side r1.Interval) r1.Interval {
	domain, size := s.domain[a], s.size(a)
	// Far corners would leave no digits for where a line meets a face. What is left is still too long to be repeated.
	if far := float64(4 * mostPeriods * size); side.Length() > far && side.Intersects(domain) {
		side = side.Intersection(domain.Expanded(far))
	}
	near := float64(0x1p-22 * size)
	if domain.Length() == 0 && side.Length() == 0 && math.Abs(side.Lo-domain.Lo) <= near {
		return side.Expanded(float64(size / 64)) // a rectangle in the plane of a flat grid stands for its walls
	}
	// Lines that run along a face of the domain must not slip past a box that is flush with it.
	past := float64(0x1p-46 * (size + math.Abs(domain.Lo)))
	if side.Length() > near && math.Abs(side.Lo-domain.Lo) <= near {
		side.Lo = min(side.Lo, domain.Lo-past)
	}
	if side.Length() > near && math.Abs(side.Hi-domain.Hi) <= near {
		side.Hi = max(side.Hi, domain.Hi+past)
	}
	return side
}

// edgesOf returns how far one unit along each axis of the triangles' space leads in that of meshes.
func edgesOf(job *step.Job, system *step.System) (edges [3]r3.Vector) {
	for a := range edges {
		if system.Warped {
			edges[a] = exact.Scale(exact.Basis(a), 1/job.Geometry.Mesh.Scale[a])
		} else {
			edges[a] = exact.Scale(system.Axes[a].Direction, job.Axes[a].Unit)
		}
	}
	return edges
}

// vertexAt is the inverse of cornerAt.
func (s *shaper) vertexAt(corner step.Point) r3.Vector {
	for a, axis := range s.job.Axes {
		if space := &s.job.Geometry.Mesh; s.system.Warped {
			corner[a] = space.Origin[a] + corner[a]/space.Scale[a]
		} else {
			corner[a] = axis.Origin + float64(corner[a]*axis.Unit)
		}
	}
	if s.system.Warped {
		return exact.Vector(corner)
	}
	return s.system.Grid.World(corner)
}

// inTriangleSpace returns a point of a plane and its normal there. The point's longitude is near the domain's.
func (s *shaper) inTriangleSpace(p flow.Plane) (point, normal step.Point) {
	point = cornerAt(s.job, exact.Array(p.Point))
	largest := step.Point(exact.Array(p.Normal)).Largest()
	scaled := r3.Vector{X: p.Normal.X / largest, Y: p.Normal.Y / largest, Z: p.Normal.Z / largest}
	for a, edge := range edgesOf(s.job, s.system) {
		// A plane that follows an axis of a turned grid does so only up to rounding.
		if normal[a] = exact.Dot(scaled, edge); s.system.Grid.Turned() && math.Abs(normal[a]) < 1e-12*exact.Norm(edge) {
			normal[a] = 0
		}
		if turn := s.tiles.axes[a].turn; turn > 0 {
			point[a] += float64(turn * math.Round((float64(along(&s.tiles.domain, a).Center())-point[a])/turn))
		}
	}
	return point, normal
}

// plane returns two triangles that lie over the whole domain, as seen along one axis.
func (s *shaper) plane(p flow.Plane) (*flow.Mesh, error) {
	switch {
	case !exact.Finite(p.Point, p.Normal):
		return nil, errNotFinite
	case p.Normal == (r3.Vector{}):
		return nil, errors.New("its normal is zero")
	}
	point, normal := s.inTriangleSpace(p)
	for _, flat := range s.tiles.planes {
		if n := exact.Unit(exact.Vector(normal)); exact.Norm(exact.Cross(n, exact.Vector(flat.normal))) < 1e-9 {
			return nil, errors.New("it is parallel to the flat grid, so no line can cross it")
		}
	}
	up, err := s.heightAxis(normal)
	if err != nil {
		return nil, err
	}
	mesh := &flow.Mesh{Shape: p, Triangles: [][3]int32{{0, 1, 3}, {0, 3, 2}}}
	heights := r1.EmptyInterval()
	for number := range 4 {
		corner := point
		for i, a := range [2]int{(up + 1) % 3, (up + 2) % 3} {
			span := along(&s.tiles.domain, a)
			if s.tiles.axes[a].step() == 0 || span.Length() < 1 {
				span = span.Expanded(max(float64(span.Length()/8), 1))
			}
			corner[a] = [2]float64{span.Lo, span.Hi}[number>>i&1]
			corner[up] -= float64(normal[a]*(corner[a]-point[a])) / normal[up]
		}
		mesh.Vertices, heights = append(mesh.Vertices, s.vertexAt(corner)), heights.AddPoint(corner[up])
	}
	if s.period(up) > 0 && !s.tiles.axes[up].repeats(heights) {
		return nil, fmt.Errorf("it is tilted so little against the periodic axis %c that its images, one for each "+
			"period, would fill the domain; make it parallel to that axis, or give a mesh", "xyz"[up])
	}
	return mesh, nil
}

// period returns that with which lines wrap along an axis of the triangles' space, or 0.
func (s *shaper) period(a int) float64 {
	if axis := s.tiles.axes[a]; axis.period > 0 || along(&s.tiles.domain, a).Length() >= axis.turn {
		return axis.step()
	}
	return 0
}

// heightAxis returns the axis along which a plane with this normal is to be a height over the other two. That is the
// one it faces most, or else the periodic one whose images lie closest, so that they are all that the plane has.
func (s *shaper) heightAxis(normal step.Point) (up int, _ error) {
	var rises, gaps [3]float64
	for a := range 3 {
		rises[a], gaps[a] = math.Abs(normal[a])*along(&s.tiles.domain, a).Length(), math.Abs(normal[a])*s.period(a)
		if gaps[a] > 0 && (gaps[up] == 0 || gaps[a] < gaps[up]) || gaps[up] == 0 && rises[a] > rises[up] {
			up = a
		}
	}
	for a, gap := range gaps {
		if gap > 0 && math.Abs(math.Remainder(gap/gaps[up], 1)) > 1e-6 {
			return 0, fmt.Errorf("it is tilted against the periodic axes %c and %c, and its images along one "+
				"do not join those along the other; give a mesh", "xyz"[min(a, up)], "xyz"[max(a, up)])
		}
	}
	return up, nil
}
