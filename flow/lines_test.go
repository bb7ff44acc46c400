package flow_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

func TestLinesKnowEachPointsStepTimeAndEnd(t *testing.T) {
	back, on := flow.End{T: -1.25, Steps: 3, Stop: flow.StopBoundary}, flow.End{T: 2, Steps: 4, Stop: flow.StopSteps}
	for name, c := range map[string]struct {
		schema      flow.Schema
		ends        [2]flow.End
		count, seed int
		want        string
	}{
		"forward": {flow.Schema{Every: 3}, [2]flow.End{{}, on}, 3, 0,
			"0 0 not traced;3 1.5 not traced;4 2 steps;"},
		"backward": {flow.Schema{Direction: flow.Backward, Every: 2}, [2]flow.End{back}, 3, 2,
			"-3 -1.25 boundary;-2 -1 not traced;0 0 not traced;"},
		"both": {flow.Schema{Direction: flow.Both, Every: 3}, [2]flow.End{back, on}, 4, 1,
			"-3 -1.25 boundary;0 0 not traced;3 1.5 not traced;4 2 steps;"},
		"the seed alone": {flow.Schema{Direction: flow.Both},
			[2]flow.End{{Stop: flow.StopBoundary}, {Stop: flow.StopMasked}}, 1, 0, "0 0 masked;"},
		"last": {flow.Schema{Last: true}, [2]flow.End{{}, on}, 1, -1, "4 2 steps;"},
		"last, backward": {flow.Schema{Last: true, Direction: flow.Backward},
			[2]flow.End{back}, 1, -1, "-3 -1.25 boundary;"},
		"last, both ways": {flow.Schema{Last: true, Direction: flow.Both},
			[2]flow.End{back, on}, 2, -1, "-3 -1.25 boundary;4 2 steps;"},
	} {
		c.schema.Step = 0.5
		lines := flow.Lines{
			Schema: &c.schema, Offsets: []int64{0, 7, 7 + int64(c.count)}, Ends: [][2]flow.End{{}, c.ends},
		}
		var got string
		for i := range lines.Count(1) {
			got += fmt.Sprintf("%d %g %v;", lines.StepAt(1, i), lines.TAt(1, i), lines.EndAt(1, i).Stop)
		}
		if got != c.want || lines.SeedPoint(1) != c.seed {
			t.Errorf("%s: got %q with the seed at %d, want %q and %d", name, got, lines.SeedPoint(1), c.want, c.seed)
		}
	}
}

func TestCloneSharesOnlyTheSchema(t *testing.T) {
	build := func() *flow.Lines {
		return &flow.Lines{
			Schema: &flow.Schema{Timed: true}, Offsets: []int64{0, 2}, IDs: []int64{9},
			Ends: [][2]flow.End{{{Steps: 1}}}, Sources: []int32{1}, Weights: []float64{2},
			Points: flow.Floats{F32: []float32{1, 2, 3, 4, 5, 6}}, T: []float64{7, 8},
			Values: []flow.Floats{{F64: []float64{1, 2}}},
		}
	}
	l := build()
	clone := l.Clone()
	l.Offsets[1], l.IDs[0], l.Ends[0][0].Steps, l.Sources[0], l.Weights[0] = 0, 0, 0, 0, 0
	l.Points.F32[3], l.T[1], l.Values[0].F64[0] = 0, 0, 0
	if !reflect.DeepEqual(clone, build()) || clone.Schema != l.Schema {
		t.Errorf("the clone is %+v", clone)
	}
	if clone.Len() != 1 || clone.Point(0, 1) != (r3.Vector{X: 4, Y: 5, Z: 6}) ||
		clone.TAt(0, 1) != 8 || clone.Values[0].At(1) != 2 {
		t.Errorf("the last point is %v at %g", clone.Point(0, 1), clone.TAt(0, 1))
	}
}

// Files keep these numbers and names.
func TestNames(t *testing.T) {
	got := fmt.Sprintf("%v %v %v %v %v %v%v",
		flow.Stops(), flow.Stop(99), flow.FaceXMin, flow.FaceZMax, flow.NormalizeNodes, flow.NormalizeOff, flow.NoFace)
	want := "[not traced steps time length boundary stagnant masked outside closed surface folded crossings crowded] " +
		"Stop(99) x- z+ nodes off"
	if got != want {
		t.Errorf("got %q", got)
	}
}
