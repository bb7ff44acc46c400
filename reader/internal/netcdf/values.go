package netcdf

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// read returns the unpacked values of a variable of coordinates, last index fastest. Arrays share them.
func (s *survey) read(ctx context.Context, v *native.Variable) ([]float64, error) {
	if values, ok := s.values[v]; ok {
		return values, nil
	}
	if size := sizeOf(v.Shape()); size > flow.MaxAxisNodes {
		return nil, fmt.Errorf("its coordinates %q have %.0f values; the limit is %d",
			v.Name(), size, flow.MaxAxisNodes)
	}
	values, err := s.readSpan(ctx, v, native.Span{Start: make([]int, len(v.Dims)), Count: v.Shape()})
	if err == nil {
		s.values[v] = values
	}
	return values, err
}

// each yields what read would return, and holds only a part at a time.
func (s *survey) each(ctx context.Context, v *native.Variable, yield func(float64) bool) error {
	span := native.Span{Start: make([]int, len(v.Dims)), Count: v.Shape()}
	thickness := max(int(1<<18/sizeOf(span.Count[1:])), 1)
	if len(v.Storage.Filters) > 0 {
		thickness = v.Storage.Chunk[0]
	}
	for ; span.Start[0] < v.Dims[0].Len; span.Start[0] += thickness {
		span.Count[0] = min(thickness, v.Dims[0].Len-span.Start[0])
		values, err := s.readSpan(ctx, v, span)
		if err != nil || slices.ContainsFunc(values, func(value float64) bool { return !yield(value) }) {
			return err
		}
	}
	return nil
}

// sizeOf cannot overflow, whatever a header says.
func sizeOf(shape []int) float64 {
	size := 1.0
	for _, n := range shape {
		size *= float64(n)
	}
	return size
}

func (s *survey) readSpan(ctx context.Context, v *native.Variable, span native.Span) ([]float64, error) {
	if v.Obstacle != "" {
		return nil, dataset.Unsupported("its coordinates %q need %s, which is not supported", v.Name(), v.Obstacle)
	}
	values, err := hostmem.Make[float64](int64(min(sizeOf(span.Count), 1<<60)))
	if err != nil {
		return nil, err
	}
	for i := range values {
		values[i] = math.NaN()
	}
	p := newPacking(v, s.Kind)
	p.low, p.high = math.Inf(-1), math.Inf(1) // the ranges of longitudes are often those of the other convention
	return values, s.Scan(ctx, v, span, slices.Repeat([]int{1}, len(v.Dims)), func(slab native.Slab) {
		stored := dataset.Native(p.kind).Values(slab.Data)
		var visit func(d, to, from int)
		visit = func(d, to, from int) {
			if d == len(v.Dims) {
				values[to] = p.unpack(stored[from])
				return
			}
			for i := range slab.Count[d] {
				visit(d+1, to*span.Count[d]+slab.Start[d]-span.Start[d]+i, from+i*slab.Strides[d])
			}
		}
		visit(0, 0, 0)
	})
}

// stored returns the kind to whose precision a variable's unpacked values are rounded.
func (s *survey) stored(v *native.Variable) dataset.Kind {
	if newPacking(v, s.Kind).single {
		return dataset.Float32
	}
	return v.Element.Kind
}
