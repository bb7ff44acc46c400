package viewer

import (
	"context"
	"embed"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// limits has the most points that a page holds. More are thinned, and the page says so.
var limits = scene.Limits{Points: 2_000_000, Details: true}

// Options says how the page looks when it opens. The zero value gives the defaults.
type Options struct {
	// Title heads the page.
	Title string
	// Color names an attribute or a vector's component, as in "velocity.x", or is "t", "id", "stop", "face"
	// or "source". The default is "speed" if the lines carry it, else "t". For a section it is "id".
	Color string
	// View is x, y, z, -x, +y, -z, iso, or "AZIMUTH,ELEVATION" in degrees. The default suits the domain.
	// A 2D field is always seen head on, and so is a section by default.
	View string
	// Range is that of the bar of that colouring.
	Range scene.Range
	// Light gives the page a white ground.
	Light bool
}

// A Writer gathers lines and writes the page when it is finished.
type Writer struct {
	w       io.Writer
	opts    Options
	view    *scene.View
	sampler *scene.Sampler
	tally   scene.Tally
}

// New returns a Writer, or an error if the options are bad. Nothing is written to w before Finish.
func New(w io.Writer, opts Options) (*Writer, error) { return newWriter(w, opts, limits) }

func newWriter(w io.Writer, opts Options, limits scene.Limits) (*Writer, error) {
	view, err := scene.ParseView(opts.View)
	if err != nil {
		return nil, err
	}
	if err := opts.Range.Check(); err != nil {
		return nil, err
	}
	sampler := scene.NewSampler(opts.Color, view, limits)
	sampler.FixRange(opts.Range.Span())
	return &Writer{w: w, opts: opts, view: view, sampler: sampler, tally: scene.Tally{}}, nil
}

// Write adds a batch of lines. It fails if they do not carry Options.Color.
func (v *Writer) Write(batch *flow.Lines) error {
	v.tally.Add(batch)
	return v.sampler.Add(batch)
}

// SetBackdrop replaces that of the lines' schema, after the first Write.
func (v *Writer) SetBackdrop(backdrop flow.Backdrop) { v.sampler.SetBackdrop(backdrop) }

// Finish writes the page.
func (v *Writer) Finish(ctx context.Context) error {
	content, err := v.describe(ctx)
	if err != nil {
		return err
	}
	if err := writePage(v.w, v.opts.Title, content); err != nil {
		return fmt.Errorf("writing the page: %w", err)
	}
	return nil
}

//go:embed page/index.html page/style.css page/*.js
var sources embed.FS

// scripts lists the modules, each after those that it imports.
var scripts = []string{
	"data", "dom", "numbers", "camera", "gl", "shaders", "sheets", "renderer", "pen", "box", "chart", "marks",
	"overlay", "thinning", "particles", "player", "legend", "filter", "choice", "pick", "pointer", "keys", "main",
}

var moduleSyntax = regexp.MustCompile(`(?m)^import [^;]*;\s*|^export `)

func writePage(w io.Writer, title string, content *content) error {
	page, err := template.ParseFS(sources, "page/index.html")
	if err != nil {
		return err
	}
	style, err := sources.ReadFile("page/style.css")
	if err != nil {
		return err
	}
	var script strings.Builder
	for _, name := range scripts {
		module, err := sources.ReadFile("page/" + name + ".js")
		if err != nil {
			return err
		}
		script.Write(moduleSyntax.ReplaceAll(module, nil))
	}
	return page.Execute(w, map[string]any{
		"Title": title, "Content": content, "Style": template.CSS(style), "Script": template.JS(script.String()),
	})
}
