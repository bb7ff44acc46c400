package trace_test

import (
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

func TestDensityIsTheTimeNearestToEachNode(t *testing.T) {
	stream := formula(unitGrid(9, 3, 3), func(r3.Vector, float64) r3.Vector { return xyz(2, 0, 0) })
	seeds := trace.Line(xyz(3.1, 1.2, 0.7), xyz(4.4, 0.8, 1.3), 10)
	for name, o := range map[string]trace.Options{
		"ends": {Last: true, Step: trace.Step{Size: 0.17}}, "whole lines": {Check: trace.CheckAll},
		"rk45": {Method: trace.RK45, Last: true}, "faces": {Interpolate: trace.InterpolateFaces},
	} {
		o.Density, o.Direction = true, flow.Both
		got := job{source: stream, seeds: seeds, options: o}.run(t).Density
		for n, value := range got.Values {
			var want float64
			if i := n - got.Grid.Box().Index(0, 1, 1); i == 0 || i == 8 {
				want = 2.5
			} else if i > 0 && i < 8 {
				want = 5
			}
			if math.Abs(float64(value)-want) > 1e-5 {
				t.Errorf("%s: node %d has %g, want %g", name, n, value, want)
			}
		}
	}
}

func TestWeightedLinesFillTheVolumeThatTheyPass(t *testing.T) {
	// Flux times time is volume, however fast the flow, and in any units.
	for _, speed := range []float64{1e-9, 1e7} {
		shear := formula(unitGrid(6, 9, 9), func(p r3.Vector, _ float64) r3.Vector { return xyz(speed*(1+p.Y), 0, 0) })
		got := job{source: shear, seeds: trace.Disk(xyz(0, 4, 4), xyz(1, 0, 0), 3, 500), options: trace.Options{
			Density: true, Last: true,
		}}.run(t).Density
		var sum float64
		for _, value := range got.Values {
			sum += float64(value)
		}
		if want := 5 * math.Pi * 9; math.Abs(sum/want-1) > 1e-5 {
			t.Errorf("at the speed %g, the density sums to %g, want %g", speed, sum, want)
		}
	}
}

func TestDensityOwesNothingToTheMemoryOrToAStepThatIsNeverTaken(t *testing.T) {
	source, seeds := formula(unitGrid(12, 12, 12), churn), trace.Disk(xyz(6, 6, 6), xyz(1, 0, 0), 3, 50)
	whole := job{source: source, seeds: seeds, options: trace.Options{Density: true, Step: trace.Step{Size: 0.01}}}
	inBricks := whole
	inBricks.config.Memory = 20 << 10
	wantSameResult(t, "in bricks", inBricks.run(t), whole.run(t))

	whole.options = trace.Options{Density: true, Interpolate: trace.InterpolateFaces, Steps: 30}
	want := whole.run(t).Density.Values
	whole.options.Step.Size = 1e9
	for n, value := range whole.run(t).Density.Values {
		if math.Abs(float64(value-want[n])) > 1e-4 {
			t.Fatalf("with a long step, node %d has %g, want %g", n, value, want[n])
		}
	}
}

func TestWeightedLinesFillCellsOfAnyShape(t *testing.T) {
	// The flow slows to a crawl, where one step of a line lasts as long as thousands at the inlet.
	slowing := func(p r3.Vector, _ float64) r3.Vector { return xyz(max(1-p.X/2, 1e-4), 0, 0) }
	for _, height := range []float64{1e-8, 1e8} {
		source := formula(flow.UniformGrid([3]int{6, 3, 3}, r3.Vector{}, xyz(1, 1, height)), slowing)
		got := job{source: source, seeds: trace.Face(flow.FaceXMin, 10), options: trace.Options{
			Density: true, Last: true, Interpolate: trace.InterpolateFaces,
		}}.run(t)
		var sum float64
		for _, value := range got.Density.Values {
			sum += float64(value)
		}
		if want := got.Outlets[0].Flux * got.Outlets[0].MeanTime(); math.Abs(sum/want-1) > 1e-5 {
			t.Errorf("in cells of height %g, the density sums to %g, want %g", height, sum, want)
		}
	}
}
