package trace_test

import (
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

func TestHelixOnEveryGrid(t *testing.T) {
	seed := xyz(3, -1, 0.5)
	speed := testfield.Helix(seed).Norm()
	for name, grid := range testfield.Grids() {
		for mode, options := range map[string]trace.Options{
			"off":          {MaxTime: 5},
			"samples":      {MaxLength: 5 * speed},
			"rk45":         {MaxTime: 5, Method: trace.RK45, Tolerance: 1e-6},
			"rk45 samples": {MaxLength: 5 * speed, Method: trace.RK45, Tolerance: 1e-6},
		} {
			options.Direction, options.Attributes = flow.Both, []string{"time"}
			got := follow(t, steady(grid, testfield.Helix), seed, options)
			wantNear(t, name+", "+mode+": the last time", got.Values[0][len(got.Points)-1], 5, 2e-5)
			for i, point := range got.Points {
				want := testfield.AlongHelix(seed, math.Copysign(got.Values[0][i], got.T[i]))
				if !(point.Distance(want) < 5e-5) {
					t.Errorf("%s, %s: point %d is %g from the helix", name, mode, i, point.Distance(want))
					break
				}
			}
		}
	}
}

func TestOrdersOfConvergence(t *testing.T) {
	// The swing turns faster and faster, so that the times of the stages matter too.
	swing := testfield.Formula{Grid: box(), Times: []float64{0, 8}, Vector: func(p r3.Vector, time float64) r3.Vector {
		return eddy(p, 0).Mul(time / 4)
	}}
	seed := xyz(5, 0, 0)
	for _, c := range []struct {
		method    trace.Method
		pathlines bool
		steps     float64
		order     float64
	}{{trace.RK4, false, 16, 4}, {trace.RK4, true, 16, 4}, {trace.RK45, false, 12, 5}, {trace.RK45, true, 12, 5}} {
		errorWith := func(steps float64) float64 {
			source := steady(box(), func(p r3.Vector) r3.Vector { return eddy(p, 0) })
			options := trace.Options{Method: c.method, MaxTime: 8, Step: stepOf(8 / steps)}
			if options.Pathlines = c.pathlines; c.pathlines {
				source = swing
			}
			if c.method == trace.RK45 {
				options.MinStep, options.MaxStep = options.Step, options.Step
			}
			return follow(t, source, seed, options).lastPoint().Distance(xyz(5*math.Cos(8), 5*math.Sin(8), 0))
		}
		order := math.Log2(errorWith(c.steps) / errorWith(2*c.steps))
		t.Logf("method %d, pathlines %v: order %.2f", c.method, c.pathlines, order)
		wantNear(t, "the order", order, c.order, 0.35)
	}
}

func TestRK45KeepsToItsToleranceAndBounds(t *testing.T) {
	grid := flow.UniformGrid([3]int{5, 5, 5}, xyz(-8, -8, -8), xyz(4, 4, 4))
	source, seed := steady(grid, testfield.Helix), xyz(3, 0, 0)
	var fewer int32
	for _, tolerance := range []float64{1e-3, 1e-4, 1e-5, 1e-6} {
		got := follow(t, source, seed, trace.Options{Method: trace.RK45, Tolerance: tolerance, MaxTime: 12})
		wantEnd(t, got, flow.StopTime, testfield.AlongHelix(seed, 12), 4*tolerance*float64(got.end().Steps))
		if got.end().Steps <= fewer {
			t.Errorf("a tolerance of %g takes %d steps, and a looser one %d", tolerance, got.end().Steps, fewer)
		}
		fewer = got.end().Steps
	}
	for _, c := range []struct {
		options           trace.Options
		shortest, longest float64
	}{
		{trace.Options{Tolerance: 1, Step: stepOf(50)}, 3, 4.1}, // a chord of one cell
		{trace.Options{Tolerance: 1, MaxStep: stepOf(0.5)}, 0.5, 0.5},
		{trace.Options{Tolerance: 1e-30, MinStep: stepOf(2)}, 2, 2},
	} {
		c.options.Method, c.options.Steps = trace.RK45, 6
		ts := follow(t, source, seed, c.options).T
		for i := 2; i < len(ts); i++ {
			if size := ts[i] - ts[i-1]; size < c.shortest-1e-6 || size > c.longest*1.1 {
				t.Errorf("%+v: step %d is %g long", c.options, i, size)
			}
		}
	}
}

func TestRK45StopsInSinksAndPassesSaddles(t *testing.T) {
	centre := xyz(0.3, 0.4, 0)
	sink := func(swirl float64) flow.Source {
		return steady(box(), func(p r3.Vector) r3.Vector {
			return centre.Sub(p).Add(eddy(p.Sub(centre), 0).Mul(swirl))
		})
	}
	saddle := steady(box(), func(p r3.Vector) r3.Vector { return xyz(centre.X-p.X, p.Y-centre.Y, 0) })
	for _, mode := range []flow.Normalization{flow.NormalizeOff, flow.NormalizeSamples, flow.NormalizeNodes} {
		for _, tolerance := range []float64{1e-2, 1e-3, 1e-5, 1e-7} {
			j := job{nodes: mode == flow.NormalizeNodes, seeds: trace.Points(xyz(5, 2, 1))}
			j.options = trace.Options{Method: trace.RK45, Normalization: mode, Tolerance: tolerance, Wide: true}
			// Normalizing the nodes moves the zero, and unit speed lets a line stop a step short of it.
			within := map[flow.Normalization]float64{
				flow.NormalizeOff: 1e-4, flow.NormalizeSamples: 0.15, flow.NormalizeNodes: 0.2,
			}[mode]
			for _, swirl := range []float64{0, 1, 4} {
				if j.source = sink(swirl); swirl < 4 || mode == flow.NormalizeOff {
					wantEnd(t, j.run(t).lines[0], flow.StopStagnant, centre, within)
				}
			}
			for _, aside := range []float64{1e-2, max(tolerance/10, 1e-5)} {
				j.source, j.seeds = saddle, trace.Points(xyz(5, centre.Y+aside, 0))
				if got := j.run(t).lines[0]; got.end().Stop != flow.StopBoundary {
					t.Errorf("%v, tolerance %g: a line %g beside a saddle ends at %v as %+v",
						mode, tolerance, aside, got.lastPoint(), got.end())
				}
			}
		}
	}
	options := trace.Options{Method: trace.RK45, MaxTime: 1000}
	wantEnd(t, follow(t, sink(1), xyz(5, 2, 1), options), flow.StopTime, centre, 1e-3)
}

func TestLinesRunAlongAConvergingSheet(t *testing.T) {
	sheet := steady(box(), func(p r3.Vector) r3.Vector { return xyz(0.2, 0.3-p.Y, 0) })
	for _, method := range []trace.Method{trace.RK4, trace.RK45} {
		got := follow(t, sheet, xyz(0, 3, 0), trace.Options{Method: method})
		wantEnd(t, got, flow.StopBoundary, xyz(8, 0.3, 0), 0.01)
	}
	// Stability holds these steps to a few thousandths of a cell, which is less than the tolerance.
	stiff := steady(box(), func(p r3.Vector) r3.Vector { return xyz(0.002, 0.3-p.Y, 0) })
	options := trace.Options{Method: trace.RK45, Normalization: flow.NormalizeOff, Tolerance: 0.01}
	wantEnd(t, follow(t, stiff, xyz(6, 3, 0), options), flow.StopBoundary, xyz(8, 0.3, 0), 0.01)
}

// drift returns the greatest relative change, along any line, of a quantity that should not change.
func drift(r result, quantity func(r3.Vector) (value float64, counts bool)) (worst float64) {
	for _, l := range r.lines {
		first, _ := quantity(l.Points[0])
		for _, point := range l.Points {
			if value, counts := quantity(point); counts {
				worst = max(worst, math.Abs(value/first-1))
			}
		}
	}
	return worst
}

func TestConservedQuantities(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs fine grids")
	}
	for _, c := range []struct {
		field    string
		seeds    trace.Seeds
		length   float64
		quantity func(r3.Vector) (float64, bool)
		most     float64
	}{
		{"hill", trace.Line(xyz(0.3, 0.1, 0), xyz(0.6, 0.2, 0), 8), 10, func(p r3.Vector) (float64, bool) {
			return (p.X*p.X + p.Y*p.Y) * (p.Norm2() - 1), true
		}, 0.01},
		{"dipole", trace.Line(xyz(4, 1, 0), xyz(6, 3, 0), 8), 5, func(p r3.Vector) (float64, bool) {
			return p.Norm() * p.Norm2() / (p.X*p.X + p.Y*p.Y), p.Norm() > 2.5
		}, 0.002},
	} {
		coarse, fine := testfield.Analytic(t, c.field, 65), testfield.Analytic(t, c.field, 129)
		for _, method := range []trace.Method{trace.RK4, trace.RK45} {
			on := func(field *flow.Field) float64 {
				options := trace.Options{Method: method, MaxLength: c.length}
				return drift(job{source: field, seeds: c.seeds, options: options}.run(t), c.quantity)
			}
			t.Logf("%s, method %d: it drifts by %.2g on 65³ nodes, and %.2g on 129³",
				c.field, method, on(coarse), on(fine))
			if !(on(fine) < c.most && on(fine) < on(coarse)/1.5) {
				t.Errorf("%s: the drift must be under %g on the fine grid, and fall with the spacing", c.field, c.most)
			}
		}
	}
}
