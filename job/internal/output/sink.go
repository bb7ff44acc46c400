package output

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/writer"
)

// A Sink hands each batch of lines to several outputs.
type Sink struct {
	outputs []*lineOutput
	persist bool
}

type lineOutput struct {
	path string
	file *writer.File
	view View
}

// CreateSink starts the outputs for a number of lines. With a shard, those that end in .npz record it.
func (s *Set) CreateSink(ctx context.Context, lines int64, extras []string, shard *writer.Shard) (*Sink, error) {
	sink := &Sink{persist: s.Persist}
	for _, path := range s.Paths {
		options := s.Options
		options.Lines = lines
		if HasExtension(path, ".npz") {
			options.Shard = shard
		}
		// A section's picture does not show the speed, so it may have it if another output needs it.
		needed := extrasFor(path, options.Color, options.Shard != nil, false)
		isNeeded := func(name string) bool { return slices.Contains(needed, name) }
		o := &lineOutput{path: path, view: View{Hidden: slices.DeleteFunc(slices.Clone(extras), isNeeded)}}
		var err error
		if path == Stream {
			o.file = writer.NewCSV(ctx, stdout{s.Stdout}, options)
		} else if o.file, err = writer.Create(ctx, path, options); err != nil {
			sink.Close()
			return nil, err
		}
		sink.outputs = append(sink.outputs, o)
	}
	return sink, nil
}

// Expect tells the outputs how many points will come.
func (s *Sink) Expect(points int64) {
	for _, o := range s.outputs {
		o.file.Expect(points)
	}
}

// SetBackdrop gives the outputs what lies behind the lines.
func (s *Sink) SetBackdrop(backdrop flow.Backdrop) {
	for _, o := range s.outputs {
		o.file.SetBackdrop(backdrop)
	}
}

// Write drops an output whose reader has left, and goes on with the others.
func (s *Sink) Write(lines *flow.Lines) error {
	for _, o := range slices.Clone(s.outputs) {
		err := o.file.Write(o.view.Of(lines))
		if canDrop(err, s.persist || len(s.outputs) > 1) {
			_ = o.file.Close()
			s.outputs = slices.DeleteFunc(s.outputs, func(other *lineOutput) bool { return other == o })
		} else if errors.Is(err, usage.Err) && o.path != Stream {
			return fmt.Errorf("%s: %w; each output needs every name of -keep, and an attribute needs -attr",
				o.path, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Commit puts the files in place, with some others. A shard keeps the warnings.
func (s *Sink) Commit(warnings []string, files ...writer.Output) error {
	for _, o := range s.outputs {
		files = append(files, o.file)
		o.file.Warn(warnings)
	}
	return commitAll(files)
}

// Close discards the files, unless they were committed.
func (s *Sink) Close() {
	for _, o := range s.outputs {
		_ = o.file.Close()
	}
}
