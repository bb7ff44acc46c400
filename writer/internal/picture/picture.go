package picture

import (
	"context"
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

// limits lets 10,000 lines that each cross half the domain be drawn whole. More would only hide each other.
var limits = scene.Limits{Points: 6_000_000, Dots: 30_000_000, Lines: 500_000, Ink: 6000}

// Options says how a picture looks. The zero value gives the defaults.
type Options struct {
	// Title is written above the picture.
	Title string
	// Color names an attribute or a vector's component, as in "velocity.x", or is "t", "id", "stop", "face" or
	// "source". The default is "speed" if the lines carry it, else "t". For a section it is "id".
	Color string
	// Range is that of the colour bar.
	Range scene.Range
	// View is x, y, z, -x, +y, -z, iso, or "AZIMUTH,ELEVATION" in degrees. The default suits the domain.
	// A 2D field is always seen head on, and so is a section by default.
	View string
	// Width and Height are in pixels, from MinSize to MaxSize. Zero chooses one that suits the domain.
	Width, Height int
	// Light makes the background white, for print.
	Light bool

	// Slice and Backdrop are for values on nodes: the plane that is shown, and why some have none.
	Slice    *flow.Section
	Backdrop flow.Backdrop
}

// check returns the view that the options ask for, or what is wrong with them.
func (o Options) check() (*scene.View, error) {
	for _, size := range []int{o.Width, o.Height} {
		if size != 0 && (size < MinSize || size > MaxSize) {
			return nil, fmt.Errorf("a picture's sides must be %d to %d pixels, not %d", MinSize, MaxSize, size)
		}
	}
	if err := o.Range.Check(); err != nil {
		return nil, err
	}
	return scene.ParseView(o.View)
}

// A Writer gathers lines and draws them when it is finished.
type Writer struct {
	w       io.Writer
	opts    Options
	view    *scene.View
	sampler *scene.Sampler
}

// New returns a Writer, or an error if the options are bad. Nothing is written to w before Finish.
func New(w io.Writer, opts Options) (*Writer, error) {
	view, err := opts.check()
	if err != nil {
		return nil, err
	}
	fine := limits
	fine.Grain = 4.0 / float64(max(opts.Width, 2*opts.Height, usualWidth)) // three or four pixels
	sampler := scene.NewSampler(opts.Color, view, fine)
	sampler.FixRange(opts.Range.Span())
	return &Writer{w: w, opts: opts, view: view, sampler: sampler}, nil
}

// Write adds a batch of lines. It fails if they do not carry Options.Color.
func (p *Writer) Write(batch *flow.Lines) error { return p.sampler.Add(batch) }

// SetBackdrop replaces that of the lines' schema, after the first Write.
func (p *Writer) SetBackdrop(backdrop flow.Backdrop) { p.sampler.SetBackdrop(backdrop) }

// Finish draws the picture and writes it.
func (p *Writer) Finish(ctx context.Context) error {
	sample := p.sampler.Finish()
	frame, coloring := &sample.Frame, sample.Coloring(sample.Color)
	surface, err := sample.Surface(ctx)
	if err != nil {
		return err
	}
	behind, err := sample.Backdrop(p.opts.Color, mostFacets)
	if err != nil {
		return err
	}
	if behind.Plain {
		clear(coloring.Tones)
	}
	view := sample.View(p.view)
	flat := seenFlat(sample, view)
	legend := legendWith(coloring.Legend, behind, flat, p.opts.Light)
	box := 0.0
	if sample.IsSection() && frame.Flat {
		box = usualBox
	}
	fig, err := newFigure(frame, view, legend, sample.Caption(), p.opts, box)
	if err != nil {
		return err
	}
	var marks shape
	if sample.IsSection() {
		marks, err = projectDots(ctx, fig, sample, coloring.Tones)
	} else {
		marks, err = projectLines(ctx, fig, sample, coloring.Tones, flat)
	}
	if err != nil {
		return err
	}
	shapes := []shape{coreImage{fig.camera, frame.Core()}, marks, projectSurface(fig.camera, surface, frame.Flat)}
	drawn, err := fig.render(ctx, !flat, append(shapes, fig.projectBackdrop(behind, flat)...)...)
	if err != nil {
		return err
	}
	if !flat && !sample.IsSection() {
		if err := drawn.shadeOcclusion(ctx, fig.camera.scale); err != nil {
			return err
		}
	}
	return encode(ctx, p.w, fig.compose(drawn, surface.Section).RGBA)
}
