package vtkfile

import (
	"context"
	"io"
	"math"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// narrowLimit is the most indices that are written with 32 bits. Tests lower it.
var narrowLimit int64 = math.MaxInt32

// cellsPerBlock is how many cells are read back from the spool at a time.
const cellsPerBlock = 1 << 18

// A listing is one of the arrays that say which points make up each cell.
type listing int

const (
	cellEnds     listing = iota // for each cell, where its indices end
	connectivity                // the indices of all cells
	counted                     // each cell's number of indices, then those: the legacy layout before version 5
)

// indexType returns the narrowest type that holds every listing.
func (p *poly) indexType() column.Type {
	if p.indices+p.runs.Rows() > narrowLimit {
		return column.TypeOf[int64]()
	}
	return column.TypeOf[int32]()
}

// A block is some consecutive cells. Each slice has one entry for each, and one more for the end.
type block struct {
	points  []int64 // the first point, counted in the file
	indices []int64 // the first index, counted in the file
	values  []int64 // the first value of the listing, counted in the block
}

// writeListing makes a listing from the sizes of the runs. As points are never shared, it is all counting.
func (p *poly) writeListing(ctx context.Context, w io.Writer, kind listing) error {
	spool, size, fill := p.runs.Spool.Reader(), p.indexType().Size, fillListing[int32]
	if size == 8 {
		fill = fillListing[int64]
	}
	runs := make([]int64, min(p.runs.Rows(), cellsPerBlock))
	b := block{make([]int64, len(runs)+1), make([]int64, len(runs)+1), make([]int64, len(runs)+1)}
	for left := p.runs.Rows(); left > 0; left -= int64(len(runs)) {
		runs = runs[:min(left, cellsPerBlock)]
		memory := hostmem.Bytes(runs)
		if _, err := io.ReadFull(spool, memory); err != nil {
			return err
		}
		if p.config.BigEndian {
			stream.Swap(memory[:0], memory, 8)
		}
		for i, run := range runs {
			count := p.indicesIn(run)
			b.points[i+1], b.indices[i+1] = b.points[i]+run, b.indices[i]+count
			b.values[i+1] = b.values[i] + [...]int64{cellEnds: 1, connectivity: count, counted: count + 1}[kind]
		}
		b.values = b.values[:len(runs)+1]
		count, perChunk := int(b.values[len(runs)]), column.ChunkBytes/size
		err := stream.Write(ctx, w, p.config.Feeders(), count, perChunk, func(buf []byte, from, to int) []byte {
			buf = fill(buf, b, kind, from, to)
			if p.config.BigEndian {
				return stream.Swap(buf[:0], buf, size)
			}
			return buf
		})
		if err != nil {
			return err
		}
		b.points[0], b.indices[0] = b.points[len(runs)], b.indices[len(runs)]
	}
	return nil
}

// fillListing appends a range of a block's values.
func fillListing[T int32 | int64](buf []byte, b block, kind listing, from, to int) []byte {
	buf, dst := stream.Extend[T](buf, to-from)
	if kind == cellEnds {
		for i := range dst {
			dst[i] = T(b.indices[from+i+1])
		}
		return buf
	}
	for cell := column.Find(b.values, from); from < to; cell++ {
		count := min(int(b.values[cell+1]), to) - from
		place := int64(from) - b.values[cell]
		if kind == counted {
			place--
		}
		first, last := T(b.points[cell]+place), T(b.points[cell+1]-1)
		for i := range dst[:count] {
			dst[i] = first + T(i)
		}
		dst[count-1] = min(dst[count-1], last) // a run of one point repeats it
		if place < 0 {
			dst[0] = T(b.indices[cell+1] - b.indices[cell])
		}
		dst, from = dst[count:], from+count
	}
	return buf
}
