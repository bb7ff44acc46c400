package vtk

import (
	"context"
	"io"
	"math"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A frame says how an XML file wraps the bytes of an array: after their length, or as compressed blocks
// after a table of the number of blocks, the size of a block, that of the last (or 0), and each packed size.
type frame struct {
	word   dataset.Element // the type of those numbers
	base64 bool
	codec  *codec // nil without compression
}

// words reads count numbers of the header, from number first on.
func (f *frame) words(s stream, first, count int64) ([]int64, error) {
	width := int64(f.word.Kind.Size())
	if err := s.need(first*width, count*width); err != nil {
		return nil, err
	}
	data := make([]byte, count*width)
	if _, err := s.ReadAt(data, first*width); err != nil {
		return nil, err
	}
	words := make([]int64, count)
	for i := range words {
		value := f.word.Value(data[int64(i)*width:])
		if value > 8*maxValues {
			return nil, s.damage((first+int64(i))*width,
				"a size of %.0f is too large to be true; the offset, header_type or byte_order may be wrong", value)
		}
		words[i] = int64(value)
	}
	return words, nil
}

// open returns a reader of the plain bytes in s, after checking that there are exactly size of them.
func (f *frame) open(ctx context.Context, s stream, size int64) (io.ReaderAt, error) {
	if s.base64 = f.base64; f.codec != nil {
		return f.openBlocks(ctx, s, size)
	}
	header, err := f.words(s, 0, 1)
	if err != nil {
		return nil, err
	}
	if wrapped := f.word.Kind == dataset.Uint32 && header[0] == size&math.MaxUint32; header[0] != size && !wrapped {
		return nil, s.damage(0, "the data has %d bytes, where its type and extent need %d", header[0], size)
	}
	data, err := s.after(int64(f.word.Kind.Size()))
	if err != nil {
		return nil, err
	}
	if err := data.need(0, size); err != nil || !f.base64 {
		return data, err
	}
	// Text that is wrapped into lines shows it early. A small box alone could miss the breaks, and be misplaced.
	_, err = data.ReadAt(make([]byte, min(size, 1<<10)), 0)
	return data, err
}

func (f *frame) openBlocks(ctx context.Context, s stream, size int64) (io.ReaderAt, error) {
	header, err := f.words(s, 0, 3)
	if err != nil {
		return nil, err
	}
	count, blockSize, last := header[0], header[1], header[2]
	if last == 0 {
		last = blockSize
	}
	if blockSize == 0 || count != (size+blockSize-1)/blockSize || (count-1)*blockSize+last != size {
		return nil, s.damage(0, "the data has %d blocks of %d bytes, the last of %d, "+
			"where its type and extent need %d bytes", count, blockSize, last, size)
	}
	lengths, err := f.words(s, 3, count)
	if err != nil {
		return nil, err
	}
	packed, err := s.after((3 + count) * int64(f.word.Kind.Size()))
	if err != nil {
		return nil, err
	}
	b := newBlocks(ctx, packed, f.codec, min(blockSize, size), size)
	b.starts = make([]int64, count+1)
	for i, length := range lengths {
		if err := packed.need(b.starts[i], length); err != nil {
			return nil, err
		}
		if b.plainSize(i)/f.codec.maxRatio > length {
			return nil, packed.damage(b.starts[i], "block %d has %d bytes, which cannot expand to %d",
				i, length, b.plainSize(i))
		}
		b.starts[i+1] = b.starts[i] + length
	}
	return b, nil
}
