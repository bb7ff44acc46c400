package scene

import (
	"testing"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func TestLinesOnOneLevelAreAMapThatNamesIt(t *testing.T) {
	schema := scenetest.Schema(r3.Vector{X: 10, Y: 10, Z: 1000})
	schema.Grid.LonLat, schema.Grid.Axes[2].Down, schema.Units.Axes[2] = true, true, "m"
	for deepest, want := range map[float64]string{
		0.494025: "500 lines, at depth = 0.494 m", 12: "500 lines, at depth = 0.49 m to 12 m", 300: "",
	} {
		var lines []scenetest.Line
		for i := range 500 {
			from := r3.Vector{Y: float64(i) / 50, Z: 0.494025}
			lines = append(lines, scenetest.Straight(from, r3.Vector{X: 10, Y: from.Y, Z: deepest}, 2, 1))
		}
		sample := gather(t, Limits{Points: 1e4, Ink: 6000}, scenetest.Batch(schema, lines...))
		isMap := sample.View(nil) == namedViews["z"]
		if got := sample.Caption(); isMap != (want != "") || isMap && got != want || sample.Thinned() == isMap {
			t.Errorf("lines down to %g m are seen from %v, with the caption %q", deepest, sample.View(nil), got)
		}
	}
}

func TestValuesOnNodesSayWhenTheyAre(t *testing.T) {
	seconds, dated := flow.Units{Time: "s"}, flow.Units{Time: "s", Epoch: "2024-03-01"}
	backward := flow.Schema{Units: dated, Pathlines: true, Direction: flow.Backward}
	for want, c := range map[string]struct {
		lines flow.Schema
		lasts float64
	}{
		"":                                   {flow.Schema{Units: seconds}, 5},
		"2024-03-02":                         {flow.Schema{Units: dated, Start: day}, day},
		"time 0 s to 4 days":                 {flow.Schema{Units: seconds, Pathlines: true}, 4 * day},
		"2024-02-29 to 2024-03-01":           {backward, day},
		"pathlines that start at 2024-03-01": {flow.Schema{Units: dated, Pathlines: true}, 0},
	} {
		behind, err := backdrop.Decode(backdrop.OfNodes(flow.Grid{}, nil, &c.lines, c.lasts))
		if must(t, err); PeriodOf(behind) != want {
			t.Errorf("got %q, want %q", PeriodOf(behind), want)
		}
	}
}

func TestBarsOfNodesHaveUnitsThatRead(t *testing.T) {
	for want, scale := range map[string]*Scale{
		"FTLE (1/day): 1.0 1.2 1.4 1.6 1.8 2.0": NewNodeScale("ftle", []float32{1.0 / day, 2.0 / day},
			flow.Units{Time: "s"}),
		"density (s, log scale): 1 3 10 30 100": NewDensityScale("density", "s", []float32{1, 100}),
		"density (log scale): 1e4 1e5 1e6 1e7":  NewDensityScale("density", "", []float32{5e3, 2e7}),
	} {
		if got := spellTicks(scale.Ruler); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWrappedLinesHaveABoxOfOnePeriod(t *testing.T) {
	schema := scenetest.Schema(r3.Vector{X: 10, Y: -10})
	schema.Seam, schema.Periods = [3]float64{11, 11}, [3]float64{11, 11}
	frame := frameFor(schema)
	if x, y := frame.Axes[0].Range, frame.Axes[1].Range; x != (r1.Interval{Hi: 11}) || y != (r1.Interval{Lo: -11}) {
		t.Errorf("the box covers %v and %v", x, y)
	}
}
