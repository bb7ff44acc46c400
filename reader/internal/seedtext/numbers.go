package seedtext

import (
	"bytes"
	"cmp"
	"regexp"

	"github.com/flowtrace/flowtrace/reader/internal/decimal"
)

// A mark is what a number shows of the decimal mark that its file uses.
type mark uint8

const (
	noMark        mark = iota
	pointMark          // 1.5 or 1,234.5
	commaMark          // 1,5 or 1.234,5
	doubtfulComma      // 1,234
)

// marks holds, for each mark, the first line that has it, or 0.
type marks [4]int

// merge adds the marks of a later part of the file.
func (m *marks) merge(later marks) {
	for kind := range m {
		m[kind] = cmp.Or(m[kind], later[kind])
	}
}

// number returns the value of a cell, with a decimal point or comma, and perhaps thousands set apart.
func number(cell []byte) (value float64, kind mark, ok bool) {
	if value, ok := decimal.Parse[float64](cell); ok {
		if bytes.IndexByte(cell, '.') >= 0 {
			kind = pointMark
		}
		return value, kind, true
	}
	var buffer [64]byte
	plain := buffer[:0]
	if rest, found := bytes.CutPrefix(cell, []byte("\u2212")); found {
		plain, cell = append(plain, '-'), rest
	}
	if len(cell) > len(buffer)-1 {
		return 0, noMark, false
	}
	sign := len(plain)
	plain = append(plain, cell...)
	if comma := bytes.IndexByte(cell, ','); comma >= 0 {
		plain[sign+comma], kind = '.', commaMark
		if mayBeThousands(cell[:comma], cell[comma+1:]) {
			kind = doubtfulComma
		}
	} else if bytes.IndexByte(cell, '.') >= 0 {
		kind = pointMark
	}
	if value, ok := decimal.Parse[float64](plain); ok {
		return value, kind, true
	}
	return groupedNumber(plain[:sign], cell)
}

func mayBeThousands(before, after []byte) bool {
	before = bytes.TrimLeft(before, "+-")
	return len(before) >= 1 && len(before) <= 3 && before[0] != '0' && len(after) == 3 &&
		len(bytes.Trim(after, "0123456789")) == 0
}

// groupings are the ways to set thousands apart. A plain space is not among them, since it separates cells.
var groupings = []struct {
	pattern *regexp.Regexp
	decimal byte
	kind    mark
}{
	{regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,'’\x{a0}\x{202f}]\d{3})+(\.\d*)?$`), '.', pointMark},
	{regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.'’\x{a0}\x{202f}]\d{3})+(,\d*)?$`), ',', commaMark},
}

// groupedNumber reads a number such as 5,000,000.25, after the sign that plain may hold.
func groupedNumber(plain, cell []byte) (value float64, kind mark, ok bool) {
	for _, grouping := range groupings {
		if !grouping.pattern.Match(cell) {
			continue
		}
		for _, c := range cell {
			if c == grouping.decimal {
				plain = append(plain, '.')
			} else if c == '-' || c-'0' < 10 {
				plain = append(plain, c)
			}
		}
		if bytes.ContainsAny(cell, ".,") {
			kind = grouping.kind
		}
		value, ok = decimal.Parse[float64](plain)
		return value, kind, ok
	}
	return 0, noMark, false
}

func isNumber(cell []byte) bool {
	_, _, ok := number(cell)
	return ok
}
