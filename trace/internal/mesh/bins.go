package mesh

import (
	"context"
	"math"
	"sort"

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
}

// fillBins gives each bin near a triangle a slab that holds all such triangles. For a smooth surface the slab
// is thin, so that only the step which really crosses it needs the tree.
func fillBins(ctx context.Context, job *step.Job) error {
	m := &job.Surfaces
	for m.BinShift = 0; ; m.BinShift++ {
		count := 1
		for a, axis := range job.Axes {
			m.BinDims[a] = int32(axis.Last)>>m.BinShift + 1
			count *= min(int(m.BinDims[a]), mostBins+1)
		}
		if count <= mostBins {
			m.Bins, m.Slabs = make([]int32, count), make([]step.Slab, 1)
			break
		}
	}
	b := binner{surfaces: m, margin: float64(8 * m.Touch)}
	b.reach = float64(m.Reach) + b.margin
	for a := range 3 {
		for bin := range int(m.BinDims[a]) + 1 {
			b.starts[a] = append(b.starts[a], cellStart(job, a, bin<<m.BinShift))
		}
	}
	for i := range m.Triangles {
		if i%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		b.add(&m.Triangles[i])
	}
	return nil
}

func (b *binner) add(triangle *step.Triangle) {
	box := boxOf([]step.Triangle{*triangle})
	var first, end [3]int
	for a, starts := range b.starts {
		first[a] = sort.SearchFloat64s(starts[1:], box.Low[a]-b.reach)
		end[a] = sort.SearchFloat64s(starts[:len(starts)-1], box.High[a]+b.reach)
	}
	normal := step.Point(exact.Array(exact.Unit(exact.Vector(triangle.Normal()))))
	plane := dot(normal, triangle.Corners[0])
	dims := b.surfaces.BinDims
	for k := first[2]; k < end[2]; k++ {
		for j := first[1]; j < end[1]; j++ {
			for i := first[0]; i < end[0]; i++ {
				if !b.clearOfPlane([3]int{i, j, k}, normal, plane) {
					b.widen(&b.surfaces.Bins[(k*int(dims[1])+j)*int(dims[0])+i], triangle, normal)
				}
			}
		}
	}
}

// clearOfPlane spares a large, slanted triangle most of the bins in its box.
func (b *binner) clearOfPlane(bin [3]int, normal step.Point, plane float64) bool {
	distance, radius := -plane, 0.0
	for a, i := range bin {
		low, high := b.starts[a][i], b.starts[a][i+1]
		distance += float64(normal[a] * (low + high) / 2)
		radius += float64(math.Abs(normal[a]) * (float64((high-low)/2) + b.reach))
	}
	return math.Abs(distance) > radius
}

func (b *binner) widen(bin *int32, triangle *step.Triangle, normal step.Point) {
	m := b.surfaces
	if *bin == 0 {
		*bin = int32(len(m.Slabs))
		m.Slabs = append(m.Slabs, step.Slab{Normal: normal, Low: math.Inf(1), High: math.Inf(-1)})
	}
	slab := &m.Slabs[*bin]
	for _, corner := range triangle.Corners {
		height := dot(slab.Normal, corner)
		slab.Low, slab.High = min(slab.Low, height-b.margin), max(slab.High, height+b.margin)
	}
}

func dot(p, q step.Point) float64 { return exact.Dot(exact.Vector(p), exact.Vector(q)) }
