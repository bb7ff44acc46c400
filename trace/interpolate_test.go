package trace_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

func TestFacesKeepTheGridTheSeedsAndAUniformFlow(t *testing.T) {
	grids := testfield.Grids()
	grids["globe"], grids["region"], grids["pacific"] = globe(), region(), pacific(3)
	for name, grid := range grids {
		options := trace.Options{MaxTime: 30, Wide: true}
		if options.Wrap = !grid.LonLat; options.Wrap {
			options.Periodic = [3]trace.Period{trace.Periodic, 2: trace.PeriodicDup}
		}
		j := job{
			source: formula(grid, func(r3.Vector, float64) r3.Vector { return xyz(0.7, 0.1, -0.05) }),
			seeds:  trace.Join(trace.Random(30), trace.Grid(3, 3, 2)), options: options,
		}
		linear := j.run(t)
		j.options.Interpolate = trace.InterpolateFaces
		faces := j.run(t)
		if !reflect.DeepEqual(faces.Schema.Grid, grid) || faces.Outside != linear.Outside {
			t.Errorf("%s: the grid is %+v, and seeds in %v are outside", name, faces.Schema.Grid.Axes, faces.Outside)
		}
		for i, want := range linear.lines[:30] {
			got := faces.lines[i]
			if got.Points[0].Distance(want.Points[0]) > 1e-5 || got.lastPoint().Distance(want.lastPoint()) > 2e-3 {
				t.Errorf("%s: a line runs from %v to %v, and not from %v to %v",
					name, got.Points[0], got.lastPoint(), want.Points[0], want.lastPoint())
				break
			}
		}
	}
}

func TestATracerKeepsItsCellsAndTheirScalars(t *testing.T) {
	grid := flow.UniformGrid([3]int{6, 3, 1}, r3.Vector{}, xyz(1, 1, 1))
	tracer, err := trace.New(formula(grid, func(r3.Vector, float64) r3.Vector { return xyz(1, 0, 0) }), trace.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer tracer.Close()
	options := trace.Options{Interpolate: trace.InterpolateFaces, MaxTime: 2, Last: true, Attributes: []string{"heat"}}
	for _, loads := range []bool{true, false} {
		var r result
		summary, err := tracer.Trace(t.Context(), trace.Points(xyz(0.7, 1.2, 0)), options, r.add)
		if err != nil || summary.BytesLoaded > 0 != loads || r.lines[0].Values[0][0] != 3*3+1 {
			t.Fatalf("the call gave %+v, %v, with the summary %+v", r.lines, err, summary)
		}
	}
	if err := tracer.NormalizeNodes(); err != nil {
		t.Fatal(err)
	}
	options.MaxTime = 0
	if _, err := tracer.Trace(t.Context(), trace.Random(1), options, nil); !errors.Is(err, trace.ErrOption) {
		t.Errorf("normalized nodes were taken as cells: %v", err)
	}
}

func TestInterpolationsThatAreRefused(t *testing.T) {
	warped, faces := testfield.WarpedGrids(), trace.Options{Interpolate: trace.InterpolateFaces}
	staggered := fluxes{grid: flow.UniformGrid([3]int{3, 3, 1}, r3.Vector{}, xyz(1, 1, 1))}
	for want, j := range map[string]job{
		"spherical":            {source: formula(warped["shell"], churn), options: faces},
		"cylindrical":          {source: formula(warped["pipe"], churn), options: faces},
		"curvilinear":          {source: formula(warped["ring"], churn), options: faces},
		"no nodes":             {source: staggered, options: trace.Options{Interpolate: trace.InterpolateLinear}},
		"cannot be normalized": {source: staggered, nodes: true},
	} {
		j.seeds = trace.Random(1)
		_, err := j.try(t.Context(), plainGo)
		if !errors.Is(err, trace.ErrOption) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStaggeredGridWrapsAfterItsBoxAndHasAnFTLEInItsCells(t *testing.T) {
	source := fluxes{
		grid: flow.UniformGrid([3]int{7, 5, 1}, r3.Vector{}, xyz(1, 1, 1)),
		cell: func(_, j, _ int) flow.Node { return flow.Node{float32(j), 0, 0, 1} },
	}
	tracer, err := trace.New(source, trace.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer tracer.Close()
	options := trace.Options{MaxTime: 1, Periodic: [3]trace.Period{trace.Periodic}}
	ftle, summary, err := tracer.FTLE(t.Context(), [3]int{}, options)
	if err != nil || summary.Schema.Periods[0] != 6 || ftle.Grid.Position(5, 3, 0) != xyz(5.5, 3.5, 0) {
		t.Fatalf("got %+v, %v", ftle, err)
	}
	wantExponents(t, "shear", ftle, 1e-4, everywhere(math.Asinh(0.5)))
}
