package seed

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
)

// Most is the most seeds that one job can have.
const Most = 1 << 40

// A Source is some seeds of one shape.
type Source struct {
	Name  string
	Count int64
	Shape Shape
	// ResultBytes is what an FTLE or a map that takes all their lines holds.
	ResultBytes int64
}

// A Shape says where the seeds of a source lie.
type Shape interface {
	// fit validates the shape and the count, and returns how the seeds are made.
	fit(site) (recipe, error)
}

// A site is where a source is used.
type site struct {
	plan    *plan.Plan
	threads int
	// The source's seeds have count indices from first on. Random ones depend on the index and the stream alone.
	first, count int64
	stream       uint64
}

// A recipe is how the seeds of a source are made.
type recipe struct {
	// record is the source as a GPU expands it, without its First and Count.
	record step.Source
	// place is for a step.Listed record. It stores the source's seeds number first, first+stride and so on.
	place func(points []step.Point, first, stride int64)
	// seed is place for one, if the recipe came from each.
	seed func(number int64) r3.Vector
	// patch is for seeds that are weighted by flux.
	// It returns the normal at one, with the true area that the seed stands for as its length.
	patch func(number int64) r3.Vector
	// list has the seeds' own ids, step limits and release times, if any.
	list *flow.SeedList
	// halves are those of Placed seeds.
	halves [][2]Half
}

// spanned returns the recipe of a shape that a GPU expands from a corner and three edges.
func spanned(shape step.Shape, dims [3]int64, origin r3.Vector, edges [3]r3.Vector) recipe {
	record := step.Source{Shape: shape, Dims: dims, Origin: exact.Array(origin)}
	for a, edge := range edges {
		record.Edges[a] = exact.Array(edge)
	}
	return recipe{record: record}
}

// listed returns the recipe of seeds that the host places.
func listed(place func(points []step.Point, first, stride int64)) recipe {
	return recipe{record: step.Source{Shape: step.Listed}, place: place}
}

// each is listed for a function that places one seed.
func each(seed func(number int64) r3.Vector) recipe {
	made := listed(func(points []step.Point, first, stride int64) {
		for i := range points {
			points[i] = exact.Array(seed(first + int64(i)*stride))
		}
	})
	made.seed = seed
	return made
}

// expand returns the seeds of a spanned record by their numbers, as a GPU would make them here.
func (s site) expand(record step.Source) func(number int64) r3.Vector {
	record.First, record.Count = s.first, s.count
	seeds := step.Seeds{Sources: []step.Source{record}, First: s.first, Stride: 1, Stream: s.stream}
	return func(number int64) r3.Vector { return exact.Vector(seeds.Point(int(number))) }
}

// fromSpace turns the recipe of seeds that lie in space into one of points of the world, with patches like its vectors.
func (s site) fromSpace(inSpace recipe) recipe {
	system := s.plan.System
	if !system.Polar() {
		return inSpace
	}
	place := inSpace.seed
	if place == nil {
		place = s.expand(inSpace.record)
	}
	made := each(func(number int64) r3.Vector { return system.FromSpace(place(number)) })
	if inSpace.patch != nil {
		made.patch = func(number int64) r3.Vector { return system.Components(made.seed(number), inSpace.patch(number)) }
	}
	return made
}

func (s site) checkCount() error {
	if s.count < 1 {
		return badoption.Errorf("there must be at least one seed")
	}
	return nil
}

func checkFinite(points ...r3.Vector) error {
	if firstNotFinite(points, 1) >= 0 {
		return badoption.Errorf("a point is not finite")
	}
	return nil
}

// called names a source in a message. A caller's array is just "seeds".
func called(name string) string {
	if name == "" || name == "seeds" {
		return "the seeds"
	}
	return "the seeds " + name
}

// Total returns the number of seeds, or more than Most if there are too many.
func Total(sources []Source) (count int64) {
	for _, source := range sources {
		count += min(max(source.Count, 0), Most+1)
	}
	return count
}
