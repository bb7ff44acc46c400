package viewer

import (
	"image"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func TestPageSuitsAPhone(t *testing.T) {
	batch := drifts(flow.Forward)
	batch.Schema.Units.Epoch = "2024-03-01" // dates are the longest labels
	inEachBrowser(t, func(t *testing.T, b tab) {
		for _, window := range []image.Point{{360, 640}, {640, 340}} {
			b.open(page(t, Options{Color: "t"}, batch), window)
			screen := image.Rectangle{Max: get[image.Point](b, "({x: innerWidth, y: innerHeight})")}
			stage, lines := b.bounds("#stage"), b.find(colourful)
			if lines.Dx() < 180 || !lines.In(stage.Inset(15)) {
				t.Errorf("in %v the lines cover %v of %v", screen, lines, stage)
			}
			for _, selector := range []string{"#legend", "#legend .bar", "#player", "#clock", "aside"} {
				if at := b.bounds(selector); at.Empty() || at.Overlaps(stage) || !at.In(screen) {
					t.Errorf("in %v, %s lies at %v and the stage at %v", screen, selector, at, stage)
				}
			}
			expectTicksApart(t, b, screen)
			expectRoomForFingers(t, b, screen)
			b.touch([]image.Point{lines.Min.Add(image.Pt(lines.Dx()/2, 4))})
			b.expect("#details", "id 0 length 1 stop steps")
			if b.text("#place") == "" {
				t.Error("a tap shows no coordinates")
			}
		}
	})
}

func expectTicksApart(t *testing.T, b tab, screen image.Rectangle) {
	t.Helper()
	ticks := get[[][4]float64](b, `[...document.querySelectorAll(".tick:not(.crowded)")]
		.map((e) => e.getBoundingClientRect()).map((r) => [r.left, r.top, r.right, r.bottom])`)
	var before image.Rectangle
	for _, r := range ticks {
		at := image.Rect(int(r[0]), int(r[1]), int(r[2]), int(r[3]))
		if at.Overlaps(before) || !at.In(screen) || len(ticks) < 2 {
			t.Errorf("in %v the legend's ticks lie at %v", screen, ticks)
		}
		before = at
	}
}

func expectRoomForFingers(t *testing.T, b tab, screen image.Rectangle) {
	t.Helper()
	controls := get[[]struct {
		Name string
		Side float64
	}](b, `[...document.querySelectorAll("button, select, .check, input:not([type=checkbox])")]
		.filter((e) => e.offsetParent)
		.map((e) => ({name: e.outerHTML, side: Math.min(e.offsetWidth, e.offsetHeight)}))`)
	if len(controls) != 10 {
		t.Errorf("in %v the controls are %v", screen, controls)
	}
	for _, control := range controls {
		if control.Side < 44 {
			t.Errorf("in %v this has a side of %v: %s", screen, control.Side, control.Name)
		}
	}
}

func TestLightPageOfFacesAndKilometres(t *testing.T) {
	schema := scenetest.Schema(square)
	schema.Grid = pacific()
	line := scenetest.Straight(r3.Vector{X: 160}, r3.Vector{X: 250}, 20, 1)
	line.Stop = flow.StopBoundary
	batch := scenetest.Batch(schema, line)
	batch.Ends[0][1].Face = flow.FaceXMax
	inEachBrowser(t, func(t *testing.T, b tab) {
		b.open(page(t, Options{Light: true}, batch), desktop)
		b.set("#color", "face")
		b.expect("#legend", "face x+")
		seen := b.look()
		white := func(r, g, b int) bool { return min(r, g, b) > 235 }
		if share := len(seen.pixels(white)) * 100 / seen.bounds.Dx() / seen.bounds.Dy(); share < 90 ||
			!seen.has(white, image.Pt(3, 3)) || seen.find(orange).Dx() < 200 {
			t.Errorf("%d%% of the stage is white, and the line covers %v", share, seen.find(orange))
		}
		b.typeKeys("n")
		b.expect("#details", "id 0 length 10,008 km stop boundary")
	})
}
