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

// MaxPoints is the most points that a page holds. More are thinned, and the page says so.
const MaxPoints = 2_000_000

// Options says how the page looks when it opens. The zero value gives the defaults.
type Options struct {
	// Title heads the page.
	Title string
	// Color names an attribute or a vector's component, as in "velocity.x", or is "t", "id", "stop" or "source".
	// The default is "speed" if the lines carry it, else "t". For a section it is "id".
	Color string
	// View is x, y, z, -x, +y, -z, iso, or "AZIMUTH,ELEVATION" in degrees. The default suits the domain.
	// A 2D field is always seen head on, and so is a section by default.
	View string
}

// A Writer gathers lines and writes the page when it is finished.
type Writer struct {
	w       io.Writer
	title   string
	view    *scene.View
	sampler *scene.Sampler
}

// New returns a Writer, or an error if the options are bad. Nothing is written to w before Finish.
func New(w io.Writer, opts Options) (*Writer, error) {
	view, err := scene.ParseView(opts.View)
	if err != nil {
		return nil, err
	}
	sampler := scene.NewSampler(opts.Color, view, scene.Limits{Points: MaxPoints, Details: true})
	return &Writer{w: w, title: opts.Title, view: view, sampler: sampler}, nil
}

// Write adds a batch of lines. It fails if they do not carry Options.Color.
func (v *Writer) Write(batch *flow.Lines) error { return v.sampler.Add(batch) }

// Finish writes the page.
func (v *Writer) Finish(ctx context.Context) error {
	content, err := describe(ctx, v.sampler.Finish(), v.view)
	if err != nil {
		return err
	}
	if err := writePage(v.w, v.title, content); err != nil {
		return fmt.Errorf("writing the page: %w", err)
	}
	return nil
}

//go:embed page/index.html page/style.css page/*.js
var sources embed.FS

// scripts lists the modules, each after those that it imports.
var scripts = []string{
	"data", "camera", "gl", "shaders", "renderer", "box", "controls", "pick", "particles", "panel", "main",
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
