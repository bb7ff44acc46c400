package picture

import (
	"cmp"
	"image"

	"github.com/golang/geo/r2"

	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

const (
	legendGap   = 44 // between the box's labels and the legend
	barWidth    = 24
	shortestBar = 260
	tallestBar  = 620
	keyPitch    = 36
	widestKey   = 460
)

var rightwards = r2.Point{X: 1}

// legendWidth returns the pixels that the legend takes, with the gap before it.
func (f *figure) legendWidth() float64 {
	width := 0.0
	if f.legend.Bar {
		width = f.barNumbersEnd() + 2*tickGap*f.unit + f.titles.size
	} else if len(f.legend.Keys) > 0 {
		width = min(f.titles.width(f.legend.Title), widestKey*f.unit)
	}
	for _, key := range f.legend.Keys {
		width = max(width, (barWidth+2*tickGap)*f.unit+min(f.numbers.width(key.Label), widestKey*f.unit))
	}
	if width > 0 {
		width += legendGap * f.unit
	}
	if next := f.withNextLegend(); next != nil {
		width += next.legendWidth()
	}
	return width
}

// withNextLegend returns the figure as it is for the legend that stands beside its own, or nil if there is none.
func (f *figure) withNextLegend() *figure {
	if f.legend.Next == nil {
		return nil
	}
	next := *f
	next.legend = new(f.legend.Next.On(f.theme == &lightTheme))
	return &next
}

// legendHeight returns the least pixels that the legend takes.
func (f *figure) legendHeight() float64 {
	height := float64(len(f.legend.Keys)+1) * keyPitch
	if f.legend.Bar {
		height += shortestBar
	}
	return height * f.unit
}

// barNumbersEnd returns how far the bar's numbers reach from its left side.
func (f *figure) barNumbersEnd() float64 {
	widest := 0.0
	for _, tick := range f.legend.Ticks {
		widest = max(widest, f.numbers.width(tick.Label))
	}
	return (barWidth+tickLength+tickGap)*f.unit + widest
}

// drawLegend draws the bar or the title, with the keys below, to the right of the box.
func (f *figure) drawLegend(c canvas) {
	left := min(f.bounds().X.Hi+legendGap*f.unit*1.5, float64(f.size.X)-f.legendWidth()+(legendGap-margin)*f.unit)
	f.drawLegendAt(c, left)
	if next := f.withNextLegend(); next != nil {
		next.drawLegendAt(c, left+f.legendWidth()-next.legendWidth())
	}
}

func (f *figure) drawLegendAt(c canvas, left float64) {
	box, keys, at := f.boxBounds(), float64(len(f.legend.Keys))*keyPitch*f.unit, r2.Point{X: left}
	switch {
	case f.legend.Bar:
		height := min(max(box.Y.Length()-2*barWidth*f.unit, shortestBar*f.unit)-keys, tallestBar*f.unit)
		at.Y = box.Y.Center() - (height+keys)/2
		f.drawBar(c, image.Rectangle{Min: nearest(at), Max: nearest(at.Add(r2.Point{X: barWidth * f.unit, Y: height}))})
		at.Y += height + 10*f.unit
	case keys > 0:
		at.Y = max(box.Y.Center()-keys/2, margin*f.unit)
		c.write(label{style: f.titles, text: f.titles.shorten(f.legend.Title, widestKey*f.unit)}.beside(at, rightwards))
		at.Y += tickGap * f.unit
	}
	for k, key := range f.legend.Keys {
		at.Y += keyPitch * f.unit
		half := r2.Point{Y: barWidth * f.unit / 3}
		swatch := image.Rectangle{
			Min: nearest(at.Sub(half)), Max: nearest(at.Add(half).Add(rightwards.Mul(barWidth * f.unit))),
		}
		c.fill(swatch.Inset(-1), f.theme.edge)
		c.fill(swatch, cmp.Or(f.legend.Paints[k], f.legend.Palette[key.Tone]))
		text := label{style: f.numbers, text: f.numbers.shorten(key.Label, widestKey*f.unit)}
		c.write(text.beside(at.Add(rightwards.Mul((barWidth+2*tickGap)*f.unit)), rightwards))
	}
}

func (f *figure) drawBar(c canvas, bar image.Rectangle) {
	for y := bar.Min.Y; y < bar.Max.Y; y++ {
		tone := int(scene.TopTone) * (bar.Max.Y - 1 - y) / max(bar.Dy()-1, 1)
		c.fill(image.Rect(bar.Min.X, y, bar.Max.X, y+1), f.legend.Palette[tone])
	}
	left, right, top, bottom := float64(bar.Min.X), float64(bar.Max.X), float64(bar.Min.Y), float64(bar.Max.Y)
	// A pointed end says that values go on beyond it.
	point := func(tone scene.Tone, base, height float64) {
		a, b := r2.Point{X: left + 0.5, Y: base}, r2.Point{X: right - 0.5, Y: base}
		tip := r2.Point{X: (left + right) / 2, Y: base + height}
		c.fillPolygon(f.legend.Palette[tone], a, tip, b)
		c.stroke(pen{f.legend.Palette[tone], 1, 1}, a, tip)
		c.stroke(pen{f.legend.Palette[tone], 1, 1}, b, tip)
	}
	if f.legend.Over {
		point(scene.TopTone, top, -0.8*barWidth*f.unit)
	}
	if f.legend.Under {
		point(0, bottom, 0.8*barWidth*f.unit)
	}
	for _, tick := range f.legend.Ticks {
		at := r2.Point{X: right + 1, Y: bottom - tick.At*(bottom-top)}
		c.stroke(pen{f.theme.edge, 1.4 * f.unit, 1}, at, at.Add(rightwards.Mul(tickLength*f.unit)))
		anchor := at.Add(rightwards.Mul((tickLength + tickGap) * f.unit))
		c.write(label{style: f.numbers, text: tick.Label}.beside(anchor, rightwards))
	}
	title := label{style: f.titles, text: f.titles.shorten(f.legend.Title, 0.8*float64(f.size.Y))}
	title.upright = title.size().X > f.titles.size
	c.write(title.beside(r2.Point{X: left + f.barNumbersEnd() + 2*tickGap*f.unit, Y: (top + bottom) / 2}, rightwards))
}
