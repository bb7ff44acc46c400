package picture

import (
	"bytes"
	"image/color"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

// curves returns lines of 100 points, which run along s from 0 to 1.
func curves(count int, at func(line int, s float64) (x, y float64)) (lines []scenetest.Line) {
	for l := range count {
		line := scenetest.Line{ID: int64(l)}
		for i := range 100 {
			x, y := at(l, float64(i)/99)
			line.Points = append(line.Points, r3.Vector{X: x, Y: y})
		}
		lines = append(lines, line)
	}
	return lines
}

// sheetOfLines fills the unit square with level lines at random heights.
func sheetOfLines() []scenetest.Line {
	return curves(500, func(l int, s float64) (x, y float64) {
		return s, rand.New(rand.NewPCG(uint64(l), 7)).Float64()
	})
}

// layOut returns the figure of the default size for lines that are seen from above, and their shapes.
func layOut(t *testing.T, batch *flow.Lines) (*figure, flatLines) {
	t.Helper()
	view, _ := scene.ParseView("z")
	sampler := scene.NewSampler("", view, limits)
	if err := sampler.Add(batch); err != nil {
		t.Fatal(err)
	}
	sample := sampler.Finish()
	coloring := sample.Coloring(sample.Color)
	f, err := newFigure(&sample.Frame, *view, &coloring.Legend, sample.Caption(), Options{}, 0)
	if err != nil || !seenFlat(sample, *view) {
		t.Fatalf("the lines are not seen flat; the error is %v", err)
	}
	drawn, err := projectFlat(t.Context(), f, sample, coloring.Tones)
	if err != nil {
		t.Fatal(err)
	}
	return f, drawn.(flatLines)
}

func TestOnlyCrowdedLinesAreThinnedAndOnlyStreamlinesCut(t *testing.T) {
	converging := func(count int) []scenetest.Line {
		return curves(count, func(l int, s float64) (x, y float64) {
			return s, 0.5 + (float64(l)/float64(count)-0.5)*max(1-2*s, 0)
		})
	}
	plain, moving, levels := scenetest.Schema(square), scenetest.Schema(square), scenetest.Schema(cube)
	moving.Pathlines, moving.Step, levels.Grid.LonLat = true, 0, true
	raised := sheetOfLines()
	for i := range raised[0].Points {
		raised[0].Points[i].Z = 1
	}
	for name, c := range map[string]struct {
		schema       *flow.Schema
		lines        []scenetest.Line
		thinned, cut bool
	}{
		"a rake into a sink":   {plain, converging(60), false, false},
		"a sheet into a sink":  {plain, converging(600), true, true},
		"a plane in a volume":  {scenetest.Schema(cube), converging(600), true, true},
		"a sheet of pathlines": {moving, converging(900), true, false},
		"the levels of a map":  {levels, raised, true, false},
		"a few that wind alike": {plain, curves(3, func(_ int, s float64) (x, y float64) {
			return s, 0.5 + math.Sin(150*s)/2
		}), false, false},
		"even, six pixels apart": {plain, curves(190, func(l int, s float64) (x, y float64) {
			return s, float64(l) / 190
		}), false, false},
		"a narrow plume": {moving, curves(300, func(l int, s float64) (x, y float64) {
			return s, 0.5 + s*float64(l)/3000
		}), false, false},
		"lines that cross": {plain, curves(400, func(l int, s float64) (x, y float64) {
			at := [2]float64{s, float64(l) / 400}
			return at[l%2], at[1-l%2]
		}), true, false},
	} {
		f, _ := layOut(t, scenetest.Batch(c.schema, c.lines...))
		caption := f.heading[0].text
		if strings.Contains(caption, "Thinned") != c.thinned || strings.Contains(caption, "cut") != c.cut {
			t.Errorf("%s has the caption %q", name, caption)
		}
	}
}

func TestThinnedLinesAreEvenlySpaced(t *testing.T) {
	f, drawn := layOut(t, scenetest.Batch(scenetest.Schema(square), sheetOfLines()...))
	var heights []float32
	for _, k := range drawn.tubes.bundles[0].knots {
		heights = append(heights, k.y/float32(oversampling*f.unit))
	}
	slices.Sort(heights)
	heights = slices.Compact(heights)
	for i := 1; i < len(heights); i++ {
		if gap := heights[i] - heights[i-1]; gap < usualSpacing/2 || gap > 2*usualSpacing {
			t.Errorf("neighbours are %g pixels apart", gap)
		}
	}
	if len(heights) < 50 {
		t.Errorf("only %d lines are left", len(heights))
	}
}

func TestThinnedLoopsClose(t *testing.T) {
	f, drawn := layOut(t, scenetest.Batch(scenetest.Schema(square), curves(40, func(_ int, s float64) (x, y float64) {
		return 0.5 + 0.1*math.Cos(9*s), 0.5 + 0.1*math.Sin(9*s)
	})...))
	knots := drawn.tubes.bundles[0].knots
	if gap := knots[0].distance(&knots[len(knots)-1]); gap > 2*oversampling {
		t.Errorf("in %q, the ends are %g samples apart", f.heading[0].text, gap)
	}
}

func TestArrowheadsPointWithTheFlowAndStayApart(t *testing.T) {
	for _, direction := range []flow.Direction{flow.Forward, flow.Backward} {
		schema := scenetest.Schema(square)
		schema.Direction = direction // the points run with the flow either way
		f, drawn := layOut(t, scenetest.Batch(schema, sheetOfLines()...))
		heads := map[arrow]bool{}
		for _, head := range slices.Concat(drawn.arrows.heads...) {
			heads[head] = true
		}
		for head := range heads {
			for other := range heads {
				apart := float64(head.distance(&other.knot)) / oversampling / f.unit
				if head.along.X <= 0 || other != head && apart < 0.8*arrowSpacing {
					t.Fatalf("a head points along %v, and is %g pixels from another", head.along, apart)
				}
			}
		}
		if len(heads) < 60 {
			t.Errorf("there are only %d heads", len(heads))
		}
	}
}

func TestFlatBytesIgnoreBatchesAndThreads(t *testing.T) {
	schema, lines := scenetest.Schema(square), sheetOfLines()
	var whole, pieces bytes.Buffer
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	paint(t, &whole, small, scenetest.Batch(schema, lines...))
	runtime.GOMAXPROCS(5)
	paint(t, &pieces, small, scenetest.Batch(schema, lines[:77]...), scenetest.Batch(schema, lines[77:]...))
	if !bytes.Equal(whole.Bytes(), pieces.Bytes()) {
		t.Error("the pictures differ")
	}
}

// contrast is the ratio of the Web Content Accessibility Guidelines, which ask 3 of graphics.
func contrast(a, b color.RGBA) float64 {
	first, second := scene.Luminance(a)+0.05, scene.Luminance(b)+0.05
	return max(first/second, second/first)
}

func TestEveryColourOfLinesStandsOutFromItsGround(t *testing.T) {
	sampler := scene.NewSampler("", nil, limits)
	if err := sampler.Add(scenetest.Batch(scenetest.Schema(square))); err != nil {
		t.Fatal(err)
	}
	sample := sampler.Finish()
	for _, name := range sample.Colors() {
		for light, theme := range map[bool]*theme{false: &darkTheme, true: &lightTheme} {
			for tone, paint := range sample.Coloring(name).On(light).Palette {
				if got := contrast(paint, theme.pane); paint.A > 0 && got < 3 {
					t.Errorf("by %s, tone %d has a contrast of %.2f with %v", name, tone, got, theme.pane)
				}
			}
		}
	}
}

func TestSlowLinesShowAsTheyAreDrawn(t *testing.T) {
	for corner, least := range map[r3.Vector]float64{square: 3, cube: 2.5} {
		slow := scenetest.Straight(r3.Vector{X: 0.1, Y: 0.9}, r3.Vector{X: 0.5, Y: 0.9}, 9, 1) // far back, in the fog
		fast := scenetest.Straight(r3.Vector{X: 0.1, Y: 0.1}, r3.Vector{X: 0.5, Y: 0.1}, 9, 2)
		img := look(t, Options{Width: 800, Height: 600}, scenetest.Batch(scenetest.Schema(corner), slow, fast))
		bounds, _ := find(img, purple)
		_, shown := find(img, func(c color.RGBA) bool { return purple(c) && contrast(c, darkTheme.pane) >= least })
		if bounds.Empty() || shown < bounds.Dx() {
			t.Errorf("of a line that covers %v, %d pixels have a contrast of %g", bounds, shown, least)
		}
	}
}

// camouflage lies behind all lines, in their own colour.
type camouflage struct{}

func (camouflage) draw(b *band) {
	for i := range b.fragments {
		b.fragments[i] = fragment{depth: behindLines, tone: scene.TopTone / 2, light: fullLight}
	}
}

func TestFlatLinesShowOverTheirOwnColour(t *testing.T) {
	line := scenetest.Straight(r3.Vector{Y: 0.5}, r3.Vector{X: 1, Y: 0.5}, 9, 1)
	f, drawn := layOut(t, scenetest.Batch(scenetest.Schema(square), line))
	img, err := f.render(t.Context(), false, camouflage{}, drawn)
	if err != nil {
		t.Fatal(err)
	}
	middle, best := nearest(f.boxBounds().Center()), 0.0
	for y := middle.Y - 10; y < middle.Y+10; y++ {
		best = max(best, contrast(img.RGBAAt(middle.X, y), img.RGBAAt(middle.X, middle.Y+20)))
	}
	if best < 3 {
		t.Errorf("the line's rim has a contrast of %.2f", best)
	}
}
