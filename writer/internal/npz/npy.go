package npz

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// HeaderSize is the length of every header, so that one can be filled in later. It is ample for four dimensions.
const HeaderSize = 128

// Header returns the start of an .npy file of version 1.0, for an array in C order.
func Header(t column.Type, shape ...int64) []byte { return header(Descr(t), shape...) }

// Descr spells a type as NumPy does.
func Descr(t column.Type) string {
	switch {
	case t.Float:
		return fmt.Sprint("<f", t.Size)
	case t.Size == 1:
		return "|i1" // a byte has no order
	}
	return fmt.Sprint("<i", t.Size)
}

// RowsHeader is Header for so many rows of a column. A column of width 1 has one dimension.
func RowsHeader(c column.Column, rows int64) []byte {
	if c.Width == 1 {
		return Header(c.Type, rows)
	}
	return Header(c.Type, rows, int64(c.Width))
}

func header(dtype string, shape ...int64) []byte {
	sizes := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		sizes += ","
	}
	const length = HeaderSize - 10 // what follows the magic, the version and this number
	start := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), length)
	dictionary := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, sizes)
	return fmt.Appendf(start, "%-*s\n", length-1, dictionary)
}

// A Member is a small array that is in memory as a whole.
type Member struct {
	Name         string
	Header, Data []byte
}

// Bytes returns a Member of uint8.
func Bytes(name string, data []byte) Member {
	return Member{name, header("|u1", int64(len(data))), data}
}

// texts returns a Member of strings.
func texts(legend column.Legend) Member {
	runes, width := padded(legend.Texts)
	return Member{legend.Name, textHeader(width, int64(len(legend.Texts))), hostmem.Bytes(runes)}
}

// padded returns strings as NumPy keeps them: in UTF-32, all of one width.
func padded(texts []string) (runes []rune, width int) {
	width = 1
	for _, text := range texts {
		width = max(width, len([]rune(text)))
	}
	runes = make([]rune, width*len(texts))
	for i, text := range texts {
		copy(runes[i*width:], []rune(text))
	}
	return runes, width
}

func textHeader(width int, shape ...int64) []byte {
	return header(fmt.Sprintf("<U%d", width), shape...)
}
