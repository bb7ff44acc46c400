package trace_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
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

func ftleWithin(
	t *testing.T, source flow.Source, dims [3]int, from, to r3.Vector, options trace.Options,
) (*trace.FTLE, error) {
	t.Helper()
	ctx, tracer, _ := job{source: source}.open(t.Context(), implementation{backend: trace.CPU})
	defer tracer.Close()
	options.MaxTime = 0.5
	got, _, err := tracer.FTLEWithin(ctx, dims, from, to, options)
	return got, err
}

func TestFTLEWithinABox(t *testing.T) {
	// The stretching is along z, so a slice across that must look to both sides.
	saddle := func(p r3.Vector) r3.Vector { return xyz(-0.25*p.X, -0.75*p.Y, p.Z) }
	for name, grid := range map[string]flow.Grid{
		"uniform": box(), "turned": testfield.Grids()["turned"], "curvilinear": testfield.WarpedGrids()["wavy"],
	} {
		got, err := ftleWithin(t, steady(grid, saddle), [3]int{5, 3, 1}, xyz(2, 0, 0), xyz(-2, 1, 2), trace.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if first, last := got.Grid.Position(0, 0, 0), got.Grid.Position(4, 2, 0); first != xyz(2, 0, 1) ||
			last != xyz(-2, 1, 1) {
			t.Errorf("%s: the nodes run from %v to %v", name, first, last)
		}
		wantExponents(t, name, got, 1e-3, func(r3.Vector) float64 { return 1 })
	}
}

func TestOnlyABoxOfOnePeriodWrapsRound(t *testing.T) {
	shear := steady(box(), func(p r3.Vector) r3.Vector { return xyz(0, math.Abs(p.X), 0) })
	options := trace.Options{Periodic: [3]trace.Period{trace.PeriodicDup, trace.PeriodicDup}}
	sheared := 2 * math.Asinh(0.25)
	for from, want := range map[float64]float64{-8: 0, 2: sheared} { // on the seam, the two sides cancel
		got, err := ftleWithin(t, shear, [3]int{7, 2, 1}, xyz(from, 0, 0), xyz(8, 1, 0), options)
		if err != nil {
			t.Fatal(err)
		}
		if last := float64(got.Values[6]); !(math.Abs(last-want) < 1e-4) {
			t.Errorf("from %g, the last exponent is %g, want %g", from, last, want)
		}
	}
}

func TestBoxesThatAnFTLERefuses(t *testing.T) {
	flat := box()
	flat.Axes[2].N = 1
	for want, grid := range map[string]flow.Grid{"flat along z": flat, "tilted": testfield.WarpedGrids()["tilted"]} {
		_, err := ftleWithin(t, steady(grid, east), [3]int{3, 3, 3}, xyz(0, 0, 0), xyz(1, 1, 1), trace.Options{})
		if !errors.Is(err, trace.ErrOption) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
