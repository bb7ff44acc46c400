package npz

import (
	"cmp"
	"context"
	"hash/crc32"
	"io"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// A Writer writes lines as an .npz. The first array goes straight to its place, and so do all if their sizes are known.
type Writer struct {
	// Faces, set before the first batch, keeps the array of faces even if the schema does not ask for it.
	Faces bool
	// Times, set before the first batch, adds the TimesArray.
	Times bool
	// Members are added to the archive by Finish.
	Members []Member

	target  stream.Target
	config  column.Config
	arrays  column.Set
	legends []column.Legend
	lines   int64
	placed  bool // all arrays were given their places at the start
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
	if w.Times {
		layout = layout.WithTimes()
	}
	columns, keep := layout.Columns(), w.config.Keep
	if err := keep.Check(".npz", column.NamesOf(columns)); err != nil {
		return err
	}
	w.legends = keep.Legends(column.Legends(schema, faces))
	w.arrays = column.NewSet(keep.Of(columns), w.config, w.target)
	head := func(array *column.Array) []byte { return new(directory).addArray(array) }
	lines, points := w.config.Lines, w.config.PointsToCome(schema)
	if w.placed = lines > 0 && points > 0; !w.placed {
		_, err := w.target.Write(head(w.arrays[0]))
		return err
	}
	rows := func(columns []column.Column, count int64) []int64 {
		return slices.Repeat([]int64{count}, len(keep.Of(columns)))
	}
	all := slices.Concat(
		rows(layout.PerPoint, points), rows([]column.Column{layout.Offsets}, lines+1), rows(layout.PerLine, lines))
	_, err := w.arrays.PlaceAll(w.target, 0, all, func(array *column.Array) int { return len(head(array)) })
	return err
}

func (d *directory) addArray(array *column.Array) []byte {
	return d.add(array.Name, RowsHeader(array.Column, array.Rows()), array.Size, array.CRC)
}

// Finish completes the archive. It must follow at least one Write.
func (w *Writer) Finish(ctx context.Context) error {
	if err := cmp.Or(w.config.CheckLines(w.lines), w.arrays.CheckRows()); err != nil && w.placed {
		return err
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
