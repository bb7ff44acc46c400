package trace_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

func TestFTLEOfASaddle(t *testing.T) {
	saddle := steady(box(), func(p r3.Vector) r3.Vector { return xyz(p.X, -0.75*p.Y, -0.25*p.Z) })
	for _, on := range implementations() {
		for direction, want := range map[flow.Direction]float64{flow.Forward: 1, flow.Backward: 0.75} {
			for _, cells := range []int{0, 4} {
				ctx, tracer, _ := job{source: saddle, choice: tuning.Choice{BrickCells: cells}}.open(t.Context(), on)
				got, summary, err := tracer.FTLE(ctx, [3]int{}, trace.Options{MaxTime: 0.5, Direction: direction})
				if tracer.Close(); err != nil {
					t.Fatal(err)
				}
				// Lines that start further out leave the domain in time.
				wantExponents(t, on.name, got, 1e-5, func(p r3.Vector) float64 {
					if direction == flow.Forward && math.Abs(p.X) > 4 ||
						direction == flow.Backward && (math.Abs(p.Y) > 5 || math.Abs(p.Z) > 7) {
						return math.NaN()
					}
					return want
				})
				if !warned(result{Summary: summary}, fmt.Sprint(got.Missing, " of 4913 nodes")) {
					t.Errorf("the warnings are %q", summary.Warnings)
				}
			}
		}
	}
}
