// Package viewer writes lines as one HTML page that works offline.
package viewer

import (
	"context"
	"errors"
	"io"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// Options says how the page looks when it opens. The zero value gives the defaults.
type Options struct {
	// Title heads the page.
	Title string
	// Color names an attribute, or is "t", "id", "stop" or "source".
	// The default is "speed" if the lines carry it, else "t".
	Color string
	// View is x, y, z, -x, +y, -z, iso, or "AZIMUTH,ELEVATION" in degrees. The default suits the domain.
	View string
}

// A Writer gathers lines and writes the page when it is finished.
type Writer struct{}

// New returns a Writer, or an error if the options are bad. Nothing is written to w before Finish.
func New(_ io.Writer, opts Options) (*Writer, error) {
	if _, err := scene.ParseView(opts.View); err != nil {
		return nil, err
	}
	return &Writer{}, nil
}

// Write adds a batch of lines.
func (*Writer) Write(*flow.Lines) error { return nil }

// Finish writes the page.
func (*Writer) Finish(context.Context) error { return errors.ErrUnsupported }
