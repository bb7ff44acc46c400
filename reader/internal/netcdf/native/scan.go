package native

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/filter"
)

// scratchBytes is what the buffers of a small Scan may take together, unless one chunk needs more.
const scratchBytes = 8 << 20

// A Slab is some values of a variable, in the host's byte order.
type Slab struct {
	Span
	// Data starts with the span's first value. Strides, counted in values, lead to the others.
	Data    []byte
	Strides []int
}

// A source is a variable that is open. Its methods need the lock.
type source interface {
	read(s Span, into []byte) error
	close()
}

var decoders = sync.Pool{New: func() any { return new(filter.Decoder) }}

// Scan hands visit, from several goroutines at once, slabs that together cover the part of want that is stored.
// Where the storage allows it, they are at least as long as least, which has a 1 or more for each dimension.
func (f *File) Scan(ctx context.Context, v *Variable, want Span, least []int, visit func(Slab)) error {
	want.Count = slices.Clone(want.Count)
	for d, length := range v.Storage.Extent {
		if want.Count[d] = min(want.Count[d], length-want.Start[d]); want.Count[d] <= 0 {
			return nil
		}
	}
	scan := f.scan
	if f.Kind == Lent {
		scan = f.scanLent
	}
	err := dataset.Unchanged(ctx, v.Storage.Linked, func() error { return scan(ctx, v, want, least, visit) })
	if err != nil {
		return fmt.Errorf("%s: %s: %w", f.Path, v.Path[1:], err)
	}
	return nil
}

func (f *File) scan(ctx context.Context, v *Variable, want Span, least []int, visit func(Slab)) error {
	if err := f.walkApart(ctx, v); err != nil {
		return err
	}
	each := slabBytes
	if len(v.Storage.Filters) > 0 {
		each = max(each, 2*v.Element.Kind.Size()*product(v.Storage.Chunk))
	}
	slabs, threads := newPlan(want, v, least), threadsFor(want, each)
	apart := func(span Span, decoder *filter.Decoder) (Slab, error) {
		return fillSlab(v, span, decoder, func(data []byte) error { return f.readApart(ctx, v, span, data) })
	}
	if v.Storage.Apart {
		return slabs.run(ctx, threads, apart, visit)
	}
	src, err := f.open(v)
	if err != nil {
		return err
	}
	err = slabs.run(ctx, threads, func(span Span, decoder *filter.Decoder) (Slab, error) {
		slab, err := readSlab(ctx, src, v, span, decoder)
		if errors.Is(err, errEmptyChunk) {
			return apart(span, decoder)
		}
		return slab, err
	}, visit)
	return errors.Join(err, withLibrary(func() error {
		src.close()
		return nil
	}))
}

// threadsFor returns how many threads may read a span, if each takes so many bytes.
func threadsFor(want Span, each int) int {
	return min(parallel.Threads(0), max(max(scratchBytes, 4*want.Len())/each, 1))
}

// run reads and visits each slab of the plan.
func (p plan) run(
	ctx context.Context, threads int, read func(Span, *filter.Decoder) (Slab, error), visit func(Slab),
) error {
	return parallel.For(ctx, threads, p.count(), 1, func(index, _ int) error {
		decoder := decoders.Get().(*filter.Decoder)
		span := p.slab(index)
		slab, err := read(span, decoder)
		if err != nil {
			return fmt.Errorf("at index %v: %w", span.Start, err)
		}
		if visit(slab); decoder.Held() <= 8*scratchBytes {
			decoders.Put(decoder)
		}
		return nil
	})
}

func (f *File) open(v *Variable) (src source, err error) {
	err = withLibrary(func() error {
		if f.Kind == Classic {
			src, err = openClassic(f.absolute, v)
		} else {
			src, err = openDataset(f.absolute, v)
		}
		return err
	})
	return src, err
}

func readSlab(ctx context.Context, src source, v *Variable, span Span, decoder *filter.Decoder) (Slab, error) {
	if v.Storage.Direct {
		if slab, err := readChunk(ctx, src.(*h5Source), v, span, decoder); err != nil || slab.Data != nil {
			return slab, err
		}
	}
	return fillSlab(v, span, decoder, func(data []byte) error {
		clear(data) // libhdf5 leaves it alone where nothing was written and filling is off
		return withLibrary(func() error { return src.read(span, data) })
	})
}

// fillSlab returns the slab whose values, in the file's byte order, read puts into the decoder's buffer.
func fillSlab(v *Variable, span Span, decoder *filter.Decoder, read func(data []byte) error) (Slab, error) {
	data, err := decoder.Input(span.Len() * v.Element.Kind.Size())
	if err == nil {
		err = read(data)
	}
	if err != nil {
		return Slab{}, err
	}
	v.Element.ToNative(data)
	return Slab{Span: span, Data: data, Strides: strides(span.Count)}, nil
}

// readChunk decodes the chunk that holds span. It returns no data for a chunk that was never written.
func readChunk(ctx context.Context, src *h5Source, v *Variable, span Span, decoder *filter.Decoder) (Slab, error) {
	shape, size := v.Storage.Chunk, v.Element.Kind.Size()
	slab := Slab{Span: span, Strides: strides(shape)}
	corner, first := cornerOf(span, shape), 0
	for d, at := range span.Start {
		first += (at - corner[d]) * slab.Strides[d]
	}
	var skipped uint32
	var written bool
	err := withLibrary(func() (err error) {
		skipped, written, err = src.fetch(corner, product(shape)*size, decoder)
		return err
	})
	if err != nil || !written {
		return slab, err
	}
	data, err := decoder.Decode(ctx, v.Storage.Filters, skipped, size, product(shape)*size)
	if err != nil {
		return slab, fmt.Errorf("cannot decode the chunk: %w", err)
	}
	v.Element.ToNative(data)
	slab.Data = data[first*size:]
	return slab, nil
}

func strides(shape []int) []int {
	steps := make([]int, len(shape))
	for d := range shape {
		steps[d] = product(shape[d+1:])
	}
	return steps
}
