package npz

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// A Writer writes lines as an .npz. The points go straight to their place.
type Writer struct {
	// Faces, set before the first batch, keeps the array of faces even if the schema does not ask for it.
	Faces bool
	// Members are added to the archive by Finish.
	Members []Member

	target        stream.Target
	config        column.Config
	arrays        column.Set
	legends       []column.Legend
	lines         int64
	plannedPoints int64 // 0 unless all arrays were given their places at the start
}

// NewWriter returns a Writer to target, which must be empty.
func NewWriter(target stream.Target, config column.Config) *Writer {
	config.Checksums = true
	return &Writer{target: target, config: config}
}

// Write adds a batch.
func (w *Writer) Write(ctx context.Context, lines *flow.Lines) error {
	if w.arrays == nil {
		if err := w.start(lines.Schema); err != nil {
			return err
		}
	}
	w.lines += int64(lines.Len())
	return w.arrays.Write(ctx, lines)
}

func (w *Writer) start(schema *flow.Schema) error {
	faces := w.Faces || schema.Faces
	layout := NewLayout(schema, faces)
	columns := slices.Concat(layout.PerPoint, []column.Column{layout.Offsets}, layout.PerLine)
	w.legends = column.Legends(schema, faces)
	if !schema.Last || w.config.Lines <= 0 {
		w.arrays = column.NewSet(columns, w.config, w.target)
		_, err := w.target.Write(new(directory).addArray(w.arrays[0]))
		return err
	}

	// With a known number of lines that hold only their ends, every array's place is known.
	lines := w.config.Lines
	w.plannedPoints = lines * int64(column.EndsPerLine(schema))
	rows := slices.Concat(slices.Repeat([]int64{w.plannedPoints}, len(layout.PerPoint)), []int64{lines + 1},
		slices.Repeat([]int64{lines}, len(layout.PerLine)))
	var plan directory
	var places []io.Writer
	for i, c := range columns {
		size := rows[i] * int64(c.RowSize())
		plan.add(c.Name, RowsHeader(c, rows[i]), size, 0)
		places = append(places, io.NewOffsetWriter(w.target, plan.size-size))
	}
	w.arrays = column.NewSet(columns, w.config, places...)
	return nil
}

func (d *directory) addArray(array *column.Array) []byte {
	return d.add(array.Name, RowsHeader(array.Column, array.Rows()), array.Size, array.CRC)
}

// Finish completes the archive. It must follow at least one Write.
func (w *Writer) Finish(ctx context.Context) error {
	if points := w.arrays[0].Rows(); w.plannedPoints > 0 && (points != w.plannedPoints || w.lines != w.config.Lines) {
		return cmp.Or(w.config.CheckLines(w.lines),
			fmt.Errorf("%d lines have %d ends, not %d", w.lines, w.plannedPoints, points))
	}
	var files directory
	for _, array := range w.arrays {
		if err := w.finishArray(ctx, &files, array); err != nil {
			return err
		}
	}
	var members []Member
	for _, legend := range w.legends {
		members = append(members, texts(legend))
	}
	rest := io.NewOffsetWriter(w.target, files.size)
	var tail []byte
	for _, member := range append(members, w.Members...) {
		tail = append(tail,
			files.add(member.Name, member.Header, int64(len(member.Data)), crc32.ChecksumIEEE(member.Data))...)
		tail = append(tail, member.Data...)
	}
	return stream.WriteBytes(ctx, rest, append(tail, files.end()...))
}

func (w *Writer) finishArray(ctx context.Context, files *directory, array *column.Array) error {
	if start := files.size; array.Spool == nil {
		_, err := w.target.WriteAt(files.addArray(array), start)
		return err
	}
	if _, err := w.target.Write(files.addArray(array)); err != nil {
		return err
	}
	return array.Spool.Drain(ctx, w.target)
}

// Close discards the temporary files.
func (w *Writer) Close() { w.arrays.Close() }
