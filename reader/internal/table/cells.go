package table

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/flowtrace/flowtrace/reader/internal/decimal"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// blanks, as a separator, stands for any run of spaces and tabs.
const blanks = ' '

// separators are tried in this order. The comma comes late, since it may be a decimal mark.
var separators = []byte{';', '|', ',', '\t', blanks}

// A cell has no quotes, and no spaces around it. A plain one is a number in C's spelling, and has its value.
type cell struct {
	text  []byte
	value float64
	plain bool
}

func isFilled(c cell) bool { return len(c.text) > 0 }

// split returns the cells of a line, in the memory of cells. There are none if a quote is left open.
func split(cells []cell, line []byte, separator byte) []cell {
	ends := func(at int) bool {
		return at == len(line) || line[at] == separator || line[at] == '\t' && separator == blanks
	}
	for cells = cells[:0]; len(cells) <= maxColumns; line = line[1:] {
		for len(line) > 0 && (line[0] == ' ' || line[0] == '\t' && separator != '\t') {
			line = line[1:]
		}
		if separator == blanks && len(line) == 0 {
			break
		}
		value, end := decimal.Prefix[float64](line)
		c := cell{line[:end], value, end > 0 && ends(end)}
		if !c.plain {
			for quoted := len(line) > 0 && line[0] == '"'; quoted || !ends(end); end++ {
				if end == len(line) {
					return nil
				}
				quoted = quoted != (line[0] == '"' && end > 0 && line[end] == '"')
			}
			if c.text = bytes.TrimSpace(line[:end]); len(c.text) > 1 && line[0] == '"' {
				c.text = bytes.TrimSpace(bytes.TrimSuffix(c.text[1:], []byte{'"'}))
			}
		}
		if cells, line = append(cells, c), line[end:]; len(line) == 0 {
			break
		}
	}
	return cells
}

// filled returns cells without the empty ones at the end.
func filled(cells []cell) []cell {
	for len(cells) > 0 && !isFilled(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// splitRow is split for a row of so many columns, and reports whether it has them.
// It sees past a remark at the end, the brackets of a tuple, and the blank between a date and its time.
func splitRow(cells []cell, line []byte, separator byte, columns int) (_ []cell, fits bool) {
	fit := func(line []byte) bool {
		cells = split(cells, line, separator)
		return len(cells) >= columns && len(filled(cells)) <= columns
	}
	isText := func(c cell) bool { return !c.plain }
	if fit(line) && (!slices.ContainsFunc(cells, isText) || !bytes.ContainsAny(line, "#%!/(")) {
		return cells, true
	}
	line, original := tidy(line), line
	fits = fit(line) || fit(original) || fit(dateAndTime.ReplaceAll(line, []byte("${1}T$2")))
	return cells, fits
}

var (
	dateAndTime = regexp.MustCompile(`(\d-\d\d?-\d\d?) +(\d\d?:)`)
	tuple       = regexp.MustCompile(`\(([^()]*[^() ] +[^() ][^()]*)\)`) // an accountant's (5) is none
	remark      = regexp.MustCompile(`#|[ \t](%|!|//)`)
	// failure stands in a spreadsheet's cell whose formula failed. It looks like a comment, and is a lost value.
	failure = regexp.MustCompile(`^#(N/A|NAME\?|[A-Z/0]+!)`)
)

// tidy returns a line without the remark at its end, and with blanks for the brackets of its tuples.
func tidy(line []byte) []byte {
	if at := remark.FindIndex(line); at != nil && !failure.Match(line[at[0]:]) {
		line = line[:at[0]]
	}
	return tuple.ReplaceAll(line, []byte(" $1 "))
}

// comment returns the text of a line that is a comment.
func comment(line []byte) (text []byte, ok bool) {
	line = bytes.TrimLeft(line, " \t\""+textblock.ByteOrderMark)
	text = bytes.TrimLeft(line, "#%!/")
	return text, len(text) < len(line) && !failure.Match(line) && (line[0] != '/' || len(text) < len(line)-1)
}

// isFiller reports whether a line is a comment, a fence, or nothing but separators as a spreadsheet's empty row is.
func isFiller(line []byte) bool {
	if line = bytes.TrimLeft(line, " "); len(line) > 0 && (line[0]-'0' < 10 || line[0] == '-') {
		return false
	}
	_, isComment := comment(line)
	return isComment || bytes.HasPrefix(line, []byte("```")) ||
		len(bytes.TrimLeft(line, " \t,;|\"()\f\x1a\u00a0"+textblock.ByteOrderMark)) == 0
}
