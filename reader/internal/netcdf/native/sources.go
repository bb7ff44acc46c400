package native

import (
	"errors"
	"fmt"

	"github.com/flowtrace/flowtrace/reader/internal/netcdf/filter"
)

// errChanged keeps a library from writing values of another size or number into our buffers.
var errChanged = errors.New("the file has changed since it was opened")

// errEmptyChunk stands for a chunk of no bytes: one that is absent, to some versions of libhdf5, or else damaged.
var errEmptyChunk = errors.New("a chunk is empty")

// An ncSource is a variable of a classic file.
type ncSource struct{ file, id int32 }

func openClassic(path string, v *Variable) (source, error) {
	file, err := ncOpen(path)
	if err != nil {
		return nil, err
	}
	s := ncSource{file: file}
	var code, rank int32
	found := nc.variableID(file, v.Name(), &s.id) == 0 && nc.variable(file, s.id, nil, &code, &rank, nil, nil) == 0
	if kind, ok := ncKind(code); !found || !ok || kind != v.Element.Kind || int(rank) != len(v.Dims) {
		s.close()
		return nil, errChanged
	}
	return s, nil
}

func (s ncSource) read(span Span, into []byte) error {
	return ncError(nc.read(s.file, s.id, span.Start, span.Count, into))
}

func (s ncSource) close() { nc.close(s.file) }

// An h5Source is a dataset of an HDF5 file.
type h5Source struct {
	data, kind hid
	converted  bool
	// plainChunk is the shape of chunks that have no filters, or nil.
	plainChunk []int
}

func openDataset(path string, v *Variable) (*h5Source, error) {
	root, err := h5Open(path)
	if err != nil {
		return nil, explain(err)
	}
	defer h5.release(root)
	data := h5.openObject(root, v.Storage.Dataset, 0)
	if data < 0 {
		return nil, h5Error()
	}
	s := &h5Source{data: data, kind: h5.dataType(data), converted: v.Storage.Converted}
	if len(v.Storage.Filters) == 0 {
		s.plainChunk = v.Storage.Chunk
	}
	shape, err := h5Shape(data)
	element, converted, ok := h5Element(s.kind)
	if err != nil || !ok || element != v.Element || converted != s.converted ||
		len(shape) != len(v.Dims) || !converted && h5.typeSize(s.kind) != uint64(element.Kind.Size()) {
		s.close()
		return nil, errChanged
	}
	return s, nil
}

func (s *h5Source) read(span Span, into []byte) error {
	if err := s.checkChunks(span); err != nil {
		return err
	}
	file, memory := h5.dataSpace(s.data), h5.newSpace(int32(len(span.Count)), span.Count, nil)
	defer h5.release(file)
	defer h5.release(memory)
	as := s.kind
	if s.converted {
		as = h5.float64Type
	}
	if len(span.Count) > 0 && h5.selectSlab(file, 0, span.Start, nil, span.Count, nil) < 0 ||
		h5.read(s.data, as, memory, file, 0, into) < 0 {
		return h5Error()
	}
	return nil
}

// walkIndex visits the whole index of chunks. It also adds up the sizes recorded there for plain chunks:
// the library allocates by those, copies by the chunk's shape, and does not show them to checkChunks.
func (s *h5Source) walkIndex() error {
	stored := h5.storedBytes(s.data)
	if cause := h5Cause(); cause != "" {
		return fmt.Errorf("the file is damaged: its index of chunks cannot be read (%s)", cause)
	}
	if s.plainChunk == nil || h5.chunkCount == nil {
		return nil
	}
	space := h5.dataSpace(s.data)
	defer h5.release(space)
	var count uint64
	if h5.chunkCount(s.data, space, &count) < 0 {
		return h5Error()
	}
	if size := uint64(product(s.plainChunk)) * h5.typeSize(s.kind); stored != count*size {
		return fmt.Errorf("the file is damaged: %d chunks of %d bytes claim to be stored in %d", count, size, stored)
	}
	return nil
}

// checkChunks keeps the library from reading past the end of a chunk whose recorded size is wrong.
func (s *h5Source) checkChunks(span Span) error {
	if s.plainChunk == nil {
		return nil
	}
	size := uint64(product(s.plainChunk)) * h5.typeSize(s.kind)
	chunks := cut(span, s.plainChunk, s.plainChunk)
	for index := range chunks.count() {
		var stored uint64
		if h5.chunkBytes(s.data, cornerOf(chunks.slab(index), s.plainChunk), &stored) >= 0 &&
			stored != 0 && stored != size {
			return wrongChunkSize(size, stored)
		}
	}
	return nil
}

func wrongChunkSize(size, stored uint64) error {
	return fmt.Errorf("the file is damaged: a chunk of %d bytes claims to be stored in %d", size, stored)
}

// fetch makes the stored bytes of a chunk, which decodes to size bytes, the decoder's input.
func (s *h5Source) fetch(corner []int, size int, decoder *filter.Decoder) (skipped uint32, written bool, err error) {
	var stored uint64
	// Some versions fail for a chunk that is absent. Where the cause is another, read will meet it again.
	if h5.chunkBytes(s.data, corner, &stored) < 0 {
		return 0, false, nil
	}
	if stored == 0 {
		return 0, false, errEmptyChunk
	}
	if stored > 2*uint64(size)+1<<10 {
		return 0, false, wrongChunkSize(uint64(size), stored)
	}
	input, err := decoder.Input(int(stored))
	if err == nil && h5.readChunk(s.data, 0, corner, &skipped, input) < 0 {
		err = h5Error()
	}
	return skipped, true, err
}

func (s *h5Source) close() {
	h5.release(s.kind)
	h5.release(s.data)
}
