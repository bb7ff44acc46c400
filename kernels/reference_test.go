package kernels_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/kernels"
)

func traceOne(t *testing.T, r kernels.Reference, field *flow.Field, seed r3.Vector) kernels.End {
	t.Helper()
	ends, err := r.Trace(t.Context(), field, []r3.Vector{seed})
	if err != nil {
		t.Fatal(err)
	}
	return ends[0]
}

func TestReferenceFollowsAHelixOnEveryGrid(t *testing.T) {
	for name, grid := range testfield.Grids() {
		field := testfield.Steady(t, grid, testfield.Helix)
		seed := r3.Vector{X: 2, Z: -1}
		want := testfield.AlongHelix(seed, 2)
		for normalization, step := range map[flow.Normalization]float64{
			flow.NormalizeOff: 0.01, flow.NormalizeSamples: 0.01 * testfield.Helix(seed).Norm(),
		} {
			there := traceOne(t, kernels.Reference{Normalization: normalization, Step: step, Steps: 200}, field, seed)
			back := traceOne(t, kernels.Reference{Normalization: normalization, Step: -step, Steps: 200}, field, want)
			if there.Point.Distance(want) > 1e-6 || back.Point.Distance(seed) > 1e-6 ||
				there.Steps != 200 || there.Stop != flow.StopSteps {
				t.Errorf("%s, %v: got %+v and back %+v, want %v", name, normalization, there, back, want)
			}
		}
	}
}

func TestReferenceIsOfFourthOrder(t *testing.T) {
	field := testfield.Steady(t, testfield.Grids()["uniform"], testfield.Helix)
	seed := r3.Vector{X: 2}
	miss := func(steps int) float64 {
		r := kernels.Reference{Normalization: flow.NormalizeOff, Step: 2 / float64(steps), Steps: steps}
		return traceOne(t, r, field, seed).Point.Distance(testfield.AlongHelix(seed, 2))
	}
	if order := math.Log2(miss(50) / miss(100)); math.Abs(order-4) > 0.05 {
		t.Errorf("the order is %g", order)
	}
}

func TestReferenceBlendsUnitVectorsOnlyForNodes(t *testing.T) {
	field, err := flow.NewField(flow.UniformGrid([3]int{2, 2, 1}, r3.Vector{}, r3.Vector{X: 1, Y: 1}),
		[]float32{3, 0, 7, 0, 1, 7, 3, 0, 7, 0, 1, 7})
	if err != nil {
		t.Fatal(err)
	}
	field.Normalize()
	seed := r3.Vector{X: 0.5, Y: 0.5}
	for normalization, want := range map[flow.Normalization]r3.Vector{
		flow.NormalizeNodes: {X: 0.5, Y: 0.5}, flow.NormalizeOff: {X: 1.5, Y: 0.5},
		flow.NormalizeSamples: r3.Vector{X: 3, Y: 1}.Normalize(),
	} {
		end := traceOne(t, kernels.Reference{Normalization: normalization, Step: 1e-5, Steps: 1}, field, seed)
		if got := end.Point.Sub(seed).Mul(1e5); got.Distance(want) > 1e-4 {
			t.Errorf("%v: the velocity is %v, want %v", normalization, got, want)
		}
	}
}

func TestReferenceStops(t *testing.T) {
	grid := testfield.Grids()["uniform"]
	helix := testfield.Steady(t, grid, testfield.Helix)
	sink := testfield.Steady(t, grid, func(p r3.Vector) r3.Vector { return p.Mul(-1) })
	holed := testfield.Steady(t, grid, func(p r3.Vector) r3.Vector {
		if p.X == 2 && p.Y >= 1 {
			return r3.Vector{Z: math.NaN()}
		}
		return r3.Vector{X: 1, Z: 1e-9}
	})
	for _, c := range []struct {
		name          string
		field         *flow.Field
		normalization flow.Normalization
		seed          r3.Vector
		want          kernels.End
	}{
		{"shortened", helix, flow.NormalizeOff, r3.Vector{X: 1, Z: 7.72}, kernels.End{
			Point: testfield.AlongHelix(r3.Vector{X: 1, Z: 7.72}, 0.56), Steps: 6, Stop: flow.StopBoundary,
		}},
		{"heading out", helix, flow.NormalizeOff, r3.Vector{X: 1, Z: 8.0005},
			kernels.End{Point: r3.Vector{X: 1, Z: 8}, Stop: flow.StopBoundary}},
		{"outside", helix, flow.NormalizeOff, r3.Vector{Z: 8.002},
			kernels.End{Point: r3.Vector{Z: 8.002}, Stop: flow.StopOutside}},
		{"zero", sink, flow.NormalizeOff, r3.Vector{}, kernels.End{Stop: flow.StopStagnant}},
		{"sink", sink, flow.NormalizeSamples, r3.Vector{X: 1.02},
			kernels.End{Point: r3.Vector{X: 0.02}, Steps: 10, Stop: flow.StopStagnant}},
		{"masked", holed, flow.NormalizeOff, r3.Vector{X: 0.05, Y: 0.5},
			kernels.End{Point: r3.Vector{X: 0.95, Y: 0.5}, Steps: 9, Stop: flow.StopMasked}},
		{"sliding, beside a hole", holed, flow.NormalizeOff, r3.Vector{X: 0.05, Z: 8},
			kernels.End{Point: r3.Vector{X: 8, Z: 8}, Steps: 80, Stop: flow.StopBoundary}},
	} {
		got := traceOne(t, kernels.Reference{Normalization: c.normalization, Step: 0.1, Steps: 1000}, c.field, c.seed)
		if got.Stop != c.want.Stop || got.Steps != c.want.Steps || got.Point.Distance(c.want.Point) > 1e-6 {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestReferenceMeasuresMetresOnTheSphere(t *testing.T) {
	grid := flow.UniformGrid([3]int{10, 10, 1}, r3.Vector{X: -45}, r3.Vector{X: 10, Y: 10})
	grid.LonLat = true
	field := testfield.Steady(t, grid, func(r3.Vector) r3.Vector { return r3.Vector{X: 5} })
	degree := flow.EarthRadius * math.Pi / 180
	r := kernels.Reference{Normalization: flow.NormalizeSamples, Step: degree, Steps: 10}
	got := traceOne(t, r, field, r3.Vector{X: 350, Y: 60})
	if want := (r3.Vector{X: 10, Y: 60}); got.Point.Distance(want) > 1e-9 {
		t.Errorf("got %+v, want %v", got, want)
	}
}

func TestReferenceRefusesAndCancels(t *testing.T) {
	field := testfield.Steady(t, testfield.Grids()["uniform"], func(p r3.Vector) r3.Vector {
		return r3.Vector{X: -p.Y, Y: p.X}
	})
	seeds := []r3.Vector{{X: 1}}
	for _, r := range []kernels.Reference{
		{Step: 1}, {Normalization: flow.NormalizeNodes, Step: 1}, {Normalization: flow.NormalizeOff},
		{Normalization: flow.NormalizeOff, Step: math.NaN()}, {Normalization: flow.NormalizeOff, Step: 1, Steps: -1},
	} {
		if _, err := r.Trace(t.Context(), field, seeds); err == nil {
			t.Errorf("%+v was accepted", r)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	endless := kernels.Reference{Normalization: flow.NormalizeOff, Step: 1e-3, Steps: math.MaxInt}
	if _, err := endless.Trace(ctx, field, seeds); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func BenchmarkReference(b *testing.B) {
	field := testfield.Analytic(b, "abc", 64)
	field.Normalize()
	random := rand.New(rand.NewPCG(1, 1))
	seeds := make([]r3.Vector, 1000)
	for i := range seeds {
		seeds[i] = r3.Vector{X: random.Float64(), Y: random.Float64(), Z: random.Float64()}.Mul(2 * math.Pi)
	}
	r := kernels.Reference{
		Normalization: flow.NormalizeNodes, Step: field.Header().Grid.Axes[0].Spacing / 4, Steps: 1000,
	}
	steps := 0
	for b.Loop() {
		ends, err := r.Trace(b.Context(), field, seeds)
		if err != nil {
			b.Fatal(err)
		}
		for _, end := range ends {
			steps += end.Steps
		}
	}
	b.ReportMetric(float64(steps)/1e6/b.Elapsed().Seconds(), "Msteps/s")
}

func ExampleReference() {
	ctx := context.Background()
	src, err := flow.Analytic("hill", [3]int{33, 33, 33})
	if err != nil {
		log.Fatal(err)
	}
	field, err := flow.Load(ctx, src, 0)
	if err != nil {
		log.Fatal(err)
	}
	reference := kernels.Reference{Normalization: flow.NormalizeSamples, Step: 0.03, Steps: 1000}
	ends, err := reference.Trace(ctx, field, []r3.Vector{{X: 1, Z: -2}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v at x = %.2f, z = %.2f\n", ends[0].Stop, ends[0].Point.X, ends[0].Point.Z)
	// Output: boundary at x = 1.00, z = 2.00
}
