package writer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/csvfile"
	"github.com/flowtrace/flowtrace/writer/internal/picture"
	"github.com/flowtrace/flowtrace/writer/internal/viewer"
)

// ErrUnknownFormat is wrapped by the error for a path whose extension names no format that suits the data.
var ErrUnknownFormat = errors.New("unknown format")

// A lineEncoder writes one format of lines. It gets at least one batch.
type lineEncoder interface {
	Write(ctx context.Context, lines *flow.Lines) error
	Finish(ctx context.Context) error
}

// A format is an extension, and what can be saved under it. Devices such as /dev/stdout get the first that fits.
type format struct {
	extension string
	lines     func(f *File, opts Options) (lineEncoder, error)
	scalar    func(ctx context.Context, w io.Writer, s scalar) error
}

var formats = []format{
	{extension: ".csv", lines: csvLines, scalar: csvScalar},
	{extension: ".png", lines: pngLines, scalar: pngScalar},
	{extension: ".html", lines: htmlLines},
}

// pick returns the format for path, among those that fit.
func pick(path string, fits func(format) bool) (format, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return format{}, fmt.Errorf("cannot write %s: it is a directory", path)
	}
	extension := strings.ToLower(filepath.Ext(path))
	device := extension == "" && err == nil && (!info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/"))
	var choices []string
	for _, f := range formats {
		if fits(f) {
			if device || f.extension == extension {
				return f, nil
			}
			choices = append(choices, f.extension)
		}
	}
	return format{}, fmt.Errorf("cannot write %s: %w; end the name in one of %s", path, ErrUnknownFormat, strings.Join(choices, " "))
}

func csvLines(f *File, opts Options) (lineEncoder, error) {
	return csvfile.NewLines(f.w, opts.Threads), nil
}

func csvScalar(ctx context.Context, w io.Writer, s scalar) error {
	return csvfile.WriteScalar(ctx, w, s.opts.Threads, s.grid, s.name, s.values)
}

// A gatherer keeps what it needs of each batch, and does its work at the end.
type gatherer interface {
	Write(lines *flow.Lines) error
	Finish(ctx context.Context) error
}

type gathered struct{ gatherer }

func (g gathered) Write(_ context.Context, lines *flow.Lines) error { return g.gatherer.Write(lines) }

func pngLines(f *File, opts Options) (lineEncoder, error) {
	w, err := picture.New(f.w, opts.picture())
	return gathered{w}, err
}

func pngScalar(ctx context.Context, w io.Writer, s scalar) error {
	return picture.Scalar(ctx, w, s.grid, s.name, s.values, s.opts.picture())
}

func htmlLines(f *File, opts Options) (lineEncoder, error) {
	w, err := viewer.New(f.w, opts.page())
	return gathered{w}, err
}
