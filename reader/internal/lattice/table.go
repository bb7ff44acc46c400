package lattice

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/table"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// Table is text or CSV with a row for each node.
var Table = dataset.Format{
	Name: "table",
	Open: func(ctx context.Context, path string, hints dataset.Hints) (*dataset.Dataset, error) {
		return Open(ctx, path, hints, parseTable)
	},
}

// Named returns the columns that have these titles.
func Named(titles []string) (columns []table.Column) {
	for _, title := range titles {
		columns = append(columns, table.ParseColumn(title))
	}
	table.UsePolar(columns, "")
	return columns
}

func parseTable(ctx context.Context, path string, hints dataset.Hints) (rows *Rows, err error) {
	err = dataset.WithFile(path, func(file *os.File, _ int64) error {
		t, err := table.Open(ctx, path, file, Named(hints.Columns))
		if err != nil {
			return fmt.Errorf("%w; the file is text, and so was read as a table, whose columns -columns can name", err)
		}
		if err := nameColumns(t, hints.Columns); err != nil {
			return err
		}
		table.UsePolar(t.Columns, hints.Coords)
		rows, err = readRows(ctx, t)
		return err
	})
	return rows, err
}

// daVis is the first line of that program's older exports, which has units and no names.
var daVis = regexp.MustCompile(`^DaVis .*2D-vector[^"]*"[^"]*" "([^"]*)" "[^"]*" "([^"]*)" "[^"]*" "([^"]*)"`)

func nameColumns(t *table.Table, given []string) error {
	var stated []string
	if given != nil {
		stated = t.StatedUnits()
	}
	if t.Header.Number == 0 && len(t.Above) > 0 && len(t.Columns) == 4 {
		if unit := daVis.FindStringSubmatch(t.Above[0].Text); unit != nil {
			if stated = append(unit[1:], unit[3]); given == nil {
				given = []string{"x", "y", "u", "v"}
			}
		}
	}
	if given != nil && len(given) != len(t.Columns) {
		return t.Errorf(t.First.Line, "the row has %d columns, but -columns names %d", len(t.Columns), len(given))
	}
	for i, column := range Named(given) {
		column.Unit = cmp.Or(column.Unit, t.Columns[i].Unit, stated[i])
		t.Columns[i] = column
	}
	for i, column := range t.Columns {
		if column.Role <= table.Z && units.Parse(t.Unit).Dimension == units.Length && !table.IsAngle(column) {
			t.Columns[i].Unit = cmp.Or(column.Unit, t.Unit)
		}
	}
	if table.Coordinates(t.Columns) < 2 {
		return t.Errorf(t.First.Line, "this text has rows of %d numbers, but no header says which are x, y and z; "+
			"name them all, as in -columns x,y,u,v", len(t.Columns))
	}
	return nil
}

// missing is how programs write that a cell has no number.
var missing = regexp.MustCompile(`(?i)^(|-+|n/?a|#n/a|null|none|[-+]?nan.*|[-+]?1\.#(ind|qnan)\d*)$`)

// valueOfWord returns NaN for text that means neither true nor false, and whether it means anything.
func valueOfWord(text []byte) (float64, bool) {
	if truth, err := strconv.ParseBool(string(text)); err == nil {
		return map[bool]float64{true: 1}[truth], true
	}
	return math.NaN(), missing.Match(text)
}

// statedCount is in the comments of COMSOL and OpenFOAM.
var statedCount = regexp.MustCompile(`(^\s*Nodes:|POINT_DATA|FACE_DATA)\s+(\d+)\s*$`)

// A block is some rows in columns.
type block struct {
	values   [][]float64
	problems []error
	lines    []int32
}

func readRows(ctx context.Context, t *table.Table) (*Rows, error) {
	var clock units.Clock
	timeAt, _ := table.Find(t.Columns, table.Time)
	if timeAt >= 0 && units.IsDate(string(t.First.Text(timeAt))) {
		clock = units.Clock{Unit: "seconds", Epoch: string(t.First.Text(timeAt))}
		t.Columns[timeAt].Unit = "seconds since " + clock.Epoch
	}
	blocks, err := table.Map(ctx, t, func(rows int) (*block, func(*table.Row) error) {
		b := &block{values: make([][]float64, len(t.Columns)), problems: make([]error, len(t.Columns))}
		dates := map[string]float64{}
		return b, func(row *table.Row) error {
			b.lines = append(b.lines, int32(row.Line))
			for i := range b.values {
				value, ok := row.Number(i)
				if i == timeAt && clock.Epoch != "" {
					value, ok = secondsOf(clock, string(row.Text(i)), dates)
				}
				if !ok {
					if value, ok = valueOfWord(row.Text(i)); !ok && b.problems[i] == nil {
						b.problems[i] = row.IsNot(i, "a number")
					}
				}
				b.values[i] = append(slices.Grow(b.values[i], rows-len(b.values[i])), value)
			}
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	rows, err := join(t, blocks)
	if err != nil {
		return nil, t.Errorf(t.First.Line, "the rows do not fit: %w", err)
	}
	for _, line := range t.Above {
		if stated := statedCount.FindStringSubmatch(line.Text); stated != nil &&
			stated[2] != fmt.Sprint(len(rows.Lines)) {
			rows.Warnings = append(rows.Warnings, t.Errorf(line.Number,
				"%s rows are declared, but %d follow; the file may be cut short", stated[2], len(rows.Lines)).Error())
		}
	}
	for _, title := range t.Doubtful {
		rows.Warnings = append(rows.Warnings, t.Errorf(title.Number,
			"%q is taken as a title; mend it if it is a row, or else put # before it",
			textblock.Clip([]byte(title.Text))).Error())
	}
	rows.TakeTimes()
	return rows, nil
}

func secondsOf(clock units.Clock, date string, known map[string]float64) (float64, bool) {
	seconds, ok := known[date]
	if !ok {
		var err error
		if seconds, err = clock.Since(date); err != nil {
			return 0, false
		}
		known[strings.Clone(date)] = seconds
	}
	return seconds, true
}

func join(t *table.Table, blocks []*block) (rows *Rows, err error) {
	rows = new(Rows)
	if rows.Lines, err = textblock.Join(blocks, func(b *block) *[]int32 { return &b.lines }); err != nil {
		return nil, err
	}
	for i, named := range t.Columns {
		column := Column{Column: named}
		if column.Values, err = textblock.Join(blocks, func(b *block) *[]float64 { return &b.values[i] }); err != nil {
			return nil, err
		}
		for _, b := range blocks {
			column.Problem = cmp.Or(column.Problem, b.problems[i])
		}
		rows.Columns = append(rows.Columns, column)
	}
	return rows, nil
}
