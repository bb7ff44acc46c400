package trace

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// MaxSeeds is the most seeds that one job can have.
const MaxSeeds = 1 << 40

// Seeds is a list of seed sources. A source is a small record with a count: its seeds are made batch by batch,
// on the GPU itself, as a pure function of their index and Options.RNG. Mistakes are reported by the call that uses it.
type Seeds struct {
	sources []seedSource
}

type sourceKind uint8

const (
	listSource sourceKind = iota
	lineSource
	gridSource
	nodeSource
	randomSource
	sphereSource
	diskSource
	surfaceSource
)

type seedSource struct {
	kind   sourceKind
	name   string
	count  int64
	a, b   r3.Vector // the ends of a line or a box, or the centre and the normal
	boxed  bool
	radius float64
	dims   [3]int
	grid   flow.Grid
	list   *flow.SeedList
	mesh   *flow.Mesh
	// resultBytes is what an FTLE that takes all their lines holds.
	resultBytes int64
}

func oneSource(source seedSource) Seeds { return Seeds{[]seedSource{source}} }

// Points returns seeds at these points. The slice is not copied.
func Points(points ...r3.Vector) Seeds { return List(&flow.SeedList{Name: "points", Points: points}) }

// List returns the seeds of a list, with their own ids, step limits and release times. It is not copied.
func List(list *flow.SeedList) Seeds {
	if list == nil {
		list = &flow.SeedList{}
	}
	return oneSource(seedSource{kind: listSource, name: list.Name, count: int64(len(list.Points)), list: list})
}

// Line returns n seeds, evenly spaced from one point to another, both included.
func Line(from, to r3.Vector, n int64) Seeds {
	return oneSource(seedSource{kind: lineSource, name: "line", count: n, a: from, b: to})
}

// Grid returns a lattice of seeds that fills the domain, x fastest, faces included.
// Along an axis with one seed, that seed lies in the middle.
func Grid(nx, ny, nz int) Seeds {
	count := int64(min(float64(max(nx, 0))*float64(max(ny, 0))*float64(max(nz, 0)), 1<<62))
	return oneSource(seedSource{kind: gridSource, name: "grid", count: count, dims: [3]int{nx, ny, nz}})
}

// Nodes returns a seed at every node of a grid, x fastest. It need not be the field's grid.
func Nodes(grid flow.Grid) Seeds {
	return oneSource(seedSource{kind: nodeSource, name: "nodes", count: int64(grid.Box().Len()), grid: grid})
}

// Random returns n seeds spread at random over the domain.
func Random(n int64) Seeds {
	return oneSource(seedSource{kind: randomSource, name: "random", count: n})
}

// Sphere returns n seeds spread at random through a ball.
func Sphere(centre r3.Vector, radius float64, n int64) Seeds {
	return oneSource(seedSource{kind: sphereSource, name: "sphere", count: n, a: centre, radius: radius})
}

// Disk returns n seeds spread at random over a disk. Each line is weighted by the flux through its share of the disk.
func Disk(centre, normal r3.Vector, radius float64, n int64) Seeds {
	return oneSource(seedSource{kind: diskSource, name: "disk", count: n, a: centre, b: normal, radius: radius})
}

// Surface returns n seeds spread evenly over the area of a mesh. Each line is weighted by the flux through its share.
func Surface(mesh *flow.Mesh, n int64) Seeds {
	return oneSource(seedSource{kind: surfaceSource, name: "surface", count: n, mesh: mesh})
}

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
		if source := &s.sources[i]; source.kind == gridSource || source.kind == randomSource {
			source.a, source.b, source.boxed = corner, opposite, true
		}
	}
	return s
}

// Named returns s with this name for its sources, as Schema.Sources will show it.
func (s Seeds) Named(name string) Seeds {
	s = Join(s)
	for i := range s.sources {
		s.sources[i].name = name
	}
	return s
}

// Len returns the number of seeds, or more than MaxSeeds if there are too many.
func (s Seeds) Len() int64 {
	var count int64
	for _, source := range s.sources {
		count += min(max(source.count, 0), MaxSeeds+1)
	}
	return count
}
