package kernels_test

import (
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/kernels"
)

// The fields here are sampled exactly, and their lines have closed forms.

// timed follows the true velocity until the duration, or the series, ends.
func timed(step, duration float64) kernels.Reference {
	return kernels.Reference{Normalization: flow.NormalizeOff, Step: step, Steps: 1e6, Duration: duration}
}

func pathline(t *testing.T, r kernels.Reference, src flow.Source, start float64, seed r3.Vector) kernels.End {
	t.Helper()
	ends, err := r.Pathlines(t.Context(), src, start, []r3.Vector{seed})
	if err != nil {
		t.Fatal(err)
	}
	return ends[0]
}

func wantEnd(t *testing.T, name string, got kernels.End, stop flow.Stop, point r3.Vector, within float64) {
	t.Helper()
	if miss := got.Point.Distance(point); got.Stop != stop || !(miss <= within) {
		t.Errorf("%s: got %+v, which is %g from %v, where it should stop as %v", name, got, miss, point, stop)
	}
}

// Where the speed goes linearly from u to v over a width w, crossing takes w ln(v/u) / (v-u).
func TestReferenceLapsAPeriodicAxis(t *testing.T) {
	speeds := []float64{1, 3, 2, 0.5}
	for name, c := range map[string]struct {
		axis   flow.Axis
		widths []float64
	}{
		"one more cell":    {flow.Axis{N: 4, Origin: 1, Spacing: 2}, []float64{2, 2, 2, 2}},
		"repeated node":    {flow.Axis{N: 5, Origin: 1, Spacing: 2}, []float64{2, 2, 2, 2}},
		"descending":       {flow.Axis{N: 4, Origin: 1, Spacing: -2}, []float64{2, 2, 2, 2}},
		"cell-centred":     {flow.Axis{N: 4, Origin: 1, Spacing: 2, Margin: [2]float64{1, 1}}, []float64{2, 2, 2, 2}},
		"uneven":           {flow.Axis{N: 4, Coords: []float64{1, 2, 5, 5.5}}, []float64{1, 3, 0.5, 4}},
		"uneven, repeated": {flow.Axis{N: 5, Coords: []float64{1, 0, -3, -3.5, -6}}, []float64{1, 3, 0.5, 2.5}},
	} {
		var period, lap float64
		vectors := make([]float32, 3*c.axis.N) // a repeated node stays zero, since it must not be read
		for i, u := range speeds {
			v := speeds[(i+1)%len(speeds)]
			period, lap = period+c.widths[i], lap+c.widths[i]*math.Log(v/u)/(v-u)
			vectors[3*i+1] = float32(u)
		}
		field, err := flow.NewField(flow.Grid{Axes: [3]flow.Axis{{N: 1}, c.axis, {N: 1}}}, vectors)
		if err != nil {
			t.Fatal(err)
		}
		for _, sign := range []float64{1, -1} {
			r := timed(sign, 3*lap)
			r.Periods[1], r.Tolerance = period, 1e-13
			got := traceOne(t, r, field, r3.Vector{Y: 100.3})
			wantEnd(t, name, got, flow.StopTime, r3.Vector{Y: 100.3 + sign*3*period}, 1e-8)
		}
	}
}

// A constant wind follows a rhumb line, which is straight on Mercator's map.
func TestReferenceSpiralsRoundTheGlobe(t *testing.T) {
	const radian = 180 / math.Pi
	mercator := func(latitude float64) float64 { return math.Asinh(math.Tan(latitude/radian)) * radian }
	for _, columns := range []int{36, 37} {
		grid := flow.UniformGrid([3]int{columns, 19, 1}, r3.Vector{Y: -90}, r3.Vector{X: 10, Y: 10})
		grid.LonLat = true
		field := testfield.Steady(t, grid, func(r3.Vector) r3.Vector { return r3.Vector{X: 20, Y: 1} })
		for _, north := range []float64{60, -60} {
			r := timed(north*100, 60/radian*flow.EarthRadius)
			r.Periods[0] = 360
			want := r3.Vector{X: 357 + 20*(mercator(10+north)-mercator(10)), Y: 10 + north}
			wantEnd(t, "the rhumb line", traceOne(t, r, field, r3.Vector{X: -3, Y: 10}), flow.StopTime, want, 1e-8)
		}
	}
}

func TestReferenceRK45KeepsToItsTolerance(t *testing.T) {
	field, seed := testfield.Steady(t, testfield.Grids()["uniform"], testfield.Helix), r3.Vector{X: 3}
	for _, time := range []float64{10, -10} {
		var steps []float64
		for _, tolerance := range []float64{1e-5, 1e-10} {
			r := timed(time, 10)
			r.Tolerance = tolerance
			got := traceOne(t, r, field, seed)
			wantEnd(t, "the helix", got, flow.StopTime, testfield.AlongHelix(seed, time), tolerance*float64(got.Steps))
			steps = append(steps, float64(got.Steps))
		}
		// The estimate goes as the fifth power of the step.
		if ratio := steps[1] / steps[0]; math.Abs(ratio-10) > 0.5 {
			t.Errorf("a tolerance 1e5 times tighter takes %g times the steps, want 10", ratio)
		}
	}
	r := timed(1, 0)
	r.Tolerance = 1e-12
	wantEnd(t, "the exit", traceOne(t, r, field, seed), flow.StopBoundary, testfield.AlongHelix(seed, 16), 1e-9)
	r.Tolerance, r.Steps = 1e-300, 4
	wantEnd(t, "least steps", traceOne(t, r, field, seed), flow.StopSteps, testfield.AlongHelix(seed, 0x1p-18), 1e-12)
}

// swing is the helix at a rate that is linear between the times 0, 1, 1.5 and 4.
func swing() testfield.Formula {
	rates := map[float64]float64{0: 0, 1: 2, 1.5: -1, 4: 3}
	return testfield.Formula{
		Grid: testfield.Grids()["uneven"], Times: []float64{0, 1, 1.5, 4},
		Vector: func(p r3.Vector, time float64) r3.Vector { return testfield.Helix(p).Mul(rates[time]) },
	}
}

func TestReferencePathlinesFollowASwingingHelix(t *testing.T) {
	seed := r3.Vector{X: 2, Z: -1}
	for name, c := range map[string]struct {
		start, step, duration float64
		angle                 float64 // the integral of the rate
		steps                 int
	}{
		"all the way":        {0, 0.003, 0, 3.75, 334 + 167 + 834},
		"all the way back":   {4, -0.003, 99, -3.75, 834 + 167 + 334},
		"between snapshots":  {0.5, 0.002, 0.75, 0.75 + 0.3125, 250 + 125},
		"back from a middle": {1.5, -0.002, 1, -0.25 - 0.75, 250 + 250},
		"no time left":       {4, 0.002, 0, 0, 0},
	} {
		for _, tolerance := range []float64{0, math.Inf(1)} {
			r := timed(c.step, c.duration)
			r.Tolerance = tolerance
			got := pathline(t, r, swing(), c.start, seed)
			if wantEnd(t, name, got, flow.StopTime, testfield.AlongHelix(seed, c.angle), 1e-9); got.Steps != c.steps {
				t.Errorf("%s: %d steps, want %d", name, got.Steps, c.steps)
			}
		}
	}
}

func TestReferencePathlinesConvergeAtTheMethodsOrder(t *testing.T) {
	seed := r3.Vector{X: 2}
	for tolerance, want := range map[float64]float64{0: 4, math.Inf(1): 5} {
		miss := func(step float64) float64 {
			r := timed(step, 0)
			r.Tolerance = tolerance
			return pathline(t, r, swing(), 1.5, seed).Point.Distance(testfield.AlongHelix(seed, 2.5))
		}
		if order := math.Log2(miss(0.02) / miss(0.01)); !(math.Abs(order-want) < 0.1) {
			t.Errorf("the order is %g, want %g", order, want)
		}
	}
}

func TestReferencePathlinesWaitAndStop(t *testing.T) {
	speeds := []float64{0, 0, 2, math.NaN()}
	gust := testfield.Formula{
		Grid: testfield.Grids()["uniform"], Times: []float64{0, 1, 2, 3},
		Vector: func(_ r3.Vector, time float64) r3.Vector { return r3.Vector{X: speeds[int(time)]} },
	}
	r := timed(0.3, 0)
	wantEnd(t, "masked", pathline(t, r, gust, 0, r3.Vector{}), flow.StopMasked, r3.Vector{X: 1}, 1e-12)
	wantEnd(t, "leaving", pathline(t, r, gust, 0, r3.Vector{X: 7.5}), flow.StopBoundary, r3.Vector{X: 8}, 0)
	wantEnd(t, "outside", pathline(t, r, gust, 0, r3.Vector{X: 9}), flow.StopOutside, r3.Vector{X: 9}, 0)
	r.Steps = 5
	wantEnd(t, "steps", pathline(t, r, gust, 0, r3.Vector{}), flow.StopSteps, r3.Vector{X: 0.09}, 1e-12)
}

func TestReferenceRefusesImpossibleLimitsAndSeries(t *testing.T) {
	field := testfield.Load(t, swing())
	for name, spoil := range map[string]func(*kernels.Reference){
		"a negative duration":  func(r *kernels.Reference) { r.Duration = -1 },
		"a tolerance of NaN":   func(r *kernels.Reference) { r.Tolerance = math.NaN() },
		"too short a period":   func(r *kernels.Reference) { r.Periods[2] = 15 },
		"an infinite period":   func(r *kernels.Reference) { r.Periods[0] = math.Inf(1) },
		"unnormalized vectors": func(r *kernels.Reference) { r.Normalization = flow.NormalizeNodes },
	} {
		r := timed(1, 1)
		spoil(&r)
		_, steadyErr := r.Trace(t.Context(), field, nil)
		if _, err := r.Pathlines(t.Context(), swing(), 0, nil); err == nil || steadyErr == nil {
			t.Errorf("%s: got the errors %v and %v", name, steadyErr, err)
		}
	}
	for _, src := range []flow.Source{nil, (*flow.Field)(nil), field} {
		if _, err := timed(1, 1).Pathlines(t.Context(), src, 0, nil); err == nil {
			t.Errorf("a %T was taken for a series", src)
		}
	}
	for _, start := range []float64{-1, 5, math.NaN()} {
		if _, err := timed(1, 1).Pathlines(t.Context(), swing(), start, nil); err == nil {
			t.Errorf("the start %g was accepted", start)
		}
	}
	for _, empty := range []*flow.Field{nil, {}} {
		if _, err := timed(1, 1).Trace(t.Context(), empty, []r3.Vector{{}}); err == nil {
			t.Error("an empty field was accepted")
		}
	}
}
