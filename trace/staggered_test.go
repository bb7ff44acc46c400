package trace_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

// fluxes is a Staggered source that has the node of each cell from a function.
type fluxes struct {
	grid  flow.Grid
	times []float64
	cell  func(i, j, snapshot int) flow.Node
}

func (f fluxes) Header() flow.Header {
	f.grid.Staggered = true
	return flow.Header{Grid: f.grid, Times: f.times}
}

func (f fluxes) ReadVectors(_ context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	nx, ny := box.Dims()[0], box.Dims()[1]
	for n := range dst {
		dst[n] = f.cell(box.Min[0]+n%nx, box.Min[1]+n/nx%ny, snapshot)
	}
	return nil
}

func (fluxes) ReadScalar(context.Context, string, int, flow.Box, []float32) error { return nil }

// A basin has a random stream function at its corners, which is 0 on its coast and round its islands.
type basin struct {
	stream [13][13]float32
	solid  [13][13]bool
}

func newBasin() *basin {
	b, random := new(basin), rand.New(rand.NewPCG(1, 2))
	for i := range 12 {
		for j := range 12 {
			if b.solid[i][j] = random.IntN(12) == 0; i > 0 && j > 0 {
				b.stream[i][j] = float32(random.IntN(129)-64) / 64
			}
		}
	}
	for i := range 12 {
		for j := range 12 {
			if b.solid[i][j] {
				b.stream[i][j], b.stream[i+1][j], b.stream[i][j+1], b.stream[i+1][j+1] = 0, 0, 0, 0
			}
		}
	}
	return b
}

// source has cells of several volumes, and a flow that reverses in time.
func (b *basin) source(times ...float64) fluxes {
	return fluxes{unitGrid(13, 13, 1), times, func(i, j, snapshot int) flow.Node {
		if b.solid[i][j] {
			return flow.Node{float32(math.NaN())}
		}
		own, pulse := b.stream[i][j], [...]float32{1, -0.5, 0, 2}[snapshot]
		north, east := b.stream[i][min(j+1, 12)], b.stream[min(i+1, 12)][j]
		return flow.Node{pulse * (north - own), pulse * (own - east), 0, float32(1 + (i+j)%3)}
	}}
}

func (b *basin) at(p r3.Vector) (stream float64, onLand bool) {
	i, j := min(int(p.X), 11), min(int(p.Y), 11)
	x, y, s := p.X-float64(i), p.Y-float64(j), &b.stream
	stream = float64(s[i][j])*(1-x)*(1-y) + float64(s[i+1][j])*x*(1-y) + float64(s[i][j+1])*(1-x)*y +
		float64(s[i+1][j+1])*x*y
	return stream, b.solid[i][j] && x > 0 && y > 0
}

func TestStepsBetweenFacesKeepTheStreamFunction(t *testing.T) {
	b := newBasin()
	for name, c := range map[string]struct {
		options trace.Options
		drift   float64
	}{
		"rk4":          {trace.Options{MaxTime: 300}, 1e-2},
		"backward":     {trace.Options{MaxTime: 300, Direction: flow.Backward}, 1e-2},
		"a given step": {trace.Options{MaxTime: 300, Step: trace.Step{Size: 50}}, 1e-2},
		"rk45":         {trace.Options{MaxTime: 300, Method: trace.RK45}, 1e-2},
		"pathlines":    {trace.Options{Pathlines: true}, 1e-2},
		"unit vectors": {trace.Options{Steps: 400, Normalization: flow.NormalizeSamples}, 5e-2},
	} {
		c.options.Wide = true
		got := job{source: b.source(0, 100, 200, 300), seeds: trace.Random(200), options: c.options}.run(t)
		var worst float64
		for _, l := range got.lines {
			first, seedOnLand := b.at(l.Points[0])
			if stop := max(l.Ends[0].Stop, l.Ends[1].Stop); seedOnLand != (stop == flow.StopMasked) ||
				stop == flow.StopBoundary {
				t.Fatalf("%s: the line from %v stops as %v", name, l.Points[0], stop)
			}
			for _, p := range l.Points[1:] {
				stream, onLand := b.at(p)
				if worst = max(worst, math.Abs(stream-first)); onLand {
					t.Fatalf("%s: the line from %v is on land at %v", name, l.Points[0], p)
				}
			}
		}
		if t.Logf("%s: %.2g in %d steps", name, worst, got.Steps); worst > c.drift || got.Steps < 20_000 {
			t.Errorf("%s: want a drift of at most %g, in many steps", name, c.drift)
		}
	}
}

func TestTimeBetweenFacesIsThatOfTheirFluxes(t *testing.T) {
	// The flow is 1 + x on the faces, and so everywhere: x = e^t - 1. The cells' widths differ, and their order.
	for _, coords := range [][]float64{{0, 1, 3, 3.5, 7}, {7, 3.5, 3, 1, 0}} {
		grid := unitGrid(5, 1, 1)
		grid.Axes[0] = flow.Axis{N: 5, Coords: coords}
		source := fluxes{grid, nil, func(i, _, _ int) flow.Node {
			width := grid.Axes[0].Width(min(i, 3))
			return flow.Node{float32(math.Copysign(1+coords[i], width)), 0, 0, float32(math.Abs(width))}
		}}
		l := job{source: source, seeds: trace.Points(xyz(1, 0, 0)), options: trace.Options{
			Direction: flow.Both, Attributes: []string{"speed", "length"}, Wide: true,
		}}.run(t).lines[0]
		for i, p := range l.Points {
			if math.Abs(math.Log((1+p.X)/2)-l.T[i]) > 2e-5 || math.Abs(l.Values[0][i]-(1+p.X)) > 1e-5 ||
				math.Abs(l.Values[1][i]-math.Abs(p.X-1)) > 1e-5 || i > 0 && p.X <= l.Points[i-1].X {
				t.Errorf("point %d is at %g at the time %g, with the speed %g and the length %g",
					i, p.X, l.T[i], l.Values[0][i], l.Values[1][i])
			}
		}
		if faces := []flow.Face{l.Ends[0].Face, l.Ends[1].Face}; l.Points[0].X != 0 || l.lastPoint().X != 7 ||
			!slices.Equal(faces, []flow.Face{flow.FaceXMin, flow.FaceXMax}) {
			t.Errorf("the line runs from %v to %v, and leaves through %v", l.Points[0], l.lastPoint(), faces)
		}
	}
}

func TestLinesThatWindOntoAnEdgeLastTheirTime(t *testing.T) {
	// The four cells round the node 1,1 pass lines round it, and take in water from all sides, which rises.
	source := fluxes{unitGrid(3, 3, 2), []float64{0, 1000}, func(i, j, _ int) flow.Node {
		across := func(i, j int) float32 { return [...]float32{0.3, float32(1 - 2*j), -0.3}[i] }
		return flow.Node{across(i, j), across(j, 1-i), 1e-4, 1}
	}}
	seeds := trace.Points(xyz(1, 1, 0), xyz(1.2, 0.9, 0))
	for _, on := range implementations() {
		for _, pathlines := range []bool{false, true} {
			options := trace.Options{MaxTime: 1000, Pathlines: pathlines, Last: true}
			for _, l := range (job{source: source, seeds: seeds, options: options}).runOn(t, on).lines {
				if l.end().Stop != flow.StopTime || l.lastPoint().Distance(xyz(1, 1, 0.1)) > 2e-3 {
					t.Errorf("%s: a line stops as %v at %v", on.name, l.end().Stop, l.lastPoint())
				}
			}
		}
	}
}

func TestALineThatPeepsIntoTheNextCellFeelsIt(t *testing.T) {
	// The flow along x reverses. Only the second column has one along y.
	source := fluxes{unitGrid(3, 2, 1), []float64{0, 1}, func(i, _, snapshot int) flow.Node {
		return flow.Node{0.04 - 0.08*float32(snapshot), 0.1 * float32(min(i, 1)), 0, 1}
	}}
	// x = 0.995 + 0.04 t (1 - t), which is past 1 for a time of √½.
	got := job{source: source, seeds: trace.Points(xyz(0.995, 0.5, 0)), options: trace.Options{Pathlines: true}}.run(t)
	if end, want := got.lines[0].lastPoint(), xyz(0.995, 0.5+0.1*math.Sqrt(0.5), 0); end.Distance(want) > 1e-5 {
		t.Errorf("the line ends at %v, want %v", end, want)
	}
}

func TestWhatIsMixedStaysMixedInAFlowBetweenFaces(t *testing.T) {
	b := newBasin()
	source := b.source()
	cell := source.cell
	source.cell = func(i, j, snapshot int) flow.Node {
		node := cell(i, j, snapshot)
		node[3] = 1
		return node
	}
	options := trace.Options{MaxTime: 30, Diffusivity: xyz(0.003, 0.003, 0), Last: true, Wide: true}
	// Lines that unmix gather round the extremes of the stream function, or leave them.
	strong := func(o trace.Options) (count float64) {
		for _, l := range (job{source: source, seeds: trace.Random(12_000), options: o}).run(t).lines {
			if stream, _ := b.at(l.lastPoint()); math.Abs(stream) > 0.5 {
				count++
			}
		}
		return count
	}
	before, after := strong(trace.Options{Steps: trace.NoSteps}), strong(options)
	if t.Log(before, after); math.Abs(after/before-1) > 0.07 {
		t.Errorf("%g lines begin in the eddies' cores, and %g end there", before, after)
	}
}

func TestAUniformFlowTakesNoSliversOfSteps(t *testing.T) {
	stream := formula(unitGrid(11, 2, 2), func(r3.Vector, float64) r3.Vector { return xyz(0.3, 0, 0) })
	options := trace.Options{Interpolate: trace.InterpolateFaces}
	// There are nine whole cells, and half a one at each end.
	if got := (job{source: stream, seeds: trace.Points(xyz(0, 0.2, 0.2)), options: options}).run(t); got.Steps != 44 {
		t.Errorf("the line takes %d steps, want four in each cell", got.Steps)
	}
}
