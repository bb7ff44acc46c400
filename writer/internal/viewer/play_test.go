package viewer

import (
	"image"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

// drifts returns pathlines in a flow whose particles are all at x = (t − 100) / 10. From the top down they last from
// t = 100 to 110, from 104 to 109 in one step, and from 101 to 106.
func drifts(direction flow.Direction) *flow.Lines {
	schema := scenetest.Schema(square)
	schema.Pathlines, schema.Timed, schema.Normalization, schema.Direction = true, true, flow.NormalizeOff, direction
	schema.Units.Time = "s"
	line := func(y, from, to float64, points int) scenetest.Line {
		return scenetest.Straight(r3.Vector{X: from, Y: y}, r3.Vector{X: to, Y: y}, points, 1)
	}
	batch := scenetest.Batch(schema, line(0.8, 0, 1, 200), line(0.5, 0.4, 0.9, 2), line(0.2, 0.1, 0.6, 7))
	for i := 0; i < batch.Points.Len(); i += 3 {
		batch.T = append(batch.T, 100+10*batch.Points.At(i))
	}
	if direction == flow.Backward {
		for l, ends := range batch.Ends {
			batch.Ends[l] = [2]flow.End{ends[1], {}}
		}
	}
	return batch
}

// particle is the hue of one on a line of the middle tone. The lines are dimmed beside it.
func particle(r, g, _ int) bool { return g > 170 && g > r+30 }

// expectParticles checks that so many are drawn, all at one x, and returns where the first is.
func expectParticles(t *testing.T, b tab, count int) (first image.Point) {
	t.Helper()
	spots := b.look().spots(particle)
	if len(spots) != count {
		t.Fatalf("at %s there are particles at %v, and not %d", b.text("#clock"), spots, count)
	}
	for _, spot := range spots {
		if first = middle(spots[0]); !near(middle(spot), image.Pt(first.X, middle(spot).Y)) {
			t.Errorf("at %s the particles are not abreast: %v", b.text("#clock"), spots)
		}
	}
	return first
}

func TestPathlinesPlayAtOneTime(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, b tab) {
		b.open(page(t, Options{}, drifts(flow.Forward)), desktop)
		b.expect("#player", "Play Stop t = 100.00 s")
		long := b.find(teal)
		for _, moment := range []struct {
			slider, particles int
			clock             string
		}{{0, 1, "t = 100.00 s"}, {500, 3, "t = 105.00 s"}, {750, 2, "t = 107.50 s"}, {1000, 1, "t = 110.00 s"}} {
			b.set("#time", moment.slider)
			b.expect("#clock", moment.clock)
			at := expectParticles(t, b, moment.particles)
			if want := long.Min.X + long.Dx()*moment.slider/1000; !near(at, image.Pt(want, at.Y)) {
				t.Errorf("at %s the particles are at %v, and not at x = %d", moment.clock, at, want)
			}
		}

		b.set("#time", 400)
		b.set("#pace", -3)
		released := expectParticles(t, b, 3)
		b.press("#play")
		b.await(`document.getElementById("time").value > 402`)
		b.expect("#play", "Pause")
		b.press("#play")
		b.expect("#play", "Play")
		paused := b.text("#clock")
		if at := expectParticles(t, b, 3); at.X < released.X || paused == "t = 104.00 s" {
			t.Errorf("from %v the particles went to %v, at %s", released, at, paused)
		}
		b.expect("#clock", paused)

		b.press("#stop")
		b.expect("#clock", "t = 100.00 s")
		if got := b.find(teal); got != long {
			t.Errorf("after Stop the lines cover %v, not %v", got, long)
		}
	})
}

func TestThinnedBackwardPathlinesPlayByDate(t *testing.T) {
	batch := drifts(flow.Backward)
	batch.Schema.Units.Epoch, batch.Schema.Units.Calendar = "2001-02-29 00:00", "360_day"
	for i, time := range batch.T {
		batch.T[i] = (time - 100) * 6 * 3600
	}
	b := open(t, limitedPage(t, Options{}, scene.Limits{Points: 60, Details: true}, batch))
	b.expect("#caption.thinned", "3 lines, thinned to 1 point in 4; 2001-02-29 to 2001-03-01 12:00")
	b.set("#time", 30*12)
	b.expect("#clock", "2001-02-30 06:00")
	expectParticles(t, b, 3)

	b.set("#time", 60*12-5)
	b.press("#play")
	b.await(`document.getElementById("play").textContent === "Play"`)
	b.expect("#clock", "2001-03-01 12:00")
	expectParticles(t, b, 1)
}

func TestStreamlinesPlayWithoutAClock(t *testing.T) {
	b := open(t, page(t, Options{}, twoLines(square)))
	b.expect("#player", "Play Stop Particles move in proportion to the speed, in a field held still.")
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
	b.press("#stop")
	if left := b.find(pale); len(seen) < 2 || !left.Empty() {
		t.Errorf("particles were seen at %v, and after stopping at %v", seen, left)
	}
}

func TestPathlinesThatAreThinnedAwayKeepTheirParticles(t *testing.T) {
	schema := drifts(flow.Forward).Schema
	var lines []scenetest.Line
	for i := range 12 { // each fills the box, and starts at a place of its own
		line := scenetest.Line{Points: []r3.Vector{{X: 0.5, Y: 0.05 + float64(i)/13}}}
		for row := range 400 {
			line.Points = append(line.Points, r3.Vector{X: float64(row % 2), Y: float64(row) / 400})
		}
		lines = append(lines, line)
	}
	batch := scenetest.Batch(schema, lines...)
	for i := range batch.Points.Len() / 3 {
		batch.T = append(batch.T, float64(i%401))
	}
	b := open(t, page(t, Options{}, batch))
	b.settle()
	b.expect("#crowding", "Drawing 1 of 12 lines; zoom in for more.")
	b.set("#time", 0)
	expectParticles(t, b, 12)
}
