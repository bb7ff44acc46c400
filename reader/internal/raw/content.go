package raw

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A packing is how a whole file is compressed. The zero value is not at all.
type packing struct {
	name     string
	encoding dataset.Encoding
	// claims reports whether the file says that it unpacks to size bytes. It may say nothing, or be wrong.
	claims func(size int64) bool
}

func packingOf(file *os.File, size int64) packing {
	start := make([]byte, zstd.HeaderMaxSize)
	n, _ := file.ReadAt(start, 0)
	var frame zstd.Header
	switch {
	case bytes.HasPrefix(start, []byte("\x1f\x8b\x08")):
		var trailer [4]byte
		_, _ = file.ReadAt(trailer[:], size-4) // a file too short for this fails to unpack
		return packing{"gzip", dataset.Gzip, func(size int64) bool {
			return uint32(size) == binary.LittleEndian.Uint32(trailer[:])
		}}
	case frame.Decode(start[:n]) == nil:
		return packing{"zstd", dataset.Zstd, func(size int64) bool {
			return frame.HasFCS && frame.FrameContentSize == uint64(size)
		}}
	}
	return packing{}
}

// content is a file as it is once unpacked.
type content struct {
	packing
	file   *os.File
	stored int64
	head   []byte // the first dataset.HeadSize bytes, if there are so many
}

func peek(file *os.File, size int64) (content, error) {
	c := content{packing: packingOf(file, size), file: file, stored: size}
	r, err := c.open()
	if err != nil {
		return c, err
	}
	defer r.Close()
	if c.head, err = io.ReadAll(io.LimitReader(r, dataset.HeadSize)); err != nil {
		return c, c.damaged(int64(len(c.head)), err)
	}
	return c, nil
}

// Head returns as much as can be read of a file's first bytes, and the name of the compression that was undone, if any.
func Head(path string) (head []byte, packing string) {
	var c content
	_ = dataset.WithFile(path, func(file *os.File, size int64) (err error) {
		c, err = peek(file, size)
		return err
	})
	return c.head, c.name
}

func (c content) open() (io.ReadCloser, error) {
	stored := io.NewSectionReader(c.file, 0, c.stored)
	if c.name == "" {
		return io.NopCloser(stored), nil
	}
	r, err := c.encoding.Unpack(stored)
	if err != nil {
		return nil, c.damaged(0, err)
	}
	return r, nil
}

func (c content) damaged(at int64, err error) error {
	if c.name == "" {
		return err
	}
	return fmt.Errorf("at byte %d once unpacked: the %s data is damaged or cut short: %w", at, c.name, err)
}

// fit returns the form that has the content's size.
func (c content) fit(ctx context.Context, hints dataset.Hints) (form, error) {
	candidates, size := forms(c.head, hints), c.stored
	if c.name != "" {
		var longest int64
		for _, candidate := range candidates {
			if c.claims(candidate.size()) && candidate.size()/c.encoding.Ratio <= c.stored {
				return candidate, nil
			}
			longest = max(longest, candidate.size())
		}
		var err error
		if size, err = c.measure(ctx, 2*longest); err != nil { // twice, to tell float64 from float32
			return form{}, err
		}
	}
	for _, candidate := range candidates {
		if candidate.size() == size {
			return candidate, nil
		}
	}
	return form{}, misfit(c.head, size, hints)
}

// measure unpacks the content to learn its size, and gives up soon after limit.
func (c content) measure(ctx context.Context, limit int64) (size int64, err error) {
	r, err := c.open()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	for size <= limit && ctx.Err() == nil {
		n, err := io.CopyN(io.Discard, r, 1<<20)
		if size += n; errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, c.damaged(size, err)
		}
	}
	return size, ctx.Err()
}
