package picture

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// Scalar draws one value for each node of grid, x fastest, with NaN where there is none. A 2D grid is
// drawn flat, and a 3D one as its middle slices, in their true shape. One sphere is drawn as a map.
// Options.Color is not used.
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
	caption := ""
	if dims := grid.Dims(); grid.Coordinates == flow.Spherical && dims[0] == 1 && min(dims[1], dims[2]) > 1 {
		caption = fmt.Sprintf("The sphere r = %.8g", grid.Axes[0].At(0))
		grid, values = asMap(grid, values)
	}
	frame := scene.NewFrame(grid)
	sheets := middleSheets(grid, values)
	var shown []float32
	var places []string
	for _, s := range sheets {
		shown = append(shown, s.values...)
		places = append(places, s.place(grid))
	}
	if !frame.Flat {
		caption = "Slices at " + strings.Join(places, ", ")
	}
	if !frame.Flat && grid.Turned() {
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

// middleSheets returns the plane of a flat grid, or the middle planes of any other.
func middleSheets(grid flow.Grid, values []float32) (sheets []*sheet) {
	for a := 2; a >= 0; a-- {
		if grid.Axes[a].N == 1 {
			return []*sheet{cutSheet(grid, values, a, 0)}
		}
	}
	for a, axis := range grid.Axes {
		span := axis.Bounds()
		levels := []float64{span.Center()}
		switch {
		case a == 0 && grid.Coordinates != flow.Cartesian:
			levels[0] = span.Lo // any other would hide what lies within
		case a == grid.Coordinates.Phi() && axis.GoesRound(space.Turn):
			levels = []float64{span.Lo, span.Lo + space.Turn/2}
		}
		for _, level := range levels {
			sheets = append(sheets, cutSheet(grid, values, a, level))
		}
	}
	return sheets
}

// place says where a sheet lies.
func (s *sheet) place(grid flow.Grid) string {
	if grid.Points != nil && (!grid.LonLat || s.across < 2) {
		return fmt.Sprintf("%c = %d", "ijk"[s.across], s.node)
	}
	if grid.Coordinates != flow.Cartesian {
		return fmt.Sprintf("%s = %.4g", spell.Axes(grid)[s.across], s.level)
	}
	return fmt.Sprintf("%c = %.8g", "xyz"[s.across], s.level)
}

// asMap returns the lon/lat grid of a spherical one that has one radius, with its values.
func asMap(sphere flow.Grid, values []float32) (flow.Grid, []float32) {
	degrees := func(axis flow.Axis, origin, factor float64) flow.Axis {
		scaled := flow.Axis{N: axis.N}
		for i := range axis.N {
			scaled.Coords = append(scaled.Coords, origin+factor*axis.At(i))
		}
		scaled.Margin = [2]float64{axis.Margin[0] * math.Abs(factor), axis.Margin[1] * math.Abs(factor)}
		return scaled
	}
	thetas, phis := sphere.Axes[1], sphere.Axes[2]
	lons, lats := degrees(phis, 0, 180/math.Pi), degrees(thetas, 90, -180/math.Pi)
	if lons.GoesRound(360) && lons.Bounds().Length() < 359.99 { // the first nodes close the circle
		lons.N, lons.Coords = lons.N+1, append(lons.Coords, lons.At(0)+math.Copysign(360, lons.Width(0)))
	}
	turned := make([]float32, lons.N*lats.N)
	for n := range turned {
		turned[n] = values[n%lons.N%phis.N*thetas.N+n/lons.N]
	}
	return flow.Grid{LonLat: true, Axes: [3]flow.Axis{lons, lats, sphere.Axes[0]}}, turned
}
