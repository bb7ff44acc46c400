package viewer

import (
	"image"
	"math"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

// twoLines returns a slow line, which is purple, and above it a fast one, which is yellow. Both run along x.
func twoLines(corner r3.Vector) *flow.Lines {
	line := func(height, length float64, speed float32) scenetest.Line {
		from := r3.Vector{X: 0.3, Y: height, Z: height * corner.Z}
		return scenetest.Straight(from, from.Add(r3.Vector{X: length}), 20, speed)
	}
	slow, fast := line(0.35, 0.4, 1), line(0.65, 0.375, 2)
	slow.ID, fast.ID, fast.Stop = math.MinInt64+1, 1<<53+1, flow.StopBoundary
	return scenetest.Batch(scenetest.Schema(corner), slow, fast)
}

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

func near(a, b image.Point) bool { return a.Sub(b).In(image.Rect(-3, -3, 4, 4)) }

func TestPageMoves(t *testing.T) {
	b := open(t, page(t, Options{View: "y"}, twoLines(cube)))
	home, at := b.find(yellow), image.Pt(500, 300)
	if home.Dx() < 100 || home.Dy() > 6 {
		t.Fatalf("seen along y, the fast line covers %v", home)
	}
	turned := func(r image.Rectangle) bool { return r.Dy() > 15 && b.text("#angles") == "-125,21" }
	shifted := func(r image.Rectangle) bool {
		return near(r.Min, home.Min.Add(image.Pt(40, 30))) && near(r.Size(), home.Size())
	}
	enlarged := func(r image.Rectangle) bool {
		return near(middle(r), middle(home)) && near(r.Size(), home.Size().Mul(3).Div(2))
	}
	apart := func(center image.Point, by int) []image.Point {
		return []image.Point{center.Sub(image.Pt(by, 0)), center.Add(image.Pt(by, 0))}
	}
	wheel := input.DispatchMouseEventParams{Type: "mouseWheel", DeltaX: 1, DeltaY: -270}
	for _, move := range []struct {
		name string
		act  func()
		want func(image.Rectangle) bool
	}{
		{"a drag", func() { b.drag(at, image.Pt(100, 60), false) }, turned},
		{"a right drag", func() { b.drag(at, image.Pt(40, 30), true) }, shifted},
		{"the wheel", func() { b.mouse(wheel, middle(home)) }, enlarged},
		{"one finger", func() { b.touch([]image.Point{at}, []image.Point{at.Add(image.Pt(100, 60))}) }, turned},
		{"two fingers", func() { b.touch(apart(at, 60), apart(at.Add(image.Pt(40, 30)), 60)) }, shifted},
		{"a pinch", func() { b.touch(apart(middle(home), 60), apart(middle(home), 90)) }, enlarged},
		{"the minus key", func() { b.do(chromedp.SendKeys(chromedp.CSS("#stage"), "-")) },
			func(r image.Rectangle) bool {
				return near(r.Size(), home.Size().Mul(4).Div(5))
			}},
		{"the x button", func() { b.press(`button[value="0,0"]`) }, func(r image.Rectangle) bool { return r.Dx() < 8 }},
	} {
		move.act()
		if got := b.find(yellow); !move.want(got) {
			t.Errorf("%s moved the line from %v to %v, seen from %s", move.name, home, got, b.text("#angles"))
		}
		b.press("#reset")
	}
	if got := b.find(yellow); got != home {
		t.Errorf("reset put the line at %v, not %v", got, home)
	}
}

func TestPageTellsOfLines(t *testing.T) {
	b := open(t, page(t, Options{}, twoLines(cube)))
	fast, slow := middle(b.find(yellow)), middle(b.find(purple))
	expect := func(selector, want string) {
		t.Helper()
		if b.look(); b.text(selector) != want {
			t.Errorf("%s says %q, not %q", selector, b.text(selector), want)
		}
	}
	expect("#caption", "2 lines")
	expect("#legend", "speed 1.0 1.2 1.4 1.6 1.8 2.0")
	expect("#reasons", "steps 1 boundary 1")
	b.drag(fast, image.Point{}, false)
	expect("#details", "id 9007199254740993 length 0.375 stop boundary")
	b.touch([]image.Point{slow})
	expect("#details", "id -9223372036854775807 length 0.4 stop steps")

	b.press("#reasons input")
	expect("#details", "")
	if gone, kept := b.find(purple), b.find(yellow); !gone.Empty() || kept.Empty() {
		t.Errorf("without the reason steps, the lines cover %v and %v", gone, kept)
	}
	b.drag(slow, image.Point{}, false)
	expect("#details", "")
	b.press("#reasons input")

	b.choose("stop")
	expect("#legend", "stop steps boundary")
	if sky := b.find(func(r, _, b int) bool { return b > r+80 }); !near(middle(sky), fast) {
		t.Errorf("the colour of boundary covers %v, not %v", sky, fast)
	}
	b.choose("t")
	if early, late := b.find(purple), b.find(yellow); early.Empty() || early.Max.X >= late.Min.X {
		t.Errorf("early times cover %v, late ones %v", early, late)
	}
}

func TestPagePlays(t *testing.T) {
	b := open(t, page(t, Options{}, twoLines(square)))
	// A particle is paler than any line.
	pale := func(r, g, b int) bool { return r > 180 && g > 180 && b > 70 && b < r-40 }
	line := b.find(yellow)
	b.press("#play")
	seen := map[image.Rectangle]bool{}
	for try := 0; try < 50 && len(seen) < 2; try++ {
		if particles := b.find(pale); !particles.Empty() {
			seen[particles] = true
			if !particles.In(line.Inset(-5)) {
				t.Fatalf("particles cover %v, off the line at %v", particles, line)
			}
		}
	}
	b.press("#play")
	if left := b.find(pale); len(seen) < 2 || !left.Empty() {
		t.Errorf("particles were seen at %v, and after stopping at %v", seen, left)
	}
}

func TestFlatPageDoesNotTurn(t *testing.T) {
	b := open(t, page(t, Options{View: "iso"}, twoLines(square)))
	home := b.find(yellow)
	b.drag(image.Pt(500, 300), image.Pt(50, -20), false)
	got := b.find(yellow)
	if home.Dy() > 4 || !near(got.Min, home.Min.Add(image.Pt(50, -20))) || !near(got.Size(), home.Size()) {
		t.Errorf("a drag moved the line from %v to %v", home, got)
	}
}

func TestPageShowsEndPointsThroughMeshes(t *testing.T) {
	schema := scenetest.Schema(cube)
	schema.Last, schema.Meshes = true, []*flow.Mesh{scenetest.Sphere(cube.Mul(0.5), 0.3, 12)}
	b := open(t, page(t, Options{},
		scenetest.Batch(schema, scenetest.Line{ID: 7, Stop: flow.StopSurface, Points: []r3.Vector{cube.Mul(0.5)}})))
	dot := b.find(teal)
	brightness := func() uint32 {
		red, _, _, _ := b.look().At(dot.Min.X-30, dot.Min.Y-30).RGBA()
		return red >> 8
	}
	with := brightness()
	b.press("#meshes")
	if without := brightness(); dot.Empty() || dot.Dx() > 10 || with < without+30 {
		t.Errorf("the point covers %v; beside it the red is %d with the mesh and %d without", dot, with, without)
	}
	b.drag(middle(dot), image.Point{}, false)
	if got := b.text("#details"); got != "id 7 length not recorded (use -attr length) stop surface: sphere.stl" {
		t.Errorf("the details are %q", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = `</script><!--<b id="x">'&amp;{{.}}</title>`
	batch := twoLines(cube)
	batch.Schema.Attributes[0].Name, batch.Schema.Sources = text, []string{text, "other"}
	batch.IDs = []int64{0, 1} // for a narrow legend, which stays off the stage
	batch.Schema.Meshes, batch.Ends[1][1].Stop = []*flow.Mesh{{Name: text}}, flow.StopSurface
	b := open(t, page(t, Options{Title: text, Color: "id"}, batch))
	b.drag(middle(b.find(yellow)), image.Point{}, false)
	b.choose(text)
	for _, selector := range []string{"title", "h1", "#color", "#legend", "#reasons", "#details"} {
		if got := b.text(selector); !strings.Contains(got, text) {
			t.Errorf("%s says %q", selector, got)
		}
	}
	if get(b, chromedp.Evaluate[bool](`document.querySelector("b") !== null`)) {
		t.Error("the text became an element")
	}
}

func TestPageSaysThatItThinned(t *testing.T) {
	b := open(t, page(t, Options{}, parallelLines(MaxPoints/1000+1)))
	if got := b.text("#caption.thinned"); got != "2,001 lines, thinned to 1 point in 2" {
		t.Errorf("the caption is %q", got)
	}
	// The lines are drawn over several frames. All must arrive, so that no gap is left between them.
	img, drawn := b.look(), b.find(teal).Inset(3)
	for y := drawn.Min.Y; y < drawn.Max.Y; y++ {
		if red, green, _, _ := img.At(middle(drawn).X, y).RGBA(); !teal(int(red>>8), int(green>>8), 0) {
			t.Fatalf("row %d of %v is empty", y, drawn)
		}
	}
	if drawn.Dy() < 300 {
		t.Errorf("the lines cover %v", drawn)
	}
}

func TestPageOfNoLines(t *testing.T) {
	b := open(t, page(t, Options{}))
	if b.look(); b.text("#caption") != "No lines" || b.text("#message") != "" {
		t.Errorf("the caption is %q and the message %q", b.text("#caption"), b.text("#message"))
	}
}

func TestPageWithoutWebGL(t *testing.T) {
	browser, stop := newBrowser(findBrowser(t), "disable-3d-apis")
	t.Cleanup(stop)
	b := openIn(browser, t, page(t, Options{}, twoLines(cube)))
	if got := b.text("#message"); !strings.Contains(got, "needs WebGL") {
		t.Errorf("the message is %q", got)
	}
}

func TestTheInnerSphereHidesWhatIsBehindIt(t *testing.T) {
	for _, view := range []string{"x", "175,5"} {
		b := open(t, page(t, Options{View: view}, scenetest.AroundCore(testlines.Shell())))
		fast, slow := b.find(yellow), b.find(purple)
		if fast.Empty() == (view == "x") || slow.Empty() != (view == "x") {
			t.Errorf("from %s, the line at +x covers %v, and that at -x %v", view, fast, slow)
		}
	}
}

func TestPageLabelsTheGraticuleOfAPolarMap(t *testing.T) {
	schema := scenetest.Schema(cube)
	schema.Grid = testlines.PolarMap(1)
	line := scenetest.Straight(r3.Vector{X: 90, Y: 70}, r3.Vector{X: 270, Y: 70}, 40, 1)
	b := open(t, page(t, Options{}, scenetest.Batch(schema, line)))
	b.await(`(window.drawn = [], CanvasRenderingContext2D.prototype.fillText = (text) => drawn.push(text), true)`)
	b.drag(image.Pt(500, 300), image.Pt(10, 10), true)
	b.await(`["90°E", "180°", "70°N"].every((text) => drawn.includes(text))`)
}
