package output

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/atomicfile"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/writer"
)

// A Kind starts one kind of output.
type Kind func(ctx context.Context, path string, options writer.Options) (io.Closer, error)

// Lines is the Kind that holds lines.
func Lines(ctx context.Context, path string, options writer.Options) (io.Closer, error) {
	return writer.Create(ctx, path, options)
}

// anyGrid is one that every format can hold.
func anyGrid() flow.Grid {
	axis := flow.Axis{N: 2, Spacing: 1}
	return flow.Grid{Axes: [3]flow.Axis{axis, axis, axis}}
}

// Scalar is the Kind that holds a value for each node.
func Scalar(ctx context.Context, path string, options writer.Options) (io.Closer, error) {
	return writer.CreateScalar(ctx, path, "", anyGrid(), options)
}

// Map is the Kind that holds a map.
func Map(ctx context.Context, path string, options writer.Options) (io.Closer, error) {
	return writer.CreateMap(ctx, path, new(anyGrid()), options)
}

// LinesOrScalar is the Kind of a merge, where only the shards can tell which it is. A map has no other formats.
func LinesOrScalar(ctx context.Context, path string, options writer.Options) (io.Closer, error) {
	file, err := Lines(ctx, path, options)
	if errors.Is(err, writer.ErrUnknownFormat) {
		if file, asScalar := Scalar(ctx, path, options); !errors.Is(asScalar, writer.ErrUnknownFormat) {
			return file, asScalar
		}
	}
	return file, err
}

// Plain is the Kind that holds any bytes.
func Plain(ctx context.Context, path string, _ writer.Options) (io.Closer, error) {
	return atomicfile.Create(ctx, path)
}

// Try starts each output and discards it, to refuse a bad one before any input is read.
func Try(ctx context.Context, create Kind, options writer.Options, paths ...string) error {
	try := func(path string, options writer.Options) error {
		file, err := create(ctx, path, options)
		if err != nil {
			return err
		}
		return file.Close()
	}
	plain := writer.Options{TempDir: options.TempDir, Threads: options.Threads}
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == Stream || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			continue // the reader of a FIFO would see it end
		}
		if err := try(path, plain); err != nil {
			return err
		}
		if options != plain {
			if err := try(path, options); err != nil {
				return usage.Mark(err) // only -view, -size or -range can be at fault
			}
		}
	}
	return nil
}
