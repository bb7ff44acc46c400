package lattice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/loose"
	"github.com/flowtrace/flowtrace/reader/internal/table"
)

// mostNodesPerRow bounds the memory for a lattice that few rows fill, such as one round a thin vessel.
const mostNodesPerRow = 200

// A lattice is where rows lie.
type lattice struct {
	grid, cells flow.Grid
	// block is set for a curvilinear zone, and places the arrays. Grid and cells then only count.
	block  *dataset.Block
	labels [3]dataset.Label
	// coordinates has the column of each axis, or -1.
	coordinates [3]int
	// rowAt and cellAt have, by snapshot and then by Box.Index, the row or cell that is there, plus 1, or else 0.
	rowAt, cellAt []int32
	// repeats has the pairs of rows that lie at one node, and cellRepeats those of cells that lie alike.
	repeats, cellRepeats [][2]int32
}

// A finder looks for the lattice of some rows.
type finder struct {
	*Rows
	lattice
	path      string
	rulers    [3]ruler
	divisions [3]division
}

func find(ctx context.Context, path string, rows *Rows, blocks *dataset.Blocks) (*lattice, error) {
	f := finder{Rows: rows, path: path}
	if err := f.findCoordinates(); err != nil {
		return nil, err
	}
	f.markMissing()
	zone, misfit := f.curvedZone(blocks)
	if zone != nil && zone.block.Folded() == 0 && zone.block.Bent() {
		return zone, nil
	}
	// A lattice needs no order, and so it is right even if the header has I and J swapped.
	notes, warnings := f.Notes, f.Warnings
	err := f.findLattice(ctx)
	switch scattered := errors.Is(err, errors.ErrUnsupported); {
	case scattered && zone != nil:
		f.Notes, f.Warnings = notes, warnings
		return zone, nil
	case scattered:
		return nil, cmp.Or(misfit, err)
	}
	return &f.lattice, err
}

func (f *finder) findLattice(ctx context.Context) error {
	for a := range f.rulers {
		values := f.coordinate(a)
		if a == 0 && table.IsAngle(table.Column{Name: f.labels[a].Name}) {
			joinAcrossSeam(values)
		}
		f.rulers[a] = newRuler(values)
		f.rulers[a].digit = f.rulers[a].lastDigit()
	}
	size := max(f.rulers[0].extent(), f.rulers[1].extent(), f.rulers[2].extent())
	var choices [3][]division
	for a, r := range f.rulers {
		for _, tolerance := range r.tolerances(size) {
			if d, ok := r.divide(tolerance); ok {
				choices[a] = append(choices[a], d)
			}
		}
	}
	// Rounding has set values apart only if no two rows that differ meet once they are joined.
	for choice := range len(choices[0]) * len(choices[1]) * len(choices[2]) {
		for a := range choices {
			f.divisions[a], choice = choices[a][choice%len(choices[a])], choice/len(choices[a])
		}
		if fits, err := f.fill(); cmp.Or(ctx.Err(), err) != nil {
			return cmp.Or(ctx.Err(), err)
		} else if fits {
			return f.complete()
		}
	}
	return f.scattered()
}

// coordinate returns each row's along an axis.
func (f *finder) coordinate(a int) []float64 {
	if f.coordinates[a] < 0 {
		return make([]float64, len(f.Lines))
	}
	return f.Columns[f.coordinates[a]].Values
}

func (f *finder) findCoordinates() (err error) {
	columns := f.named()
	if table.Coordinates(columns) < 2 {
		return fmt.Errorf("%s: no header says which columns are x, y and z; name them all, as in -columns x,y,u,v",
			f.path)
	}
	for a := range f.rulers {
		if f.coordinates[a], err = table.Find(columns, table.Role(a)); err != nil {
			return fmt.Errorf("%s: %w, or name them all with -columns", f.path, err)
		}
		if f.coordinates[a] < 0 {
			continue
		}
		column := f.Columns[f.coordinates[a]]
		bad := slices.IndexFunc(column.Values, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64/4) })
		switch {
		case column.Problem != nil:
			return column.Problem
		case column.AtCells:
			return dataset.Unsupported("%s: coordinates at the centres of cells are not supported", f.path)
		case bad >= 0:
			return dataset.AtLine(f.path, int(f.Lines[bad]), "%s is missing or not finite", column.Name)
		}
		f.labels[a] = dataset.Label{Name: column.Name, Unit: column.Unit}
	}
	return nil
}

func (f *finder) box() (box flow.Box) {
	for a, d := range f.divisions {
		box.Max[a] = len(d.coords)
	}
	return box
}

func (f *finder) node(row int32) (at [3]int) {
	for a := range at {
		at[a] = int(f.divisions[a].node[f.rulers[a].rank[row]])
	}
	return at
}

// index returns where a node of a row's snapshot comes among the boxes of all snapshots.
func (f *finder) index(box flow.Box, row int32, at [3]int) int {
	index := box.Index(at[0], at[1], at[2])
	if f.Snapshots != nil {
		index += int(f.Snapshots[row]) * box.Len()
	}
	return index
}

func (f *finder) snapshots() int {
	if f.Snapshots == nil {
		return 1
	}
	return f.Times.Len()
}

// fill puts the rows at their nodes. It fails if there are far more of those, or if rows meet that differ.
func (f *finder) fill() (fits bool, err error) {
	box := f.box()
	nodes := float64(box.Max[0]) * float64(box.Max[1]) * float64(box.Max[2]) * float64(f.snapshots())
	if nodes > mostNodesPerRow*float64(len(f.Lines)) {
		return false, nil
	}
	if f.rowAt, err = hostmem.Make[int32](int64(nodes)); err != nil {
		return false, fmt.Errorf("%s: %w", f.path, err)
	}
	f.repeats = nil
	for row := range int32(len(f.Lines)) {
		entry := &f.rowAt[f.index(box, row, f.node(row))]
		if earlier := *entry - 1; earlier < 0 {
			*entry = row + 1
		} else if f.repeats = append(f.repeats, [2]int32{earlier, row}); f.differ(earlier, row) {
			return false, nil
		}
	}
	return true, nil
}

// differ reports whether two rows have both other coordinates and other values. Rows that would make an axis flat
// always do, since nothing moves along that.
func (f *finder) differ(i, j int32) bool {
	var apart, flattened bool
	for a, r := range f.rulers {
		if r.rank[i] != r.rank[j] {
			apart, flattened = true, flattened || len(f.divisions[a].coords) == 1
		}
	}
	return flattened || apart && (f.Cells != nil ||
		slices.ContainsFunc(f.Columns, func(c Column) bool { return c.Role == table.Other && !c.agrees(i, j) }))
}

// strays counts the rows that lack a neighbour along some axis, and so are a corner of no whole cell, and those that
// have none at all, as in the coarse part of a refined grid.
func (f *finder) strays() (strays, loners int) {
	box := f.box()
	for row := range int32(len(f.Lines)) {
		at, lacking, having := f.node(row), false, false
		has := func(a, way int) bool {
			next := at
			next[a] += way
			return next[a] >= 0 && next[a] < box.Max[a] && f.rowAt[f.index(box, row, next)] > 0
		}
		for a, n := range box.Max {
			joined := has(a, -1) || has(a, 1)
			lacking, having = lacking || n > 1 && !joined, having || joined
		}
		if lacking {
			if strays++; !having {
				loners++
			}
		}
	}
	return strays, loners
}

func (f *finder) scattered() error {
	return dataset.Unsupported("%s: its %d points are scattered, or lie on a turned or curvilinear grid: "+
		"x, y and z take %d, %d and %d values. That is not supported; resample them to a lattice, "+
		"or give their order as a Tecplot zone does, with I, J and K",
		f.path, len(f.Lines), len(f.rulers[0].values), len(f.rulers[1].values), len(f.rulers[2].values))
}

// complete makes the grid of a lattice that is filled, and says what it lacks.
func (f *finder) complete() error {
	rows := len(f.Lines)
	strays, loners := f.strays()
	switch filled := rows - len(f.repeats); {
	case 2*strays > rows:
		return f.scattered()
	case 25*strays > rows && strays > 2, 500*loners > rows && loners > 2, f.Whole && strays > 0:
		f.Warnings = append(f.Warnings, fmt.Sprintf("%s: %d of the %d rows have no neighbours on the lattice, "+
			"so lines stop there; resample a refined or scattered grid first", f.path, strays, rows))
	case filled < len(f.rowAt):
		f.Notes = append(f.Notes, "nodes that have no row are missing")
	}
	for a, d := range f.divisions {
		f.grid.Axes[a] = d.axis(f.rulers[a])
		if axis := &f.grid.Axes[a]; a == 0 && axis.Coords == nil &&
			table.IsAngle(table.Column{Name: f.labels[a].Name}) &&
			math.Abs(float64(axis.N)*axis.Spacing-360) < min(f.rulers[a].digit, axis.Spacing/20) {
			axis.Spacing = 360 / float64(axis.N) // a globe, whose last longitude was rounded
		}
		f.cells.Axes[a] = dataset.CellAxis(f.grid.Axes[a])
		if f.labels[a].Down = loose.IsDepth(f.labels[a].Name, f.grid.Axes[a]); d.skipped != nil {
			f.Warnings = append(f.Warnings, fmt.Sprintf("%s: the lattice is even but for a gap at %s = %g, "+
				"where the nodes are taken to be missing; rows there settle this",
				f.path, f.labels[a].Name, d.skipped[0]))
		} else if wide := dataset.LoneGaps(d.coords, 2.5); wide != nil {
			f.Warnings = append(f.Warnings, fmt.Sprintf("%s: no row has %s between %g and %g, and values are "+
				"interpolated across that gap; a row of nan within it closes it",
				f.path, f.labels[a].Name, d.coords[wide[0]], d.coords[wide[0]+1]))
		}
	}
	return f.fillCells()
}

func (f *finder) fillCells() error {
	if f.Cells == nil {
		return nil
	}
	box := f.cells.Box()
	f.cellAt = make([]int32, box.Len()*f.snapshots())
	for cell, corners := range f.Cells {
		at, opposite := f.node(corners[0]), f.node(corners[1])
		for a := range at {
			if apart := max(at[a]-opposite[a], opposite[a]-at[a]); apart != min(f.grid.Axes[a].N-1, 1) {
				return f.scattered()
			}
			at[a] = min(at[a], opposite[a])
		}
		if entry := &f.cellAt[f.index(box, corners[0], at)]; *entry == 0 {
			*entry = int32(cell) + 1
		} else {
			f.cellRepeats = append(f.cellRepeats, [2]int32{*entry - 1, int32(cell)})
		}
	}
	return nil
}
