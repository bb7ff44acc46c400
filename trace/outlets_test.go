package trace_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

// poiseuille is a pipe of radius 1 and length 6, in a plane of R and Z. Its mean speed is 2, so the mean time is 3.
func poiseuille() flow.Source {
	grid := testfield.Polar(flow.Cylindrical, testfield.Span(65, 0, 1), flow.Axis{N: 1}, testfield.Span(4, 0, 6))
	return steady(grid, func(p r3.Vector) r3.Vector { return xyz(0, 0, 4*(1-p.X*p.X)) })
}

func TestResidenceTimesOfPoiseuilleFlow(t *testing.T) {
	for _, mode := range []flow.Normalization{flow.NormalizeNodes, flow.NormalizeSamples, flow.NormalizeOff} {
		j := job{source: poiseuille(), nodes: mode == flow.NormalizeNodes, seeds: trace.Face(flow.FaceZMin, 1000)}
		j.options = trace.Options{Normalization: mode, Last: true, Steps: 100_000}
		r := j.run(t)
		if len(r.Outlets) != 1 || r.Outlets[0].Face != flow.FaceZMax || r.Outlets[0].Surface != -1 {
			t.Fatalf("%v: the outlets are %+v", mode, r.Outlets)
		}
		outlet := r.Outlets[0]
		wantNear(t, fmt.Sprint(mode, ": the flux"), outlet.Flux, 2*math.Pi, 0.005)
		wantNear(t, fmt.Sprint(mode, ": the mean"), outlet.MeanTime(), 3, 0.015)
		// By the time t, 1 − (τ/2t)² of the flux has arrived.
		for _, share := range []float64{0, 0.05, 0.5, 0.9, 0.99} {
			wantNear(t, fmt.Sprint(mode, ": ", share), outlet.TimeQuantile(share)*math.Sqrt(1-share), 1.5, 0.015)
		}
	}
}

func TestEachOutletHasItsOwnTimes(t *testing.T) {
	// From x = -2 at a speed of 2, the faces lie 6 behind and 10 ahead. A wall, 3 ahead, takes a half of the disk.
	source := steady(box(), func(r3.Vector) r3.Vector { return xyz(2, 0, 0) })
	wall := flow.Cuboid{Corner: xyz(1, 0, -4), Opposite: xyz(2, 4, 4)}.Mesh()
	disk := trace.Disk(xyz(-2, 0, 0), xyz(1, 0, 0), 2, 300)
	j := job{source: source, seeds: trace.Join(trace.Random(20), disk)}
	j.options = trace.Options{Direction: flow.Both, StopAt: []*flow.Mesh{wall}}
	r := j.run(t)
	if len(r.Outlets) != 3 || r.Outlets[1].Ends+r.Outlets[2].Ends != 300 {
		t.Fatalf("the outlets are %+v", r.Outlets)
	}
	for i, want := range []struct {
		face    flow.Face
		surface int
		time    float64
	}{{flow.FaceXMin, -1, 3}, {flow.FaceXMax, -1, 5}, {flow.NoFace, 0, 1.5}} {
		got := r.Outlets[i]
		if got.Source != 1 || got.Face != want.face || got.Surface != want.surface || !math.IsNaN(got.TimeQuantile(2)) {
			t.Errorf("outlet %d is %+v", i, got)
		}
		for _, time := range []float64{got.MeanTime(), got.TimeQuantile(0), got.TimeQuantile(1)} {
			wantNear(t, fmt.Sprint("the time to outlet ", i), time, want.time, 1e-4)
		}
	}
	j.choice, j.config.Threads = tuning.Choice{BatchSeeds: 7}, 1
	wantSameResult(t, "in small batches", j.run(t), r)
	j.options.Last = true
	if got := j.run(t).Outlets; fmt.Sprint(got) != fmt.Sprint(r.Outlets) {
		t.Errorf("with only the ends, the outlets are %v", got)
	}
}

func TestTravelTimesLeaveTheLinesAsTheyAre(t *testing.T) {
	seeds := trace.Face(flow.FaceZMin, 40)
	for _, j := range []job{{}, {nodes: true}, {options: trace.Options{Method: trace.RK45}}} {
		j.source, j.seeds, j.options.Steps = formula(box(), eddy), seeds, 50
		weighted := j.run(t).lines
		for i := range weighted {
			weighted[i].Weight = 0
		}
		j.seeds = trace.Points(pointsOf(t, box(), seeds, trace.Options{})...)
		wantSameLines(t, "with weights", weighted, j.run(t).lines)
	}
}

func TestAPathlinesTravelTimeCountsFromItsStart(t *testing.T) {
	source := native(box(), func(r3.Vector, float64) r3.Vector { return xyz(2, 0, 0) }, 100, 120)
	options := trace.Options{Pathlines: true, Time: new(105.0), Last: true}
	r := job{source: source, seeds: trace.Face(flow.FaceXMin, 10), options: options}.run(t)
	wantNear(t, "the time", r.Outlets[0].MeanTime(), 8, 1e-4)
}
