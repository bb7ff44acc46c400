package trace_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

func atRest(r3.Vector, float64) r3.Vector { return r3.Vector{} }

// meanOf returns that of a function of each line's number.
func meanOf(count int, of func(i int) float64) (mean float64) {
	for i := range count {
		mean += of(i) / float64(count)
	}
	return mean
}

func TestKicksAreIndependentWithTheirVariance(t *testing.T) {
	const count = 20_000
	centre, k := xyz(50, 50, 50), xyz(0.5, 2, 0.1)
	grid := flow.UniformGrid([3]int{11, 11, 11}, r3.Vector{}, xyz(10, 10, 10))
	cloud := job{source: formula(grid, atRest), seeds: trace.Line(centre, centre, count), options: trace.Options{
		Diffusivity: k, MaxTime: 2, Step: trace.Step{Size: 1}, Direction: flow.Both, Wide: true,
	}}
	lines := cloud.run(t).lines
	cloud.options.RNG = 1
	others := cloud.run(t).lines
	// Each of these has the variance 1: the three components of four steps, and of a step of the next seed and stream.
	var kicks []func(i int) float64
	for a, k := range []float64{k.X, k.Y, k.Z} {
		kick := func(l line, step int) float64 {
			d := l.Points[step+1].Sub(l.Points[step])
			return [3]float64{d.X, d.Y, d.Z}[a] / math.Sqrt(2*k)
		}
		for step := range 4 {
			kicks = append(kicks, func(i int) float64 { return kick(lines[i], step) })
		}
		kicks = append(kicks, func(i int) float64 { return kick(lines[(i+1)%count], 2) },
			func(i int) float64 { return kick(others[i], 2) })
	}
	for m, first := range kicks {
		if mean := meanOf(count, first); math.Abs(mean) > 0.03 {
			t.Errorf("kick %d has the mean %g", m, mean)
		}
		for n, second := range kicks[:m+1] {
			product := meanOf(count, func(i int) float64 { return first(i) * second(i) })
			if m == n {
				product--
			}
			if math.Abs(product) > 0.03 {
				t.Errorf("the covariance of the kicks %d and %d is off by %g", m, n, product)
			}
		}
	}
}

func TestACloudSpreadsInMetresOnASphere(t *testing.T) {
	const count, k, time, degree = 5000, 1e4, 1e5, flow.EarthRadius * math.Pi / 180
	start := xyz(20, 60, 0)
	for name, o := range map[string]trace.Options{
		"rk4": {}, "rk45": {Method: trace.RK45}, "faces": {Interpolate: trace.InterpolateFaces},
	} {
		o.Diffusivity, o.MaxTime, o.Last, o.Wide = xyz(k, k, 0), time, true, true
		lines := job{source: formula(globe(), atRest), seeds: trace.Line(start, start, count), options: o}.run(t).lines
		east := meanOf(count, func(i int) float64 { return math.Pow((lines[i].lastPoint().X-start.X)*degree/2, 2) })
		north := meanOf(count, func(i int) float64 { return math.Pow((lines[i].lastPoint().Y-start.Y)*degree, 2) })
		if want := 2 * k * time; math.Abs(east/want-1) > 0.06 || math.Abs(north/want-1) > 0.06 {
			t.Errorf("%s: the variances are %.3g and %.3g, want %.3g", name, east, north, want)
		}
	}
}

func TestWhatIsMixedStaysMixedBetweenWalls(t *testing.T) {
	// Two basins lie side by side, with a wall of one node between them. The cells differ in size.
	grid := unitGrid(9, 1, 5)
	grid.Axes[0].Coords, grid.Axes[2].Coords = []float64{0, 1, 2, 2.5, 4, 5, 6, 7, 8}, []float64{0, 0.2, 1, 3, 4}
	basins := formula(grid, func(p r3.Vector, _ float64) r3.Vector {
		if p.X == 0 || p.X == 5 || p.X == 8 {
			return land
		}
		return r3.Vector{}
	})
	const count = 6000
	for name, c := range map[string]struct {
		options   trace.Options
		low, high float64
	}{
		"zero":       {trace.Options{Walls: trace.WallsZero, Step: trace.Step{Size: 0.02}}, 0, 5},
		"long kicks": {trace.Options{Walls: trace.WallsSlip, Step: trace.Step{Size: 2}}, 0, 5},
		"faces":      {trace.Options{Interpolate: trace.InterpolateFaces, Step: trace.Step{Size: 0.02}}, 0.5, 4.5},
	} {
		c.options.Diffusivity, c.options.MaxTime, c.options.Last = xyz(1, 1, 1), 4, true
		seeds := trace.Random(count).Within(xyz(c.low, 0, 0), xyz(c.high, 0, 4))
		got := job{source: basins, seeds: seeds, options: c.options}.run(t)
		var alongX, alongZ [8]float64
		for _, l := range got.lines {
			p := l.lastPoint()
			if l.end().Stop != flow.StopTime || p.X < c.low || p.X > c.high {
				t.Fatalf("%s: a line stops as %v at %v", name, l.end().Stop, p)
			}
			alongX[min(int(8*(p.X-c.low)/(c.high-c.low)), 7)]++
			alongZ[min(int(2*p.Z), 7)]++
		}
		for i := range 8 {
			if max(math.Abs(alongX[i]-count/8), math.Abs(alongZ[i]-count/8)) > 95 {
				t.Fatalf("%s: the eighths have %v along x and %v along z", name, alongX, alongZ)
			}
		}
	}
}

func TestWhatIsMixedStaysMixedWhereCellsDiffer(t *testing.T) {
	const count = 4000
	for name, c := range map[string]struct {
		source  flow.Source
		options trace.Options
		// small holds where the cells are.
		small func(p r3.Vector) bool
	}{
		"globe": {
			formula(globe(), atRest), trace.Options{Diffusivity: xyz(1e7, 1e7, 0), MaxTime: 4e6},
			func(p r3.Vector) bool { return math.Abs(p.Y) > 60 },
		},
		"shelf": {
			coasted{shelf(r3.Vector{})},
			trace.Options{Diffusivity: xyz(100, 100, 0.01), MaxTime: 2e5, Walls: trace.WallsZero},
			func(p r3.Vector) bool { return p.X < 0.05 },
		},
	} {
		share := func(o trace.Options) float64 {
			o.Last = true
			lines := job{source: c.source, seeds: trace.Random(count), options: o}.run(t).lines
			return float64(len(slices.DeleteFunc(lines, func(l line) bool { return !c.small(l.lastPoint()) }))) / count
		}
		before, after := share(trace.Options{Steps: trace.NoSteps}), share(c.options)
		if math.Abs(after-before) > 0.025 {
			t.Errorf("%s: the small cells have %.3f of the seeds, and %.3f of the ends", name, before, after)
		}
	}
}

// A coasted is a source whose outermost nodes along x and y are missing.
type coasted struct{ flow.Source }

func (c coasted) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	err := c.Source.ReadVectors(ctx, snapshot, box, dst)
	dims, all := box.Dims(), c.Header().Grid.Dims()
	for n := range dst {
		if i, j := box.Min[0]+n%dims[0], box.Min[1]+n/dims[0]%dims[1]; i%(all[0]-1) == 0 || j%(all[1]-1) == 0 {
			dst[n][0] = float32(math.NaN())
		}
	}
	return err
}

func TestNoKickPassesAWallIntoTheMargin(t *testing.T) {
	grid := unitGrid(4, 4, 1)
	grid.Axes[0].Margin, grid.Axes[1].Margin = [2]float64{0.5, 0.5}, [2]float64{0.5, 0.5}
	for _, on := range implementations() {
		got := job{
			source: coasted{formula(grid, atRest)}, seeds: trace.Line(xyz(1, 1, 0), xyz(2, 2, 0), 200),
			options: trace.Options{Walls: trace.WallsZero, Diffusivity: xyz(1, 1, 0), MaxTime: 5, Last: true},
		}.runOn(t, on)
		for _, l := range got.lines {
			if p := l.lastPoint(); min(p.X, p.Y) < 0 || max(p.X, p.Y) > 3 || l.end().Stop != flow.StopTime {
				t.Fatalf("%s: a line stops as %v at %v", on.name, l.end().Stop, p)
			}
		}
	}
}

func TestTheClockOfKicksIgnoresTheVolumeOfLastNodes(t *testing.T) {
	channel := fluxes{unitGrid(11, 2, 1), nil, func(i, j, _ int) flow.Node {
		if i == 10 || j == 1 {
			return flow.Node{1e6, 0, 0, 1}
		}
		return flow.Node{1e6, 0, 0, 1e6}
	}}
	options := trace.Options{Diffusivity: xyz(1e-3, 0, 0), MaxTime: 4, Last: true}
	if got := (job{source: channel, seeds: trace.Points(xyz(1, 0.5, 0)), options: options}).run(t); got.Steps > 40 {
		t.Errorf("a line takes %d steps through four cells", got.Steps)
	}
}

func TestTheClockOfKicksSuitsAFlowThatStartsAtRest(t *testing.T) {
	shear := func(p r3.Vector, time float64) r3.Vector { return xyz(1.25*time*(p.Y-2), 0, 0) }
	grid := flow.UniformGrid([3]int{41, 41, 1}, r3.Vector{}, xyz(1, 0.1, 1))
	const count, diffusivity, span = 20000, 1e-3, 4.0
	got := job{
		source: formula(grid, shear, 0, span), seeds: trace.Points(slices.Repeat([]r3.Vector{xyz(20, 2, 0)}, count)...),
		options: trace.Options{
			Pathlines: true, Interpolate: trace.InterpolateFaces, Diffusivity: xyz(0, diffusivity, 0), Last: true,
		},
	}.run(t)
	// A kick at the time s is carried on by 0.625 (span² - s²) times its size.
	want := 2 * diffusivity * 0.625 * 0.625 * math.Pow(span, 5) * 8 / 15
	variance := meanOf(count, func(i int) float64 {
		x := got.lines[i].Points[0].X - 20
		return x * x
	})
	if math.Abs(variance/want-1) > 0.04 {
		t.Errorf("the variance along the flow is %.4f, want %.4f", variance, want)
	}
}
