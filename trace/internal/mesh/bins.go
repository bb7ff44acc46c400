package mesh

import (
	"context"
	"math"
	"sort"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// mostBins keeps the table of bins at about 1 MB, within a core's own cache.
const mostBins = 300_000

// A binner finds the bins that are near a triangle.
type binner struct {
	surfaces *step.Surfaces
	// starts has where each bin begins along each axis, and where the last ends.
	starts [3][]float64
	// margin covers all rounding between a step and its chord. reach is how far from its bin a step can get.
	margin, reach float64
	// rounding is more than float32 loses of a height over a slab, anywhere in the domain.
	rounding float64
}

// sizeBins makes the bins, all empty.
func sizeBins(job *step.Job) {
	m := &job.Surfaces
	for m.BinShift = 0; ; m.BinShift++ {
		count := 1
		for a, axis := range job.Axes {
			m.BinDims[a] = int32(axis.Last)>>m.BinShift + 1
			count *= min(int(m.BinDims[a]), mostBins+1)
		}
		if count <= mostBins {
			m.Bins, m.Slabs = make([]int32, count), make([]step.Slab, 1)
			return
		}
	}
}

// fillBins gives each bin near a surface a slab that holds all of them there. For a smooth surface the slab
// is thin, so that only the step which really crosses it needs the tree.
func fillBins(ctx context.Context, job *step.Job, spheres []boxedSphere) error {
	m := &job.Surfaces
	sizeBins(job)
	b := binner{surfaces: m, margin: float64(8 * m.Touch)}
	b.reach = float64(m.Reach) + b.margin
	for a := range 3 {
		for bin := range int(m.BinDims[a]) + 1 {
			b.starts[a] = append(b.starts[a], cellStart(job, a, bin<<m.BinShift))
		}
		b.rounding += float64(0x1p-20 * (b.starts[a][m.BinDims[a]] - b.starts[a][0] + b.reach))
	}
	for i := range m.Triangles {
		if i%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		b.add(&m.Triangles[i])
	}
	for i := range spheres {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		b.addSphere(&spheres[i])
	}
	return nil
}

func (b *binner) add(triangle *step.Triangle) {
	box, corners := pieceBox(triangle), outline(make([]step.Point, 0, 9), triangle)
	normal := step.Point(exact.Array(exact.Unit(exact.Vector(triangle.Normal()))))
	plane := dot(normal, triangle.Corners[0])
	heights := func(along step.Point) r1.Interval {
		heights := r1.Interval{Lo: math.Inf(1), Hi: math.Inf(-1)}
		for _, corner := range corners {
			height := dot(along, corner)
			heights.Lo, heights.Hi = min(heights.Lo, height), max(heights.Hi, height)
		}
		return heights
	}
	b.eachBin(&box, func(bin *int32, own step.Box) {
		if !clearOfPlane(&own, b.reach, normal, plane) {
			b.widen(bin, normal, heights)
		}
	})
}

// eachBin visits the bins from which a step can reach a box, each with its own.
func (b *binner) eachBin(box *step.Box, visit func(bin *int32, own step.Box)) {
	var first, end [3]int
	for a, starts := range b.starts {
		first[a] = sort.SearchFloat64s(starts[1:], box.Low[a]-b.reach)
		end[a] = sort.SearchFloat64s(starts[:len(starts)-1], box.High[a]+b.reach)
	}
	dims := b.surfaces.BinDims
	for k := first[2]; k < end[2]; k++ {
		for j := first[1]; j < end[1]; j++ {
			for i := first[0]; i < end[0]; i++ {
				visit(&b.surfaces.Bins[(k*int(dims[1])+j)*int(dims[0])+i], step.Box{
					Low:  step.Point{b.starts[0][i], b.starts[1][j], b.starts[2][k]},
					High: step.Point{b.starts[0][i+1], b.starts[1][j+1], b.starts[2][k+1]},
				})
			}
		}
	}
}

// clearOfPlane reports whether a plane misses a box that has grown by reach.
// It spares a large, slanted triangle most of the bins in its own box.
func clearOfPlane(box *step.Box, reach float64, normal step.Point, plane float64) bool {
	distance, radius := -plane, 0.0
	for a, low := range box.Low {
		high := box.High[a]
		distance += float64(normal[a] * (low + high) / 2)
		radius += float64(math.Abs(normal[a]) * (float64((high-low)/2) + reach))
	}
	return math.Abs(distance) > radius
}

// widen makes a bin's slab hold something that has these heights along any normal. A new slab takes the given one.
func (b *binner) widen(bin *int32, normal step.Point, heights func(along step.Point) r1.Interval) {
	m := b.surfaces
	if *bin == 0 {
		*bin = int32(len(m.Slabs))
		rounded := step.Vector{float32(normal[0]), float32(normal[1]), float32(normal[2])}
		m.Slabs = append(m.Slabs, step.Slab{Normal: rounded, Low: float32(math.Inf(1)), High: float32(math.Inf(-1))})
	}
	slab, margin := &m.Slabs[*bin], b.margin+b.rounding
	span := heights(step.Point{float64(slab.Normal[0]), float64(slab.Normal[1]), float64(slab.Normal[2])})
	slab.Low, slab.High = min(slab.Low, float32(span.Lo-margin)), max(slab.High, float32(span.Hi+margin))
}

func dot(p, q step.Point) float64 { return exact.Dot(exact.Vector(p), exact.Vector(q)) }
