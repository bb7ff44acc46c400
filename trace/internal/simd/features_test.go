package simd_test

import (
	"math"
	"testing"
	"time"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/trace/internal/simd"
)

// Handing back is always right, so only this test sees a feature that has fallen off the vector path.
func TestVectorPathsTakeMostStepsOfEachFeature(t *testing.T) {
	if len(simd.Paths()) == 0 {
		t.Skip("this processor has no vector path")
	}
	for _, w := range workloads() {
		t.Run(w.name, func(t *testing.T) {
			tracer, options := w.open(t, 48)
			options.Check = trace.CheckAll
			steps := simd.CountSteps(t)
			for _, path := range simd.Paths() {
				steps.Store(0)
				ctx := tuning.With(t.Context(), tuning.Choice{Path: path, BrickCells: w.brickCells})
				summary, err := tracer.Trace(ctx, trace.Random(150), options, nil)
				if err != nil {
					t.Fatalf("%s: %v", path, err)
				}
				all := summary.Steps
				if !options.Last && (w.brickCells > 0 || options.Pathlines) {
					all *= 2 // once to count, and once onto the tape
				}
				if summary.Checked != 150 || all < 1000 || steps.Load() < all*9/10 {
					t.Errorf("%s took %d of %d steps, and %d seeds were checked",
						path, steps.Load(), all, summary.Checked)
				}
			}
		})
	}
}

func TestVectorPathsTakeTheRK45StepsOfLinesAlongAFace(t *testing.T) {
	if len(simd.Paths()) == 0 {
		t.Skip("this processor has no vector path")
	}
	for name, across := range map[string]func(p r3.Vector) float64{
		"sliding":     func(p r3.Vector) float64 { return math.Sin(math.Pi) * math.Sin(2*p.X) },
		"weaving":     func(p r3.Vector) float64 { return 0.01 * math.Sin(2*p.X) },
		"approaching": func(p r3.Vector) float64 { return -p.Z },
	} {
		grid := flow.UniformGrid([3]int{200, 2, 2}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1})
		tracer, err := trace.New(testfield.Formula{
			Grid: grid, Vector: func(p r3.Vector, _ float64) r3.Vector { return r3.Vector{X: 1, Z: across(p)} },
		}, trace.Config{Backend: trace.CPU})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { tracer.Close() })
		seeds := trace.Points(r3.Vector{Z: 0.05}, r3.Vector{Z: 0.95})
		if name == "sliding" {
			seeds = trace.Points(r3.Vector{Z: 1}, r3.Vector{Y: 1, Z: 1})
		}
		for _, path := range simd.Paths() {
			t.Run(name+"/"+path, func(t *testing.T) {
				steps, ctx := simd.CountSteps(t), tuning.With(t.Context(), tuning.Choice{Path: path})
				summary, err := tracer.Trace(ctx, seeds, trace.Options{Last: true, Method: trace.RK45}, nil)
				if err != nil {
					t.Fatal(err)
				}
				if summary.Steps < 400 || steps.Load() < summary.Steps-2 {
					t.Errorf("it took %d of %d steps, want all but each line's last", steps.Load(), summary.Steps)
				}
			})
		}
	}
}

// BenchmarkFeatures runs the standard workload on one thread, with fewer seeds. It reports the best of its rounds.
func BenchmarkFeatures(b *testing.B) {
	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			tracer, options := w.open(b, 256)
			options.Check = trace.CheckOff
			for _, path := range append([]string{"go"}, simd.Paths()...) {
				b.Run(path, func(b *testing.B) {
					ctx := tuning.With(b.Context(), tuning.Choice{Path: path, BrickCells: w.brickCells})
					best, steps := time.Duration(math.MaxInt64), int64(0)
					for b.Loop() {
						summary, err := tracer.Trace(ctx, trace.Random(20_000), options, nil)
						if err != nil {
							b.Fatal(err)
						}
						best, steps = min(best, summary.Times.Trace), summary.Steps
					}
					b.ReportMetric(float64(steps)/best.Seconds()/1e6, "Msteps/s")
				})
			}
		})
	}
}
