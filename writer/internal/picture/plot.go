package picture

import (
	"context"
	"fmt"
	"image"
	"io"
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// highestPlotted keeps a few infinite values of Q from flattening the plot of its logarithm.
const highestPlotted = 16

// A plot is the values along one row of nodes.
type plot struct {
	*figure
	places, values []float64
}

// plot draws a curve along a grid that is one row of nodes, or for categories a strip of their colours.
func (q *quantity) plot(ctx context.Context, w io.Writer, grid flow.Grid, opts Options) error {
	a := append(longAxes(grid), 0)[0]
	axis, reading, caption := grid.Axes[a], scene.ReadingOf(grid, a), q.dated(q.flatPlaces(grid))
	p, shown, span, capped := plot{}, make([]float32, axis.N), r1.EmptyInterval(), false
	for i := range shown {
		shown[i] = q.at(i)
		value := float64(shown[i])
		if q.kind == ridged && value > highestPlotted {
			value, capped = highestPlotted, true
		}
		if value-value == 0 {
			span = span.AddPoint(value)
		}
		p.places, p.values = append(p.places, reading.Of(axis.At(i))), append(p.values, value)
	}
	if capped {
		caption += fmt.Sprintf(" (values above %d are drawn at it)", highestPlotted)
	}
	if span.IsEmpty() {
		span, caption = r1.Interval{}, caption+" (no node has a value)"
	}
	up, scale := scene.ChartAxis{Name: q.name, Range: span.Expanded(span.Length() / 25)}, &scene.Scale{}
	if fixed := opts.Range.Span(); q.kind == categorical {
		up, scale = scene.ChartAxis{}, q.scale(shown)
		if err := scale.Fix(fixed); err != nil {
			return err
		}
	} else if fixed != nil {
		if up.Range = *fixed; !fixed.ContainsInterval(span) {
			caption += " (values beyond the range are drawn at its ends)"
		}
		for i, value := range p.values {
			p.values[i] = fixed.ClampPoint(value)
		}
	}
	frame := scene.NewChart(reading.Over(axis.Bounds()), up)
	var err error
	if p.figure, err = newFigure(&frame, frame.View(nil), &scale.Legend, caption, opts, usualBox); err != nil {
		return err
	}
	return encode(ctx, w, p.composeWith(func(c canvas) {
		if q.kind == categorical {
			p.drawStrip(c, scale)
		} else {
			p.drawCurve(c)
		}
	}).RGBA)
}

func (p *plot) pixel(place, value float64) r2.Point {
	return p.camera.pixel(scene.Narrow(p.frame.Place(r3.Vector{X: place, Y: value})))
}

// drawCurve joins neighbours that have values. One with no such neighbour is a dot.
func (p *plot) drawCurve(c canvas) {
	has := func(i int) bool { return i >= 0 && i < len(p.values) && p.values[i]-p.values[i] == 0 }
	var from r2.Point
	for i, value := range p.values {
		if !has(i) {
			continue
		}
		switch to := p.pixel(p.places[i], value); {
		case !has(i-1) && !has(i+1):
			c.stroke(pen{p.theme.curve, 5 * p.unit, 1}, to, to)
		case !has(i - 1):
			from = to
		case !has(i+1) || to.Sub(from).Norm() > 1: // shorter strokes would only blur the edges
			c.stroke(pen{p.theme.curve, 2.2 * p.unit, 1}, from, to)
			from = to
		}
	}
}

// drawStrip gives each node the part of the box that is nearest to it.
func (p *plot) drawStrip(c canvas, scale *scene.Scale) {
	box, last := p.boxBounds(), len(p.places)-1
	ends := [2]float64{box.X.Lo, box.X.Hi}
	if p.places[0] > p.places[last] {
		ends = [2]float64{box.X.Hi, box.X.Lo}
	}
	from := ends[0]
	for i, value := range p.values {
		to := ends[1]
		if i < last {
			to = p.pixel((p.places[i]+p.places[i+1])/2, 0).X
		}
		part := image.Rect(int(math.Round(from)), nearest(box.Lo()).Y, int(math.Round(to)), nearest(box.Hi()).Y)
		c.fill(part, scale.Palette[scale.Tone(float32(value))])
		from = to
	}
}
