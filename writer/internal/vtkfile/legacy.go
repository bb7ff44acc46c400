package vtkfile

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// A Legacy writes lines as a binary .vtk file. That is of version 4.2, which every reader knows,
// unless it needs the 64-bit indices of version 5.1.
type Legacy struct {
	poly
	target stream.Target
}

// NewLegacy returns a writer to target, which must be empty.
func NewLegacy(target stream.Target, config column.Config) *Legacy {
	config.BigEndian = true
	return &Legacy{poly: poly{config: config}, target: target}
}

// Write adds a batch.
func (l *Legacy) Write(ctx context.Context, lines *flow.Lines) error {
	if l.schema == nil {
		if err := l.start(l.target, lines.Schema); err != nil {
			return err
		}
		if _, err := l.target.Write(l.header()); err != nil {
			return err
		}
	}
	return l.write(ctx, lines)
}

// header returns all that goes before the points. The title is padded to keep its length the same.
func (l *Legacy) header() []byte {
	version, count := "4.2", fmt.Sprint(l.points.Rows())
	if l.indexType().Size == 8 {
		version = "5.1"
	}
	return fmt.Appendf(nil, "# vtk DataFile Version %s\n%-*s\nBINARY\nDATASET POLYDATA\nPOINTS %s %s\n",
		version, 30-len(count), "flowtrace", count, legacyType(l.points.Type))
}

// Finish completes the file. It must follow at least one Write.
func (l *Legacy) Finish(ctx context.Context) error {
	if _, err := l.target.WriteAt(l.header(), 0); err != nil {
		return err
	}
	if err := l.writeCells(ctx); err != nil {
		return err
	}
	if _, err := l.target.Write(legacyLegends(l.legends())); err != nil {
		return err
	}
	if err := l.writeData(ctx, "CELL_DATA", l.cellData); err != nil {
		return err
	}
	if err := l.writeData(ctx, "POINT_DATA", l.pointData); err != nil {
		return err
	}
	return l.print("\n")
}

func (l *Legacy) print(format string, args ...any) error {
	_, err := fmt.Fprintf(l.target, format, args...)
	return err
}

func (l *Legacy) writeCells(ctx context.Context) error {
	keyword, cells := "LINES", l.runs.Rows()
	if l.vertices() {
		keyword = "VERTICES"
	}
	list := func(kind listing, format string, args ...any) error {
		if err := l.print(format, args...); err != nil {
			return err
		}
		return l.writeListing(ctx, l.target, kind)
	}
	if l.indexType().Size == 4 {
		return list(counted, "\n%s %d %d\n", keyword, cells, cells+l.indices)
	}
	leadingZero := make([]byte, 8)
	if err := list(cellEnds, "\n%s %d %d\nOFFSETS vtktypeint64\n%s",
		keyword, cells+1, l.indices, leadingZero); err != nil {
		return err
	}
	return list(connectivity, "\nCONNECTIVITY vtktypeint64\n")
}

// writeData writes arrays as a FIELD: of several SCALARS, VTK would read only the first unless told otherwise.
func (l *Legacy) writeData(ctx context.Context, keyword string, arrays []*column.Array) error {
	if len(arrays) == 0 {
		return nil
	}
	if err := l.print("\n%s %d\nFIELD FieldData %d", keyword, arrays[0].Rows(), len(arrays)); err != nil {
		return err
	}
	for _, array := range arrays {
		err := l.print("\n%s %d %d %s\n", legacyName(array.Name), array.Width, array.Rows(), legacyType(array.Type))
		if err != nil {
			return err
		}
		if err := array.Spool.Drain(ctx, l.target); err != nil {
			return err
		}
	}
	return nil
}

func legacyLegends(legends []column.Legend) []byte {
	if len(legends) == 0 {
		return nil
	}
	buf := fmt.Appendf(nil, "\nFIELD FieldData %d", len(legends))
	for _, legend := range legends {
		buf = fmt.Appendf(buf, "\n%s 1 %d string\n", legend.Name, len(legend.Texts))
		for _, text := range legend.Texts {
			// The top two bits of a string's length say how many bytes that takes.
			switch n := len(text); {
			case n < 1<<6:
				buf = append(buf, 3<<6|byte(n))
			case n < 1<<14:
				buf = binary.BigEndian.AppendUint16(buf, 2<<14|uint16(n))
			default:
				buf = binary.BigEndian.AppendUint32(buf, 1<<30|uint32(n))
			}
			buf = append(buf, text...)
		}
	}
	return buf
}

func legacyType(t column.Type) string {
	switch t {
	case column.TypeOf[float32]():
		return "float"
	case column.TypeOf[float64]():
		return "double"
	case column.TypeOf[int32]():
		return "int"
	}
	return "vtktypeint64"
}

// legacyName spells a name as one word, with %XX for other bytes. VTK reads at most 255 bytes of it,
// so a longer one is cut, and kept apart from others by its checksum.
func legacyName(name string) string {
	const longest = 230
	var word []byte
	for _, char := range name {
		if len(word) > longest {
			return fmt.Sprintf("%s_%08x", word, crc32.ChecksumIEEE([]byte(name)))
		}
		if char > ' ' && char < 0x7f && char != '%' && char != '"' {
			word = append(word, byte(char))
			continue
		}
		for _, b := range []byte(string(char)) {
			word = fmt.Appendf(word, "%%%02X", b)
		}
	}
	return string(word)
}
