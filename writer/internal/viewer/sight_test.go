package viewer

import (
	"image"
	"slices"
)

// A hue tells a colour of the data from the greys of all else.
type hue func(r, g, b int) bool

func yellow(r, g, b int) bool    { return r > b+60 && g > b+60 }
func purple(r, g, b int) bool    { return r > g+15 && b > g+25 }
func teal(r, g, _ int) bool      { return g > r+40 }
func sky(r, _, b int) bool       { return b > r+80 }
func colourful(r, g, b int) bool { return max(r, g, b) > min(r, g, b)+60 }
func orange(r, g, b int) bool    { return r > g+30 && g > b+60 }

// A sight is a part of a picture of the window.
type sight struct {
	image  image.Image
	bounds image.Rectangle
}

func (s sight) has(match hue, at image.Point) bool {
	r, g, b, _ := s.image.At(at.X, at.Y).RGBA()
	return match(int(r>>8), int(g>>8), int(b>>8))
}

// pixels returns those of a hue, row by row.
func (s sight) pixels(match hue) (found []image.Rectangle) {
	for y := s.bounds.Min.Y; y < s.bounds.Max.Y; y++ {
		for x := s.bounds.Min.X; x < s.bounds.Max.X; x++ {
			if s.has(match, image.Pt(x, y)) {
				found = append(found, image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

// find returns the bounds of a hue.
func (s sight) find(match hue) (bounds image.Rectangle) {
	for _, pixel := range s.pixels(match) {
		bounds = bounds.Union(pixel)
	}
	return bounds
}

// spots returns the bounds of each patch of a hue, from the top down.
func (s sight) spots(match hue) (spots []image.Rectangle) {
	for _, pixel := range s.pixels(match) {
		if i := slices.IndexFunc(spots, pixel.Inset(-6).Overlaps); i >= 0 {
			spots[i] = spots[i].Union(pixel)
		} else {
			spots = append(spots, pixel)
		}
	}
	return spots
}

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

func near(a, b image.Point) bool { return a.Sub(b).In(image.Rect(-3, -3, 4, 4)) }
