package cells_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cells"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// viewOf returns the view of a field that has these vectors at its nodes, and the numbers of its nodes as a scalar.
func viewOf(t *testing.T, grid flow.Grid, periods [3]cells.Period, vector func(i, j, k int) r3.Vector) *cells.View {
	t.Helper()
	var vectors, numbers []float32
	for n, dims := 0, grid.Dims(); n < grid.Box().Len(); n++ {
		v := vector(n%dims[0], n/dims[0]%dims[1], n/dims[0]/dims[1])
		vectors, numbers = append(vectors, float32(v.X), float32(v.Y), float32(v.Z)), append(numbers, float32(n))
	}
	field, err := flow.NewField(grid, vectors)
	check(t, err)
	check(t, field.SetScalar("number", numbers))
	view, err := cells.NewView(field, step.SystemOf(grid), periods, 2)
	check(t, err)
	return view
}

func load(t *testing.T, src flow.Source) *flow.Field {
	t.Helper()
	field, err := flow.Load(t.Context(), src, 0)
	check(t, err)
	return field
}

func TestUniformFlowIsKeptOverTheSameDomain(t *testing.T) {
	span, stretched := testfield.Span, testfield.Stretched
	boxed := flow.Axis{N: 3, Coords: []float64{0.5, 2, 5}, Margin: [2]float64{0.5, 2}, Unit: 1000}
	terrain := testfield.Stereographic(40, 41, span(3, -20, 0))
	for n := range terrain.Box().Len() {
		terrain.Heights = append(terrain.Heights, float32((n/1640-2)*(100+n%40)))
	}
	for name, grid := range map[string]flow.Grid{
		"uneven": {Axes: [3]flow.Axis{stretched(6, 1, 9, 1.5), span(4, 3e20, -3e20), boxed}},
		"flat":   {Axes: [3]flow.Axis{span(5, 0, 1e-9), span(1, 2, 2), span(2, 0, 1e-9)}},
		"turned": {
			Axes:       [3]flow.Axis{span(4, 0, 3), stretched(5, 0, 2, 1.3), span(3, 1, 0)},
			Directions: [3]r3.Vector{{X: 0.6, Y: 0.8}, {Y: 1}, {X: 0.8, Z: -0.6}},
		},
		"lon/lat": {LonLat: true, Axes: [3]flow.Axis{span(9, 10, 30), span(41, 70, 50), span(3, 0, 50)}},
		"map":     testfield.Stereographic(40, 41, span(1, 0, 0)),
		"terrain": terrain,
	} {
		want := r3.Vector{X: 2, Y: -3, Z: 1}
		view := viewOf(t, grid, [3]cells.Period{}, func(int, int, int) r3.Vector { return want })
		field, random := load(t, view), rand.New(rand.NewPCG(1, 2))
		for a, axis := range view.Header().Grid.Axes {
			if !axis.Bounds().ApproxEqual(grid.Axes[a].Bounds()) {
				t.Errorf("%s: axis %d spans %v, and not %v", name, a, axis.Bounds(), grid.Axes[a].Bounds())
			}
		}
		for range 100 {
			var coords [3]float64
			for a, axis := range grid.Axes {
				coords[a] = axis.Bounds().Lo + (0.01+0.98*random.Float64())*axis.Bounds().Length()
			}
			tolerance := 1e-5
			if grid.LonLat {
				tolerance = 0.02 // the widths vary within a cell
			}
			if got, ok := field.Sample(grid.World(coords)); !ok || got.Distance(want) > tolerance*want.Norm() {
				t.Fatalf("%s: at %v the velocity is %v, %v", name, coords, got, ok)
			}
		}
	}
}

// A flow that goes as 1/cos(latitude) has no divergence on a sphere.
func TestFluxesUseTheAreasOfASphere(t *testing.T) {
	grid := flow.Grid{LonLat: true, Axes: [3]flow.Axis{testfield.Span(3, 0, 2), testfield.Span(21, 50, 70), {N: 1}}}
	nodes := load(t, viewOf(t, grid, [3]cells.Period{}, func(_, j, _ int) r3.Vector {
		return r3.Vector{Y: 1 / math.Cos(grid.Axes[1].At(j)*math.Pi/180)}
	})).Nodes()
	for j := range 22 {
		if ratio := nodes[4*j+1][1] / nodes[1][1]; math.Abs(float64(ratio)-1) > 1e-3 {
			t.Errorf("face %d has %g times the flux of the first", j, ratio)
		}
	}
}

func speckled(i, j, k int) r3.Vector {
	if (7*i+3*j+5*k)%11 == 4 {
		return r3.Vector{X: math.NaN()}
	}
	return r3.Vector{X: math.Sin(float64(i + 2*j)), Y: math.Cos(float64(3*j + k)), Z: math.Sin(float64(i*k + 1))}
}

func TestFacesHaveTheMeanOrNoFlow(t *testing.T) {
	row := []float64{1, 3, math.NaN(), 5, 9}
	grid := flow.Grid{Axes: [3]flow.Axis{testfield.Span(5, 0, 4), {N: 1}, {N: 1}}}
	for period, want := range map[int]map[float64]float64{
		0: {0: 1, 0.5: 2, 1: 1, 1.5: 0, 2.5: 0, 3.5: 7, 4: 9},
		5: {0: 3.5, 0.25: 2.75, 4: 6, 4.5: 5, 5: 3.5},
		4: {0: 2.5, 3: 1.5, 3.5: 3, 4: 2.5},
	} {
		var periods [3]cells.Period
		if period > 0 {
			periods[0] = testfield.Span(period+1, 0, float64(period))
		}
		field := load(t, viewOf(t, grid, periods, func(i, _, _ int) r3.Vector { return r3.Vector{X: row[i]} }))
		for x, u := range want {
			if got, ok := field.Sample(r3.Vector{X: x}); !ok || math.Abs(got.X-u) > 1e-5 {
				t.Errorf("with the period %d, u(%g) is %g, %v; want %g", period, x, got.X, ok, u)
			}
		}
		if _, ok := field.Sample(r3.Vector{X: 1.6}); ok {
			t.Error("the missing node's cell is not solid")
		}
	}
}

func TestAnyBoxIsPartOfTheWhole(t *testing.T) {
	grid := flow.Grid{Axes: [3]flow.Axis{testfield.Span(6, 0, 5), testfield.Span(5, 0, 4), testfield.Span(7, 6, 0)}}
	grid.Axes[1].Margin = [2]float64{0.5, 0.5}
	view := viewOf(t, grid, [3]cells.Period{testfield.Span(7, 0, 6), testfield.Span(6, 0, 5), grid.Axes[2]}, speckled)
	whole, all, random := load(t, view).Nodes(), view.Header().Grid.Box(), rand.New(rand.NewPCG(3, 4))
	if all.Max != [3]int{8, 6, 8} {
		t.Fatalf("the view has %v nodes", all.Max)
	}
	for range 300 {
		var box flow.Box
		for a, n := range all.Max {
			box.Min[a] = random.IntN(n)
			box.Max[a] = box.Min[a] + 1 + random.IntN(n-box.Min[a])
		}
		nodes, numbers, dims := make([]flow.Node, box.Len()), make([]float32, box.Len()), box.Dims()
		check(t, view.ReadVectors(t.Context(), 0, box, nodes))
		check(t, view.ReadScalar(t.Context(), "number", 0, box, numbers))
		view.Header().Grid.Prepare(nodes, false)
		for n, node := range nodes {
			i, j, k := box.Min[0]+n%dims[0], box.Min[1]+n/dims[0]%dims[1], box.Min[2]+n/dims[0]/dims[1]
			want, own := whole[all.Index(i, j, k)], view.NodeOf([3]int{i, j, k})
			if node != want && !(node[0] != node[0] && want[0] != want[0]) ||
				int(numbers[n]) != grid.Box().Index(own[0], own[1], own[2]) {
				t.Fatalf("in %v, cell %d,%d,%d has %v and %g; want %v", box, i, j, k, node, numbers[n], want)
			}
		}
	}
}

func TestSolidClosesTheFaceAcrossASeam(t *testing.T) {
	grid := flow.Grid{Staggered: true, Axes: [3]flow.Axis{testfield.Span(3, 0, 2), {N: 1}, {N: 1}}}
	field, err := flow.NewField(grid, []float32{5, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1})
	check(t, err)
	if first := load(t, cells.Joined(field, [3]cells.Period{grid.Axes[0]})).Nodes()[0]; first != (flow.Node{3: 1}) {
		t.Errorf("the first cell is %v", first)
	}
}

func TestCentresLieInTheMiddleOfCells(t *testing.T) {
	grid := testfield.Stereographic(6, 5, flow.Axis{N: 3, Coords: []float64{-9, -2, 0}})
	for n := range grid.Box().Len() {
		grid.Heights = append(grid.Heights, float32((n/30-2)*(10+n%30)))
	}
	grid.Staggered = true
	centres := cells.Centres(grid)
	check(t, centres.Validate())
	if centres.Dims() != [3]int{5, 4, 2} || !slices.Equal(centres.Axes[2].Coords, []float64{-5.5, -1}) {
		t.Fatalf("the centres have the axes %+v", centres.Axes)
	}
	want := grid.World([3]float64{centres.Axes[0].At(3), centres.Axes[1].At(1), -1})
	if got := centres.Position(3, 1, 1); exact.Norm(got.Sub(want)) > 1e-6 {
		t.Errorf("a centre lies at %v, and not %v", got, want)
	}
}
