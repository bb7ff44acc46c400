package table

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// A Row has a cell for each of the table's columns.
type Row struct {
	// Line is its number in the text.
	Line int

	table *Table
	cells []cell
	marks [4]int // for each decimal mark, the first line of the block that has it
	count int    // of the block's rows so far
}

// Text returns a cell, which is valid as long as the row.
func (r *Row) Text(column int) []byte { return r.cells[column].text }

// Number returns the value of a cell, if it has one. That need not be finite.
func (r *Row) Number(column int) (float64, bool) {
	c := &r.cells[column]
	if c.plain && r.marks[pointMark] != 0 {
		return c.value, true
	}
	value, kind, ok := c.value, noMark, true
	if !c.plain {
		value, kind, ok = number(c.text)
	} else if bytes.IndexByte(c.text, '.') >= 0 {
		kind = pointMark
	}
	if ok && r.marks[kind] == 0 {
		r.marks[kind] = r.Line
	}
	return value, ok
}

// Finite returns the value of a cell that must have one.
func (r *Row) Finite(column int) (float64, error) {
	value, ok := r.Number(column)
	if !ok || !(math.Abs(value) <= math.MaxFloat64) {
		return 0, r.IsNot(column, "a finite number")
	}
	return value, nil
}

// IsNot returns an error which says that a cell is not what is wanted.
func (r *Row) IsNot(column int, wanted string) error {
	return r.table.Errorf(r.Line, "%s is %q, which is not %s",
		cmp.Or(r.table.Columns[column].Name, fmt.Sprint("column ", column+1)), textblock.Clip(r.Text(column)), wanted)
}

// Map reads the rows on all processors, and returns a part for each block of them, in order.
// For a block of at most so many rows, start makes a part, and the function that adds a row to it.
func Map[P any](ctx context.Context, t *Table, start func(rows int) (P, func(*Row) error)) ([]P, error) {
	type block struct {
		part P
		last Row
	}
	blocks, err := textblock.Map(ctx, t.Reader, func(text textblock.Block) (block, error) {
		part, add := start(min(bytes.Count(text.Text, []byte{'\n'}), len(text.Text)/len(t.Columns)) + 1)
		row, err := t.readBlock(text, add)
		return block{part, Row{marks: row.marks, count: row.count}}, err
	})
	if err != nil {
		return nil, err
	}
	var all Row
	parts := make([]P, len(blocks))
	for i, b := range blocks {
		parts[i], all.count = b.part, all.count+b.last.count
		for kind, line := range b.last.marks {
			all.marks[kind] = cmp.Or(all.marks[kind], line)
		}
	}
	return parts, cmp.Or(t.checkMarks(all.marks), t.checkCount(all.count))
}

// summary labels a row that a spreadsheet adds below a table.
var summary = regexp.MustCompile(`(?i)^((grand )?totals?|sum|average)$`)

func (t *Table) readBlock(block textblock.Block, add func(*Row) error) (*Row, error) {
	row := &Row{table: t}
	var cells []cell
	for len(block.Text) > 0 {
		var text []byte
		text, row.Line = block.Cut()
		// Files that were joined repeat their headers.
		text = bytes.TrimPrefix(text, []byte(textblock.ByteOrderMark))
		if isFiller(text) || string(text) == t.Header.Text || string(text) == t.units.Text {
			continue
		}
		var fits bool
		switch cells, fits = splitRow(cells, text, t.separator, t.indent+len(t.Columns)); {
		case !fits || slices.ContainsFunc(cells[:t.indent], isFilled):
			return row, t.Errorf(row.Line, "expected %d columns as on line %d, but %q %s", len(t.Columns),
				cmp.Or(t.Header.Number, t.First.Line), textblock.Clip(text), misfit(filled(cells)))
		case !cells[0].plain && t.Columns[0].Role == Other && summary.Match(cells[0].text):
			return row, t.Errorf(row.Line, "%q marks a summary; remove the row, or put # before it", cells[0].text)
		}
		row.cells, row.count = cells[t.indent:], row.count+1
		if err := add(row); err != nil {
			return row, err
		}
	}
	return row, nil
}

func misfit(cells []cell) string {
	switch {
	case cells == nil:
		return "leaves a quote open"
	case len(cells) > maxColumns:
		return fmt.Sprint("is past the limit of ", maxColumns)
	}
	return fmt.Sprint("has ", len(cells))
}

// checkMarks refuses a file in which a comma or a point might set thousands apart.
// Between semicolons a comma is the decimal mark by custom.
func (t *Table) checkMarks(first [4]int) error {
	switch point, comma := first[pointMark], cmp.Or(first[commaMark], first[doubtfulComma]); {
	case point != 0 && comma != 0:
		return t.Errorf(max(point, comma), "line %d has a decimal point and line %d a decimal comma, so one may set "+
			"thousands apart; use one decimal mark, and no other", point, comma)
	case comma != 0 && first[commaMark] == 0 && t.separator != ';':
		return t.Errorf(comma, "a comma before three digits may be a decimal mark or set thousands apart; "+
			"use decimal points, or semicolons between the columns")
	}
	return nil
}
