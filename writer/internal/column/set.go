package column

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// ChunkBytes is how much binary data one thread prepares at a time: little enough to stay in its cache.
const ChunkBytes = 512 << 10

// Config says how binary data is prepared.
type Config struct {
	// TempDir is where spools go. If empty, it is the system's temporary folder.
	TempDir string
	// Threads is the most threads to use, or 0 for one on each processor.
	Threads int
	// Lines is the number of lines to come, or 0 if that is not known. It lets some arrays skip the spool.
	Lines int64
	// Points, if not nil, has the number of points to come by the time of the first batch, or 0.
	Points *int64
	Keep   Selection
	// BigEndian swaps the bytes of each value.
	BigEndian bool
	// Checksums keeps each array's CRC.
	Checksums bool
}

// Feeders returns the number of threads that prepare the bytes of one array. More would only wait for the writes.
func (c Config) Feeders() int { return min(parallel.Threads(c.Threads), 4) }

// CheckLines returns an error if another number of lines was announced than was written.
func (c Config) CheckLines(written int64) error {
	if c.Lines > 0 && c.Lines != written {
		return fmt.Errorf("%d lines were announced, but %d were written", c.Lines, written)
	}
	return nil
}

// ExpectedPoints returns the number of points to come, or 0 if that has not been said.
func (c Config) ExpectedPoints() int64 {
	if c.Points != nil {
		return *c.Points
	}
	return 0
}

// PointsToCome is ExpectedPoints, but also knows how many the announced lines have, if those are only ends.
func (c Config) PointsToCome(schema *flow.Schema) int64 {
	if schema.Last {
		return c.Lines * int64(EndsPerLine(schema))
	}
	return c.ExpectedPoints()
}

// An Array is a column, and what has been written of it.
type Array struct {
	Column
	// Size is in bytes.
	Size int64
	// CRC is the IEEE checksum of those bytes, with Config.Checksums.
	CRC uint32
	// Spool holds the bytes, unless they went straight to their place.
	Spool *stream.Spool

	// planned is the number of rows for which it has room, or 0 if there is no bound.
	planned int64
	w       io.Writer
	config  Config
}

// Rows returns the number of rows so far.
func (a *Array) Rows() int64 { return a.Size / int64(a.RowSize()) }

// Write appends bytes that are already in the file's byte order.
func (a *Array) Write(p []byte) (int, error) {
	a.Size += int64(len(p))
	switch {
	case a.config.Checksums && len(p) > ChunkBytes && a.config.Feeders() > 1:
		sum := make(chan uint32)
		go func() { sum <- crc32.Update(a.CRC, crc32.IEEETable, p) }()
		defer func() { a.CRC = <-sum }()
	case a.config.Checksums:
		a.CRC = crc32.Update(a.CRC, crc32.IEEETable, p)
	}
	return a.w.Write(p)
}

func (a *Array) add(ctx context.Context, lines *flow.Lines) error {
	part, size := a.part(lines), a.Type.Size
	count, fill := part.count, part.fill
	swaps := a.config.BigEndian && size > 1
	switch {
	case part.fill == nil && !swaps:
		return stream.WriteBytes(ctx, a, part.memory)
	case part.fill == nil:
		count = len(part.memory) / size
		fill = func(buf []byte, from, to int) []byte { return stream.Swap(buf, part.memory[from*size:to*size], size) }
	case swaps:
		fill = func(buf []byte, from, to int) []byte {
			buf = part.fill(buf, from, to)
			return stream.Swap(buf[:0], buf, size)
		}
	}
	return stream.Write(ctx, a, a.config.Feeders(), count, ChunkBytes/size, fill)
}

// A Set is the arrays of one file.
type Set []*Array

// NewSet returns arrays for the columns. The first goes to w, and the others to spools.
func NewSet(columns []Column, config Config, w io.Writer) (set Set) {
	for i, column := range columns {
		array := &Array{Column: column, w: w, config: config}
		if i > 0 {
			array.Spool = stream.NewSpool(config.TempDir)
			array.w = array.Spool
		}
		set = append(set, array)
	}
	return set
}

// PlaceAll gives arrays that are empty their places in a file, from start on, and returns where the last ends.
// Each will have so many rows, and comes after a head of so many bytes.
func (s Set) PlaceAll(target stream.Target, start int64, rows []int64, head func(*Array) int) (end int64, _ error) {
	end = start
	for i, array := range s {
		end += int64(head(array))
		array.w, array.Spool, array.planned = io.NewOffsetWriter(target, end), nil, rows[i]
		end += rows[i] * int64(array.RowSize())
	}
	return end, stream.Reserve(target, end)
}

// CheckRows returns an error if an array does not fill its place.
func (s Set) CheckRows() error {
	for _, array := range s {
		if array.planned > 0 && array.planned != array.Rows() {
			return fmt.Errorf("%d rows of %q were announced, but %d were written",
				array.planned, array.Name, array.Rows())
		}
	}
	return nil
}

// Write adds a batch to all arrays at once: writes to different files do not wait for each other.
func (s Set) Write(ctx context.Context, lines *flow.Lines) error {
	const most = 8 // bounds the buffers in use
	return parallel.For(ctx, min(parallel.Threads(s[0].config.Threads), most), len(s), 1, func(i, _ int) error {
		return s[i].add(ctx, lines)
	})
}

// Close discards the spools.
func (s Set) Close() {
	for _, array := range s {
		if array.Spool != nil {
			array.Spool.Close()
		}
	}
}
