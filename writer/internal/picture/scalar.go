package picture

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// Scalar draws one value for each node of grid, x fastest, with NaN where there is none. A 2D grid is
// drawn flat, and a 3D one as its three middle slices. Options.Color is not used.
func Scalar(ctx context.Context, w io.Writer, grid flow.Grid, name string, values []float32, opts Options) error {
	view, err := opts.check()
	if err != nil {
		return err
	}
	if err := grid.Validate(); err != nil {
		return err
	}
	if len(values) != grid.Box().Len() {
		return fmt.Errorf("%q has %d values for %d nodes", name, len(values), grid.Box().Len())
	}
	frame := scene.NewFrame(grid)
	sheets := middleSheets(grid, values)
	var shown []float32
	var places []string
	for _, s := range sheets {
		shown = append(shown, s.values...)
		places = append(places, fmt.Sprintf("%c = %.8g", "xyz"[s.across], s.level))
	}
	caption := ""
	if !frame.Flat {
		caption = "Slices at " + strings.Join(places, ", ")
	}
	if !frame.Flat && !frame.Aligned {
		caption += " along the grid's axes"
	}
	scale := scene.NewScale(name, shown)
	fig, err := newFigure(&frame, frame.View(view), &scale.Legend, caption, opts)
	if err != nil {
		return err
	}
	var shapes []shape
	for _, s := range sheets {
		shapes = append(shapes, s.project(fig, grid, scale))
	}
	drawn, err := fig.render(ctx, false, shapes...)
	if err != nil {
		return err
	}
	return encode(ctx, w, fig.compose(drawn, nil))
}

// middleSheets returns the plane of a flat grid, or the three middle planes of any other.
func middleSheets(grid flow.Grid, values []float32) []*sheet {
	var sheets []*sheet
	for a := 2; a >= 0; a-- {
		if grid.Axes[a].N == 1 {
			return []*sheet{cutSheet(grid, values, a)}
		}
	}
	for a := range 3 {
		sheets = append(sheets, cutSheet(grid, values, a))
	}
	return sheets
}
