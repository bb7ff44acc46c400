package csvfile

import (
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
)

// rowsPerChunk is what one thread formats at a time: about a millisecond, and 300 kB.
const rowsPerChunk = 4096

// appendNumber appends a comma and a value.
func appendNumber(buf []byte, value float64, bits int) []byte {
	return appendDigits(append(buf, ','), value, bits)
}

// appendDigits appends the fewest digits that read back as the same value. NaN is empty.
func appendDigits(buf []byte, value float64, bits int) []byte {
	if bits == 32 {
		if buf, ok := appendShort(buf, float32(value)); ok {
			return buf
		}
	}
	switch size := math.Abs(value); {
	case size >= 1e-5 && size < 1e15:
		return strconv.AppendFloat(buf, value, 'f', -1, bits)
	case size == 0:
		return append(buf, '0')
	case math.IsNaN(size):
		return buf
	case math.IsInf(value, 1):
		return append(buf, "inf"...)
	case math.IsInf(value, -1):
		return append(buf, "-inf"...)
	}
	return strconv.AppendFloat(buf, value, 'e', -1, bits)
}

func appendValue(buf []byte, values *flow.Floats, i int) []byte {
	if values.F64 != nil {
		return appendDigits(buf, values.F64[i], 64)
	}
	return appendDigits(buf, float64(values.F32[i]), 32)
}

// cell spells a user's text so that it stays one cell, and no spreadsheet takes it for a formula.
func cell(text string) string {
	trimmed := strings.TrimLeft(text, " ")
	if trimmed != "" && strings.IndexByte("=+-@\t\r\n", trimmed[0]) >= 0 {
		text = "'" + text
	}
	if strings.ContainsAny(text, "\",;\t\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

func writeHeader(w io.Writer, names ...string) error {
	cells := make([]string, len(names))
	for i, name := range names {
		cells[i] = cell(name)
	}
	_, err := io.WriteString(w, strings.Join(cells, ",")+"\n")
	return err
}
