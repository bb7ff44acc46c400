package scene

import (
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func spellTicks(ruler Ruler) string {
	words := []string{ruler.Title + ":"}
	for _, tick := range ruler.Ticks {
		words = append(words, tick.Label)
	}
	return strings.Join(words, " ")
}

func TestRulers(t *testing.T) {
	box := func(origin, size r3.Vector) flow.Grid { return flow.UniformGrid([3]int{2, 2, 2}, origin, size) }
	globe := box(r3.Vector{Y: -90, Z: 1000}, r3.Vector{X: 360, Y: 180, Z: -800})
	globe.LonLat, globe.Axes[2].NoLength = true, true
	for _, c := range []struct {
		grid flow.Grid
		axis int
		want string
	}{
		{box(r3.Vector{X: -0.3}, cube), 0, "x: 0.0 0.5"},
		{box(r3.Vector{X: -4}, cube.Mul(8)), 0, "x: −4 −2 0 2 4"},
		{box(r3.Vector{X: 5e6}, cube.Mul(200)), 0, "x: 5000000 5000050 5000100 5000150 5000200"},
		{box(r3.Vector{X: 5000123}, cube.Mul(0.02)), 0, "x − 5000123: 0.000 0.005 0.010 0.015 0.020"},
		{box(r3.Vector{X: -5e6}, cube.Mul(2e-4)), 0, "(x + 5000000) / 1e-6: 0 50 100 150 200"},
		{box(r3.Vector{}, cube.Mul(4e-8)), 1, "y / 1e-9: 0 10 20 30 40"},
		{box(r3.Vector{}, r3.Vector{X: 1000, Y: 1000, Z: 2}), 2, "z (stretched ×100): 0.0 0.5 1.0 1.5 2.0"},
		{globe, 0, "longitude: 0° 90°E 180° 90°W 0°"},
		{globe, 1, "latitude: 60°S 0° 60°N"},
		{globe, 2, "z: 200 400 600 800 1000"},
	} {
		frame := NewFrame(c.grid)
		if got := spellTicks(frame.Axes[c.axis].Ruler(4)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
	frame := NewFrame(globe)
	top, tick := frame.Place(r3.Vector{Z: 200}).Z, frame.Axes[2].Ruler(4).Ticks[0].At
	if math.Abs(top-foreignShare/2) > 1e-9 || math.Abs(tick-top) > 1e-9 {
		t.Errorf("the least pressure lies at %g and its tick at %g, not at the top", top, tick)
	}
}

func TestAnyPlaneIsLaidFlat(t *testing.T) {
	upright := scenetest.Schema(r3.Vector{X: 2, Z: 1}).Grid
	tilted := upright
	tilted.Directions, tilted.Offset = [3]r3.Vector{{X: 0.6, Y: 0.8}, {X: -0.8, Y: 0.6}, {Z: 1}}, cube.Mul(5e6)
	for _, grid := range []flow.Grid{upright, tilted} {
		frame := NewFrame(grid)
		got := frame.Place(grid.Position(10, 0, 10))
		if !frame.Flat || got.Distance(r3.Vector{X: 0.5, Y: 0.25}) > 1e-6 {
			t.Errorf("the last node of %+v lies at %v", grid, got)
		}
	}
}

func TestSurfaceIsClippedAndCut(t *testing.T) {
	wall := &flow.Mesh{
		Vertices:  []r3.Vector{{X: 0.75, Y: -1e6, Z: -1e6}, {X: 0.75, Y: 1e6, Z: -1e6}, {X: 0.75, Z: 1e6}},
		Triangles: [][3]int32{{0, 1, 2}, {0, 1, 9}},
	}
	frame := NewFrame(scenetest.Schema(cube).Grid)
	surface, _ := frame.Surface(t.Context(), []*flow.Mesh{wall, scenetest.Sphere(cube.Mul(9), 1, 4)})
	area := 0.0
	for _, triangle := range surface.Triangles {
		a, b, c := surface.Vertices[triangle[0]], surface.Vertices[triangle[1]], surface.Vertices[triangle[2]]
		area += math.Abs(float64((b[1]-a[1])*(c[2]-a[2])-(b[2]-a[2])*(c[1]-a[1]))) / 2
	}
	if math.Abs(area-1) > 0.01 || surface.Section != nil {
		t.Errorf("the box holds an area of %g, and the section %v", area, surface.Section)
	}
	frame = NewFrame(scenetest.Schema(r3.Vector{X: 1, Y: 1}).Grid)
	surface, _ = frame.Surface(t.Context(), []*flow.Mesh{wall})
	if s := surface.Section; len(s) != 1 || s[0][0][0] != 0.25 || math.Abs(float64(s[0][0][1]*s[0][1][1])+0.25) > 0.01 {
		t.Errorf("the section is %v", s)
	}
}

func TestParseView(t *testing.T) {
	for text, want := range map[string]View{
		"X": {0, 0, true}, "+z": {-90, 90, true}, "+y": {90, 0, true}, " 30, -12.5": {30, -12.5, false},
	} {
		if got, err := ParseView(text); err != nil || *got != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestDepthGrowsDownwards(t *testing.T) {
	sea := flow.UniformGrid([3]int{2, 2, 2}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 100})
	sea.LonLat, sea.Axes[2].Down = true, true
	frame := NewFrame(sea)
	if surface, floor := frame.Place(r3.Vector{}).Z, frame.Place(r3.Vector{Z: 100}).Z; surface <= floor {
		t.Errorf("the surface lies at %g, and the floor at %g", surface, floor)
	}
}
