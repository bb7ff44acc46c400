package lattice

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/table"
)

// Rows are the content of a file.
type Rows struct {
	Columns []Column
	// Lines has the line of the file on which each row starts.
	Lines []int32
	// Snapshots has each row's index in Times. It is nil for one snapshot.
	Snapshots []int32
	Times     dataset.Times
	// Cells has, for the columns that have a value for each cell, the rows at two opposite corners of each.
	Cells [][2]int32
	// Whole says that the rows make blocks with no holes, so that each should have its neighbours.
	Whole bool
	// Zones has the dimensions of those blocks, whose rows follow each other with the first index fastest.
	Zones           [][3]int
	Notes, Warnings []string
}

// A Column has a value for each row or cell, which is NaN if it is missing.
type Column struct {
	table.Column
	Values  []float64
	AtCells bool
	// largest is the greatest finite magnitude among the values, once they are placed.
	largest float64
	// Problem says why the column cannot be used, and names the file.
	Problem error
}

// TakeTimes makes snapshots of a column of times, if it has one value, or some node comes again at another.
// Otherwise it is a value like any other, such as the time that the fluid took to get there.
func (r *Rows) TakeTimes() {
	index, _ := table.Find(r.named(), table.Time)
	if index < 0 || r.Columns[index].AtCells {
		return
	}
	times := r.Columns[index].Values
	if slices.ContainsFunc(times, math.IsNaN) {
		return
	}
	distinct, first, again := newRuler(times), map[[3]float64]float64{}, false
	for row := 0; row < len(times) && !again && len(distinct.values) > 1; row++ {
		var point [3]float64
		for _, column := range r.Columns {
			if column.Role <= table.Z && !column.AtCells {
				point[column.Role] = column.Values[row]
			}
		}
		earlier, seen := first[point]
		first[point], again = times[row], seen && earlier != times[row]
	}
	if again {
		r.Snapshots = distinct.rank
	}
	if again || len(distinct.values) == 1 {
		r.Times = dataset.Times{Values: distinct.values, Unit: r.Columns[index].Unit}
		r.Columns = slices.Delete(r.Columns, index, index+1)
	}
}

func (r *Rows) named() []table.Column {
	columns := make([]table.Column, len(r.Columns))
	for i, column := range r.Columns {
		columns[i] = column.Column
	}
	return columns
}

// agrees reports whether two values are the same, but for the rounding of programs that write a node twice.
func (c *Column) agrees(i, j int32) bool {
	a, b := c.Values[i], c.Values[j]
	return !(math.Abs(a-b) > c.largest/1000) && math.IsNaN(a) == math.IsNaN(b)
}

// A Parser reads a whole file.
type Parser func(ctx context.Context, path string, hints dataset.Hints) (*Rows, error)

// content is rows in their places.
type content struct {
	*Rows
	*lattice
}

// Open reads a file, all of which it takes to know the grid. Of the files of a series it holds on to none.
func Open(ctx context.Context, path string, hints dataset.Hints, parse Parser) (*dataset.Dataset, error) {
	var mutex sync.Mutex
	var last weak.Pointer[content]
	load := func(ctx context.Context) (c *content, err error) {
		mutex.Lock()
		defer mutex.Unlock()
		if c = last.Value(); c != nil {
			return c, nil
		}
		c = new(content)
		if c.Rows, err = parse(ctx, path, hints); err == nil {
			c.lattice, err = find(ctx, path, c.Rows, hints.Blocks)
		}
		if err != nil {
			return nil, err
		}
		last = weak.Make(c)
		return c, nil
	}
	first, err := load(ctx)
	if err != nil {
		return nil, err
	}
	set := &dataset.Dataset{Notes: first.Notes, Warnings: first.Warnings}
	held := first
	if hints.Several {
		held = nil
	}
	for _, found := range first.variables(path) {
		columns, dims := found.columns, found.Grid.Dims()
		found.Sequential = hints.Several
		found.Read = func(ctx context.Context, snapshot int, dst dataset.Target) error {
			c, err := load(ctx)
			runtime.KeepAlive(held)
			if err = cmp.Or(err, ctx.Err()); err == nil {
				err = c.read(path, columns[min(snapshot, len(columns)-1)], dims, snapshot, dst)
			}
			return err
		}
		if first.block != nil {
			if err := first.block.Place(&found.Array); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
		set.Arrays = append(set.Arrays, found.Array)
	}
	return set, nil
}

// entries returns, for each node or cell of a snapshot, where a column has its value, plus 1, or else 0.
func (c *content) entries(column *Column, snapshot int) []int32 {
	all, size := c.rowAt, c.grid.Box().Len()
	if column.AtCells {
		all, size = c.cellAt, c.cells.Box().Len()
	}
	if c.Snapshots == nil {
		return all
	}
	return all[snapshot*size:][:size]
}

func (c *content) read(path string, index int, dims [3]int, snapshot int, dst dataset.Target) error {
	if index >= len(c.Columns) || c.gridOf(&c.Columns[index]).Dims() != dims ||
		c.Snapshots != nil && snapshot >= c.Times.Len() {
		return fmt.Errorf("%s: the file has changed since it was opened", path)
	}
	column, to := &c.Columns[index], 0
	entries := c.entries(column, snapshot)
	for k := dst.Box.Min[2]; k < dst.Box.Max[2]; k++ {
		for j := dst.Box.Min[1]; j < dst.Box.Max[1]; j++ {
			for _, entry := range entries[(k*dims[1]+j)*dims[0]:][dst.Box.Min[0]:dst.Box.Max[0]] {
				if dst.Values[to] = float32(math.NaN()); entry > 0 {
					dst.Values[to] = dst.Narrow(column.Values[entry-1])
				}
				to += dst.Stride
			}
		}
	}
	return nil
}
