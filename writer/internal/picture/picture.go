// Package picture draws lines and scalars as PNG images.
package picture

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// The least and the greatest width and height of a picture, in pixels.
const (
	MinSize = 64
	MaxSize = 8192
)

// Options says how a picture looks. The zero value gives the defaults.
type Options struct {
	// Title is written above the picture.
	Title string
	// Color names an attribute, or is "t", "id", "stop" or "source".
	// The default is "speed" if the lines carry it, else "t".
	Color string
	// View is x, y, z, -x, +y, -z, iso, or "AZIMUTH,ELEVATION" in degrees. The default suits the domain.
	View string
	// Width and Height are in pixels, from MinSize to MaxSize. Zero chooses one that suits the domain.
	Width, Height int
}

// A Writer gathers lines and draws them when it is finished.
type Writer struct{}

// New returns a Writer, or an error if the options are bad. Nothing is written to w before Finish.
func New(_ io.Writer, opts Options) (*Writer, error) {
	if _, err := scene.ParseView(opts.View); err != nil {
		return nil, err
	}
	for _, size := range []int{opts.Width, opts.Height} {
		if size != 0 && (size < MinSize || size > MaxSize) {
			return nil, fmt.Errorf("a picture's sides must be %d to %d pixels, not %d", MinSize, MaxSize, size)
		}
	}
	return &Writer{}, nil
}

// Write adds a batch of lines.
func (*Writer) Write(*flow.Lines) error { return nil }

// Finish draws the picture and writes it.
func (*Writer) Finish(context.Context) error { return errors.ErrUnsupported }

// Scalar draws one value for each node of grid, x fastest, with NaN where there is none.
func Scalar(_ context.Context, _ io.Writer, _ flow.Grid, _ string, _ []float32, _ Options) error {
	return errors.ErrUnsupported
}
