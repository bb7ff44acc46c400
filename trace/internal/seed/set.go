package seed

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
)

// Options say which of the sources' seeds a call traces.
type Options struct {
	// The seeds are those with the indices First, First+Stride and so on.
	First, Stride int64
	// Stream is Options.RNG.
	Stream  uint64
	Threads int
}

// A Set is sources that are fitted to a grid, and cut to a shard.
type Set struct {
	// Count is the number of seeds in the shard.
	Count int64
	// Bytes is what the lists take, and any result that is held whole.
	Bytes int64

	plan    *plan.Plan
	options Options
	recipes []recipe
	records []step.Source
	// These say which arrays the batches need.
	listed, limited, released bool
}

// A Batch is seeds that are traced together.
type Batch struct {
	step.Seeds
	// Weights has the flux of each seed, if the schema is Weighted. The caller fills it.
	Weights []float64
	// points is the buffer behind Points, unless they are the caller's own.
	points []step.Point
}

// NewSet validates the sources, and adds them to the plan's schema.
func NewSet(p *plan.Plan, sources []Source, options Options) (*Set, error) {
	if len(sources) == 0 {
		return nil, badoption.Errorf("there are no seeds")
	}
	total := Total(sources)
	if total > Most {
		return nil, badoption.Errorf("there are too many seeds; the limit is %d", int64(Most))
	}
	s := &Set{plan: p, options: options}
	if options.First < total {
		s.Count = (total-options.First-1)/options.Stride + 1
	}
	var first int64
	for _, source := range sources {
		at := site{plan: p, threads: options.Threads, first: first, count: source.Count, stream: options.Stream}
		made, err := source.Shape.fit(at)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", called(source.Name), err)
		}
		made.record.First, made.record.Count = first, source.Count
		s.add(source, made)
		first += source.Count
	}
	return s, nil
}

func (s *Set) add(source Source, made recipe) {
	o, schema := &s.plan.Options, s.plan.Schema
	s.recipes, s.records = append(s.recipes, made), append(s.records, made.record)
	s.listed = s.listed || made.place != nil
	schema.Sources = append(schema.Sources, source.Name)
	schema.Weighted = schema.Weighted || made.patch != nil && !o.Probing
	if s.options.Stride == 1 {
		s.Bytes += source.ResultBytes
	}
	if list := made.list; list != nil {
		s.limited = s.limited || (list.Steps != nil || made.halves != nil) && !o.Probing
		s.released = s.released || list.Release != nil && o.Pathlines
		s.Bytes += int64(24*len(list.Points) + 8*len(list.IDs) + 4*len(list.Steps) + 8*len(list.Release))
	}
}

// ID returns the id of the seed with an index, which the given source makes.
func (s *Set) ID(source int, index int64) int64 {
	if list := s.recipes[source].list; list != nil && list.IDs != nil {
		return list.IDs[index-s.records[source].First]
	}
	return index
}

// Weighted reports whether the seeds of a source are weighted by flux.
func (s *Set) Weighted(source int) bool { return s.recipes[source].patch != nil }

// Patch returns the normal of a weighted seed, with the area that the seed stands for as its length.
func (s *Set) Patch(source int, index int64) r3.Vector {
	return s.recipes[source].patch(index - s.records[source].First)
}

// SomePatches returns those of a few seeds of a weighted source, whatever the shard.
func (s *Set) SomePatches(source int) (patches []r3.Vector) {
	made := &s.recipes[source]
	samples := min(made.record.Count, 16)
	for i := range samples {
		patches = append(patches, made.patch(made.record.Count/samples*i))
	}
	return patches
}

// A vector can stand in for a point only while they are laid out alike.
var _ = [1]int{}[unsafe.Sizeof(r3.Vector{})-unsafe.Sizeof(step.Point{})]

// Fill makes batch the count seeds of the shard from its seed number first on.
func (s *Set) Fill(batch *Batch, first, count int64) {
	defer s.locate(batch)
	seeds, stride := &batch.Seeds, s.options.Stride
	seeds.Sources, seeds.Stream = s.records, s.options.Stream
	seeds.First, seeds.Stride, seeds.Count = s.options.First+first*stride, stride, count
	only := s.recipes[0].list
	if len(s.recipes) == 1 && only != nil && !only.Planar && stride == 1 && !s.limited && !s.released {
		seeds.Points = hostmem.View[step.Point](hostmem.Bytes(only.Points[first:][:count]))
		return
	}
	if !s.listed {
		return
	}
	batch.points = hostmem.Resized(batch.points, count)
	seeds.Points = batch.points
	if s.limited {
		seeds.MaxSteps = hostmem.Resized(seeds.MaxSteps, count*int64(s.plan.Job.Halves()))
	}
	if s.released {
		seeds.Releases = hostmem.Resized(seeds.Releases, count)
	}
	parallel.Each(s.options.Threads, int(count), 1<<13, func(from, to int) {
		for from < to {
			from = s.fillFromOneSource(seeds, from, to)
		}
	})
}

// fillFromOneSource fills the seeds of a batch from one number up to another, or as far as the source of the first
// goes. It returns where it has stopped.
func (s *Set) fillFromOneSource(seeds *step.Seeds, from, to int) int {
	index := seeds.Index(from)
	made := &s.recipes[seeds.SourceOf(index)]
	first := index - made.record.First
	to = from + int(min(int64(to-from), (made.record.Count-first-1)/seeds.Stride+1))
	if made.place != nil {
		made.place(seeds.Points[from:to], first, seeds.Stride)
	}
	list, halves := cmp.Or(made.list, &flow.SeedList{}), s.plan.Job.Halves()
	for i := from; i < to && (s.limited || s.released); i++ {
		number := first + int64(i-from)*seeds.Stride
		for half := 0; s.limited && half < halves; half++ {
			seeds.MaxSteps[i*halves+half] = made.stepLimit(number, half)
		}
		if s.released {
			if seeds.Releases[i] = 0; list.Release != nil {
				release, _ := s.plan.WithinSeries(list.Release[number])
				seeds.Releases[i] = release - s.plan.Start
			}
		}
	}
	return to
}

// stepLimit returns that of one half of a seed's line, or -1 if it is the job's.
func (r *recipe) stepLimit(number int64, half int) int32 {
	switch {
	case r.halves != nil:
		return r.halves[number][half].Steps
	case r.list != nil && r.list.Steps != nil:
		return r.list.Steps[number]
	}
	return -1
}
