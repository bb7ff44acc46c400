package writer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/npz"
)

// An Array is one array of an .npz of lines, in memory.
type Array struct {
	Name string
	// Type is that of the values, as NumPy spells it: "<f4".
	Type string
	// Width is the number of values in a row, and Per says what has one: each "point" or each "line".
	// It is empty for the offsets.
	Width int
	Per   string
	// Labels, if set, name the values, which are their indices.
	Labels []string
	Data   []byte
}

// A Gatherer joins batches of lines into the arrays that their .npz would have. It is for one goroutine at a time.
type Gatherer struct {
	// Keep and Threads are as in [Options].
	Keep    string
	Threads int
	// Grow returns memory of this size that starts with the bytes of data, which is nil or came from Grow.
	// The default takes it from Go's heap.
	Grow func(data []byte, size int) ([]byte, error)

	schema  *flow.Schema
	columns []column.Column
	arrays  []Array
}

// bytesPerTask is the share of an array that one thread fills at a time: the best on 16 cores beside a GPU.
const bytesPerTask = 256 << 10

// Write adds a batch, and keeps no reference to its arrays.
func (g *Gatherer) Write(ctx context.Context, lines *flow.Lines) error {
	if g == nil {
		return errNotCreated
	}
	if err := checkBatch(lines, g.schema, g.Threads); err != nil {
		return fmt.Errorf("cannot take the batch of lines: %w", err)
	}
	if g.schema == nil {
		if err := g.start(lines.Schema); err != nil {
			return err
		}
	}
	var tasks []func()
	for i, c := range g.columns {
		size, fill := c.Next(lines)
		dst, err := g.extend(&g.arrays[i], size)
		if err != nil {
			return err
		}
		for from := 0; from < size; from += bytesPerTask {
			tasks = append(tasks, func() { fill(dst, from, min(from+bytesPerTask, size)) })
		}
	}
	threads := min(parallel.Threads(g.Threads), 1+lines.Points.Len()>>15)
	return parallel.For(ctx, threads, len(tasks), 1, func(i, _ int) error {
		tasks[i]()
		return nil
	})
}

func (g *Gatherer) start(schema *flow.Schema) error {
	layout, keep := npz.NewLayout(schema, schema.Faces), column.Select(g.Keep)
	if err := keep.Check("result", column.NamesOf(layout.Columns())); err != nil {
		return err
	}
	g.schema, g.columns = schema, keep.Of(layout.Columns())
	g.arrays = slices.DeleteFunc(emptyArrays(layout, schema), func(array Array) bool { return !keep.Has(array.Name) })
	return nil
}

// emptyArrays describes the layout's columns.
func emptyArrays(layout npz.Layout, schema *flow.Schema) (arrays []Array) {
	labels := map[string][]string{}
	for _, legend := range column.Legends(schema, schema.Faces) {
		labels[legend.Name] = legend.Texts
	}
	for i, c := range layout.Columns() {
		array := Array{Name: c.Name, Type: npz.Descr(c.Type), Width: c.Width}
		if i < len(layout.PerPoint) {
			array.Per = "point"
		} else if i > len(layout.PerPoint) {
			array.Per, array.Labels = "line", labels[c.Name+"_names"]
		}
		arrays = append(arrays, array)
	}
	return arrays
}

// extend adds so many bytes to an array, and returns them.
func (g *Gatherer) extend(array *Array, bytes int) ([]byte, error) {
	held := len(array.Data)
	if g.Grow == nil {
		array.Data = slices.Grow(array.Data, bytes)[:held+bytes]
	} else if grown, err := g.Grow(array.Data, held+bytes); err == nil {
		array.Data = grown
	} else {
		return nil, err
	}
	return array.Data[held:], nil
}

// Take returns what has been gathered, even after an error, and starts anew.
func (g *Gatherer) Take() (arrays []Array) {
	if g != nil {
		arrays, g.schema, g.columns, g.arrays = g.arrays, nil, nil, nil
	}
	return arrays
}

// LinesOf is the reverse of a [Gatherer]. It needs each Name, Type and Data, which must be aligned.
// It copies only the crossings of a section.
func LinesOf(schema *flow.Schema, arrays []Array) (*flow.Lines, error) {
	if schema == nil {
		return nil, errors.New("lines need a schema")
	}
	if err := column.CheckSection(schema); err != nil {
		return nil, err
	}
	layout, data := npz.NewLayout(schema, schema.Faces), map[string][]byte{}
	for _, want := range emptyArrays(layout, schema) {
		i := slices.IndexFunc(arrays, func(a Array) bool { return a.Name == want.Name && a.Type == want.Type })
		if i < 0 {
			return nil, fmt.Errorf("the lines need the array %q, of the type %s; -keep may have left it out",
				want.Name, want.Type)
		}
		data[want.Name] = arrays[i].Data
	}
	lines := &flow.Lines{Schema: schema, Offsets: hostmem.View[int64](data["offsets"])}
	count := len(lines.Offsets) - 1
	for _, c := range layout.PerLine {
		if len(data[c.Name]) != count*c.RowSize() {
			return nil, fmt.Errorf("the array %q does not fit the offsets of %d lines", c.Name, count)
		}
	}
	var impossible error
	if line := layout.Assemble(lines, data); line >= 0 {
		impossible = fmt.Errorf("line %d is impossible", line)
	}
	if err := cmp.Or(impossible, checkBatch(lines, nil, 0)); err != nil {
		return nil, fmt.Errorf("the arrays are no lines: %w", err)
	}
	return lines, nil
}
