package viewer

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

// dotOn returns a page with one dot on a grid.
func dotOn(t *testing.T, grid flow.Grid, at r3.Vector) []byte {
	t.Helper()
	schema := scenetest.Schema(square)
	schema.Grid, schema.Last = grid, true
	return page(t, Options{}, scenetest.Batch(schema, scenetest.Line{Points: []r3.Vector{at}}))
}

func pacific() flow.Grid {
	grid := flow.UniformGrid([3]int{11, 11, 1}, r3.Vector{X: 150, Y: -40}, r3.Vector{X: 10, Y: 6, Z: 1})
	grid.LonLat = true
	return grid
}

// oceanSection is stretched, and its depth grows downwards.
func oceanSection() flow.Grid {
	grid := flow.UniformGrid([3]int{11, 1, 11}, r3.Vector{}, r3.Vector{X: 1000, Y: 1, Z: 10})
	grid.Axes[2].Down = true
	return grid
}

func TestAxesFollowTheZoom(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, b tab) {
		for _, c := range []struct {
			grid    flow.Grid
			dot     r3.Vector
			x, y    string // the ticks at the dot, which the whole has not
			above   string // a tick
			title   string
			place   string
			nearest [2]float64
		}{
			{
				pacific(), r3.Vector{X: 205, Y: -14}, "155°W", "14°S", "12°S", "latitude", "%f°W, %f°S",
				[2]float64{155, 14},
			},
			{
				oceanSection(), r3.Vector{X: 4500, Z: 30}, "4500", "30", "25", "z (stretched ×50)", "x = %f, z = %f",
				[2]float64{4500, 30},
			},
		} {
			b.open(dotOn(t, c.grid, c.dot), desktop)
			b.listen()
			b.scroll(middle(b.find(teal)), -1500)
			dot, stage, labels := middle(b.find(teal)), b.bounds("#stage"), b.written()
			x, y := labels[c.x], labels[c.y]
			if !near(x, image.Pt(dot.X, stage.Max.Y-34)) || !near(y, image.Pt(y.X, dot.Y)) || y.X > stage.Min.X+70 ||
				!labels[c.title].In(stage) || !labels[c.above].In(stage) || labels[c.above].Y >= y.Y {
				t.Errorf("in %v, with the dot at %v, the labels are %v", stage, dot, labels)
			}
			b.hover(dot)
			expectPlace(t, b, c.place, c.nearest, 0.01)
			b.hover(x)
			b.expect("#place", "")
		}
	})
}

// expectPlace checks the coordinates of the pointer, to a share of their size.
func expectPlace(t *testing.T, b tab, format string, want [2]float64, share float64) {
	t.Helper()
	var x, y float64
	b.settle()
	_, err := fmt.Sscanf(b.text("#place"), format, &x, &y)
	if err != nil || math.Abs(x/want[0]-1) > share || math.Abs(y/want[1]-1) > share {
		t.Errorf("the pointer is at %q, and not at %v (%v)", b.text("#place"), want, err)
	}
}

// The script makes its own ticks. They must be those of a picture.
func TestTicksOfFarAndTinyAxesAreThoseOfAPicture(t *testing.T) {
	grid := flow.UniformGrid([3]int{11, 11, 1}, r3.Vector{X: 5e6, Y: -2e-4}, r3.Vector{X: 1e-4, Y: 1e-4, Z: 1})
	b := open(t, dotOn(t, grid, grid.Position(5, 5, 0)))
	b.listen()
	b.typeKeys("0")
	labels, frame := b.written(), scene.NewFrame(grid)
	for a := range 2 {
		ruler := frame.Axes[a].Ruler(5)
		for _, tick := range append(ruler.Ticks, scene.Tick{Label: ruler.Title}) {
			if _, found := labels[tick.Label]; !found {
				t.Errorf("%q is not among %v", tick.Label, labels)
			}
		}
	}
}

func TestAPolarMapHasAGraticuleAndTellsThePlace(t *testing.T) {
	b := open(t, dotOn(t, testlines.PolarMap(1), r3.Vector{X: 250, Y: 75}))
	b.listen()
	b.typeKeys("0")
	labels := b.written()
	for _, text := range []string{"90°E", "180°", "70°N"} {
		if _, found := labels[text]; !found {
			t.Errorf("%q is not among %v", text, labels)
		}
	}
	b.hover(middle(b.find(teal)))
	expectPlace(t, b, "%f°W, %f°N", [2]float64{110, 75}, 0.02)
}

func TestFlatPageShowsDirectionAndDoesNotTurn(t *testing.T) {
	b := open(t, page(t, Options{View: "iso"}, twoLines(square)))
	seen := b.look()
	home := seen.find(yellow)
	// The outermost pixels of an arrowhead are its barbs. It narrows from them towards +x.
	seen.bounds = image.Rect(home.Min.X, home.Min.Y, home.Max.X, home.Min.Y+1)
	barb := seen.spots(yellow)[0]
	seen.bounds = image.Rect(barb.Min.X-12, home.Min.Y, barb.Max.X+12, home.Min.Y+3)
	if side := seen.find(yellow); home.Dy() < 6 || side.Max.X-barb.Max.X <= barb.Min.X-side.Min.X {
		t.Errorf("on the line at %v, an arrowhead has its barb at %v and its side at %v", home, barb, side)
	}
	b.drag(image.Pt(500, 300), image.Pt(50, -20), leftButton)
	if got := b.find(yellow); !near(got.Min, home.Min.Add(image.Pt(50, -20))) || !near(got.Size(), home.Size()) {
		t.Errorf("a drag moved the line from %v to %v", home, got)
	}
}

func TestASheetOfLinesIsThinnedUntilZoomedIn(t *testing.T) {
	b := open(t, page(t, Options{}, parallelLines(500, 500)))
	count := func() (drawn int) {
		b.settle()
		if _, err := fmt.Sscanf(b.text("#crowding"), "Drawing %d of 500 lines; zoom in for more.", &drawn); err != nil {
			t.Fatalf("the page says %q: %v", b.text("#crowding"), err)
		}
		return drawn
	}
	cover := func() float64 {
		seen := b.look()
		seen.bounds = seen.find(teal).Inset(3)
		return float64(len(seen.pixels(teal))) / float64(seen.bounds.Dx()*seen.bounds.Dy())
	}
	whole := count()
	if share := cover(); share < 0.1 || share > 0.45 {
		t.Errorf("%d lines cover %.2f of the box", whole, share)
	}
	if b.typeKeys(strings.Repeat("+", 3)); count() < whole*3/2 {
		t.Errorf("zooming in went from %d lines to %d", whole, count())
	}
	b.typeKeys("0")
	b.press("#thin")
	b.expect("#crowding", "")
	// So many lines are drawn over several frames. All must arrive, so that no gap is left between them.
	if share := cover(); share < 1 {
		t.Errorf("all lines cover %.4f of the box", share)
	}
}
