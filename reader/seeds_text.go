package reader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/table"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// A seedTable is a table whose rows are seeds.
type seedTable struct {
	*table.Table
	*seedReader
	at [table.Other]int // the column that has each role, or -1
	// These convert the coordinates to the volume's units. 9 / 1000 is 0.009, and 9 × 0.001 may lie outside.
	times, over [3]float64
	latitudes   bool // stand for the colatitudes of a spherical grid
	release     func(*table.Row, int) (float64, error)
}

func (s *seedReader) decodeText(ctx context.Context, name string, r io.Reader) (*flow.SeedList, error) {
	opened, err := table.Open(ctx, name, r, nil)
	if err != nil {
		return nil, err
	}
	t := &seedTable{Table: opened, seedReader: s, release: (*table.Row).Finite}
	table.UsePolar(t.Columns, s.coords())
	t.times, t.over = [3]float64{1, 1, 1}, [3]float64{1, 1, 1}
	if err = t.findColumns(); err == nil && s.volume != nil {
		err = t.fit()
	}
	if err != nil {
		return nil, err
	}
	parts, err := table.Map(ctx, t.Table, func(rows int) (*flow.SeedList, func(*table.Row) error) {
		part := &flow.SeedList{Points: make([]r3.Vector, 0, rows)}
		return part, func(row *table.Row) error { return t.add(part, row) }
	})
	if err != nil {
		return nil, err
	}
	seeds, errs := &flow.SeedList{Planar: t.at[table.Z] < 0}, [4]error{}
	seeds.Points, errs[0] = textblock.Join(parts, func(p *flow.SeedList) *[]r3.Vector { return &p.Points })
	seeds.IDs, errs[1] = textblock.Join(parts, func(p *flow.SeedList) *[]int64 { return &p.IDs })
	seeds.Steps, errs[2] = textblock.Join(parts, func(p *flow.SeedList) *[]int32 { return &p.Steps })
	seeds.Release, errs[3] = textblock.Join(parts, func(p *flow.SeedList) *[]float64 { return &p.Release })
	if err := errors.Join(errs[:]...); err != nil {
		return nil, fmt.Errorf("%s: the seeds do not fit: %w", name, err)
	}
	if t.isParaViews() {
		s.fromCartesian(seeds.Points)
	}
	return seeds, nil
}

func (t *seedTable) findColumns() (err error) {
	line, named := t.Header.Number, table.Coordinates(t.Columns)
	switch unknown := slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Role == table.Other }); {
	case line == 0 && len(t.Columns) > 3:
		return t.Errorf(t.First.Line, "the line has %d numbers, and no header says which are x, y and z; "+
			"add one, such as id,x,y,z", len(t.Columns))
	case line == 0:
		for a := range t.Columns {
			t.Columns[a].Role, t.Columns[a].Name = table.Role(a), table.Role(a).String()
		}
		err = t.checkOrder()
	case named < 2:
		return t.Errorf(line, "the header %q does not say which columns are x, y and z; "+
			"name them so, or put # before the line", textblock.Clip([]byte(t.Header.Text)))
	case t.Header.Comment && len(t.Columns) == 3 && unknown: // such as "# x z plane"
		return t.Errorf(line, "this comment may or may not name the columns; put a header without # above the seeds")
	}
	for role := range table.Other {
		var doubt error
		if t.at[role], doubt = table.Find(t.Columns, role); doubt != nil && role != table.Time {
			return t.Errorf(line, "%w", doubt)
		}
	}
	return err
}

var letters = regexp.MustCompile(`\pL+`)

// checkOrder refuses columns with no header below words such as "lat/lon of the buoys".
func (t *seedTable) checkOrder() error {
	for _, line := range t.Above {
		var order []table.Role
		for _, word := range letters.FindAllString(line.Text, 40) {
			if role := table.ParseColumn(word).Role; role <= table.Z && !slices.Contains(order, role) {
				order = append(order, role)
			}
		}
		if len(order) == len(t.Columns) && !slices.IsSorted(order) {
			return t.Errorf(line.Number, "this line suggests that the columns are not in the order x, y, z; "+
				"put a header that names them above the seeds")
		}
	}
	return nil
}

func (t *seedTable) add(seeds *flow.SeedList, row *table.Row) (err error) {
	var point [3]float64
	for role, column := range t.at[:table.Time] {
		switch role := table.Role(role); {
		case column < 0 || err != nil:
		case role <= table.Z:
			point[role], err = row.Finite(column)
			point[role] = point[role] * t.times[role] / t.over[role]
		case role == table.Release:
			seeds.Release = append(seeds.Release, 0)
			seeds.Release[len(seeds.Points)], err = t.release(row, column)
		case role == table.ID:
			id, ok := whole(row, column)
			if seeds.IDs = append(seeds.IDs, id); !ok {
				err = row.IsNot(column, "an exact whole number of at most 64 bits")
			}
		default:
			steps, ok := whole(row, column)
			if seeds.Steps = append(seeds.Steps, int32(steps)); !ok || steps < 0 || steps > math.MaxInt32 {
				err = row.IsNot(column, fmt.Sprint("a whole number from 0 to ", math.MaxInt32))
			}
		}
	}
	seeds.Points = append(seeds.Points, t.placed(point))
	return err
}

// whole reads an integer. It may be spelled 7.0 or 7e+00, as NumPy does, where a float64 holds it exactly.
func whole(row *table.Row, column int) (int64, bool) {
	if value, ok := row.Number(column); ok && math.Abs(value) < 1<<53 {
		return int64(value), value == math.Floor(value)
	}
	value, err := strconv.ParseInt(string(row.Text(column)), 10, 64)
	return value, err == nil
}
