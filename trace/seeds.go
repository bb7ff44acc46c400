package trace

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
)

// MaxSeeds is the most seeds that one job can have.
const MaxSeeds = 1 << 40

// The number is spelled out for the reader, and this keeps it the one that is enforced.
var _ = [1]int{}[MaxSeeds-seed.Most]

// Seeds is a list of seed sources. A source is a small record with a count: its seeds are made batch by batch,
// most on the GPU itself, as a pure function of their index and Options.RNG.
// Mistakes are reported by the call that uses it.
//
// On a spherical or cylindrical grid, points, lines and boxes are in the grid's coordinates.
// A Sphere, a Disk and a Surface lie in Cartesian space.
type Seeds struct {
	sources []seed.Source
}

func oneSource(name string, count int64, shape seed.Shape) Seeds {
	return Seeds{[]seed.Source{{Name: name, Count: count, Shape: shape}}}
}

// Points returns seeds at these points. The slice is not copied.
func Points(points ...r3.Vector) Seeds { return List(&flow.SeedList{Name: "points", Points: points}) }

// List returns the seeds of a list, with their own ids, step limits and release times. It is not copied.
func List(list *flow.SeedList) Seeds {
	if list == nil {
		list = &flow.SeedList{}
	}
	return oneSource(list.Name, int64(len(list.Points)), seed.List{Seeds: list})
}

// Line returns n seeds, evenly spaced from one point to another, both included.
func Line(from, to r3.Vector, n int64) Seeds {
	return oneSource("line", n, seed.Line{From: from, To: to})
}

// Grid returns a lattice of seeds that fills the domain, x fastest, faces included.
// Along an axis with one seed, that seed lies in the middle.
// On a curvilinear grid or a map it fills the box round the domain, so some seeds may lie outside.
// On a flat curvilinear grid, any count that is 1 stands for the direction across its plane.
func Grid(nx, ny, nz int) Seeds {
	count := int64(min(float64(max(nx, 0))*float64(max(ny, 0))*float64(max(nz, 0)), 1<<62))
	return oneSource("grid", count, seed.Lattice{Dims: [3]int{nx, ny, nz}})
}

// Nodes returns a seed at every node of a grid, x fastest. It need not be the field's grid.
// The nodes of a spherical, cylindrical or curvilinear grid keep their places in space.
func Nodes(grid flow.Grid) Seeds {
	return oneSource("nodes", int64(grid.Box().Len()), seed.Nodes{Grid: grid})
}

// Random returns n seeds spread at random over the domain, evenly by true volume, or by area on a flat grid.
// The folded cells of a curvilinear grid get none.
func Random(n int64) Seeds {
	return oneSource("random", n, seed.Random{})
}

// Sphere returns n seeds spread at random through a ball.
func Sphere(centre r3.Vector, radius float64, n int64) Seeds {
	return oneSource("sphere", n, seed.Ball{Round: seed.Round{Centre: centre, Radius: radius}})
}

// Disk returns n seeds spread at random over a disk. Each line is weighted by the flux through its share of the disk.
func Disk(centre, normal r3.Vector, radius float64, n int64) Seeds {
	return oneSource("disk", n, seed.Disk{Round: seed.Round{Centre: centre, Radius: radius}, Normal: normal})
}

// Surface returns n seeds spread evenly over the area of a mesh. Each line is weighted by the flux through its share.
func Surface(mesh *flow.Mesh, n int64) Seeds {
	return oneSource("surface", n, seed.Surface{Mesh: mesh})
}

// Face returns n seeds spread evenly over the area of a face of the domain. Each line is weighted by the flux through
// its share, whichever way that goes. A flat or a periodic axis has no faces.
//
// On a flat grid a face is an edge, and the flux is per unit of length across the plane. Where φ is flat, the flux is
// that through the whole ring.
func Face(face flow.Face, n int64) Seeds { return oneSource("face", n, seed.Face{Face: face}) }

// Join returns all the sources, in order. Seeds without ids of their own are numbered from 0 across them.
func Join(all ...Seeds) Seeds {
	var joined Seeds
	for _, seeds := range all {
		joined.sources = append(joined.sources, seeds.sources...)
	}
	return joined
}

// Within returns s with its Grid and Random sources filling the box between two corners, not the domain.
func (s Seeds) Within(corner, opposite r3.Vector) Seeds {
	s = Join(s)
	for i := range s.sources {
		if filler, ok := s.sources[i].Shape.(seed.Filler); ok {
			s.sources[i].Shape = filler.Within(&seed.Box{corner, opposite})
		}
	}
	return s
}

// TrueRadius returns s with its Sphere and Disk sources round in true lengths, and not in coordinates. The radius then
// has the unit of steps, which is the metre on a lon/lat grid. See [flow.Grid.LengthUnit].
func (s Seeds) TrueRadius() Seeds {
	s = Join(s)
	for i := range s.sources {
		switch shape := s.sources[i].Shape.(type) {
		case seed.Ball:
			shape.True = true
			s.sources[i].Shape = shape
		case seed.Disk:
			shape.True = true
			s.sources[i].Shape = shape
		}
	}
	return s
}

// Named returns s with this name for its sources, as Schema.Sources will show it.
func (s Seeds) Named(name string) Seeds {
	s = Join(s)
	for i := range s.sources {
		s.sources[i].Name = name
	}
	return s
}

// Len returns the number of seeds, or more than MaxSeeds if there are too many. Those of [Even] do not count.
func (s Seeds) Len() int64 { return seed.Total(s.sources) }
