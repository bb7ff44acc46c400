package flow_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
)

var nan = float32(math.NaN())

func newField(t *testing.T, grid flow.Grid, vectors ...float32) *flow.Field {
	t.Helper()
	field, err := flow.NewField(grid, vectors)
	if err != nil {
		t.Fatal(err)
	}
	return field
}

func readBox(t *testing.T, src flow.Source, snapshot int, box flow.Box) []r3.Vector {
	t.Helper()
	nodes := make([]flow.Node, box.Len())
	if err := src.ReadVectors(t.Context(), snapshot, box, nodes); err != nil {
		t.Fatal(err)
	}
	vectors := make([]r3.Vector, len(nodes))
	for i, node := range nodes {
		vectors[i] = r3.Vector{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])}
	}
	return vectors
}

func TestSampleIsExactForALinearField(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, grid := range testfield.Grids() {
		field := testfield.Steady(t, grid, testfield.Helix)
		for i := range 200 {
			if i == 100 {
				field.Normalize()
			}
			p := r3.Vector{X: random.Float64() - 0.5, Y: random.Float64() - 0.5, Z: random.Float64() - 0.5}.Mul(6)
			if got, ok := field.Sample(p); !ok || got.Distance(testfield.Helix(p)) > 2e-6 {
				t.Fatalf("%s: at %v got %v, %t", name, p, got, ok)
			}
		}
		for _, p := range []r3.Vector{{X: 20}, {Z: -20}, {Y: math.NaN()}, {X: math.Inf(1)}} {
			if _, ok := field.Sample(p); ok {
				t.Errorf("%s: %v counts as inside", name, p)
			}
		}
	}
}

// Rounding must neither push a node on a face outside, nor give weight to its missing neighbours.
func TestSampleFindsEveryNodeAtItsOwnPosition(t *testing.T) {
	grids := testfield.Grids()
	grids["decimal"] = flow.UniformGrid([3]int{30, 30, 3},
		r3.Vector{X: 0.7, Y: 5e6}, r3.Vector{X: 0.1, Y: 0.3, Z: 1e-9})
	for name, grid := range grids {
		dims := grid.Dims()
		node := func(at int) (i, j, k int) { return at % dims[0], at / dims[0] % dims[1], at / dims[0] / dims[1] }
		vectors := make([]float32, 3*grid.Box().Len())
		for at := range grid.Box().Len() {
			i, j, k := node(at)
			vectors[3*at] = [2]float32{float32(at), nan}[(i+j+k)%2]
		}
		field := newField(t, grid, vectors...)
		for at := range grid.Box().Len() {
			want := float64(vectors[3*at])
			if got, ok := field.Sample(grid.Position(node(at))); ok == math.IsNaN(want) || ok && got.X != want {
				t.Errorf("%s: node %d gave %v, %t; want %v", name, at, got.X, ok, want)
				break
			}
		}
	}
}

func TestSampleOnMarginsPlanesAndLongitudes(t *testing.T) {
	grid := unitGrid(2, 1, 1)
	grid.Axes[0].Margin, grid.LonLat = [2]float64{0.5, 0.5}, true
	field := newField(t, grid, 1, 0, 0, 3, 0, 0)
	for x, want := range map[float64]float64{-0.5: 1, -0.5005: 1, 0.25: 1.5, 1.4: 3, 360.5: 2, -719.5: 2, 1.502: 0} {
		if got, ok := field.Sample(r3.Vector{X: x, Y: 9, Z: -9}); got.X != want || ok != (want != 0) {
			t.Errorf("at %g: got %v, %t; want %g", x, got.X, ok, want)
		}
	}
}

func TestNormalizeKeepsTheTrueVectors(t *testing.T) {
	vectors := []float32{
		3, 4, 12, 0, 0, 0, 0, 0, 5, 3e-30, 4e-30, 0, 3e30, 4e30, 0, 2e38, 2e38, 0,
		1e-30, 0, 1e30, 1, float32(math.Inf(-1)), 1,
	}
	field := newField(t, unitGrid(4, 2, 1), vectors...)
	before := readBox(t, field, 0, field.Header().Grid.Box())
	field.Normalize()
	once := slices.Clone(field.Nodes()[:7])
	if field.Normalize(); !field.Normalized() || !slices.Equal(once, field.Nodes()[:7]) {
		t.Error("a second call changed the nodes")
	}
	if want := []flow.Node{{0.6, 0.8, 2.4, 5}, {0, 0, 0, 1}, {0, 0, 5, 1}}; !slices.Equal(once[:3], want) {
		t.Errorf("got %v, want %v", once[:3], want)
	}
	after := readBox(t, field, 0, field.Header().Grid.Box())
	for i, want := range before[:7] {
		if !(after[i].Distance(want) <= 2e-7*want.Norm()) {
			t.Errorf("node %d came back as %g, want %g", i, after[i].X, want.X)
		}
	}
	if missing := after[7]; !math.IsNaN(missing.X) || !math.IsNaN(missing.Y) || !math.IsNaN(missing.Z) {
		t.Errorf("a node with an infinity came back as %v", missing)
	}
}

func TestPrepareGivesManyNodesTheBitsOfEachAlone(t *testing.T) {
	random, grid := rand.New(rand.NewPCG(1, 2)), unitGrid(2, 2, 2)
	odd := []float32{0, nan, float32(math.Inf(1)), math.MaxFloat32, math.SmallestNonzeroFloat32}
	nodes := make([]flow.Node, 20_003)
	for i := range nodes {
		size := math.Exp2(float64(random.IntN(250) - 130))
		for c := range nodes[i] {
			if nodes[i][c] = float32(random.NormFloat64() * size); random.IntN(100) == 0 || i%101 == 0 {
				nodes[i][c] = odd[i%len(odd)]
			}
		}
	}
	want := slices.Clone(nodes)
	grid.Prepare(nodes, true)
	for i := range want {
		grid.Prepare(want[i:i+1], true)
		for c := range want[i] {
			if math.Float32bits(nodes[i][c]) != math.Float32bits(want[i][c]) {
				t.Fatalf("node %d is %v, and alone %v", i, nodes[i], want[i])
			}
		}
	}
}

func TestFieldRefusesWhatItDoesNotHold(t *testing.T) {
	grid := unitGrid(2, 1, 1)
	_, err := flow.NewField(grid, make([]float32, 5))
	wantError(t, err, "needs 6 values, not 5")
	field, ctx := newField(t, grid, make([]float32, 6)...), t.Context()
	wantError(t, field.SetScalar("p", make([]float32, 3)), "3 values for 2 nodes")
	wantError(t, field.ReadScalar(ctx, "p", 0, grid.Box(), make([]float32, 2)), `no scalar "p"`)
	wantError(t, field.ReadVectors(ctx, 1, grid.Box(), make([]flow.Node, 2)), "no snapshot 1")
	wantError(t, field.ReadVectors(ctx, 0, grid.Box(), make([]flow.Node, 1)), "room for 1")
	wantError(t, field.ReadVectors(ctx, 0, unitGrid(3, 1, 1).Box(), make([]flow.Node, 3)), "do not lie within")
	_, err = flow.Load(ctx, testfield.Formula{Grid: unitGrid(1<<14, 1<<14, 1<<14)}, 0)
	wantError(t, err, "does not fit")
}
