package scene

import (
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func TestOnlyMapsAtAPoleAreSeenFromAboveIt(t *testing.T) {
	beside, global := testlines.PolarMap(1), testlines.PolarMap(1)
	beside.Axes[1].N, beside.Points = 3, beside.Points[:27]
	global.Points[0].Y = -70
	plain := flow.UniformGrid([3]int{36, 4, 1}, r3.Vector{Y: 60}, r3.Vector{X: 10, Y: 10, Z: 1})
	plain.LonLat = true
	nearer := testlines.PolarMap(-1)
	nearer.Axes[1].N, nearer.Points = 4, nearer.Points[:36]
	for want, grids := range map[bool][]flow.Grid{
		true:  {testlines.PolarMap(1), testlines.PolarMap(-1), nearer},
		false: {testlines.Map(), beside, global, plain},
	} {
		for i, grid := range grids {
			frame := NewFrame(grid)
			if (frame.Labels() != nil) != want || (frame.Axes[0].Ruler(5).Ticks == nil) != want {
				t.Errorf("grid %d of those that want %v has the labels %v", i, want, frame.Labels())
			}
		}
	}
}

func TestAPolarMapIsASquareWithAGraticule(t *testing.T) {
	for pole, want := range map[float64]map[string]Point{
		1:  {"0°": {0.5, 0}, "90°E": {0, 0.5}, "180°": {-0.5, 0}, "90°W": {0, -0.5}},
		-1: {"0°": {0.5, 0}, "90°E": {0, -0.5}},
	} {
		frame, length := NewFrame(testlines.PolarMap(pole)), 0.0
		for _, ends := range frame.Outline() {
			length += span(ends)
		}
		if math.Abs(length-4) > 1e-4 {
			t.Errorf("the border is %g long", length)
		}
		places := map[string]Point{}
		for _, label := range frame.Labels() {
			places[label.Text] = label.At
		}
		for text, at := range want {
			if span([2]Point{places[text], at}) > 0.002 {
				t.Errorf("%s is at %v, not %v", text, places[text], at)
			}
		}
		if at := places[map[float64]string{1: "60°N", -1: "60°S"}[pole]]; math.Abs(span([2]Point{at})-0.5) > 1e-4 {
			t.Errorf("the latitude 60° is labelled at %v", at)
		}
	}
}

func TestLinesOnAPolarMapAreUnbrokenAndHaveTrueLengths(t *testing.T) {
	for _, seam := range []float64{0, 360} {
		schema := schemaOn(testlines.PolarMap(1))
		schema.Seam[0] = seam
		line := scenetest.Straight(r3.Vector{}, r3.Vector{}, 4, 1)
		line.Points = []r3.Vector{{X: 179.999, Y: 88}, {X: -179.999, Y: 88}, {X: 180, Y: 89}, {Y: 89}}
		sample := sampleOf(t, "", scenetest.Batch(schema, line))
		if !slices.Equal(sample.Joined, []bool{true, true, true, false}) || sample.Span(0) > 1e-4 {
			t.Errorf("the points %v are joined as %v", sample.Points, sample.Joined)
		}
		if got := float64(sample.Lines[0].Length) / (flow.EarthRadius * degree); math.Abs(got-3) > 1e-3 {
			t.Errorf("the line is %g° long", got)
		}
	}
}

func TestAWallAlongAParallelIsAnArc(t *testing.T) {
	frame := NewFrame(testlines.PolarMap(1))
	surface, err := frame.Surface(t.Context(), []*flow.Mesh{{
		Vertices: []r3.Vector{
			{X: 90, Y: 60, Z: -1}, {X: 270, Y: 60, Z: -1}, {X: 270, Y: 60, Z: 1}, {X: 90, Y: 60, Z: 1},
		},
		Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	length := 0.0
	for _, ends := range surface.Section {
		length += span(ends)
	}
	if math.Abs(length-math.Pi/2) > 0.01 {
		t.Errorf("half a circle of the radius 0.5 is %g long", length)
	}
}
