package writer

import (
	"context"
	"errors"
	"io"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/csvfile"
)

// A File takes the lines of one trace, batch by batch. It is for one goroutine at a time.
type File struct {
	output
	encoder lineEncoder
	schema  *flow.Schema // of the first batch
}

// Create starts a file of lines: .csv, .npz, .vtp, .vtk, .out (OSUFlow), .png or .html. A device or a FIFO is
// written in place, as CSV unless its name says otherwise. A path that cannot be written is refused here,
// before any work is done. The end of ctx makes Write and Commit fail.
func Create(ctx context.Context, path string, opts Options) (*File, error) {
	format, err := pick(path, func(f format) bool { return f.lines != nil })
	if err != nil {
		return nil, err
	}
	f := &File{}
	if f.output, err = createOutput(ctx, path); err != nil {
		return nil, err
	}
	if f.encoder, err = format.lines(f, opts); err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}

// NewCSV returns a File that writes CSV to w as the batches come. It never closes w.
func NewCSV(ctx context.Context, w io.Writer, opts Options) *File {
	return &File{output: output{ctx: ctx, w: w}, encoder: csvfile.NewLines(w, opts.Threads)}
}

// Write adds a batch, and keeps no reference to its arrays. A file needs at least one batch, which may hold no lines.
func (f *File) Write(lines *flow.Lines) error {
	return f.do(func() error {
		if f.schema == nil {
			f.schema = lines.Schema
		}
		return f.encoder.Write(f.ctx, lines)
	})
}

// Commit completes the file, puts it in place and closes it. After a failed Write it returns that error.
func (f *File) Commit() error { return Commit(f) }

// Close discards the file, unless it was committed. It may be called more than once, so defer it.
func (f *File) Close() error { return f.close() }

func (f *File) complete() error {
	if f.schema == nil {
		return errors.New("no batch of lines was written")
	}
	return f.encoder.Finish(f.ctx)
}
