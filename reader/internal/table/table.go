package table

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

const (
	maxTitles  = 200 // lines of text above the first row
	maxHeaders = 30  // readings of the lines above the first row that are tried
	maxColumns = 4096
)

// A Line is a line of text, and its number from 1. A comment comes without its mark.
type Line struct {
	Text    string
	Number  int
	Comment bool
}

// A Table is a text that has been read up to its first row.
type Table struct {
	*textblock.Reader
	Columns []Column
	// Header is the line that names the columns, or the zero Line.
	Header Line
	// Above has the titles and the comments above the first row, and among them the header.
	Above []Line
	// Doubtful has the titles with a number and as many words as a row has cells, if no header follows them.
	Doubtful []Line
	// Unit is that of the coordinates, where a line such as "% Length unit: mm" states one.
	Unit string
	// First is the first row.
	First Row

	separator    byte
	indent       int // empty cells that start each row of a table with no header
	units, count Line
}

var (
	count = regexp.MustCompile(`^[\s,;|"]*(\d{1,18})[\s,;|"]*$`)
	rule  = regexp.MustCompile(`^[-=_+~:|,;"\s]*(---|===|___|~~~)[-=_+~:|,;"\s]*$|^\s*\*+\s*$`)
	// letter is in a comment that may say something, and not in a row that was commented out.
	letter = regexp.MustCompile(`[^\PLeE]`)
)

// Open reads a text up to its first row. Errors call it name. The caller may know the columns; then they help to
// find that row, and are not taken for the table's own.
func Open(ctx context.Context, name string, text io.Reader, known []Column) (*Table, error) {
	t := &Table{Reader: textblock.NewReader(name, text)}
	var bare, commented []header // the nearest first
	var block textblock.Block
	for titles := 0; ctx.Err() == nil; {
		if len(block.Text) == 0 {
			next, err := t.Next(nil)
			if errors.Is(err, io.EOF) {
				return nil, t.noRows(max(block.Line-1, 1))
			} else if block = next; err != nil {
				return nil, err
			}
		}
		start := block
		text, number := cutRecord(&block)
		tooMany := func(separator byte) bool { return len(filled(split(nil, text, separator))) > maxColumns }
		switch remark, isComment := comment(text); {
		case bytes.IndexByte(text, 0) >= 0:
			return nil, t.Errorf(number, "this is not text")
		case !isComment && slices.ContainsFunc(separators, tooMany):
			return nil, t.Errorf(number, "the line has too many columns; the limit is %d", maxColumns)
		case isComment && letter.Match(remark):
			t.Above = append(t.Above, Line{string(remark), number, true})
			commented = append(headers(t.Above[len(t.Above)-1]), commented[:min(len(commented), maxHeaders)]...)
		case isFiller(text) || rule.Match(text):
		case t.count.Number == 0 && count.Match(tidy(text)):
			t.count = Line{Text: string(count.FindSubmatch(tidy(text))[1]), Number: number}
		case t.start(text, slices.Concat(bare, commented), known):
			t.Unread(start)
			cells, _ := splitRow(nil, bytes.Clone(text), t.separator, t.indent+len(t.Columns))
			if t.First = (Row{Line: number, table: t, cells: cells[t.indent:]}); known != nil {
				bare = nil
			}
			return t, t.settle(bare)
		case titles == maxTitles:
			return nil, t.Errorf(number, "no row has come, and the limit is %d lines of text above them", maxTitles)
		default:
			t.Above, titles = append(t.Above, Line{Text: string(text), Number: number}), titles+1
			bare = append(headers(t.Above[len(t.Above)-1]), bare[:min(len(bare), maxHeaders)]...)
		}
	}
	return nil, ctx.Err()
}

// cutRecord removes a line from block, or the several lines of a header whose quoted cells have line breaks.
func cutRecord(block *textblock.Block) (text []byte, number int) {
	text, number = block.Cut()
	for joined, rest := text, *block; bytes.Count(joined, []byte{'"'})%2 == 1 && rest.Line < number+maxHeaders; {
		next, _ := rest.Cut()
		if _, isComment := comment(text); isComment || numeral.Match(next) {
			break
		}
		if joined = slices.Concat(joined, []byte{' '}, next); bytes.Count(joined, []byte{'"'})%2 == 0 &&
			len(headers(Line{Text: string(joined)})) > 0 {
			text, *block = joined, rest
		}
	}
	return text, number
}

// start reports whether a line is the first row, and if so sets the separator and the columns.
func (t *Table) start(line []byte, candidates []header, known []Column) bool {
	for _, h := range candidates {
		if t.separator = h.separatorOf(line); t.separator != 0 {
			t.Header, t.Columns = h.Line, h.columns
			return true
		}
	}
	unnamed := []Column{{Role: Other}}
	if Coordinates(known) >= 2 {
		if t.separator = (header{columns: known}).separatorOf(line); t.separator != 0 {
			t.Columns = slices.Repeat(unnamed, len(known))
			return true
		}
	}
	for _, separator := range separators {
		cells := filled(split(nil, tidy(line), separator))
		indent := max(slices.IndexFunc(cells, isFilled), 0)
		// Tabs count as blanks here, since people line up numbers with them.
		if separator != '\t' && len(cells)-indent >= 2 &&
			!slices.ContainsFunc(cells[indent:], func(c cell) bool { return !isNumber(c) }) {
			t.separator, t.indent, t.Columns = separator, indent, slices.Repeat(unnamed, len(cells)-indent)
			return true
		}
	}
	return false
}

func (t *Table) checkCount(rows int) error {
	if stated, _ := strconv.Atoi(t.count.Text); t.count.Number != 0 && stated != rows {
		return t.Errorf(t.count.Number, "the count says %d rows, but %d follow", stated, rows)
	}
	return nil
}
