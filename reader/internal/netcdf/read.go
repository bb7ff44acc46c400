package netcdf

import (
	"context"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// leastRow is the fewest nodes along x worth writing together, where x is not stored fastest: four cache lines.
const leastRow = 16

// A reader reads boxes of one variable.
type reader struct {
	file     *native.File
	variable *native.Variable
	dims     dimensions
	packing  *packing
}

func (s *survey) newReader(v *native.Variable, dims dimensions, p *packing) reader {
	return reader{file: s.File, variable: v, dims: dims, packing: p}
}

// sequential reports whether a snapshot is one filtered chunk, so that any box costs as much as all.
func (r reader) sequential() bool {
	storage := r.variable.Storage
	return len(storage.Filters) > 0 &&
		!slices.ContainsFunc(r.dims.spatial(), func(i int) bool { return storage.Chunk[i] < r.dims[i].Len })
}

func (r reader) read(ctx context.Context, snapshot int, dst dataset.Target) error {
	want := native.Span{Start: make([]int, len(r.dims)), Count: slices.Repeat([]int{1}, len(r.dims))}
	least, width := slices.Clone(want.Count), 1
	for i, d := range r.dims {
		switch {
		case d.role.spatial():
			want.Start[i], want.Count[i] = dst.Box.Min[d.role.axis()], dst.Box.Dims()[d.role.axis()]
		case d.role == components:
			want.Count[i], least[i], width = d.Len, d.Len, d.Len
		case d.role == snapshots:
			want.Start[i] = snapshot
		default:
			want.Start[i] = d.selected
		}
		if d.role == alongX {
			least[i] = min(leastRow, want.Count[i])
		}
	}
	if r.variable.Short() {
		fill(dst, width, math.NaN())
	}
	return r.file.Scan(ctx, r.variable, want, least, func(slab native.Slab) { r.scatter(slab, dst) })
}

// fill sets so many components of every node.
func fill(dst dataset.Target, width int, value float64) {
	narrow := dst.Narrow(value)
	for node := range dst.Box.Len() {
		for c := range width {
			dst.Values[node*dst.Stride+c] = narrow
		}
	}
}

// A block is a slab by x, y, z and component: its first index, its lengths, and its strides in the data.
type block struct{ first, count, stride [4]int }

func (r reader) scatter(slab native.Slab, dst dataset.Target) {
	b := block{count: [4]int{1, 1, 1, 1}}
	for i, d := range r.dims {
		if d.role.spatial() || d.role == components {
			a := d.role.axis()
			b.first[a], b.count[a], b.stride[a] = slab.Start[i], slab.Count[i], slab.Strides[i]
		}
	}
	switch p := r.packing; p.kind {
	case dataset.Float32:
		if p.scaled || len(p.fills) > 2 {
			unpackBlock(b, hostmem.View[float32](slab.Data), p, dst)
		} else {
			copyBlock(b, hostmem.View[float32](slab.Data), p, dst)
		}
	case dataset.Float64:
		unpackBlock(b, hostmem.View[float64](slab.Data), p, dst)
	case dataset.Int8:
		unpackBlock(b, hostmem.View[int8](slab.Data), p, dst)
	case dataset.Uint8:
		unpackBlock(b, slab.Data, p, dst)
	case dataset.Int16:
		unpackBlock(b, hostmem.View[int16](slab.Data), p, dst)
	case dataset.Uint16:
		unpackBlock(b, hostmem.View[uint16](slab.Data), p, dst)
	case dataset.Int32:
		unpackBlock(b, hostmem.View[int32](slab.Data), p, dst)
	default: // rare types take a slower way
		unpackBlock(b, dataset.Native(p.kind).Values(slab.Data), p, dst)
	}
}

// eachRow calls move with the places, in dst's values and in the slab, of each component's first node along x.
func (b block) eachRow(dst dataset.Target, move func(to, from int)) {
	for k := range b.count[2] {
		for j := range b.count[1] {
			to := dst.Box.Index(b.first[0], b.first[1]+j, b.first[2]+k)*dst.Stride + b.first[3]
			for c := range b.count[3] {
				move(to+c, k*b.stride[2]+j*b.stride[1]+c*b.stride[3])
			}
		}
	}
}

type number interface {
	int8 | uint8 | int16 | uint16 | int32 | float32 | float64
}

func unpackBlock[T number](b block, stored []T, p *packing, dst dataset.Target) {
	b.eachRow(dst, func(to, from int) {
		for left := b.count[0]; left > 0; left-- {
			if len(p.fills) <= 2 {
				done := unpackUsual(dst.Values[to:], stored[from:], dst.Stride, b.stride[0], left, p)
				if to, from, left = to+done*dst.Stride, from+done*b.stride[0], left-done; left == 0 {
					return
				}
			}
			dst.Values[to] = dst.Narrow(p.unpack(float64(stored[from])))
			to, from = to+dst.Stride, from+b.stride[0]
		}
	})
}

// unpackUsual is packing.unpack for a row, with no calls in its loop. It knows two fill values, stops
// before a value that float32 may not hold, and returns the number that it has done.
func unpackUsual[T number](values []float32, stored []T, toStep, fromStep, count int, p *packing) int {
	fills := [2]float64{math.NaN(), math.NaN()}
	copy(fills[:], p.fills)
	low, high, first, second, missing := p.low, p.high, fills[0], fills[1], float32(math.NaN())
	scale, offset, scaled, single := p.scale, p.offset, p.scaled, p.single
	for i := range count {
		value := float64(stored[i*fromStep])
		switch {
		case !(value >= low && value <= high) || value == first || value == second:
			values[i*toStep] = missing
			continue
		case single:
			values[i*toStep] = float32(float32(value)*float32(scale)) + float32(offset)
			continue
		case scaled:
			value = float64(value*scale) + offset
		}
		narrow := float32(value)
		if exponent := math.Float32bits(narrow) >> 23 & 0xff; (exponent == 0 || exponent == 0xff) && value != 0 {
			return i
		}
		values[i*toStep] = narrow
	}
	return count
}

// copyBlock is unpackBlock for the usual case: float32 that is not scaled, with at most two fill values.
func copyBlock(b block, stored []float32, p *packing, dst dataset.Target) {
	missing := float32(math.NaN())
	fills := [2]float32{missing, missing}
	for i, fill := range p.fills {
		fills[i] = float32(fill)
	}
	b.eachRow(dst, func(to, from int) {
		values, toStep, fromStep := dst.Values, dst.Stride, b.stride[0]
		low, high, first, second := float32(p.low), float32(p.high), fills[0], fills[1]
		for range b.count[0] {
			value := stored[from]
			if value < low || value > high || value == first || value == second {
				value = missing
			}
			values[to] = value
			to, from = to+toStep, from+fromStep
		}
	})
}
