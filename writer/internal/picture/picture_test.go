package picture

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

var (
	cube   = r3.Vector{X: 1, Y: 1, Z: 1}
	square = r3.Vector{X: 1, Y: 1}
	small  = Options{Width: 640, Height: 480}
)

func paint(t testing.TB, w io.Writer, opts Options, batches ...*flow.Lines) {
	t.Helper()
	p, err := New(w, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, batch := range batches {
		if err := p.Write(batch); err != nil {
			t.Fatal(err)
		}
	}
	if err := p.Finish(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func decode(t *testing.T, data io.Reader) *image.RGBA {
	t.Helper()
	img, err := png.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return img.(*image.RGBA)
}

func look(t *testing.T, opts Options, batches ...*flow.Lines) *image.RGBA {
	t.Helper()
	var data bytes.Buffer
	paint(t, &data, opts, batches...)
	return decode(t, &data)
}

// These tell the colours of data from the greys of all else.
func yellow(c color.RGBA) bool { return int(c.R) > int(c.B)+60 && int(c.G) > int(c.B)+60 }
func purple(c color.RGBA) bool { return int(c.R) > int(c.G)+20 && int(c.B) > int(c.G)+30 }
func teal(c color.RGBA) bool   { return int(c.G) > int(c.R)+45 }

// find returns the bounds and the number of the matching pixels to the left of the legend.
func find(img *image.RGBA, match func(color.RGBA) bool) (bounds image.Rectangle, count int) {
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() * 4 / 5 {
			if match(img.RGBAAt(x, y)) {
				bounds, count = bounds.Union(image.Rect(x, y, x+1, y+1)), count+1
			}
		}
	}
	return bounds, count
}

func TestBadOptionsAreRefusedAtOnce(t *testing.T) {
	for _, opts := range []Options{
		{View: "sideways"}, {View: "10,95"}, {View: "nan,0"}, {Width: MinSize - 1}, {Height: MaxSize + 1}, {Width: -5},
	} {
		if _, err := New(io.Discard, opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
	p, _ := New(io.Discard, Options{Color: "pressure"})
	err := p.Write(scenetest.Batch(scenetest.Schema(cube)))
	if err == nil || !strings.Contains(err.Error(), "speed, t, id") {
		t.Errorf("an unknown colour gave %v, not the choices", err)
	}
}

func TestSizeIsKept(t *testing.T) {
	schema, lines := scenetest.ABC(20)
	for _, size := range []image.Point{{MinSize, MinSize}, {MinSize, 900}, {2001, MinSize}, {333, 217}} {
		opts := Options{Width: size.X, Height: size.Y, Title: strings.Repeat("a long\n<title> 流 ", 99)}
		if got := look(t, opts, scenetest.Batch(schema, lines...)).Rect.Max; got != size {
			t.Errorf("asked for %v, got %v", size, got)
		}
	}
}

func TestBytesIgnoreBatchesAndThreads(t *testing.T) {
	schema, lines := scenetest.ABC(400)
	schema.Meshes = []*flow.Mesh{scenetest.Sphere(cube.Mul(3), 2, 12)}
	var whole, pieces bytes.Buffer
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	paint(t, &whole, small, scenetest.Batch(schema, lines...))
	var batches []*flow.Lines
	for some := range slices.Chunk(lines, 7) {
		batches = append(batches, scenetest.Batch(schema, some...))
	}
	runtime.GOMAXPROCS(5)
	paint(t, &pieces, small, batches...)
	if !bytes.Equal(whole.Bytes(), pieces.Bytes()) {
		t.Error("the pictures differ")
	}
}

func TestFlatFieldIsDrawnHeadOn(t *testing.T) {
	slow := scenetest.Straight(r3.Vector{X: 0, Y: 0.1}, r3.Vector{X: 0.5, Y: 0.1}, 9, 1)
	fast := scenetest.Straight(r3.Vector{X: 0.75, Y: 0.35}, r3.Vector{X: 0.75, Y: 0.85}, 9, 2)
	img := look(t, small, scenetest.Batch(scenetest.Schema(square), slow, fast))
	low, _ := find(img, purple)
	high, _ := find(img, yellow)
	side := low.Dx()
	near := func(got, want int) bool { return max(got-want, want-got) <= 4 } // arrowheads widen them
	if side < 150 || low.Dy() > 6 || high.Dx() > 6 || !near(high.Dy(), side) ||
		!near(high.Min.X-low.Max.X, side/2) || !near(low.Min.Y-high.Max.Y, side/2) {
		t.Errorf("the slow line covers %v and the fast one %v", low, high)
	}
}

func TestNearLinesHideFarOnes(t *testing.T) {
	at := func(x float64, speed float32) scenetest.Line {
		return scenetest.Straight(r3.Vector{X: x, Y: 0.1, Z: 0.45}, r3.Vector{X: x, Y: 0.9, Z: 0.55}, 5, speed)
	}
	batch := scenetest.Batch(scenetest.Schema(cube), at(0.4, 1), at(0.6, 2))
	for view, fastInFront := range map[string]bool{"x": true, "-x": false} {
		img := look(t, Options{Width: 640, Height: 480, View: view}, batch)
		_, fast := find(img, yellow)
		_, slow := find(img, purple)
		if fast+slow < 300 || (fast > 0) != fastInFront || (slow > 0) == fastInFront {
			t.Errorf("from %s, %d pixels of the fast line show and %d of the slow", view, fast, slow)
		}
	}
}

func TestLinesBreakAtSeams(t *testing.T) {
	schema := scenetest.Schema(square)
	batch := scenetest.Batch(schema,
		scenetest.Line{Points: []r3.Vector{{X: 0.8, Y: 0.45}, {X: 0.9, Y: 0.45}, {X: 0.1, Y: 0.45}, {X: 0.2, Y: 0.45}}})
	_, joined := find(look(t, small, batch), teal)
	schema.Seam[0] = 1
	if _, broken := find(look(t, small, batch), teal); broken == 0 || broken > joined/3 {
		t.Errorf("the line has %d pixels with a seam and %d without", broken, joined)
	}
}

func TestLinesShowThroughMeshes(t *testing.T) {
	schema := scenetest.Schema(cube)
	inside := scenetest.Batch(schema, scenetest.Straight(cube.Mul(0.4), cube.Mul(0.6), 5, 1))
	bare := look(t, small, inside)
	schema.Meshes = []*flow.Mesh{scenetest.Sphere(cube.Mul(0.5), 0.4, 16)}
	veiled := look(t, small, inside)
	bright := func(c color.RGBA) bool { return c.R > 60 }
	_, before := find(bare, bright)
	_, after := find(veiled, bright)
	if _, line := find(veiled, teal); line < 50 || after-before < 20_000 {
		t.Errorf("the mesh covers %d pixels, and the line within it %d", after-before, line)
	}
}

func TestPlaceAndUnitsDoNotChangeTheLines(t *testing.T) {
	draw := func(origin r3.Vector, side float64) (image.Rectangle, int) {
		schema := scenetest.Schema(cube)
		schema.Grid = flow.UniformGrid([3]int{2, 2, 2}, origin, cube.Mul(side))
		line := scenetest.Straight(origin, origin.Add(r3.Vector{X: side, Y: side, Z: side}), 200, 1)
		return find(look(t, small, scenetest.Batch(schema, line)), teal)
	}
	want, pixels := draw(r3.Vector{}, 1)
	for origin, side := range map[r3.Vector]float64{{X: 5e6, Y: -5e6}: 0.01, {}: 1e-9, {Z: 1}: 1e20} {
		got, count := draw(origin, side)
		if math.Abs(float64(got.Dy())/float64(want.Dy())-1) > 0.15 || math.Abs(float64(count)/float64(pixels)-1) > 0.2 {
			t.Errorf("a box of %g at %v gives %d pixels in %v, not about %d in %v",
				side, origin, count, got, pixels, want)
		}
	}
}

func TestLonePointsAreDrawn(t *testing.T) {
	for _, corner := range []r3.Vector{cube, square, {X: 1}, {}, {X: 1e6, Y: 1, Z: 1e-6}} {
		batch := scenetest.Batch(scenetest.Schema(corner), scenetest.Line{Points: []r3.Vector{corner.Mul(0.45)}},
			scenetest.Line{Points: []r3.Vector{{X: 1e30}}, Stop: flow.StopOutside},
			scenetest.Line{Points: []r3.Vector{{X: math.NaN()}}})
		if bounds, count := find(look(t, small, batch), teal); count < 4 || bounds.Dx() > 12 {
			t.Errorf("in a box of %v, a point covers %d pixels in %v", corner, count, bounds)
		}
	}
}

func TestNoLinesGiveAnEmptyBox(t *testing.T) {
	for _, batches := range [][]*flow.Lines{nil, {scenetest.Batch(scenetest.Schema(cube))}} {
		img := look(t, Options{Width: 400, Light: true}, batches...)
		_, panes := find(img, func(c color.RGBA) bool { return c == lightTheme.pane })
		if _, lines := find(img, teal); lines > 0 || panes < 10_000 {
			t.Errorf("%d pixels of lines, %d of the box", lines, panes)
		}
	}
}

func TestAwkwardLinesAreDrawn(t *testing.T) {
	for seed := range uint64(150) {
		opts := Options{
			Width: 96, Color: []string{"", "t", "id"}[seed%3], View: []string{"", "x", "z", "iso", "0,-90"}[seed%5],
		}
		_, box := find(look(t, opts, scenetest.Awkward(seed)), func(c color.RGBA) bool { return c != darkTheme.ground })
		if box < 400 {
			t.Errorf("seed %d: only %d pixels are drawn", seed, box)
		}
	}
}

func TestFinishStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p, _ := New(io.Discard, small)
	if err := p.Finish(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestScalarFollowsCoordinates(t *testing.T) {
	// x descends unevenly, so the high values lie in a narrow strip on the right. The top left is missing.
	grid := flow.Grid{Axes: [3]flow.Axis{{N: 4, Coords: []float64{1, 0.8, 0.79, 0}}, {N: 2, Spacing: 1}, {N: 1}}}
	var data bytes.Buffer
	err := Scalar(t.Context(), &data, grid, "FTLE", []float32{2, 2, 1, 1, 2, 2, 1, float32(math.NaN())}, small)
	if err != nil {
		t.Fatal(err)
	}
	img := decode(t, &data)
	high, _ := find(img, yellow)
	low, lowCount := find(img, purple)
	if ratio := float64(low.Dx()) / float64(high.Dx()); high.Min.X < low.Max.X || math.Abs(ratio-3.9) > 0.15 {
		t.Errorf("high values cover %v, low ones %v", high, low)
	}
	missing := img.RGBAAt(low.Min.X+20, low.Min.Y+20)
	if share := float64(lowCount) / float64(low.Dx()*low.Dy()); purple(missing) || math.Abs(share-0.75) > 0.03 {
		t.Errorf("the missing corner is %v, and leaves %.2f of the low part", missing, share)
	}
}

func TestScalarShowsMiddleSlices(t *testing.T) {
	grid := flow.UniformGrid([3]int{5, 5, 5}, r3.Vector{}, cube)
	values := make([]float32, 125)
	values[grid.Box().Index(2, 1, 3)] = 1
	var data bytes.Buffer
	err := Scalar(t.Context(), &data, grid, "FTLE", values, Options{Width: 640, Height: 480, View: "x"})
	if err != nil {
		t.Fatal(err)
	}
	img := decode(t, &data)
	peak, count := find(img, yellow)
	all, _ := find(img, purple)
	if count == 0 || peak.Max.X > (all.Min.X+all.Max.X)/2 || peak.Max.Y > (all.Min.Y+all.Max.Y)/2 {
		t.Errorf("the peak covers %v of %v, not the upper left", peak, all)
	}
	if err := Scalar(t.Context(), io.Discard, grid, "FTLE", values[1:], small); err == nil {
		t.Error("too few values were accepted")
	}
}
