package writer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/atomicfile"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/csvfile"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// A File takes the lines of one trace, batch by batch. It is for one goroutine at a time.
type File struct {
	output
	encoder lineEncoder
	threads int
	schema  *flow.Schema        // of the first batch
	points  int64               // that are expected
	draft   *atomicfile.Scratch // for a binary format that goes to a device
	behind  *flow.Backdrop      // replaces that of the schema
	durable bool                // the data must be on the disk before the file appears
}

// Create starts a file of lines: .csv, .npz, .nc (CF trajectories), .vtp, .vtk, .out (OSUFlow), .png or .html.
// A device or a FIFO is written in place, as CSV unless its name says otherwise. A path that cannot be written is
// refused here, before any work is done. The end of ctx makes Write and Commit fail.
//
// Lines on a spherical or a cylindrical grid keep its coordinates in .csv, .npz and .nc, and are Cartesian elsewhere.
func Create(ctx context.Context, path string, opts Options) (*File, error) {
	format, err := pick(path, func(f format) bool {
		return f.lines != nil && (opts.Shard == nil || slices.Contains(f.extensions, ".npz"))
	})
	if opts.Shard != nil && errors.Is(err, ErrUnknownFormat) {
		return nil, fmt.Errorf("cannot write %s: %w for a shard, which is an .npz; merging makes the others",
			path, ErrUnknownFormat)
	}
	if err != nil {
		return nil, err
	}
	if opts.Shard != nil && opts.Keep != "" {
		return nil, fmt.Errorf("cannot write %s with only some arrays: a shard needs all, until it is merged", path)
	}
	f := &File{threads: opts.Threads}
	if f.output, err = createOutput(ctx, path); err != nil {
		return nil, err
	}
	encoder, err := format.lines(f, opts)
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	f.encoder = encoder
	return f, nil
}

// binary returns what a format needs whose header is filled in last. It also tries the temporary folder.
func (f *File) binary(opts Options) (stream.Target, column.Config, error) {
	config := column.Config{
		TempDir: cmp.Or(opts.TempDir, f.file.Folder()), Threads: opts.Threads,
		Lines: opts.Lines, Points: &f.points, Keep: column.Select(opts.Keep),
	}
	if !f.file.InPlace() && opts.TempDir == "" {
		return f.file, config, nil
	}
	scratch, err := atomicfile.NewScratch(config.TempDir)
	if err != nil {
		return nil, config, err
	}
	if !f.file.InPlace() {
		return f.file, config, scratch.Close()
	}
	f.draft = scratch
	return scratch, config, nil
}

// NewCSV returns a File that writes CSV to w as the batches come. It never closes w.
func NewCSV(ctx context.Context, w io.Writer, opts Options) *File {
	encoder := csvfile.NewLines(w, opts.Threads, column.Select(opts.Keep))
	return &File{output: output{ctx: ctx, w: w}, encoder: encoder, threads: opts.Threads}
}

// Expect says how many points will be written in all. It changes no byte, but the arrays of an .npz, .nc or .vtp
// then go straight to their places, and the file fails if the number was wrong. After the first Write it does nothing.
func (f *File) Expect(points int64) {
	if f != nil && f.schema == nil {
		f.points = max(points, 0)
	}
}

// Write adds a batch, and keeps no reference to its arrays. A file needs at least one batch, which may hold no lines.
func (f *File) Write(lines *flow.Lines) error {
	return f.base().do(func() error {
		if err := checkBatch(lines, f.schema, f.threads); err != nil {
			return fmt.Errorf("cannot write the batch of lines: %w", err)
		}
		f.schema = cmp.Or(f.schema, lines.Schema)
		return f.encoder.Write(f.ctx, lines)
	})
}

// SetBackdrop gives a picture, a page or a shard what lies behind the lines, in place of their schema's.
// It must come before Commit. Other files have no place for it.
func (f *File) SetBackdrop(backdrop flow.Backdrop) {
	if f != nil {
		f.behind = &backdrop
	}
}

// Commit completes the file, puts it in place and closes it. After a failed Write it returns that error.
func (f *File) Commit() error { return Commit(f) }

// Close discards the file, unless it was committed. It may be called more than once, so defer it.
func (f *File) Close() error {
	if f == nil {
		return errNotCreated
	}
	if f.encoder != nil {
		f.encoder.Close()
	}
	if f.draft != nil {
		_ = f.draft.Close() // its contents no longer matter
	}
	f.encoder, f.draft = nil, nil
	return f.close()
}

func (f *File) base() *output {
	if f == nil {
		return &output{}
	}
	return &f.output
}

func (f *File) complete() error {
	if f.schema == nil {
		return errors.New("no batch of lines was written")
	}
	if encoder, ok := f.encoder.(backdropTaker); ok && f.behind != nil {
		encoder.SetBackdrop(*f.behind)
	}
	if err := f.encoder.Finish(f.ctx); err != nil {
		return err
	}
	switch {
	case f.draft != nil:
		info, err := f.draft.Stat()
		if err != nil {
			return err
		}
		return stream.Copy(f.ctx, f.w, f.draft.File, info.Size())
	case f.durable:
		return f.file.Sync()
	}
	return nil
}
