package flow_test

import (
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
)

func unitGrid(nx, ny, nz int) flow.Grid {
	return flow.UniformGrid([3]int{nx, ny, nz}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1})
}

func TestAxis(t *testing.T) {
	for name, c := range map[string]struct {
		axis        flow.Axis
		last, least float64
		bounds      r1.Interval
	}{
		"even": {flow.Axis{N: 5, Origin: 1, Spacing: 0.5}, 3, 0.5, r1.Interval{Lo: 1, Hi: 3}},
		"descending": {flow.Axis{N: 3, Origin: 1, Spacing: -2, Margin: [2]float64{1, 0.5}},
			-3, 2, r1.Interval{Lo: -3.5, Hi: 2}},
		"uneven": {flow.Axis{N: 4, Coords: []float64{0, 2, 5, 6}, Margin: [2]float64{1, 0.5}},
			6, 1, r1.Interval{Lo: -1, Hi: 6.5}},
		"flat": {flow.Axis{N: 1, Origin: 7}, 7, math.Inf(1), r1.Interval{Lo: 7, Hi: 7}},
	} {
		if a := c.axis; a.At(a.N-1) != c.last || a.MinWidth() != c.least || a.Bounds() != c.bounds {
			t.Errorf("%s: the last node is %g, the least width %g and the bounds %v",
				name, a.At(a.N-1), a.MinWidth(), a.Bounds())
		}
	}
}

func TestTurnedGrid(t *testing.T) {
	grid := flow.UniformGrid([3]int{3, 2, 2}, r3.Vector{X: 1}, r3.Vector{X: 1, Y: 2, Z: 3})
	grid.Directions, grid.Offset = [3]r3.Vector{{Y: 1}, {X: -1}, {Z: 1}}, r3.Vector{X: 10}
	if got := grid.Position(2, 1, 1); got != (r3.Vector{X: 8, Y: 3, Z: 3}) {
		t.Errorf("the last node lies at %v", got)
	}
	if got := grid.Bounds(); got != [3]r1.Interval{{Lo: 8, Hi: 10}, {Lo: 1, Hi: 3}, {Hi: 3}} {
		t.Errorf("the bounds are %v", got)
	}
}

func TestTangent(t *testing.T) {
	levels, tilted := unitGrid(2, 2, 2), unitGrid(2, 2, 1)
	levels.Axes[2].NoLength = true
	tilted.Directions = [3]r3.Vector{{X: 0.6, Y: 0.8}, {X: 0.36, Y: 0.48, Z: 0.8}, {X: 1}}
	for name, c := range map[string]struct {
		grid flow.Grid
		want r3.Vector
	}{
		"solid":     {unitGrid(2, 2, 2), r3.Vector{X: 5, Y: 10, Z: 3}},
		"flat in y": {unitGrid(2, 1, 2), r3.Vector{X: 5, Z: 3}},
		"levels":    {levels, r3.Vector{X: 5, Y: 10}}, "a sheared plane": {tilted, r3.Vector{X: 6.6, Y: 8.8, Z: 3}},
	} {
		if got := c.grid.Tangent(r3.Vector{X: 5, Y: 10, Z: 3}); got.Distance(c.want) > 1e-14 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestLongitudes(t *testing.T) {
	for name, c := range map[string]struct {
		axis    flow.Axis
		degrees float64
	}{
		"one cell short":      {flow.Axis{N: 360, Spacing: 1}, 360},
		"the last repeats":    {flow.Axis{N: 361, Origin: -180, Spacing: 1}, 360},
		"descending":          {flow.Axis{N: 144, Origin: 357.5, Spacing: -2.5}, 360},
		"two cells short":     {flow.Axis{N: 359, Spacing: 1}, 358},
		"across the dateline": {flow.Axis{N: 41, Origin: 160, Spacing: 1}, 40},
	} {
		grid := unitGrid(1, 2, 1)
		grid.Axes[0], grid.LonLat = c.axis, true
		got := grid.Longitudes()
		if math.Abs(got.Length()*180/math.Pi-c.degrees) > 1e-9 || got.IsFull() != (c.degrees == 360) {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if got := unitGrid(360, 2, 1).Longitudes(); !got.IsEmpty() {
		t.Errorf("a Cartesian grid covers %v", got)
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	for name, grid := range testfield.Grids() {
		if err := grid.Validate(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	straight := [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}
	for want, spoil := range map[string]func(*flow.Grid){
		"y axis has 0 nodes":          func(g *flow.Grid) { g.Axes[1].N = 0 },
		"3 nodes but 2 coordinates":   func(g *flow.Grid) { g.Axes[0].Coords = []float64{0, 1} },
		"coordinates that are not":    func(g *flow.Grid) { g.Axes[2].Spacing = math.NaN() },
		"margin or a unit":            func(g *flow.Grid) { g.Axes[0].Unit = -1 },
		"does not set its nodes":      func(g *flow.Grid) { g.Axes[0].Origin = 1e20 },
		"not in strict order: node 1": func(g *flow.Grid) { g.Axes[0].Coords = []float64{0, 2, 1} },
		"the limit is":                func(g *flow.Grid) { *g = unitGrid(1<<24, 1<<24, 1<<24) },
		"past a pole":                 func(g *flow.Grid) { g.LonLat, g.Axes[1].Origin = true, 89 },
		"offset but no directions":    func(g *flow.Grid) { g.Offset.X = 1 },
		"cannot be turned":            func(g *flow.Grid) { g.LonLat, g.Directions = true, straight },
		"directions are not finite":   func(g *flow.Grid) { g.Offset.X, g.Directions = math.Inf(1), straight },
		"must have length 1":          func(g *flow.Grid) { g.Directions = [3]r3.Vector{{X: 2}, {Y: 1}, {Z: 1}} },
		"lie in one plane":            func(g *flow.Grid) { g.Directions = [3]r3.Vector{{X: 1}, {Y: 1}, {X: -1}} },
	} {
		grid := unitGrid(3, 3, 3)
		spoil(&grid)
		wantError(t, grid.Validate(), want)
	}
	for _, times := range [][]float64{{0, 0}, {1, 0}, {0, math.NaN()}} {
		wantError(t, flow.Header{Grid: unitGrid(2, 2, 2), Times: times}.Validate(), "snapshot 1")
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func TestBox(t *testing.T) {
	box := flow.Box{Min: [3]int{1, 2, 3}, Max: [3]int{3, 5, 7}}
	if box.Len() != 24 || box.Index(2, 3, 4) != 9 || box.String() != "1:2,2:4,3:6" {
		t.Errorf("%v has %d nodes, and (2, 3, 4) at %d", box, box.Len(), box.Index(2, 3, 4))
	}
	if !box.In(box) || box.In(unitGrid(3, 5, 6).Box()) || (flow.Box{}).In(unitGrid(3, 5, 6).Box()) {
		t.Error("In is wrong for an equal, a larger or an empty box")
	}
}
