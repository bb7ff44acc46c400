package cgrid

import (
	"context"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// An Array has a value for each cell, or for each face across one axis. Past its ends, the last values hold.
type Array struct {
	// Dims is the shape as stored, and Read fills a box of that, x fastest.
	Dims [3]int
	Read func(ctx context.Context, snapshot int, box flow.Box, dst []float32) error
	// Index finds a cell or a face among the stored values.
	Index Index
}

// An Index says where cell or face i is stored: at First + i - Lag.
type Index struct {
	// First is the stored index of cell 0.
	First [3]int
	// Lag is 1 along an axis on which a face is stored with the cell before it.
	Lag [3]int
	// Period, if not 0, is the number of cells after which x starts again.
	Period int
}

// Lagging returns the index of the faces across an axis, if each is stored with the cell before it.
func (x Index) Lagging(a int) Index {
	x.Lag[a] = 1
	return x
}

// Of returns the stored index of cell or face i along an axis.
func (x Index) Of(a, i int) int {
	if i -= x.Lag[a]; a == 0 && x.Period > 0 {
		i = (i%x.Period + x.Period) % x.Period
	}
	return x.First[a] + i
}

// Computed returns an array whose values are worked out as they are read.
func Computed(dims [3]int, index Index, value func(i, j, k int) float64) *Array {
	read := func(_ context.Context, _ int, box flow.Box, dst []float32) error {
		Fill(box, dst, value)
		return nil
	}
	return &Array{Dims: dims, Read: read, Index: index}
}

// Fill sets the values of a box, x fastest.
func Fill(box flow.Box, dst []float32, value func(i, j, k int) float64) {
	boxes.EachRow(box, func(j, k int) {
		row := dst[box.Index(box.Min[0], j, k):][:box.Dims()[0]]
		for i := range row {
			row[i] = float32(value(box.Min[0]+i, j, k))
		}
	})
}

// A block is what an array has for a box of cells. It holds each stored value once.
type block struct {
	box    flow.Box
	values []float32
	// offsets has, along each axis, what each index of the box adds to a place in values.
	offsets [3][]int
}

// block returns nil for a nil array.
func (a *Array) block(ctx context.Context, snapshot int, box flow.Box) (*block, error) {
	if a == nil {
		return nil, nil
	}
	b, stored, stride := &block{box: box}, flow.Box{}, 1
	for axis, n := range box.Dims() {
		at := make([]int, n)
		for i := range at {
			at[i] = min(max(a.Index.Of(axis, box.Min[axis]+i), 0), a.Dims[axis]-1)
		}
		stored.Min[axis], stored.Max[axis] = slices.Min(at), slices.Max(at)+1
		for i := range at {
			at[i] = (at[i] - stored.Min[axis]) * stride
		}
		b.offsets[axis], stride = at, stride*stored.Dims()[axis]
	}
	var err error
	if b.values, err = hostmem.Make[float32](int64(stored.Len())); err != nil {
		return nil, err
	}
	return b, a.Read(ctx, snapshot, stored, b.values)
}

// stored returns the values from the start of a row on, which offsets[0] picks from.
func (b *block) stored(j, k int) []float32 {
	return b.values[b.offsets[1][j-b.box.Min[1]]+b.offsets[2][k-b.box.Min[2]]:]
}

// row fills dst with a row of the box, and returns it. A nil block is 1 everywhere.
func (b *block) row(j, k int, dst []float32) []float32 {
	if b == nil {
		for i := range dst {
			dst[i] = 1
		}
		return dst
	}
	values := b.stored(j, k)
	for i, at := range b.offsets[0] {
		dst[i] = values[at]
	}
	return dst
}

// multiply multiplies dst by a row of the box.
func (b *block) multiply(j, k int, dst []float32) {
	if b == nil {
		return
	}
	values := b.stored(j, k)
	for i, at := range b.offsets[0] {
		dst[i] *= values[at]
	}
}
