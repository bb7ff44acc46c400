package viewer

import (
	"image/color"
	"math"

	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

const (
	// mostFacets along a side of a sheet follow a curved grid closely, and add little to the page.
	mostFacets = 256
	// plainName is that of the colouring that leaves all colour to a slice.
	plainName = "none"

	// A sample of a sheet is a tone, or one of these.
	landSample  = 255
	clearSample = 256
)

// backdrop is what lies behind the lines. Backdrop in page/data.js describes its fields.
type backdrop struct {
	Sheets []sheet   `json:"sheets"`
	Slice  *coloring `json:"slice,omitempty"`
	Greys  []byte    `json:"greys"`
	Land   coloring  `json:"land"`
}

type sheet struct {
	Size    [2]int `json:"size"`
	IsSlice bool   `json:"isSlice"`
}

// addBackdrop adds the sheets and the border of what is missing, with their legends.
func (c *content) addBackdrop(out *columns, behind *scene.Backdrop) {
	c.Backdrop = backdrop{Sheets: []sheet{}, Greys: bytesOf(scene.GreySlice(c.Light))}
	if behind.Legend != nil {
		c.Backdrop.Slice = new(c.coloringOf("", *behind.Legend))
	}
	land := scene.Legend{Palette: &scene.Palette{scene.LandColor(c.Light)}}
	if behind.Missing != "" {
		land.Keys = []scene.Key{{Label: behind.Missing}}
	}
	c.Backdrop.Land = c.coloringOf("", land)

	addSurface(out, behind.Body.Vertices, behind.Body.Triangles)
	for _, s := range behind.Sheets {
		c.Backdrop.Sheets = append(c.Backdrop.Sheets, sheet{[2]int{s.Width, s.Height}, s.Tones != nil})
		addSurface(out, s.Vertices, s.Triangles)
		for a := range 2 {
			out.add(len(s.Places), 2, func(i int) int64 { return quantize(s.Places[i][a]) })
		}
		out.add(len(s.Covers), 1, func(i int) int64 {
			switch {
			case s.Covers[i] == scene.Land:
				return landSample
			case s.Covers[i] == scene.Valued && s.Tones != nil:
				return int64(s.Tones[i])
			}
			return clearSample
		})
	}
}

// addPlainColoring adds the one with which a page opens whose colours are those of its slice.
func (c *content) addPlainColoring(out *columns, points int) {
	ink := color.RGBA{R: 232, G: 236, B: 244, A: math.MaxUint8}
	if c.Light {
		ink = color.RGBA{R: 52, G: 58, B: 70, A: math.MaxUint8}
	}
	plain := c.coloringOf(plainName, scene.Legend{Palette: &scene.Palette{ink}})
	plain.Plain = true
	c.Opening, c.Colorings = len(c.Colorings), append(c.Colorings, plain)
	out.add(points, 0, func(int) int64 { return 0 })
}
