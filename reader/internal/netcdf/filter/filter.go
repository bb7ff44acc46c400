package filter

import (
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// An ID is a filter's number in the HDF Group's registry.
type ID int

// The filters that a Decoder undoes.
const (
	Deflate    ID = 1
	Shuffle    ID = 2
	Fletcher32 ID = 3
	Bzip2      ID = 307
	LZF        ID = 32000
	Zstandard  ID = 32015
)

// Known reports whether a Decoder undoes the filter.
func (id ID) Known() bool {
	return slices.Contains([]ID{Deflate, Shuffle, Fletcher32, Bzip2, LZF, Zstandard}, id)
}

// stepBytes is how much is expanded between two looks at the context.
const stepBytes = 1 << 20

var errTooLong = errors.New("it expands past its declared size")

// A Decoder decodes one chunk after another in two buffers that it keeps. The zero value is ready.
type Decoder struct {
	data, spare []byte
	zstd        *zstd.Decoder
	zlib        io.Reader
}

// Input returns room, aligned for any number, for the stored bytes of the next chunk.
func (d *Decoder) Input(size int) ([]byte, error) {
	var err error
	d.data, err = resize(d.data, size)
	return d.data, err
}

// Held returns the number of bytes that the decoder's buffers take.
func (d *Decoder) Held() int { return cap(d.data) + cap(d.spare) }

func resize(buffer []byte, size int) ([]byte, error) {
	if size <= cap(buffer) {
		return buffer[:size], nil
	}
	words, err := hostmem.Make[uint64](int64(size)/8 + 1)
	if err != nil {
		return nil, err
	}
	return hostmem.Bytes(words)[:size], nil
}

// Decode turns the input into size bytes, which are valid until the next Input. The pipeline is in the order
// of writing, and bit i of skipped says that its filter i was left out for this chunk.
func (d *Decoder) Decode(ctx context.Context, pipeline []ID, skipped uint32, elementSize, size int) ([]byte, error) {
	for i, id := range slices.Backward(pipeline) {
		var err error
		switch {
		case skipped>>i&1 != 0:
		case id == Fletcher32:
			d.data, err = verifyFletcher(d.data)
		default:
			// An earlier filter may have added a checksum.
			err = d.undo(ctx, id, elementSize, size+checksumBytes*i)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(d.data) != size {
		return nil, fmt.Errorf("it holds %d bytes, not %d", len(d.data), size)
	}
	return d.data, nil
}

func (d *Decoder) undo(ctx context.Context, id ID, elementSize, limit int) error {
	if id == Shuffle {
		limit = len(d.data)
	}
	out, err := resize(d.spare, limit)
	if err != nil {
		return err
	}
	switch id {
	case Shuffle:
		err = unshuffle(ctx, out, d.data, elementSize)
	case LZF:
		out, err = expandLZF(ctx, out, d.data)
	default:
		var stream io.Reader
		if stream, err = d.stream(id); err == nil {
			out, err = drain(ctx, out, stream)
		}
	}
	if err == nil {
		d.data, d.spare = out, d.data
	}
	return err
}

func (d *Decoder) stream(id ID) (io.Reader, error) {
	in := bytes.NewReader(d.data)
	var err error
	switch id {
	case Deflate:
		if d.zlib != nil {
			return d.zlib, d.zlib.(zlib.Resetter).Reset(in, nil)
		}
		d.zlib, err = zlib.NewReader(in)
		return d.zlib, err
	case Zstandard:
		if d.zstd == nil {
			d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1<<27))
			if err != nil {
				return nil, err
			}
		}
		return d.zstd, d.zstd.Reset(in)
	case Bzip2:
		return bzip2.NewReader(in), nil
	}
	return nil, fmt.Errorf("filter %d is unknown", id)
}

// drain reads a stream to its end, where its checksum is verified, and returns the part of out that it filled.
func drain(ctx context.Context, out []byte, stream io.Reader) ([]byte, error) {
	for filled := 0; ; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		room := out[filled:min(filled+stepBytes, len(out))]
		if len(room) == 0 {
			room = make([]byte, 1)
		}
		n, err := stream.Read(room)
		switch filled += n; {
		case filled > len(out):
			return nil, errTooLong
		case errors.Is(err, io.EOF):
			return out[:filled], nil
		case err != nil:
			return nil, err
		}
	}
}
