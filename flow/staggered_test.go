package flow_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// channel has 4 × 2 × 2 cells of 2 × 3 × 4, with the velocity (x+1, 0, z) between their faces.
func channel(t *testing.T) *flow.Field {
	grid := flow.UniformGrid([3]int{5, 3, 3}, r3.Vector{}, r3.Vector{X: 2, Y: 3, Z: 4})
	grid.Staggered = true
	var values []float32
	for n := range grid.Box().Len() {
		values = append(values, float32(12*(2*(n%5)+1)), 0, float32(6*4*(n/15)), 24)
	}
	field, err := flow.NewField(grid, values)
	if err != nil {
		t.Fatal(err)
	}
	return field
}

func loaded(t *testing.T, src flow.Source, err error) *flow.Field {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	field, err := flow.Load(t.Context(), src, 0)
	if err != nil {
		t.Fatal(err)
	}
	return field
}

func wantSample(t *testing.T, field *flow.Field, at, want r3.Vector) {
	t.Helper()
	if got, ok := field.Sample(at); !ok || !(got.Distance(want) <= 1e-4*want.Norm()) {
		t.Errorf("at %v: got %v, %v; want %v", at, got, ok, want)
	}
}

func TestStaggeredFieldKeepsItsVolumes(t *testing.T) {
	field := loaded(t, channel(t), nil)
	if field.Normalize(); field.Normalized() {
		t.Error("fluxes were normalized")
	}
	wantSample(t, field, r3.Vector{X: 2.5, Y: 1, Z: 7}, r3.Vector{X: 3.5, Z: 7})
	cells := []flow.Node{{1, 2, 3, 4}, {1, 2, 3, 0}, {1, 2, 3, -1}, {1, 2, 3, float32(math.Inf(1))}}
	field.Header().Grid.Prepare(cells, true)
	for i, cell := range cells {
		if missing := cell[0] != cell[0]; missing != (i > 0) || i == 0 && cell != (flow.Node{1, 2, 3, 4}) {
			t.Errorf("cell %d became %v", i, cell)
		}
	}
}

func TestMaskedCellClosesItsFaces(t *testing.T) {
	field := channel(t)
	wet := make([]float32, 45) // the last nodes are no cells, so their zeros mask nothing
	for _, i := range []int{0, 2, 3, 5, 6, 7, 8} {
		wet[i] = 1
	}
	if err := field.SetScalar("wet", wet); err != nil {
		t.Fatal(err)
	}
	src, err := flow.MaskScalar(field, "wet")
	masked := loaded(t, src, err)
	if _, ok := masked.Sample(r3.Vector{X: 3, Y: 1}); ok {
		t.Error("the masked cell has a value")
	}
	wantSample(t, masked, r3.Vector{X: 1, Y: 1}, r3.Vector{X: 0.5})
	wantSample(t, masked, r3.Vector{X: 2, Y: 1}, r3.Vector{})
	wantSample(t, masked, r3.Vector{X: 5, Y: 1}, r3.Vector{X: 3.5})
	wantSample(t, masked, r3.Vector{X: 8, Y: 1}, r3.Vector{X: 9})
	one := make([]flow.Node, 1)
	if err := src.ReadVectors(t.Context(), 0, flow.Box{Min: [3]int{2}, Max: [3]int{3, 1, 1}}, one); one[0][0] != 0 {
		t.Errorf("a box that starts beside the solid has %v, %v", one, err)
	}

	slow := loaded(t, flow.MaskSlow(field, 3), nil) // only the first cell, with (2, 0, 2), is slower
	if _, ok := slow.Sample(r3.Vector{X: 1, Y: 1, Z: 1}); ok {
		t.Error("the slow cell has a value")
	}
	wantSample(t, slow, r3.Vector{X: 3, Y: 1, Z: 1}, r3.Vector{X: 2.5, Z: 1})
}

func TestCropToOneLayerOfCells(t *testing.T) {
	src, err := flow.Crop(channel(t), flow.Box{Min: [3]int{1, 0, 1}, Max: [3]int{4, 3, 2}})
	layer := loaded(t, src, err)
	if z := layer.Header().Grid.Axes[2]; z.N != 1 || z.At(0) != 6 {
		t.Errorf("the layer has the axis %+v", z)
	}
	wantSample(t, layer, r3.Vector{X: 5.5, Y: 1}, r3.Vector{X: 6.5, Z: 6})
	if _, err := flow.Crop(channel(t), flow.Box{Min: [3]int{0, 0, 2}, Max: [3]int{4, 3, 3}}); err == nil {
		t.Error("the last faces were taken for a layer")
	}
}

// shelf is one column of two cells, of a hundredth of a degree, over a floor that falls from -10 to -30 along x.
func shelf() flow.Grid {
	grid := flow.UniformGrid([3]int{2, 2, 3}, r3.Vector{Z: -20}, r3.Vector{X: 1, Y: 1, Z: 10})
	grid.LonLat, grid.Points = true, []r3.Vector{{}, {X: 0.01}, {Y: 0.01}, {X: 0.01, Y: 0.01}}
	grid.Heights = []float32{-10, -30, -10, -30, -2, -6, -2, -6, 0, 0, 0, 0}
	return grid
}

func TestHeightsPlaceTheLevels(t *testing.T) {
	grid := shelf()
	at, world, bounds := grid.Position(1, 0, 1), grid.World([3]float64{0.5, 0, -15}), grid.Bounds()[2]
	if at.Z != -6 || world.Z != -12 || bounds.Lo != -30 || bounds.Hi != 0 {
		t.Errorf("a node lies at %v and a point at %v, within %v", at, world, bounds)
	}
	grid.Staggered = true
	var values []float32
	for range 12 {
		values = append(values, 1, 2, 3, 1000)
	}
	field, err := flow.NewField(grid, values)
	if err != nil {
		t.Fatal(err)
	}
	const edge = flow.EarthRadius * math.Pi / 180 / 100
	wantSample(t, field, r3.Vector{X: 0.005, Y: 0.005, Z: -5}, r3.Vector{X: edge / 1000, Y: edge / 500, Z: 0.048})
	if _, ok := field.Sample(r3.Vector{X: 0.001, Y: 0.005, Z: -15}); ok {
		t.Error("there is a value under the floor")
	}
	top, err := flow.Crop(field, flow.Box{Min: [3]int{0, 0, 1}, Max: [3]int{2, 2, 2}})
	if z := loaded(t, top, err).Header().Grid.Position(1, 1, 0).Z; z != -3 {
		t.Errorf("the top layer lies at %g", z)
	}
}

func TestStaggeredAndTerrainGridsThatAreRefused(t *testing.T) {
	for want, change := range map[string]func(*flow.Grid){
		"only a map":  func(g *flow.Grid) { g.Points = nil },
		"12 heights":  func(g *flow.Grid) { g.Heights = g.Heights[1:] },
		"1,0,1":       func(g *flow.Grid) { g.Heights[5] = -31 },
		"margin":      func(g *flow.Grid) { g.Axes[2].Margin[0] = 1 },
		"curvilinear": func(g *flow.Grid) { *g = flow.CurvilinearGrid([3]int{2, 2, 1}, g.Points) },
		"cylindrical": func(g *flow.Grid) { *g = flow.Grid{Axes: g.Axes, Coordinates: flow.Cylindrical} },
	} {
		grid := shelf()
		change(&grid)
		grid.Staggered = true
		if err := grid.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// drying is a channel whose volumes double, and whose second cell dries out.
type drying struct{ *flow.Field }

func (d drying) Header() flow.Header {
	return flow.Header{Grid: d.Field.Header().Grid, Times: []float64{0, 1}}
}

func (d drying) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	err := d.Field.ReadVectors(ctx, 0, box, dst)
	for i := 0; i < len(dst) && snapshot == 1; i++ {
		if dst[i][3] *= 2; i == 1 {
			dst[i][0] = float32(math.NaN())
		}
	}
	return err
}

func TestBetweenSnapshotsVolumesBlendAndSolidsStayClosed(t *testing.T) {
	src, err := flow.AtTime(drying{channel(t)}, 0.5)
	if nodes := loaded(t, src, err).Nodes(); nodes[2] != (flow.Node{3: 36}) || nodes[3] != (flow.Node{84, 0, 0, 36}) {
		t.Errorf("the cells are %v", nodes[:4])
	}
}
