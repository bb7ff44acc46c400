package backdrop

import (
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
)

var ones = r3.Vector{X: 1, Y: 1, Z: 1}

// samplesFor counts those of a field that lacks nothing.
func samplesFor(t *testing.T, dims [3]int, gaps bool) (count int) {
	t.Helper()
	grid := flow.UniformGrid(dims, r3.Vector{}, ones)
	survey := Survey{
		Header: flow.Header{Grid: grid}, System: step.SystemOf(grid), Gaps: gaps,
		Sample: func(points []r3.Vector, _ string, _ bool, each func(*flow.Lines) error) error {
			count += len(points)
			return each(&flow.Lines{Ends: make([][2]flow.End, len(points))})
		},
	}
	if b, err := survey.Backdrop(Request{}); err != nil || b.Encode() != "" {
		t.Fatalf("the backdrop is %+v, and the error %v", b, err)
	}
	return count
}

func TestSamplesAreBoundedAndNoneWhereNothingIsMissing(t *testing.T) {
	for dims, want := range map[[3]int]int{
		{11, 6, 1}: 20 * 10, {1 << 20, 3, 1}: mostSamples * 4, {500, 500, 3}: 80 * 80 * 4, {2048, 2048, 2048}: 0,
	} {
		if got, none := samplesFor(t, dims, true), samplesFor(t, dims, false); got != want || none != 0 {
			t.Errorf("%v nodes take %d samples, not %d, and with no gaps %d", dims, got, want, none)
		}
	}
}

func TestADamagedBackdropIsRefused(t *testing.T) {
	const land = `{"Land":{"Knots":[[0,1],[0,1],[0]],"Dims":[2,2,1],"Causes":[[0,3],[1,1]]}}`
	if _, err := Decode(land); err != nil {
		t.Fatal(err)
	}
	for _, change := range [][2]string{
		{"[1,1]", "[1,2]"}, {"[1,1]", "[99,1]"}, {"[0]]", "[]]"}, {"[0]]", "[0,1]]"}, {"Land", "Slice"}, {"}}", ""},
	} {
		if _, err := Decode(flow.Backdrop(strings.Replace(land, change[0], change[1], 1))); err == nil {
			t.Errorf("%s in place of %s is taken", change[1], change[0])
		}
	}
	const huge = `{"Body":{"Knots":[[0,1],[0,1],[0,1]],"Dims":[1000,1000,1000],"Causes":[[1,1000000000]]}}`
	if _, err := Decode(huge); err == nil {
		t.Error("a body of a billion samples is taken")
	}
}

func TestASliceOfAnAngleComesIntoTheDomainsTurn(t *testing.T) {
	grid := flow.UniformGrid([3]int{36, 5, 5}, r3.Vector{}, r3.Vector{X: 10, Y: 1, Z: 1})
	grid.LonLat = true
	a, value, err := PlaceSlice(grid, flow.Section{Point: r3.Vector{X: -5}, Normal: r3.Vector{X: 1}})
	if a != 0 || math.Abs(value-355) > 1e-9 || err != nil {
		t.Errorf("5°W is %g along the axis %d, or %v", value, a, err)
	}
}

func TestStridedNodesGiveTheCauseOfTheNearest(t *testing.T) {
	nodes := &Nodes{Dims: [3]int{3, 1, 1}, Stride: 3, Causes: RunsOf([]Cause{None, Missing, None})}
	at, err := nodes.On(flow.UniformGrid([3]int{9, 1, 1}, r3.Vector{}, ones))
	if err != nil {
		t.Fatal(err)
	}
	for node := range 9 {
		if (at(node) == Missing) != (node >= 2 && node <= 4) {
			t.Errorf("the node %d has the cause %d", node, at(node))
		}
	}
	if _, err := nodes.On(flow.UniformGrid([3]int{20, 1, 1}, r3.Vector{}, ones)); err == nil {
		t.Error("the nodes are taken for those of another grid")
	}
}

func TestHeldNodesSpareAllSamplesButThoseBesideAnEdge(t *testing.T) {
	grid, count := flow.UniformGrid([3]int{100, 11, 1}, r3.Vector{}, ones), 0
	nodes := make([]flow.Node, grid.Box().Len())
	for n := range nodes {
		if n%100 >= 70 {
			nodes[n][0] = float32(math.NaN())
		}
	}
	survey := Survey{
		Header: flow.Header{Grid: grid}, System: step.SystemOf(grid), Gaps: true, Held: &Held{grid.Axes, nodes},
		Sample: func(points []r3.Vector, _ string, _ bool, each func(*flow.Lines) error) error {
			count += len(points)
			return each(&flow.Lines{Ends: make([][2]flow.End, len(points))})
		},
	}
	b, err := survey.Backdrop(Request{})
	if err != nil {
		t.Fatal(err)
	}
	// Each cell has four samples. One column of them is mixed, and 29 are missing.
	if missing := b.Land.Causes.Count(Missing); count != 4*10 || missing != 4*10*29 {
		t.Errorf("%d samples were taken, and %d are missing", count, missing)
	}
	survey.Solids, count = []*flow.Mesh{flow.Sphere{Centre: r3.Vector{X: 20, Y: 5}, Radius: 1}.Mesh()}, 0
	if b, err = survey.Backdrop(Request{}); err != nil || count < b.Land.Len()/300 || count > b.Land.Len()/20 {
		t.Errorf("a small solid takes %d samples, or %v", count, err)
	}
}
