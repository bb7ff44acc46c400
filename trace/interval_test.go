package trace_test

import (
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

func TestLinesKeepTheMultiplesOfAnIntervalAndTheirEnds(t *testing.T) {
	stream := formula(unitGrid(12, 2, 2), func(r3.Vector, float64) r3.Vector { return xyz(1, 0, 0) }, 0, 3.3, 4.25, 20)
	seeds := trace.List(&flow.SeedList{Points: []r3.Vector{xyz(2.5, 0, 0), xyz(8, 0, 0)}, Release: []float64{4.25, 5}})
	want := [][]float64{{1.75, 2.25, 3.25, 4.25, 5.25, 6.25, 7.25, 7.75}, {1.5, 2, 3, 4, 5, 6, 7, 8}}
	for name, o := range map[string]trace.Options{
		"rk4": {Step: trace.Step{Size: 0.3}}, "long steps": {Step: trace.Step{Size: 1}}, "rk45": {Method: trace.RK45},
		"faces": {Interpolate: trace.InterpolateFaces},
	} {
		o.Interval, o.MaxTime, o.Pathlines, o.Direction = 1, 3.5, true, flow.Both
		for i, l := range (job{source: stream, seeds: seeds, options: o}).run(t).lines {
			near := func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }
			last := len(want[i]) - 1
			if !slices.EqualFunc(l.T, want[i], near) || !slices.Equal(l.T[1:last], want[i][1:last]) {
				t.Fatalf("%s: line %d has the times %v, want %v", name, i, l.T, want[i])
			}
			for p, point := range l.Points {
				if !near(point.X-l.Points[0].X, l.T[p]-l.T[0]) || p > 0 && l.Steps[p] <= l.Steps[p-1] {
					t.Errorf("%s: line %d is at %v at the time %g and the step %d", name, i, point, l.T[p], l.Steps[p])
				}
			}
		}
	}
}
