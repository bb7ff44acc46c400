package native

import (
	"context"
	"time"
)

// slowestFilter is the bytes a second that any filter is trusted to decode, with a wide margin.
const slowestFilter = 1 << 20

// A request is work on which a damaged file can make a library crash or loop.
// It leaves nothing open, so that an idle child locks no file.
type request struct {
	Path     string
	Classic  bool
	Patience time.Duration
	// With no Variable, the header is wanted; with one, the Bytes of its Span, or if 0 a walk of its index of chunks.
	Variable *Variable
	Span     Span
	Bytes    int
}

// perform does the work in this process.
func (r request) perform(values []byte) (*Catalog, error) {
	if r.Variable == nil {
		return describe(r)
	}
	return nil, withLibrary(func() error {
		src, err := openDataset(r.Path, r.Variable)
		if err != nil {
			return err
		}
		defer src.close()
		if r.Bytes == 0 {
			return src.walkIndex()
		}
		clear(values)
		return src.read(r.Span, values)
	})
}

func (f *File) requestFor(v *Variable) request {
	bare := Variable{Dims: v.Dims, Element: v.Element, Storage: v.Storage}
	return request{Path: f.absolute, Patience: patience, Variable: &bare}
}

// walkApart has a child walk a variable's index of chunks, once. Open does not, since most variables are never read.
func (f *File) walkApart(ctx context.Context, v *Variable) error {
	if _, done := f.walked.Load(v.Storage.Dataset); done || v.Storage.Chunk == nil {
		return nil
	}
	_, err := ask(ctx, f.requestFor(v), nil)
	if err == nil {
		f.walked.Store(v.Storage.Dataset, true)
	}
	return err
}

// readApart has a child read a slab.
func (f *File) readApart(ctx context.Context, v *Variable, span Span, into []byte) error {
	r := f.requestFor(v)
	r.Span, r.Bytes = span, len(into)
	decoded := max(len(into), v.Element.Kind.Size()*product(v.Storage.Chunk))
	r.Patience += time.Duration(decoded/slowestFilter) * time.Second
	_, err := ask(ctx, r, into)
	return err
}
