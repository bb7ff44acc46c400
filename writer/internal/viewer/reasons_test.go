package viewer

import (
	"fmt"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

// bothWays returns a line along x for each pair of reasons, from the top down.
func bothWays(points int, stops ...[2]flow.Stop) *flow.Lines {
	schema := scenetest.Schema(square)
	schema.Direction, schema.Last = flow.Both, points == 2
	var lines []scenetest.Line
	for i := range stops {
		y := 1 - float64(i+1)/float64(len(stops)+1)
		lines = append(lines, scenetest.Straight(r3.Vector{X: 0.2, Y: y}, r3.Vector{X: 0.8, Y: y}, points, 1))
		lines[i].ID = int64(i)
	}
	batch := scenetest.Batch(schema, lines...)
	for l, pair := range stops {
		for end, stop := range pair {
			batch.Ends[l][end] = flow.End{Steps: int32(points / 2), Stop: stop}
		}
	}
	return batch
}

var mixedEnds = [][2]flow.Stop{
	{flow.StopSteps, flow.StopBoundary}, {flow.StopBoundary, flow.StopSteps}, {flow.StopBoundary, flow.StopBoundary},
	{flow.StopOutside, flow.StopOutside},
}

func switchOf(stop flow.Stop) string { return fmt.Sprintf(`#reasons [value="%d"]`, stop) }

func TestReasonsCountEndsAndHideLines(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, b tab) {
		b.open(page(t, Options{}, bothWays(21, mixedEnds...)), desktop)
		b.expect("#reasons", "steps 2 boundary 4 outside 0 of 2")
		b.expect("#reasons-note", "Ends are counted, two to a line. "+
			"Of two counts, the first is what this page holds, and the second is that of the whole trace.")
		all := b.find(teal)
		b.press(switchOf(flow.StopSteps))
		if left := b.find(teal); left.Dy() > 10 || left.Max != all.Max {
			t.Errorf("without steps at either end, %v is left of %v", left, all)
		}
		b.typeKeys("/1")
		b.expect("#choice .note", "Line 1 is hidden by its stop reason.")
	})
}

func TestEachEndPointHasItsOwnReason(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, b tab) {
		b.open(page(t, Options{Color: "stop"}, bothWays(2, mixedEnds...)), desktop)
		seen := b.look()
		steps, boundary := seen.spots(orange), seen.spots(sky)
		if len(steps) != 2 || len(boundary) != 4 || steps[0].Min.X >= steps[1].Min.X {
			t.Fatalf("the dots of steps are at %v, and those of boundary at %v", steps, boundary)
		}
		b.press(switchOf(flow.StopBoundary))
		if seen = b.look(); len(seen.spots(orange)) != 2 || len(seen.spots(sky)) != 0 {
			t.Errorf("without boundary there are dots at %v and %v", seen.spots(orange), seen.spots(sky))
		}
		b.click(middle(boundary[0]))
		b.expect("#details", "")
		b.click(middle(steps[1]))
		b.expect("#details", "id 1 length not recorded (use -attr length) stop, backward boundary stop, forward steps")

		b.open(page(t, Options{Color: "stop"}, bothWays(2, mixedEnds[2])), desktop)
		if alone := b.look().spots(sky); len(alone) != 2 {
			t.Errorf("on a page where it is the only reason, boundary has its colour at %v", alone)
		}
	})
}

func TestReasonsCountTheLinesThatWereThinnedAway(t *testing.T) {
	stops := make([][2]flow.Stop, 100)
	for i := range stops {
		stops[i] = mixedEnds[2]
	}
	got := contentOf(t, limitedPage(t, Options{}, scene.Limits{Points: 100}, bothWays(2, stops...))).Reasons
	if len(got) != 1 || got[0].Ends != 200 || got[0].Held == 0 || got[0].Held > 100 {
		t.Errorf("the reasons are %+v", got)
	}
}
