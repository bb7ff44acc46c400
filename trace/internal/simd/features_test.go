package simd_test

import (
	"math"
	"testing"
	"time"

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
