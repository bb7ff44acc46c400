package viewer

import (
	"image"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func TestKeysMoveTheViewAndChooseLines(t *testing.T) {
	const slow, fast = "id -9223372036854775807 length 0.4 stop steps", "id 9007199254740993 length 0.375 stop boundary"
	inEachBrowser(t, func(t *testing.T, b tab) {
		b.open(page(t, Options{View: "y"}, twoLines(cube)), desktop)
		ringed := func(selector string, outset int) bool {
			at := b.bounds(selector)
			return sight{image: b.window()}.has(sky, image.Pt(middle(at).X, at.Min.Y-outset))
		}
		b.typeKeys(leftKey)
		b.expect("#angles", "-83,0")
		if !ringed("#stage", -2) {
			t.Error("the stage does not show that it has the focus")
		}
		if b.typeKeys(tabKey); !ringed("#play", 2) {
			t.Error("the focus does not show on the next control")
		}
		for _, step := range []struct{ keys, details, note string }{
			{"n", slow, ""}, {"n", fast, ""}, {"n", slow, ""}, {"p", fast, ""}, {escape, "", ""},
			{"/9007199254740992", "", "This page holds no line 9007199254740992."},
			{escape + "/n+" + leftKey + rightKey, "", "An id is a whole number."},
			{escape + "/9007199254740993" + enter, fast, ""},
		} {
			b.typeKeys(step.keys)
			b.expect("#details", step.details)
			b.expect("#line-note", step.note)
		}
		b.expect("#angles", "-83,0") // keys in the field were the field's
		b.typeKeys(rightKey + rightKey + " ")
		b.expect("#angles", "-97,0")
		b.expect("#play", "Pause")
		b.typeKeys(" 0")
		b.expect("#angles", "-90,0")
		for _, key := range []string{"Arrows", "+ − 0", "n p", "/", "Esc", "Space"} {
			if help := b.text("#keys"); !strings.Contains(help, key) {
				t.Errorf("the help lacks %q: %q", key, help)
			}
		}
	})
}

func TestAChosenLineComesIntoView(t *testing.T) {
	b := open(t, page(t, Options{}, twoLines(square)))
	b.scroll(middle(b.find(yellow)), -2000)
	if slow := b.find(purple); !slow.Empty() {
		t.Fatalf("the slow line is still in view, at %v", slow)
	}
	if b.typeKeys("n" + escape); b.find(purple).Empty() {
		t.Error("the slow line has not come into view")
	}
}

func TestAFlatSceneStillFillsTheWindowBesideAChosenLine(t *testing.T) {
	corner := scenetest.Straight(r3.Vector{X: 0.01, Y: 0.01}, r3.Vector{X: 0.05, Y: 0.01}, 5, 1)
	b := open(t, page(t, Options{}, scenetest.Batch(scenetest.Schema(square), corner)))
	b.typeKeys(strings.Repeat("+", 6) + "n" + escape)
	if line, centre := b.find(teal), middle(b.look().bounds); line.Empty() || line.Min.Y < centre.Y+100 {
		t.Errorf("the line in the lower corner is at %v, and the middle of the window at %v", line, centre)
	}
}
