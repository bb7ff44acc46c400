package picture

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A theme is the colours of everything but the data.
type theme struct {
	ground, pane, grid, edge, mesh, text, faint, curve color.RGBA
}

func grey(r, g, b uint8) color.RGBA { return color.RGBA{R: r, G: g, B: b, A: 255} }

var (
	darkTheme = theme{
		ground: grey(13, 16, 23), pane: grey(19, 23, 32), grid: grey(36, 42, 55), edge: grey(104, 114, 134),
		mesh: grey(200, 208, 222), text: grey(232, 236, 244), faint: grey(160, 169, 186), curve: grey(86, 180, 233),
	}
	lightTheme = theme{
		ground: grey(255, 255, 255), pane: grey(246, 247, 250), grid: grey(222, 226, 233), edge: grey(120, 128, 142),
		mesh: grey(176, 184, 198), text: grey(22, 26, 34), faint: grey(78, 86, 100), curve: grey(0, 94, 168),
	}
)

// A canvas is an opaque image to draw on, in pixels.
type canvas struct{ *image.RGBA }

func (c canvas) fill(area image.Rectangle, paint color.RGBA) {
	c.paste(area, image.NewUniform(paint), draw.Src)
}

// paste copies an area of an image to the same place, on many threads if it is large.
func (c canvas) paste(area image.Rectangle, from image.Image, op draw.Op) {
	const pixelsAtOnce = 1 << 17
	parallel.Each(0, area.Dy(), 1+pixelsAtOnce/max(area.Dx(), 1), func(top, bottom int) {
		rows := image.Rect(area.Min.X, area.Min.Y+top, area.Max.X, area.Min.Y+bottom)
		draw.Draw(c.RGBA, rows, from, rows.Min, op)
	})
}

// fillPolygon fills a convex polygon. Its edges are jagged until they are stroked.
func (c canvas) fillPolygon(paint color.RGBA, corners ...r2.Point) {
	for i := 2; i < len(corners); i++ {
		triangle := [3]r2.Point{corners[0], corners[i-1], corners[i]}
		fillTriangle(triangle, c.Rect.Dx(), 0, c.Rect.Dy(), func(x, y int, _ [3]float64) { c.SetRGBA(x, y, paint) })
	}
}

// A pen draws smooth lines.
type pen struct {
	paint          color.RGBA
	width, opacity float64
}

func (c canvas) stroke(p pen, from, to r2.Point) {
	c.strokeAmong(nil, p, r3.Vector{X: from.X, Y: from.Y}, r3.Vector{X: to.X, Y: to.Y})
}

// strokeAmong leaves out what lies behind the depths that the pixels have, if those are given.
func (c canvas) strokeAmong(depths []float32, p pen, from, to r3.Vector) {
	const slack = 2.5 // in pixels, for what lies on a surface
	reach := float32(max(p.width, 1)+1) / 2
	line := newCapsule(float32(from.X), float32(from.Y), float32(to.X), float32(to.Y), reach)
	top, bottom := line.rows(0, c.Rect.Dy())
	for y := top; y < bottom; y++ {
		left, right := line.columns(y, c.Rect.Dx())
		for x := left; x < right; x++ {
			fraction, _, gap := line.locate(x, y)
			if depths != nil && depths[y*c.Rect.Dx()+x]+slack < float32(from.Z)+float32(to.Z-from.Z)*fraction {
				continue
			}
			cover := min(max(reach-sqrt(gap), 0), 1) * float32(p.opacity*min(p.width, 1))
			t := lit(c.RGBAAt(x, y), fullLight, 0).towards(lit(p.paint, fullLight, 0), cover)
			c.SetRGBA(x, y, grey(uint8(t.r+0.5), uint8(t.g+0.5), uint8(t.b+0.5)))
		}
	}
}
