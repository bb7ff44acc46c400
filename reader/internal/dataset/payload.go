package dataset

import (
	"bufio"
	"compress/bzip2"
	"context"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/flowtrace/flowtrace/flow"
)

// An Encoding is how a block of numbers is written down.
type Encoding struct {
	// Unpack turns the stored bytes into the block's. It is nil for Plain and Text.
	Unpack func(io.Reader) (io.ReadCloser, error)
	// Ratio is the most that one stored byte can expand to.
	Ratio int64
	text  bool
}

// maxZstdWindow is what "zstd --long" uses, and the most that the zstd program itself takes unasked.
const maxZstdWindow = 1 << 27

// The encodings that several formats share.
var (
	Plain = Encoding{}
	Text  = Encoding{text: true}
	Gzip  = Encoding{Ratio: DeflateRatio, Unpack: func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }}
	Zlib  = Encoding{Ratio: DeflateRatio, Unpack: zlib.NewReader}
	Bzip2 = Encoding{Ratio: 1 << 21, Unpack: func(r io.Reader) (io.ReadCloser, error) {
		return io.NopCloser(bzip2.NewReader(r)), nil
	}}
	Zstd = Encoding{Ratio: 1 << 15, Unpack: func(r io.Reader) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}}
)

// Sequential reports whether the block has to be decoded from its start.
func (e Encoding) Sequential() bool { return e.text || e.Unpack != nil }

// A Payload is a block of numbers at a known place in a file.
type Payload struct {
	Layout
	Path     string
	Offset   int64
	Encoding Encoding
	// Length is the number of stored bytes of packed data or text. Zero means up to the end of the file.
	Length int64
	// Skip is the number of bytes that come before the block once it is unpacked.
	Skip int64
	// Line is the line at Offset, for text.
	Line int
}

// Check returns an error unless the file is long enough to hold the payload.
func (p Payload) Check() error {
	size, err := FileSize(p.Path)
	if err != nil {
		return err
	}
	need, err := p.Bytes()
	if err != nil {
		return fmt.Errorf("%s: %w", p.Path, err)
	}
	if !p.Encoding.Sequential() {
		return CheckSize(p.Path, size, p.Offset, need)
	}
	if err := CheckSize(p.Path, size, p.Offset, p.Length); err != nil {
		return err
	}
	least := 2*(need/int64(p.Element.Kind.Size())) - 1
	if !p.Encoding.text {
		least = need / p.Encoding.Ratio
	}
	if stored := min(p.length(), size-p.Offset); stored < least {
		return At(p.Path, p.Offset, "the file is cut short or its header is wrong: %d bytes cannot hold %v nodes",
			stored, p.Box.Dims())
	}
	return nil
}

// Surplus returns the number of bytes that follow a plain payload which passed Check.
func (p Payload) Surplus() int64 {
	size, _ := FileSize(p.Path)
	need, _ := p.Bytes()
	return size - p.Offset - need
}

func (p Payload) length() int64 {
	if p.Length > 0 {
		return p.Length
	}
	return math.MaxInt64
}

// Read fills the nodes that the payload and dst have in common. Its errors name the file.
func (p Payload) Read(ctx context.Context, dst Target) error {
	return Unchanged(ctx, p.Path, func() error { return p.read(ctx, dst) })
}

func (p Payload) read(ctx context.Context, dst Target) error {
	if !p.Encoding.Sequential() {
		return p.ReadFile(ctx, p.Path, p.Offset, dst)
	}
	return WithFile(p.Path, func(file *os.File, _ int64) error {
		stored := io.NewSectionReader(file, p.Offset, p.length())
		if p.Encoding.text {
			return p.readText(ctx, stored, dst)
		}
		if err := p.readPacked(ctx, stored, dst); err != nil {
			return fmt.Errorf("%s: %w", p.Path, err)
		}
		return nil
	})
}

func (p Payload) readText(ctx context.Context, stored io.Reader, dst Target) error {
	text := NewNumbers(stored, p.Path, max(p.Line, 1))
	if err := p.ReadText(ctx, text, dst); err != nil {
		return err
	}
	if _, err := text.Float(); err == nil {
		return AtLine(p.Path, text.Line(), "there are more numbers than the header declares")
	}
	return nil
}

func (p Payload) readPacked(ctx context.Context, stored io.Reader, dst Target) error {
	data, err := p.Encoding.Unpack(bufio.NewReaderSize(stored, 1<<16))
	if err != nil {
		return fmt.Errorf("at byte %d: %w", p.Offset, cutShort(err))
	}
	defer data.Close()
	if err := (&forward{ctx: ctx, r: data, size: p.Skip}).skipTo(p.Skip); err != nil {
		return err
	}
	if err := p.ReadStream(ctx, data, dst); err != nil {
		return err
	}
	return ExpectEnd(data)
}

// ArrayOf returns a nameless array that these payloads hold between them, after checking each.
func ArrayOf(grid flow.Grid, parts ...Payload) (Array, error) {
	for _, part := range parts {
		if err := part.Check(); err != nil {
			return Array{}, err
		}
	}
	return Array{
		Components: parts[0].Components, Type: parts[0].Element.Kind.String(), Grid: grid,
		Sequential: parts[0].Encoding.Sequential(),
		Read: func(ctx context.Context, _ int, dst Target) error {
			for _, part := range parts {
				if part.Box.Max[Z] <= dst.Box.Min[Z] || part.Box.Min[Z] >= dst.Box.Max[Z] {
					continue
				}
				if err := part.Read(ctx, dst); err != nil {
					return err
				}
			}
			return nil
		},
	}, nil
}
