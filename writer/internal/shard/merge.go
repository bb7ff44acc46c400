package shard

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/npz"
)

// The most lines in a batch, and the most bytes of their points unless one line has more. Tests lower them.
var (
	batchLines int64 = 1 << 17
	batchBytes int64 = 32 << 20
)

// A cursor is how far one shard has been read.
type cursor struct {
	*file
	arrays map[string]*member
	offset int64 // the last that was read from the array of offsets
}

// A merger makes batches. A range of the job's lines is a range in every shard, so each array is read once, in order.
type merger struct {
	*Set
	layout  npz.Layout
	cursors []*cursor
	buffers map[string][]byte // the batch's share of each array, in the job's order
	lines   flow.Lines
}

// Merge calls yield with the job's lines in seed order, in at least one batch. Each is valid until the next.
// Checksums are compared as the arrays end, so nothing is to be trusted before Merge has returned nil.
func (s *Set) Merge(ctx context.Context, yield func(*flow.Lines) error) error {
	m := &merger{Set: s, layout: s.files[0].layout(), buffers: map[string][]byte{}, lines: flow.Lines{Schema: s.Schema}}
	for _, f := range s.files {
		m.cursors = append(m.cursors, &cursor{file: f, arrays: map[string]*member{}})
	}
	start := func(c *cursor, r *os.File, _, _ int) error { return c.start(ctx, r, m.layout) }
	if err := m.each(ctx, 0, int64(len(s.files)), start); err != nil {
		return err
	}
	counts := make([]int64, min(batchLines, s.Job.Seeds))
	var pending []int64 // the sizes of the next lines
	for next := int64(0); ; {
		if len(pending) == 0 {
			pending = counts[:min(batchLines, s.Job.Seeds-next)]
			err := m.each(ctx, next, int64(len(pending)), func(c *cursor, r *os.File, first, n int) error {
				return c.readCounts(r, pending[first:], n)
			})
			if err != nil {
				return err
			}
		}
		taken := m.plan(pending)
		if err := m.fill(ctx, next); err != nil {
			return err
		}
		if err := yield(&m.lines); err != nil {
			return err
		}
		if pending, next = pending[taken:], next+int64(taken); next == s.Job.Seeds {
			return nil
		}
	}
}

// each runs work for every shard that has lines among a range of the job's. It passes the place of the shard's
// first line in that range, and its number of lines there.
func (m *merger) each(
	ctx context.Context, from, count int64, work func(c *cursor, r *os.File, first, n int) error,
) error {
	return parallel.For(ctx, m.threads, int(min(count, int64(len(m.cursors)))), 1, func(first, _ int) error {
		c := m.cursorOf(from + int64(first))
		return c.with(func(r *os.File) error {
			return work(c, r, first, int(c.linesBefore(from+count)-c.linesBefore(from)))
		})
	})
}

func (m *merger) cursorOf(line int64) *cursor { return m.cursors[line%int64(len(m.cursors))] }

// start readies the arrays that batches are made of, and checks the sums of the others.
func (c *cursor) start(ctx context.Context, r *os.File, layout npz.Layout) error {
	for _, array := range slices.Concat(layout.PerPoint, layout.PerLine, []column.Column{layout.Offsets}) {
		c.arrays[array.Name] = new(c.members[array.Name])
	}
	for name, unused := range c.members {
		for c.arrays[name] == nil && unused.size > 0 && ctx.Err() == nil {
			err := borrow(min(unused.size, 1<<20), func(buf []byte) error { return unused.read(r, buf) })
			if err != nil {
				return err
			}
		}
	}
	first := []int64{0}
	if err := c.arrays[layout.Offsets.Name].read(r, hostmem.Bytes(first)); err != nil {
		return err
	}
	if first[0] != 0 || c.linesBefore(c.Seeds) == 0 && c.points > 0 {
		return damaged("it has points before its first line")
	}
	return nil
}

// readCounts puts the sizes of the shard's next n lines at their places in counts.
func (c *cursor) readCounts(r *os.File, counts []int64, n int) error {
	offsets, array := make([]int64, n), c.arrays["offsets"]
	if err := array.read(r, hostmem.Bytes(offsets)); err != nil {
		return err
	}
	for i, offset := range offsets {
		if offset <= c.offset || offset > c.points {
			return damaged("the offset at byte %d is out of order", array.offset-8*int64(n-i))
		}
		counts[i*c.Count], c.offset = offset-c.offset, offset
	}
	if array.size == 0 && c.offset != c.points {
		return damaged("it has points after its last line")
	}
	return nil
}

// plan sets the offsets of the next batch, and returns how many lines it takes.
func (m *merger) plan(counts []int64) int {
	var pointSize, points int64
	for _, array := range m.layout.PerPoint {
		pointSize += int64(array.RowSize())
	}
	m.lines.Offsets = append(m.lines.Offsets[:0], 0)
	for i, count := range counts {
		if points += count; i > 0 && points*pointSize > batchBytes {
			break
		}
		m.lines.Offsets = append(m.lines.Offsets, points)
	}
	return len(m.lines.Offsets) - 1
}

// fill reads the batch that was planned, whose first line is the job's line from.
func (m *merger) fill(ctx context.Context, from int64) error {
	offsets := m.lines.Offsets
	count := len(offsets) - 1
	if err := m.reserve(m.layout.PerPoint, offsets[count]); err != nil {
		return err
	}
	if err := m.reserve(m.layout.PerLine, int64(count)); err != nil {
		return err
	}
	err := m.each(ctx, from, int64(count), func(c *cursor, r *os.File, first, n int) error {
		points, rows := make([]span, n), make([]span, n)
		for i := range n {
			line := first + i*c.Count
			points[i], rows[i] = span{offsets[line], offsets[line+1]}, span{int64(line), int64(line + 1)}
		}
		if err := m.scatter(c, r, m.layout.PerPoint, points); err != nil {
			return err
		}
		return m.scatter(c, r, m.layout.PerLine, rows)
	})
	if err != nil {
		return err
	}
	return m.assemble(from)
}

func (m *merger) reserve(arrays []column.Column, rows int64) (err error) {
	for _, array := range arrays {
		buffer, size := m.buffers[array.Name], rows*int64(array.RowSize())
		if int64(cap(buffer)) < size {
			if buffer, err = hostmem.Make[byte](size + size/8 + 8); err != nil { // later batches differ a little
				return err
			}
		}
		m.buffers[array.Name] = buffer[:size]
	}
	return nil
}

// A span is some rows of a batch.
type span struct{ from, to int64 }

// scatter reads the next rows of a shard's arrays into these spans of the batch.
func (m *merger) scatter(c *cursor, r *os.File, arrays []column.Column, spans []span) error {
	var rows int64
	for _, s := range spans {
		rows += s.to - s.from
	}
	for _, array := range arrays {
		dst, size := m.buffers[array.Name], int64(array.RowSize())
		err := borrow(rows*size, func(src []byte) error {
			if err := c.arrays[array.Name].read(r, src); err != nil {
				return err
			}
			for _, s := range spans {
				src = src[copy(dst[s.from*size:s.to*size], src):]
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

var spareBuffers = sync.Pool{New: func() any { return new([]byte) }}

func borrow(size int64, work func([]byte) error) error {
	buf := spareBuffers.Get().(*[]byte)
	defer spareBuffers.Put(buf)
	*buf = slices.Grow((*buf)[:0], int(size))
	return work((*buf)[:size])
}

// assemble turns the buffers into lines. Their checksums may be yet to come.
func (m *merger) assemble(from int64) error {
	line := m.layout.Assemble(&m.lines, m.buffers)
	if line < 0 {
		return nil
	}
	c := m.cursorOf(from + int64(line))
	return fmt.Errorf("%s %w", c.path, damaged("its line %d is impossible", c.linesBefore(from+int64(line))))
}
