package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
	"unicode"

	"github.com/golang/geo/r2"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A style is a font at one size, in one colour.
type style struct {
	face  font.Face
	size  float64
	paint color.RGBA
}

func newStyle(ttf []byte, size float64, paint color.RGBA) (*style, error) {
	parsed, err := opentype.Parse(ttf)
	if err != nil {
		return nil, fmt.Errorf("reading the built-in font: %w", err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: size, DPI: 72})
	if err != nil {
		return nil, fmt.Errorf("sizing the built-in font: %w", err)
	}
	return &style{face, size, paint}, nil
}

func (s *style) width(text string) float64 { return float64(font.MeasureString(s.face, text)) / 64 }

// shorten makes text one line of at most the given width.
func (s *style) shorten(text string, width float64) string {
	const longest = 400
	letters := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
	letters = letters[:min(len(letters), longest)]
	text = string(letters)
	for len(letters) > 0 && s.width(text) > width {
		letters = letters[:len(letters)-1]
		text = string(letters) + "…"
	}
	return text
}

// A label is a line of text with a place.
type label struct {
	style   *style
	text    string
	center  r2.Point
	upright bool // it reads from the bottom to the top
	plated  bool // it may lie over the content, which is dimmed behind it
}

func (l label) size() r2.Point {
	if l.upright {
		return r2.Point{X: l.style.size, Y: l.style.width(l.text)}
	}
	return r2.Point{X: l.style.width(l.text), Y: l.style.size}
}

func (l label) bounds() r2.Rect { return r2.RectFromCenterSize(l.center, l.size()) }

// reach returns how far the label extends from its centre in a direction.
func (l label) reach(direction r2.Point) float64 {
	size := l.size()
	return (math.Abs(direction.X)*size.X + math.Abs(direction.Y)*size.Y) / 2
}

// beside returns the label moved so that it just clears a point, in a direction.
func (l label) beside(at, direction r2.Point) label {
	l.center = at.Add(direction.Mul(l.reach(direction)))
	return l
}

func (c canvas) write(l label) {
	const middleToBaseline = 0.35 // in the font's size
	width, height := int(l.style.width(l.text))+4, int(2*l.style.size)
	mask := image.NewAlpha(image.Rect(0, 0, width, height))
	baseline := int(math.Round(float64(height)/2 + middleToBaseline*l.style.size))
	writer := font.Drawer{Dst: mask, Src: image.Opaque, Face: l.style.face, Dot: fixed.P(2, baseline)}
	writer.DrawString(l.text)
	if l.upright {
		turned := image.NewAlpha(image.Rect(0, 0, height, width))
		for i, alpha := range mask.Pix {
			turned.Pix[(width-1-i%width)*height+i/width] = alpha
		}
		mask = turned
	}
	corner := nearest(l.center).Sub(mask.Rect.Max.Div(2))
	draw.DrawMask(c.RGBA, mask.Rect.Add(corner), image.NewUniform(l.style.paint),
		image.Point{}, mask, image.Point{}, draw.Over)
}

func nearest(p r2.Point) image.Point { return image.Pt(int(math.Round(p.X)), int(math.Round(p.Y))) }
