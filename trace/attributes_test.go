package trace_test

import (
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

func vectorAt(values []float64, i int) r3.Vector {
	return xyz(values[3*i], values[3*i+1], values[3*i+2])
}

func TestAttributesOnEveryGrid(t *testing.T) {
	shear := func(p r3.Vector) r3.Vector { return xyz(2+p.Z/4, 0.5*p.X, 1-p.Y/8) }
	heat := func(p r3.Vector, _ float64) float64 { return p.X - 2*p.Y + 3*p.Z }
	for name, grid := range testfield.Grids() {
		for _, nodes := range []bool{false, true} {
			source := steady(grid, shear)
			source.Scalars = map[string]func(r3.Vector, float64) float64{"heat": heat}
			got := job{source: source, nodes: nodes, seeds: trace.Points(xyz(0.3, 0.2, 0.1)), options: trace.Options{
				MaxLength: 4, Direction: flow.Both, Wide: true,
				Attributes: []string{"velocity", "speed", "vorticity", "heat", "t", "length", "speed"},
			}}.run(t).lines[0]
			for i, point := range got.Points {
				wantNear(t, name+": the velocity's error", vectorAt(got.Values[0], i).Distance(shear(point)), 0, 1e-5)
				wantNear(t, name+": the speed", got.Values[1][i], shear(point).Norm(), 1e-5)
				vorticity := vectorAt(got.Values[2], i)
				wantNear(t, name+": the vorticity's error", vorticity.Distance(xyz(-0.125, 0.25, 0.5)), 0, 1e-5)
				wantNear(t, name+": the scalar", got.Values[3][i], heat(point, 0), 1e-5)
				wantNear(t, name+": t", got.Values[4][i], got.T[i], 0)
				if i > 0 {
					length := math.Abs(got.Values[5][i] - got.Values[5][i-1])
					wantNear(t, name+": a step's length", length, point.Distance(got.Points[i-1]), 1e-4)
				}
			}
		}
	}
}

func TestTravelTimeIsTrueInEveryMode(t *testing.T) {
	// The speed is x + 9, so the way from -7 to 8 takes ln 8.5.
	source := steady(box(), func(p r3.Vector) r3.Vector { return xyz(p.X+9, 0, 0) })
	for _, mode := range []flow.Normalization{flow.NormalizeNodes, flow.NormalizeSamples, flow.NormalizeOff} {
		j := job{source: source, nodes: mode == flow.NormalizeNodes, seeds: trace.Points(xyz(-7, 0, 0))}
		j.options = trace.Options{Normalization: mode, Last: true, Attributes: []string{"time", "length"}}
		got := j.run(t).lines[0]
		wantNear(t, mode.String()+": the time", got.Values[0][0], math.Log(8.5), 1e-5)
		wantNear(t, mode.String()+": the length", got.Values[1][0], 15, 1e-4)
	}
}

func TestMissingValuesAreNeverBlendedIn(t *testing.T) {
	source := steady(box(), eastUntil(6))
	source.Scalars = map[string]func(r3.Vector, float64) float64{
		"heat": func(p r3.Vector, _ float64) float64 { return 1 / math.Abs(p.X-2) },
	}
	r := job{source: source, seeds: trace.Points(xyz(0.5, 0, 0), xyz(5.5, 0, 0), xyz(9, 0, 0)), options: trace.Options{
		Step: stepOf(0.5), Attributes: []string{"heat", "speed"},
	}}.run(t)
	missing := func(values []float64) (at []int) {
		for i, value := range values {
			if math.IsNaN(value - value) {
				at = append(at, i)
			}
		}
		return at
	}
	for i, want := range [][2][]int{{{2, 3, 4}, nil}, {nil, {0}}, {{0}, {0}}} {
		got := r.lines[i].Values
		if !slices.Equal(missing(got[0]), want[0]) || !slices.Equal(missing(got[1]), want[1]) {
			t.Errorf("line %d has the values %v, want those at %v missing", i, got, want)
		}
	}
}

func TestAScalarOnAnUpperFaceKeepsItsDigitsBesideAHugeOne(t *testing.T) {
	source := formula(box(), eddy)
	top := source.Grid.Bounds()[0].Hi
	source.Scalars["heat"] = func(p r3.Vector, _ float64) float64 {
		if p.X < top {
			return 1e20
		}
		return 33 + p.Y
	}
	options := trace.Options{Steps: trace.NoSteps, Attributes: []string{"heat"}}
	r := job{source: source, seeds: trace.Points(xyz(top, 0.5, 0)), options: options}.run(t)
	if got := r.lines[0].Values[0][0]; got != 33.5 {
		t.Errorf("it is %g, want 33.5", got)
	}
}

func TestProbeAgreesWithTheFieldsOwnSampling(t *testing.T) {
	for name, grid := range testfield.Grids() {
		for _, nodes := range []bool{false, true} {
			field := testfield.Load(t, formula(grid, rough))
			j := job{source: field, nodes: nodes, probe: true, seeds: trace.Sphere(xyz(0, 0, 0), 10, 300)}
			for _, got := range j.run(t).lines {
				want, ok := field.Sample(got.Points[0])
				vector := vectorAt(got.Values[0], 0)
				if ok == math.IsNaN(vector.X) || ok && vector.Distance(want) > 1e-5 {
					t.Fatalf("%s: the probe at %v gives %v, want %v, %v", name, got.Points[0], vector, want, ok)
				}
			}
		}
	}
}
