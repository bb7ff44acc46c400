package picture

import (
	"image/color"
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func colorful(c color.RGBA) bool { return max(c.R, c.G, c.B)-min(c.R, c.G, c.B) > 60 }
func green(c color.RGBA) bool    { return int(c.G) > int(c.R)+50 && int(c.G) > int(c.B)+30 }

func TestCrossingsAreDotsWithAColourForEachSeed(t *testing.T) {
	ring := flow.Grid{Coordinates: flow.Cylindrical, Axes: [3]flow.Axis{
		{N: 3, Origin: 1, Spacing: 1}, {N: 8, Spacing: math.Pi / 4}, {N: 3, Origin: -1, Spacing: 1},
	}}
	batch := scenetest.Crossings(ring, flow.Section{Point: r3.Vector{Y: 1}, Normal: r3.Vector{Y: 1}},
		r3.Vector{X: 2, Z: -0.95},
		[]r3.Vector{{X: 1.1, Y: 1, Z: 0.9}, {X: 2.5, Y: 1 + 2*math.Pi, Z: 0.9}},
		[]r3.Vector{{X: 1.1, Y: 1, Z: 0.2}, {X: 1.1, Y: 1 - 4*math.Pi, Z: -0.5}})
	img := look(t, Options{Width: 800, Height: 480}, batch)
	first, _ := find(img, red)
	second, _ := find(img, green)
	all, count := find(img, colorful)
	near := func(got, want int) bool { return max(got-want, want-got) <= 3 }
	if side := first.Dx(); side < 200 || first.Dy() > 4 || second.Dx() > 4 || !near(all.Dy(), side) ||
		!near(second.Min.X, first.Min.X) || !near(second.Min.Y-first.Min.Y, side/2) || count > 40 {
		t.Errorf("the dots cover %d pixels: the first line's in %v, the second's in %v", count, first, second)
	}
	for _, opts := range []Options{{View: "iso"}, {Color: "speed"}} {
		opts.Width, opts.Height = 800, 480
		other := look(t, opts, batch)
		if bounds, count := find(other, colorful); bounds == all || count < 4 {
			t.Errorf("with %+v, the dots cover %d pixels of %v", opts, count, bounds)
		}
	}
}
