package native

import (
	"context"

	"github.com/flowtrace/flowtrace/reader/internal/netcdf/filter"
)

// A ReadFunc fills dst with a box of a variable, last index fastest.
type ReadFunc func(ctx context.Context, start, count []int, dst []byte) error

// Lend returns a File of variables that the caller reads. It needs no library.
func Lend(name string, attributes Attributes, variables []Variable, readers []ReadFunc) *File {
	catalog := Catalog{Kind: Lent, Groups: map[string]Attributes{"/": attributes}, Variables: variables}
	f := &File{Catalog: catalog, Path: name, lent: map[*Variable]ReadFunc{}}
	for i, read := range readers {
		f.lent[&variables[i]] = read
	}
	return f
}

// chunkedBytes is the size of a read from a caller's chunks, which can take milliseconds however small it is.
const chunkedBytes = 16 << 20

func (f *File) scanLent(ctx context.Context, v *Variable, want Span, least []int, visit func(Slab)) error {
	size := v.Element.Kind.Size()
	slabs, each := newPlan(want, v, least), slabBytes
	if chunk := v.Storage.Chunk; chunk != nil {
		step, period := want.Count, v.Storage.Extent
		if want.Len() > chunkedBytes/size {
			step = grow(chunk, want.Count, chunkedBytes/size)
			period = step
		}
		slabs, each = cut(want, step, period), size*product(step)
	}
	return slabs.run(ctx, threadsFor(want, each), func(span Span, decoder *filter.Decoder) (Slab, error) {
		return fillSlab(v, span, decoder, func(data []byte) error {
			return f.lent[v](ctx, span.Start, span.Count, data)
		})
	}, visit)
}
