package table

import (
	"bytes"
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

// These set thousands apart. A plain space does not, since it separates cells.
var (
	groupedWithPoint = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,'’\x{a0}\x{202f}]\d{3})+(\.\d*)?$`)
	groupedWithComma = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.'’\x{a0}\x{202f}]\d{3})+(,\d*)?$`)
	notInPointed     = regexp.MustCompile(`[^-\d.]`)
	notInCommaed     = regexp.MustCompile(`[^-\d,]`)
)

// number reads a number with a decimal point or comma, and perhaps thousands set apart.
func number(text []byte) (value float64, kind mark, ok bool) {
	if rest, found := bytes.CutPrefix(text, []byte("\u2212")); found {
		text = append([]byte{'-'}, rest...)
	}
	pointed := append(make([]byte, 0, 64), text...)
	if comma := bytes.IndexByte(text, ','); comma >= 0 {
		if pointed[comma], kind = '.', commaMark; len(text) == comma+4 && groupedWithPoint.Match(text) {
			kind = doubtfulComma
		}
	} else if bytes.IndexByte(text, '.') >= 0 {
		kind = pointMark
	}
	switch value, ok = decimal.Parse[float64](pointed); {
	case ok:
	case groupedWithPoint.Match(text):
		if value, ok = decimal.Parse[float64](notInPointed.ReplaceAll(text, nil)); kind != noMark {
			kind = pointMark
		}
	case groupedWithComma.Match(text):
		value, _, ok = number(notInCommaed.ReplaceAll(text, nil))
		kind = commaMark
	}
	return value, kind, ok
}

func isNumber(c cell) bool {
	_, _, ok := number(c.text)
	return ok
}
