package trace

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/mesh"
)

// A seedPlan is Seeds fitted to a grid, and cut to a shard.
type seedPlan struct {
	call    *call
	sources []seedSource
	records []step.Source
	areas   []*mesh.Area
	// count is the number of seeds in the shard.
	count, first, stride int64
	// These say which arrays the batches need.
	listed, limited, released, weighted bool
}

// A seedBatch is seeds that are traced together.
type seedBatch struct {
	step.Seeds
	// weights has the flux of each seed, if any source has them.
	weights []float64
	// points is the buffer behind Points, unless they are the caller's own.
	points []step.Point
}

func planSeeds(seeds Seeds, c *call) (*seedPlan, error) {
	if len(seeds.sources) == 0 {
		return nil, optionError("there are no seeds")
	}
	total := seeds.Len()
	if total > MaxSeeds {
		return nil, optionError("there are too many seeds; the limit is %d", int64(MaxSeeds))
	}
	shard := c.options.Shard
	p := &seedPlan{call: c, sources: seeds.sources, first: int64(shard.Index), stride: int64(max(shard.Count, 1)), areas: make([]*mesh.Area, len(seeds.sources))}
	if p.first < total {
		p.count = (total-p.first-1)/p.stride + 1
	}
	var first int64
	for i, source := range p.sources {
		record, err := source.record(c.schema.Grid)
		if err == nil {
			err = p.prepareSource(i)
		}
		if err != nil {
			return nil, fmt.Errorf("the seeds %s: %w", source.name, err)
		}
		record.First, record.Count, first = first, source.count, first+source.count
		p.records = append(p.records, record)
		p.listed = p.listed || record.Shape == step.Listed
		p.weighted = p.weighted || source.weighted() && !c.probing
		c.schema.Sources = append(c.schema.Sources, source.name)
	}
	return p, nil
}

func (s *seedSource) weighted() bool { return s.kind == diskSource || s.kind == surfaceSource }

func (p *seedPlan) prepareSource(i int) (err error) {
	switch source := p.sources[i]; source.kind {
	case surfaceSource:
		p.areas[i], err = mesh.NewArea(source.mesh)
	case listSource:
		p.limited = p.limited || source.list.Steps != nil && !p.call.probing
		p.released = p.released || source.list.Release != nil && p.call.options.Pathlines
		err = p.validateList(source.list)
	}
	return err
}

func (p *seedPlan) validateList(list *flow.SeedList) error {
	count, header := len(list.Points), p.call.tracer.header
	if list.IDs != nil && len(list.IDs) != count || list.Steps != nil && len(list.Steps) != count || list.Release != nil && len(list.Release) != count {
		return optionError("the ids, step limits and release times must be as many as the %d points", count)
	}
	if dims := header.Grid.Dims(); list.Planar && !slices.Contains(dims[:], 1) {
		return fmt.Errorf("they have two coordinates, but the volume is not a plane: it has %v nodes", dims)
	}
	if i := firstNotFinite(list.Points, p.call.tracer.config.Threads); i >= 0 {
		return optionError("seed %d is not finite", i)
	}
	if i := slices.IndexFunc(list.Steps, func(steps int32) bool { return steps < 0 }); i >= 0 {
		return optionError("seed %d has a negative step limit", i)
	}
	if list.Release != nil && !p.call.options.Pathlines && !p.call.probing {
		p.call.warn("the seeds %s have release times, which only pathlines use", list.Name)
	}
	for i := 0; i < len(list.Release) && p.call.options.Pathlines; i++ {
		if _, ok := withinSeries(header, list.Release[i]); !ok {
			return fmt.Errorf("seed %d is released at %g, outside the series, which runs from %g to %g", i, list.Release[i], header.Time(0), header.Time(header.Snapshots()-1))
		}
	}
	return nil
}

// firstNotFinite returns an index, or -1. One thread would take nearly as long to look as a GPU takes to trace.
func firstNotFinite(points []r3.Vector, threads int) int {
	var found atomic.Bool
	parallel.Each(threads, len(points), 1<<15, func(from, to int) {
		for i := from; i < to; i++ {
			if !isFinite(points[i]) {
				found.Store(true)
			}
		}
	})
	if !found.Load() {
		return -1
	}
	return slices.IndexFunc(points, func(point r3.Vector) bool { return !isFinite(point) })
}

func isFinite(v r3.Vector) bool { return (v.X-v.X)+(v.Y-v.Y)+(v.Z-v.Z) == 0 }

// id returns the id of the seed with an index, which the given source makes.
func (p *seedPlan) id(source int, index int64) int64 {
	if list := p.sources[source].list; list != nil && list.IDs != nil {
		return list.IDs[index-p.records[source].First]
	}
	return index
}

// fill makes batch the count seeds of the shard from its seed number first on.
func (p *seedPlan) fill(batch *seedBatch, first, count int64) {
	seeds := &batch.Seeds
	seeds.Sources, seeds.Stream = p.records, p.call.options.RNG
	seeds.First, seeds.Stride, seeds.Count = p.first+first*p.stride, p.stride, count
	if only := p.sources[0].list; len(p.sources) == 1 && only != nil && !only.Planar && p.stride == 1 && !p.limited && !p.released {
		seeds.Points = hostmem.View[step.Point](hostmem.Bytes(only.Points[first:][:count]))
		return
	}
	if !p.listed {
		return
	}
	batch.points = resized(batch.points, count)
	seeds.Points = batch.points
	if p.limited {
		seeds.MaxSteps = resized(seeds.MaxSteps, count)
	}
	if p.released {
		seeds.Releases = resized(seeds.Releases, count)
	}
	parallel.Each(p.call.tracer.config.Threads, int(count), 1<<13, func(from, to int) {
		for i := from; i < to; i++ {
			p.fillSeed(seeds, i)
		}
	})
}

// A vector can stand in for a point only while they are laid out alike.
var _ = [1]int{}[unsafe.Sizeof(r3.Vector{})-unsafe.Sizeof(step.Point{})]

func resized[T any, N int | int64](buffer []T, n N) []T { return slices.Grow(buffer[:0], int(n))[:n] }

func (p *seedPlan) fillSeed(seeds *step.Seeds, i int) {
	index := seeds.Index(i)
	number := seeds.SourceOf(index)
	source, within := &p.sources[number], index-p.records[number].First
	limit, released := int32(-1), 0.0
	switch source.kind {
	case listSource:
		list := source.list
		seeds.Points[i] = exact.Array(list.Points[within])
		if list.Planar {
			seeds.Points[i] = onPlane(p.call.schema.Grid, list.Points[within])
		}
		if list.Steps != nil {
			limit = list.Steps[within]
		}
		if list.Release != nil {
			release, _ := withinSeries(p.call.tracer.header, list.Release[within])
			released = release - p.call.start
		}
	case nodeSource:
		dims, node := source.grid.Dims(), int(within)
		seeds.Points[i] = exact.Array(source.grid.Position(node%dims[0], node/dims[0]%dims[1], node/(dims[0]*dims[1])))
	case surfaceSource:
		point, _ := p.onSurface(number, index)
		seeds.Points[i] = exact.Array(point)
	}
	if p.limited {
		seeds.MaxSteps[i] = limit
	}
	if p.released {
		seeds.Releases[i] = released
	}
}

// onPlane returns the point of a flat grid that has two given coordinates, along the world's axes that its plane is nearest to.
func onPlane(grid flow.Grid, seed r3.Vector) step.Point {
	flat := 2
	for grid.Axes[flat].N > 1 {
		flat--
	}
	normal := exact.Array(basis(flat))
	if grid.Turned() {
		normal = exact.Array(exact.Inverse(grid.Directions)[flat])
		for a := range normal {
			if math.Abs(normal[a]) > math.Abs(normal[flat]) {
				flat = a
			}
		}
	}
	corner := grid.Position(0, 0, 0)
	point := [3]float64(slices.Insert([]float64{seed.X, seed.Y}, flat, exact.Array(corner)[flat]))
	point[flat] -= exact.Dot(exact.Vector(normal), exact.Vector(point).Sub(corner)) / normal[flat]
	return point
}

// onSurface returns a seed of a surface, and the normal there. Each seed has a stretch of the area to itself, which spreads them evenly.
func (p *seedPlan) onSurface(number int, index int64) (point, normal r3.Vector) {
	record, stream := &p.records[number], p.call.options.RNG
	share := (float64(index-record.First) + step.Random(stream, index, 0)) / float64(record.Count)
	return p.areas[number].At(share, step.Random(stream, index, 1), step.Random(stream, index, 2))
}

// patch returns the normal of a weighted seed, with the area that the seed stands for as its length.
func (p *seedPlan) patch(number int, index int64) r3.Vector {
	source := &p.sources[number]
	if source.kind == diskSource {
		return exact.Scale(unitOf(source.b), math.Pi*source.radius*source.radius/float64(source.count))
	}
	_, normal := p.onSurface(number, index)
	return exact.Scale(normal, p.areas[number].Total()/float64(source.count))
}
