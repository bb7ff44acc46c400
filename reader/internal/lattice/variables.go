package lattice

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/table"
)

// A variable is one column, or one for each snapshot.
type variable struct {
	dataset.Array
	columns []int
}

var (
	// timedName is COMSOL's "u @ t=0.5", and indexedName ParaView's "U:0" or OpenFOAM's "U_x".
	timedName   = regexp.MustCompile(`^(.*?)\s*@\s*(?:\d+: )?t=(\S+)$`)
	indexedName = regexp.MustCompile(`^(.+)[:_]([012xyz])$`)
	// flagName is that of a column in which a PIV program marks bad vectors, each program in its own way.
	flagName = regexp.MustCompile(`(?i)^(chc|flags?|mask|status|(is_?)?valid|vector.?type|type.?vector)$`)
)

func (c *content) gridOf(column *Column) flow.Grid {
	if column.AtCells {
		return c.cells
	}
	return c.grid
}

// variables describes the columns that are no coordinates.
func (c *content) variables(path string) (all []variable) {
	for i := range c.Columns {
		column := &c.Columns[i]
		if slices.Contains(c.coordinates[:], i) || column.Name == "" {
			continue
		}
		name, times := c.nameOf(column), c.Times
		if parts := timedName.FindStringSubmatch(name); parts != nil && c.Snapshots == nil {
			if time, err := strconv.ParseFloat(parts[2], 64); err == nil {
				name, times = parts[1], dataset.Times{Values: []float64{time}}
			}
		}
		at := slices.IndexFunc(all, func(v variable) bool { return v.Name == name && name != c.nameOf(column) })
		if at < 0 {
			at, all = len(all), append(all, variable{Array: c.describe(column, name, times)})
		} else {
			all[at].Times.Values = append(slices.Clip(all[at].Times.Values), times.Values...)
		}
		v := &all[at]
		if !units.Same(v.Unit, column.Unit) {
			v.Unsupported = fmt.Errorf("its times have the units %q and %q", v.Unit, column.Unit)
		}
		v.columns, v.Unsupported = append(v.columns, i), cmp.Or(v.Unsupported, column.Problem, c.conflict(path, column))
		if v.Unsupported == nil && len(v.columns) == 1 && !slices.ContainsFunc(column.Values, isNumber) {
			v.Warnings = []string{fmt.Sprintf("%s: the column %s has no number, so all nodes are missing", path, name)}
		}
		if row := slices.IndexFunc(column.Values, isSentinel); row >= 0 && v.Warnings == nil {
			v.Warnings = []string{fmt.Sprintf("%s: %s has the value %g, which is taken as it is; "+
				"write nan if it marks a missing one", path, name, column.Values[row])}
		}
	}
	return all
}

func isNumber(value float64) bool { return !math.IsNaN(value) }

func isSentinel(value float64) bool {
	return math.Abs(value) >= 9e19 || value == -999 ||
		slices.Contains([]float64{9999, 99999, 999.9, 999.99, 9999.9}, math.Abs(value))
}

// nameOf tells "U pix" from "U [m/s]": of columns with one name, that in a unit of speed keeps it.
func (c *content) nameOf(column *Column) string {
	isSpeed := func(column *Column) bool { return units.ParseRate(column.Unit).Dimension == units.Length }
	for i := range c.Columns {
		if other := &c.Columns[i]; other.Name == column.Name && other != column &&
			(isSpeed(other) || !isSpeed(column)) {
			return column.Title
		}
	}
	return column.Name
}

func (c *content) describe(column *Column, name string, times dataset.Times) dataset.Array {
	array := dataset.Array{
		Name: name, Components: 1, Type: "text", Unit: column.Unit, Times: times,
		Grid: c.gridOf(column), Cells: column.AtCells, Labels: c.labels, Auxiliary: column.Role != table.Other,
	}
	if parts := indexedName.FindStringSubmatch(name); parts != nil {
		array.Aliases = []string{parts[1] + "/" + strings.NewReplacer("0", "x", "1", "y", "2", "z").Replace(parts[2])}
	}
	return array
}

// conflict returns an error if two rows give one node or cell different values in a column.
func (c *content) conflict(path string, column *Column) error {
	repeats, line := c.repeats, func(row int32) int { return int(c.Lines[row]) }
	if column.AtCells {
		repeats, line = c.cellRepeats, func(cell int32) int { return int(c.Lines[c.Cells[cell][0]]) }
	}
	for _, twins := range repeats {
		if a, b := column.Values[twins[0]], column.Values[twins[1]]; !column.agrees(twins[0], twins[1]) {
			return dataset.AtLine(path, line(twins[1]), "%s is %g here and %g on line %d, at the same place; "+
				"a column that sets such rows apart must be named x, y, z or time", column.Name, b, a, line(twins[0]))
		}
	}
	return nil
}

// markMissing applies the marks of missing values whose meaning is certain: TSI's number, and VTK's column.
func (r *Rows) markMissing() {
	valid := slices.IndexFunc(r.Columns, func(c Column) bool { return c.Name == "vtkValidPointMask" && !c.AtCells })
	for i, column := range r.Columns {
		if flagName.MatchString(column.Name) {
			r.Notes = append(r.Notes, "the column "+column.Name+" masks nothing, as programs differ in what it means")
		}
		if column.Role != table.Other || i == valid {
			continue
		}
		for row, value := range column.Values {
			if math.Abs(value) == 9.99e9 || valid >= 0 && !column.AtCells && r.Columns[valid].Values[row] == 0 {
				column.Values[row] = math.NaN()
			} else if size := math.Abs(value); size > r.Columns[i].largest && size < 9e19 {
				r.Columns[i].largest = size
			}
		}
	}
}
