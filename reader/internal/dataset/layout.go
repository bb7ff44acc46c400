package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// The four dimensions of an array.
const (
	X = iota
	Y
	Z
	Component
)

// An Order lists the four dimensions as they are stored, fastest first. The zero value means Interleaved.
type Order [4]int

// The usual orders.
var (
	Interleaved = Order{Component, X, Y, Z}
	Planar      = Order{X, Y, Z, Component}
)

// OrderOf returns the order that starts with these dimensions. Those left out must have size 1.
func OrderOf(fastestFirst []int) Order {
	order := slices.Clone(fastestFirst)
	for _, d := range Planar {
		if !slices.Contains(order, d) {
			order = append(order, d)
		}
	}
	return Order(order)
}

// A Layout describes a dense block of numbers: a whole array, or a piece or slab of one.
// Its Read methods fill the nodes that Box and the target's box have in common, and no others.
// Their errors give a byte offset but no file name.
type Layout struct {
	Element Element
	// Box is the nodes that the block holds, in the indices of the array's grid.
	Box        flow.Box
	Components int
	Order      Order
}

func (l Layout) order() Order {
	if l.Order == (Order{}) {
		return Interleaved
	}
	return l.Order
}

// Bytes returns the size of the block, or an error if its dimensions are absurd.
func (l Layout) Bytes() (int64, error) {
	dims, total := l.Box.Dims(), float64(l.Components)*float64(l.Element.Kind.Size())
	for _, n := range dims {
		if n < 1 || n > flow.MaxAxisNodes {
			return 0, fmt.Errorf("the dimensions %d×%d×%d are not all between 1 and %d",
				dims[0], dims[1], dims[2], flow.MaxAxisNodes)
		}
		total *= float64(n)
	}
	if l.Components < 1 || total > 1<<53 {
		return 0, fmt.Errorf("%d×%d×%d nodes of %d components are not a possible size",
			dims[0], dims[1], dims[2], l.Components)
	}
	return int64(total), nil
}

// ReadAt reads from a block that starts at offset in r, in parallel, and touches little more than dst needs.
// For a block in memory, pass a bytes.Reader.
func (l Layout) ReadAt(ctx context.Context, r io.ReaderAt, offset int64, dst Target) error {
	tiles := l.tiling(dst.Box, false)
	read := func(run []byte, at int64) error {
		if n, err := r.ReadAt(run, offset+at); n < len(run) {
			return fmt.Errorf("at byte %d: %w", offset+at+int64(n), cutShort(err))
		}
		return nil
	}
	perTask := min(tiles.count/(4*parallel.Threads(0)), maxTilesPerTask)
	return parallel.For(ctx, 0, tiles.count, perTask, func(from, to int) error {
		buffer := tiles.buffer()
		defer buffers.Put(buffer)
		for index := from; index < to; index++ {
			tile := tiles.tile(index)
			if err := cmp.Or(ctx.Err(), tile.fill(*buffer, read)); err != nil {
				return err
			}
			tile.scatter(*buffer, dst)
		}
		return nil
	})
}

// ReadStream reads from a block that r delivers from its first byte on. It consumes exactly the whole
// block, whatever dst needs, so a stream that is cut is always noticed. See also [ExpectEnd].
func (l Layout) ReadStream(ctx context.Context, r io.Reader, dst Target) error {
	size, err := l.Bytes()
	if err != nil {
		return err
	}
	in := &forward{ctx: ctx, r: r, size: size}
	tiles := l.tiling(dst.Box, true)
	scatterers, _ := parallel.NewGroup(ctx) // they work while the next tile is decoded
	scatterers.SetLimit(2)
	for index := 0; index < tiles.count && err == nil; index++ {
		buffer, tile := tiles.buffer(), tiles.tile(index)
		if err = tile.fill(*buffer, in.readAt); err == nil {
			scatterers.Go(func() error {
				tile.scatter(*buffer, dst)
				buffers.Put(buffer)
				return nil
			})
		}
	}
	if err == nil {
		err = in.skipTo(size)
	}
	_ = scatterers.Wait()
	return err
}

// ReadText reads from a block written as text. The Element only says whether to round to float32 at once.
// Its errors name the file and the line.
func (l Layout) ReadText(ctx context.Context, text *Numbers, dst Target) error {
	if l.Element.Kind != Float32 {
		l.Element.Kind = Float64
	}
	l.Element = Native(l.Element.Kind)
	binary := &parsed{text: text, kind: l.Element.Kind}
	err := l.ReadStream(ctx, binary, dst)
	if binary.err != nil {
		return binary.err
	}
	return err
}

// ExpectEnd returns an error unless r is at its end. That makes a decompressor verify its checksum,
// and refuses data that expands past its declared size.
func ExpectEnd(r io.Reader) error {
	switch n, err := io.ReadFull(r, make([]byte, 1)); {
	case n > 0:
		return errors.New("there is more data than the header declares")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return fmt.Errorf("at the end of the data: %w", cutShort(err))
	}
}

func cutShort(err error) error {
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the data is cut short: %w", io.ErrUnexpectedEOF)
	}
	return err
}

// forward reads a stream at ascending offsets.
type forward struct {
	ctx      context.Context
	r        io.Reader
	at, size int64
	scratch  []byte
}

func (f *forward) readAt(run []byte, at int64) error {
	if err := f.skipTo(at); err != nil {
		return err
	}
	return f.read(run)
}

func (f *forward) read(run []byte) error {
	if err := f.ctx.Err(); err != nil {
		return err
	}
	n, err := io.ReadFull(f.r, run)
	f.at += int64(n)
	if err != nil {
		return fmt.Errorf("at byte %d of %d in the data: %w", f.at, f.size, cutShort(err))
	}
	return nil
}

func (f *forward) skipTo(at int64) error {
	for f.at < at {
		if f.scratch == nil {
			f.scratch = make([]byte, min(1<<16, f.size))
		}
		if err := f.read(f.scratch[:min(int64(len(f.scratch)), at-f.at)]); err != nil {
			return err
		}
	}
	return nil
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}
