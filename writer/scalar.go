package writer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/flowtrace/flowtrace/flow"
)

type scalar struct {
	name   string
	grid   flow.Grid
	values []float32
	opts   Options
	behind flow.Backdrop
}

// A ScalarFile takes one value for each node of a grid, such as an FTLE field.
type ScalarFile struct {
	output
	scalar
	encode  scalarEncoder
	written bool
}

// CreateScalar starts a file for the scalar of this name: .csv, .vti, .vtr, .vts, .npy or .png. Like [Create], it
// refuses at once what could not be written later, which includes an uneven grid in a .vti, and a curved one in a .vtr.
func CreateScalar(ctx context.Context, path, name string, grid flow.Grid, opts Options) (*ScalarFile, error) {
	format, err := pick(path, func(f format) bool { return f.scalar != nil })
	if err != nil {
		return nil, err
	}
	if err := format.accepts(path, grid, opts); err != nil {
		return nil, err
	}
	f := &ScalarFile{scalar: scalar{name: name, grid: grid, opts: opts}, encode: format.scalar}
	if f.output, err = createOutput(ctx, path); err != nil {
		return nil, err
	}
	return f, nil
}

// NewScalarCSV returns a ScalarFile that writes CSV to w. It never closes w.
func NewScalarCSV(ctx context.Context, w io.Writer, name string, grid flow.Grid, opts Options) *ScalarFile {
	return &ScalarFile{
		output: output{ctx: ctx, w: w}, scalar: scalar{name: name, grid: grid, opts: opts}, encode: csvScalar,
	}
}

// SetBackdrop tells a picture why nodes have no value, and the units of their places. It must come before Write.
func (f *ScalarFile) SetBackdrop(backdrop flow.Backdrop) {
	if f != nil {
		f.behind = backdrop
	}
}

// Write writes all the values: one for each node, x fastest, and NaN where there is none. Call it once.
func (f *ScalarFile) Write(values []float32) error {
	return f.base().do(func() error {
		if err := f.grid.Validate(); err != nil {
			return err
		}
		switch nodes := f.grid.Box().Len(); {
		case f.written:
			return errors.New("the values were already written")
		case len(values) != nodes:
			return fmt.Errorf("the scalar %q has %d values for %d nodes", f.name, len(values), nodes)
		}
		f.written = true
		filled := f.scalar
		filled.name, filled.values = cmp.Or(f.name, "scalar"), values
		return f.encode(f.ctx, f.w, filled)
	})
}

// Commit puts the file in place and closes it. After a failed Write it returns that error.
func (f *ScalarFile) Commit() error { return Commit(f) }

// Close discards the file, unless it was committed. It may be called more than once, so defer it.
func (f *ScalarFile) Close() error {
	if f == nil {
		return errNotCreated
	}
	return f.close()
}

func (f *ScalarFile) base() *output {
	if f == nil {
		return &output{}
	}
	return &f.output
}

func (f *ScalarFile) complete() error {
	if !f.written {
		return errors.New("no values were written")
	}
	return nil
}
