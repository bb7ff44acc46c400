package scene

import (
	"context"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// boxMargin widens the box so that it keeps what lies on its faces.
const boxMargin = 1.002

// A Surface is the part of some meshes that lies in a frame's box.
type Surface struct {
	Vertices  []Point
	Triangles [][3]int32
	// Section is where the meshes cut the plane of a flat frame. Seen head on, a wall has no other trace.
	Section [][2]Point
}

// A vertex is a corner of a triangle that is being clipped. Far corners need float64.
type vertex struct {
	at    [3]float64
	index *int32 // where its index in the Surface, plus 1, is kept; nil for one that clipping made
}

// Surface returns what is drawn of the meshes. Of those that a section faces, it is only their cut.
func (s *Sample) Surface(ctx context.Context) (*Surface, error) {
	if s.IsSection() && s.cut.readings != nil {
		return &Surface{}, nil
	}
	surface, err := s.Frame.Surface(ctx, s.Schema.Meshes)
	if err == nil && s.IsSection() && s.cut.faced {
		surface.Vertices, surface.Triangles = nil, nil
	}
	return surface, err
}

// Surface places meshes in the scene, and cuts away what lies outside the box.
func (f *Frame) Surface(ctx context.Context, meshes []*flow.Mesh) (*Surface, error) {
	surface, half := &Surface{}, f.Half()
	var polygon, spare []vertex
	// add takes a polygon of the world, and returns its buffer. It leaves out one that is too far away.
	add := func(polygon []vertex) []vertex {
		for i, v := range polygon {
			at := f.Place(exact.Vector(v.at))
			if polygon[i].at = exact.Array(at); !finite(float32(at.X + at.Y + at.Z)) {
				return polygon
			}
		}
		for a := range f.Dimensions() {
			spare = clip(spare[:0], polygon, a, 1, float64(half[a])*boxMargin)
			polygon = clip(polygon[:0], spare, a, -1, float64(half[a])*boxMargin)
		}
		if surface.add(polygon); f.Flat {
			surface.cut(polygon)
		}
		return polygon
	}
	for _, mesh := range meshes {
		indices := make([]int32, len(mesh.Vertices))
		for t, triangle := range mesh.Triangles {
			if t%(1<<16) == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if polygon = corners(polygon[:0], mesh, triangle, indices); f.azimuthal == nil {
				polygon = add(polygon)
				continue
			}
			for _, wedge := range f.azimuthal.wedges(polygon) {
				add(wedge)
			}
		}
	}
	return surface, nil
}

// corners appends a triangle's corners to polygon. It gives none for a triangle that is unsound.
func corners(polygon []vertex, mesh *flow.Mesh, triangle [3]int32, indices []int32) []vertex {
	for _, v := range triangle {
		if v < 0 || int(v) >= len(mesh.Vertices) {
			return polygon[:0]
		}
		polygon = append(polygon, vertex{exact.Array(mesh.Vertices[v]), &indices[v]})
	}
	return polygon
}

// clip appends to dst the part of a convex polygon in which side × coordinate a is at most limit.
func clip(dst, polygon []vertex, a int, side, limit float64) []vertex {
	for i, from := range polygon {
		to := polygon[(i+1)%len(polygon)]
		over, nextOver := side*from.at[a]-limit, side*to.at[a]-limit
		if over <= 0 {
			dst = append(dst, from)
		}
		if (over <= 0) != (nextOver <= 0) {
			crossing := from.towards(to, over/(over-nextOver))
			crossing.at[a] = side * limit // whatever rounding made of far corners
			dst = append(dst, crossing)
		}
	}
	return dst
}

func (v vertex) towards(to vertex, fraction float64) (between vertex) {
	for a := range v.at {
		between.at[a] = v.at[a]*(1-fraction) + to.at[a]*fraction
	}
	return between
}

// point bounds z, along which a flat frame does not clip.
func (v vertex) point() Point {
	return Point{float32(v.at[0]), float32(v.at[1]), float32(min(max(v.at[2], -2), 2))}
}

// add appends a convex polygon as a fan of triangles.
func (s *Surface) add(polygon []vertex) {
	var first, previous int32
	for i, v := range polygon {
		if v.index == nil {
			v.index = new(int32)
		}
		if *v.index == 0 {
			s.Vertices = append(s.Vertices, v.point())
			*v.index = int32(len(s.Vertices))
		}
		index := *v.index - 1
		if i == 0 {
			first = index
		} else if i > 1 {
			s.Triangles = append(s.Triangles, [3]int32{first, previous, index})
		}
		previous = index
	}
}

// cut appends the segment in which a convex polygon meets the plane z = 0, if there is one.
func (s *Surface) cut(polygon []vertex) {
	const touching = 1e-6
	met := make([]Point, 0, 8)
	for i, from := range polygon {
		to := polygon[(i+1)%len(polygon)]
		if z, next := from.at[2], to.at[2]; math.Abs(z) <= touching {
			met = append(met, from.point())
		} else if z*next < 0 && math.Abs(next) > touching {
			met = append(met, from.towards(to, z/(z-next)).point())
		}
	}
	if len(met) == 2 {
		s.Section = append(s.Section, [2]Point{met[0], met[1]})
	}
}
