package writer

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/flowtrace/flowtrace/flow"
)

// A MapFile takes the values of a map.
type MapFile struct {
	output
	path    string
	format  format
	opts    Options
	written bool
}

// CreateMap starts a file for a map whose seeds form this grid, or none if it is nil: .csv or .npz, and with a grid
// also .vti, .vtr, .vts, .npy or .png. The last two hold only the value that opts.Color names.
// Like [CreateScalar], it refuses at once a grid that could not be written later.
func CreateMap(ctx context.Context, path string, grid *flow.Grid, opts Options) (*MapFile, error) {
	format, err := pick(path, func(f format) bool { return f.mapped != nil })
	if err != nil {
		return nil, err
	}
	f := &MapFile{path: path, format: format, opts: opts}
	if err := f.accepts(grid); err != nil {
		return nil, err
	}
	if f.output, err = createOutput(ctx, path); err != nil {
		return nil, err
	}
	return f, nil
}

// NewMapCSV returns a MapFile that writes CSV to w. It never closes w.
func NewMapCSV(ctx context.Context, w io.Writer, opts Options) *MapFile {
	return &MapFile{output: output{ctx: ctx, w: w}, format: format{mapped: csvMap, scattered: true}, opts: opts}
}

func (f *MapFile) accepts(grid *flow.Grid) error {
	switch {
	case f.format.scattered:
		return nil
	case grid == nil:
		return fmt.Errorf("cannot write %s: %w for seeds that form no lattice; end the name in .csv or .npz, "+
			"or give -grid", f.path, ErrUnknownFormat)
	}
	return f.format.accepts(f.path, *grid, f.opts)
}

// Write writes the map. Call it once.
func (f *MapFile) Write(m *flow.Map) error {
	return f.base().do(func() error {
		if f.written {
			return errors.New("the map was already written")
		}
		if err := m.Validate(); err != nil {
			return err
		}
		if err := f.accepts(m.Grid); err != nil {
			return err
		}
		f.written = true
		return f.format.mapped(f.ctx, f.w, m, f.opts)
	})
}

// Commit puts the file in place and closes it. After a failed Write it returns that error.
func (f *MapFile) Commit() error { return Commit(f) }

// Close discards the file, unless it was committed. It may be called more than once, so defer it.
func (f *MapFile) Close() error {
	if f == nil {
		return errNotCreated
	}
	return f.close()
}

func (f *MapFile) base() *output {
	if f == nil {
		return &output{}
	}
	return &f.output
}

func (f *MapFile) complete() error {
	if !f.written {
		return errors.New("no map was written")
	}
	return nil
}
