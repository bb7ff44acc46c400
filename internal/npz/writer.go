package npz

import (
	"context"
	"hash/crc32"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/column"
	"github.com/flowtrace/flowtrace/internal/stream"
)

// A Writer writes lines as an .npz. The points go straight to their place.
type Writer struct {
	// Faces, set before the first batch, keeps the array of faces even if the schema does not ask for it.
	Faces bool
	// Members are added to the archive by Finish.
	Members []Member

	target  stream.Target
	config  column.Config
	arrays  column.Set
	legends []column.Legend
}

// NewWriter returns a Writer to target, which must be empty.
func NewWriter(target stream.Target, config column.Config) *Writer {
	config.Checksums = true
	return &Writer{target: target, config: config}
}

// Write adds a batch.
func (w *Writer) Write(ctx context.Context, lines *flow.Lines) error {
	if w.arrays == nil {
		faces := w.Faces || lines.Schema.Faces
		layout := NewLayout(lines.Schema, faces)
		w.arrays = column.NewSet(w.target, slices.Concat(layout.PerPoint, []column.Column{layout.Offsets}, layout.PerLine), w.config)
		w.legends = column.Legends(lines.Schema, faces)
		if _, err := w.target.Write(new(directory).addArray(w.arrays[0])); err != nil {
			return err
		}
	}
	return w.arrays.Write(ctx, lines)
}

func (d *directory) addArray(array *column.Array) []byte {
	return d.add(array.Name, RowsHeader(array.Column, array.Rows()), array.Size, array.CRC)
}

// Finish completes the archive. It must follow at least one Write.
func (w *Writer) Finish(ctx context.Context) error {
	var files directory
	if _, err := w.target.WriteAt(files.addArray(w.arrays[0]), 0); err != nil {
		return err
	}
	for _, array := range w.arrays[1:] {
		if _, err := w.target.Write(files.addArray(array)); err != nil {
			return err
		}
		if err := array.Spool.Drain(ctx, w.target); err != nil {
			return err
		}
	}
	var members []Member
	for _, legend := range w.legends {
		members = append(members, texts(legend))
	}
	var tail []byte
	for _, member := range append(members, w.Members...) {
		tail = append(tail, files.add(member.Name, member.Header, int64(len(member.Data)), crc32.ChecksumIEEE(member.Data))...)
		tail = append(tail, member.Data...)
	}
	return stream.WriteBytes(ctx, w.target, append(tail, files.end()...))
}

// Close discards the temporary files.
func (w *Writer) Close() { w.arrays.Close() }
