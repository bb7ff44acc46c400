package netcdf

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// A Writer writes lines as an .nc. The first variable goes straight to its place, and so do the others if their sizes
// are known. The ids always wait, since their type depends on them all.
type Writer struct {
	target stream.Target
	config column.Config
	layout *layout
	arrays column.Set // one for each of the layout's variables
	placed bool
	// wideIDs says that an id does not fit an int32.
	wideIDs bool
}

// NewWriter returns a Writer to target, which must be empty.
func NewWriter(target stream.Target, config column.Config) *Writer {
	config.BigEndian = true
	return &Writer{target: target, config: config}
}

// Write adds a batch.
func (w *Writer) Write(ctx context.Context, lines *flow.Lines) error {
	if w.arrays == nil {
		if err := w.start(lines.Schema); err != nil {
			return err
		}
	}
	for line, id := range lines.IDs {
		if w.wideIDs = w.wideIDs || id != int64(int32(id)); lines.Count(line) > math.MaxInt32 {
			return fmt.Errorf("the line of seed %d has more points than an .nc counts; -every thins it", id)
		}
	}
	return w.arrays.Write(ctx, lines)
}

func (w *Writer) start(schema *flow.Schema) (err error) {
	if w.layout, err = newLayout(schema, w.config.Keep); err != nil {
		return err
	}
	points, lines := w.config.PointsToCome(schema), w.config.Lines
	var columns []column.Column
	var rows []int64
	for _, v := range w.layout.variables {
		columns, rows = append(columns, v.values), append(rows, lines)
		if v.dims[0] == perPoint {
			rows[len(rows)-1] = points
		}
	}
	w.arrays = column.NewSet(columns, w.config, w.target)
	head := w.head(0, 0)
	if w.placed = lines > 0 && points > 0; !w.placed {
		_, err = w.target.Write(head)
		return err
	}
	_, err = w.arrays[:len(w.arrays)-1].PlaceAll(w.target, int64(len(head)), rows, func(*column.Array) int { return 0 })
	return err
}

// head returns all that goes before the first array. Its size is the same for any counts.
func (w *Writer) head(points, lines int64) []byte {
	h := w.layout.header(points, lines)
	if !w.wideIDs {
		h.variables[len(h.variables)-1].of = column.TypeOf[int32]()
	}
	head := make([]byte, h.start)
	copy(head, h.encode(h.needsWide()))
	return append(head, endLabels...)
}

// Finish completes the file. It must follow at least one Write.
func (w *Writer) Finish(ctx context.Context) error {
	last := len(w.arrays) - 1
	others, ids := w.arrays[:last], w.arrays[last]
	if err := cmp.Or(w.config.CheckLines(ids.Rows()), others.CheckRows()); err != nil && w.placed {
		return err
	}
	head := w.head(others[0].Rows(), ids.Rows())
	end := int64(len(head))
	for _, array := range others {
		if end += array.Size; array.Spool != nil {
			if err := array.Spool.Drain(ctx, w.target); err != nil {
				return err
			}
		}
	}
	if err := w.writeIDs(ctx, io.NewOffsetWriter(w.target, end), ids); err != nil {
		return err
	}
	_, err := w.target.WriteAt(head, 0)
	return err
}

func (w *Writer) writeIDs(ctx context.Context, dst io.Writer, ids *column.Array) error {
	if w.wideIDs {
		return ids.Spool.Drain(ctx, dst)
	}
	spooled, buffer := ids.Spool.Reader(), make([]uint32, min(ids.Size, column.ChunkBytes)/4)
	for left := ids.Size / 4; left > 0; left -= int64(len(buffer)) {
		words := buffer[:min(left, int64(len(buffer)))]
		if _, err := io.ReadFull(spooled, hostmem.Bytes(words)); err != nil {
			return err
		}
		for i := range len(words) / 2 {
			words[i] = words[2*i+1] // the low half of a big-endian int64
		}
		if err := stream.WriteBytes(ctx, dst, hostmem.Bytes(words[:len(words)/2])); err != nil {
			return err
		}
	}
	return nil
}

// Close discards the temporary files.
func (w *Writer) Close() { w.arrays.Close() }
