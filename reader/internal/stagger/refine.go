package stagger

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A blend says between which two nodes of a mesh one of the union's lies. On a node it has that one twice,
// so that a missing neighbour does not count.
type blend struct {
	low, high int
	fraction  float64
}

func (b blend) of(low, high float64) float64 { return low + float64(b.fraction*(high-low)) }

// Refine moves an array of one component onto the union, unless its mesh does not cover that.
// Along an axis on which it is flat, it is the same everywhere.
func (u Union) Refine(array *dataset.Array) {
	var blends [3][]blend
	for a, mesh := range array.Grid.Axes {
		if blends[a] = blendsOf(mesh, u.Grid.Axes[a], u.round[a] && mesh.GoesRound(turn)); blends[a] == nil {
			return
		}
	}
	read := array.Read
	array.Grid, array.OnCard, array.Staggered = u.Grid, nil, false
	array.Read = func(ctx context.Context, snapshot int, dst dataset.Target) error {
		var box flow.Box
		var within [3][]blend
		for a := range blends {
			within[a], box.Min[a], box.Max[a] = rebased(blends[a][dst.Box.Min[a]:dst.Box.Max[a]])
		}
		values, err := hostmem.Make[float32](int64(box.Len()))
		if err != nil {
			return err
		}
		if err := read(ctx, snapshot, dataset.Target{Box: box, Values: values, Stride: 1, Loss: dst.Loss}); err != nil {
			return err
		}
		interpolate(dst, values, box.Dims(), within)
		return nil
	}
}

// blendsOf returns a blend for each node of an axis, or nil if one lies outside the mesh.
func blendsOf(mesh, axis flow.Axis, round bool) []blend {
	blends := make([]blend, axis.N)
	if mesh.N == 1 {
		return blends
	}
	nodes, near := nodesOf(mesh, round), slack(mesh, axis.At(axis.N-1))
	for i := range blends {
		x := axis.At(i)
		next := sort.Search(len(nodes), func(n int) bool { return nodes[n].at >= x-near })
		switch {
		case next < len(nodes) && math.Abs(nodes[next].at-x) <= near:
			blends[i] = blend{low: nodes[next].index, high: nodes[next].index}
		case next == 0 || next == len(nodes):
			return nil
		default:
			low, high := nodes[next-1], nodes[next]
			blends[i] = blend{low.index, high.index, (x - low.at) / (high.at - low.at)}
		}
	}
	return blends
}

// rebased returns the range of nodes that some blends need, and the blends as they count from its start.
func rebased(blends []blend) (_ []blend, first, end int) {
	blends, first = slices.Clone(blends), math.MaxInt
	for _, b := range blends {
		first, end = min(first, b.low, b.high), max(end, b.low+1, b.high+1)
	}
	for i := range blends {
		blends[i].low -= first
		blends[i].high -= first
	}
	return blends, first, end
}

// interpolate fills dst from a box of values. It blends four rows into one, and then along that.
func interpolate(dst dataset.Target, values []float32, dims [3]int, blends [3][]blend) {
	nx, ny := len(blends[0]), len(blends[1])
	parallel.Each(0, ny*len(blends[2]), max(1<<15/nx, 1), func(from, to int) {
		blended := make([]float64, dims[0])
		stored := func(j, k int) []float32 { return values[(k*dims[1]+j)*dims[0]:][:len(blended)] }
		for row := from; row < to; row++ {
			y, z := blends[1][row%ny], blends[2][row/ny]
			p, q, r, s := stored(y.low, z.low), stored(y.high, z.low), stored(y.low, z.high), stored(y.high, z.high)
			for i := range blended {
				blended[i] = z.of(y.of(float64(p[i]), float64(q[i])), y.of(float64(r[i]), float64(s[i])))
			}
			for i, x := range blends[0] {
				dst.Values[(row*nx+i)*dst.Stride] = float32(x.of(blended[x.low], blended[x.high]))
			}
		}
	})
}
