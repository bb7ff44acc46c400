package viewer

import (
	"bytes"
	"image"
	"math"
	"strings"
	"testing"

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
	for _, move := range []struct {
		name string
		act  func()
		want func(image.Rectangle) bool
	}{
		{"a drag", func() { b.drag(at, image.Pt(100, 60), leftButton) }, turned},
		{"a right drag", func() { b.drag(at, image.Pt(40, 30), rightButton) }, shifted},
		{"the wheel", func() { b.scroll(middle(home), -270) }, enlarged},
		{"one finger", func() { b.touch([]image.Point{at}, []image.Point{at.Add(image.Pt(100, 60))}) }, turned},
		{"two fingers", func() { b.touch(apart(at, 60), apart(at.Add(image.Pt(40, 30)), 60)) }, shifted},
		{"a pinch", func() { b.touch(apart(middle(home), 60), apart(middle(home), 90)) }, enlarged},
		{"the minus key", func() { b.typeKeys("-") },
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
	b.expect("#caption", "2 lines")
	b.expect("#legend", "speed 1.0 1.2 1.4 1.6 1.8 2.0")
	b.expect("#reasons", "steps 1 boundary 1")
	b.click(fast)
	b.expect("#details", "id 9007199254740993 length 0.375 stop boundary")
	b.touch([]image.Point{slow})
	b.expect("#details", "id -9223372036854775807 length 0.4 stop steps")

	b.press("#reasons input")
	b.expect("#details", "")
	if gone, kept := b.find(purple), b.find(yellow); !gone.Empty() || kept.Empty() {
		t.Errorf("without the reason steps, the lines cover %v and %v", gone, kept)
	}
	b.click(slow)
	b.expect("#details", "")
	b.press("#reasons input")

	b.set("#color", "stop")
	b.expect("#legend", "stop steps boundary")
	if got := b.find(sky); !near(middle(got), fast) {
		t.Errorf("the colour of boundary covers %v, not %v", got, fast)
	}
	b.set("#color", "t")
	if early, late := b.find(purple), b.find(yellow); early.Empty() || early.Max.X >= late.Min.X {
		t.Errorf("early times cover %v, late ones %v", early, late)
	}
}

func TestPageShowsEndPointsThroughMeshes(t *testing.T) {
	schema := scenetest.Schema(cube)
	schema.Last, schema.Meshes = true, []*flow.Mesh{scenetest.Sphere(cube.Mul(0.5), 0.3, 12)}
	b := open(t, page(t, Options{},
		scenetest.Batch(schema, scenetest.Line{ID: 7, Stop: flow.StopSurface, Points: []r3.Vector{cube.Mul(0.5)}})))
	dot := b.find(teal)
	brightness := func() uint32 {
		red, _, _, _ := b.window().At(dot.Min.X-30, dot.Min.Y-30).RGBA()
		return red >> 8
	}
	with := brightness()
	b.press("#meshes")
	if without := brightness(); dot.Empty() || dot.Dx() > 10 || with < without+30 {
		t.Errorf("the point covers %v; beside it the red is %d with the mesh and %d without", dot, with, without)
	}
	b.click(middle(dot))
	if got := b.text("#details"); got != "id 7 length not recorded (use -attr length) stop surface: sphere.stl" {
		t.Errorf("the details are %q", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = `</script><!--<b id="x">'&amp;{{.}}</title>`
	batch := twoLines(cube)
	batch.Schema.Attributes[0].Name, batch.Schema.Sources = text, []string{text, "other"}
	batch.Schema.Meshes, batch.Ends[1][1].Stop = []*flow.Mesh{{Name: text}}, flow.StopSurface
	b := open(t, page(t, Options{Title: text, Color: "id"}, batch))
	b.click(middle(b.find(yellow)))
	b.set("#color", text)
	for _, selector := range []string{"title", "h1", "#color", "#legend", "#reasons", "#details"} {
		if got := b.text(selector); !strings.Contains(got, text) {
			t.Errorf("%s says %q", selector, got)
		}
	}
	if get[bool](b, `document.querySelector("b") !== null`) {
		t.Error("the text became an element")
	}
}

func TestPageOfNoLines(t *testing.T) {
	b := open(t, page(t, Options{}))
	if b.settle(); b.text("#caption") != "No lines" || b.text("#message") != "" {
		t.Errorf("the caption is %q and the message %q", b.text("#caption"), b.text("#message"))
	}
}

func TestPageWithoutWebGL(t *testing.T) {
	const refusal = "<head><script>HTMLCanvasElement.prototype.getContext = () => null</script>"
	b := open(t, bytes.Replace(page(t, Options{}, twoLines(cube)), []byte("<head>"), []byte(refusal), 1))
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
