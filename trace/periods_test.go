package trace_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

func listedAxis(coords ...float64) flow.Axis { return flow.Axis{N: len(coords), Coords: coords} }

// cellsBetween returns the axis of cell data with these edges.
func cellsBetween(edges ...float64) flow.Axis {
	last := len(edges) - 1
	axis := flow.Axis{N: last, Margin: [2]float64{
		math.Abs(edges[1]-edges[0]) / 2, math.Abs(edges[last]-edges[last-1]) / 2,
	}}
	for i := range last {
		axis.Coords = append(axis.Coords, (edges[i]+edges[i+1])/2)
	}
	return axis
}

func TestStretchedCellsWrapAtTheirBox(t *testing.T) {
	for _, axis := range []flow.Axis{cellsBetween(0, 1, 5, 8, 10), cellsBetween(10, 8, 5, 1, 0)} {
		grid := box()
		grid.Axes[0] = axis
		for _, x := range []float64{0.2, 2, 9.7} {
			options := trace.Options{MaxTime: 100, Last: true, Wrap: true, Periodic: [3]trace.Period{trace.Periodic}}
			r := job{source: steady(grid, east), seeds: trace.Points(xyz(x, 0, 0)), options: options}.run(t)
			wantNear(t, "x after ten periods", r.lines[0].lastPoint().X, x, 1e-3)
			wantNear(t, "the seam", r.Schema.Seam[0], 10, 1e-12)
		}
	}
}

func globes() map[string]flow.Axis {
	return map[string]flow.Axis{
		"one cell short":   {N: 36, Spacing: 10},
		"the last repeats": {N: 37, Origin: -180, Spacing: 10},
		"20 to 420":        {N: 41, Origin: 20, Spacing: 10},
		"-1 to 361":        {N: 363, Origin: -1, Spacing: 1},
		"descending":       {N: 40, Origin: 370, Spacing: -10},
		"out of step":      {N: 35, Spacing: 11},
		"rounded":          {N: 108, Spacing: 3.3333},
		"cells":            {N: 38, Origin: -5, Spacing: 10, Margin: [2]float64{5, 5}},
		"uneven":           listedAxis(-30, 0, 40, 100, 150, 200, 270, 330.01, 360, 400),
		"uneven cells":     cellsBetween(0, 80, 100, 180, 260, 280, 359.9999),
	}
}

func TestEveryGlobeWrapsAt360(t *testing.T) {
	for name, longitudes := range globes() {
		for _, asked := range []trace.Period{trace.NotPeriodic, trace.Periodic, trace.PeriodicDup} {
			j := job{source: steady(band(longitudes), east), seeds: trace.Points(xyz(90, 0, 0)), options: trace.Options{
				MaxTime: 1080 * metresPerDegree, Last: true, Wrap: true, Periodic: [3]trace.Period{asked},
			}}
			r, name := j.run(t), fmt.Sprint(name, ", period ", asked)
			wantNear(t, name+": the longitude after three laps", r.lines[0].lastPoint().X, 90, 2e-3)
			if wantNear(t, name+": the seam", r.Schema.Seam[0], 360, 1e-9); r.Warnings != nil {
				t.Errorf("%s: the warnings are %q", name, r.Warnings)
			}
			j.source, j.options.MaxTime = formula(band(longitudes), winds), 40*metresPerDegree
			whole := j.plainly(t)
			j.choice.BrickCells = 4
			wantSameLines(t, name+", in bricks", j.run(t).lines, whole.lines)
		}
	}
}

func TestFTLETakesCentralDifferencesInAHalo(t *testing.T) {
	wave := func(p r3.Vector) r3.Vector { return xyz(p.X+20*math.Sin(p.X*math.Pi/180), p.Y, 0) }
	for _, longitudes := range []flow.Axis{globes()["20 to 420"], globes()["descending"]} {
		values := ftleOfMap(t, band(longitudes), [3]trace.Period{}, wave).Values
		for i := range longitudes.N - 36 {
			wantNear(t, "an exponent in the halo", float64(values[i+36]), float64(values[i]), 1e-6)
		}
	}
}

func TestDoubtfulPeriodsGetAWarning(t *testing.T) {
	with := func(x flow.Axis) flow.Grid {
		grid := box()
		grid.Axes[0] = x
		return grid
	}
	churning := func(p r3.Vector) r3.Vector { return churn(p, 0) }
	open, cells := with(flow.Axis{N: 16, Spacing: 1}), with(cellsBetween(0, 1, 5, 9, 10))
	type periods = [3]trace.Period
	for name, c := range map[string]struct {
		source flow.Source
		asked  periods
		period float64
		advice string
	}{
		"a repeated plane":      {steady(box(), churning), periods{trace.Periodic}, 17, "x:dup makes it 16"},
		"the same along y":      {steady(open, churning), periods{trace.Periodic, trace.Periodic}, 16, "y:dup"},
		"the same along z":      {steady(box(), churning), periods{2: trace.Periodic}, 0, "z:dup"},
		"the same, with dup":    {steady(box(), churning), periods{trace.PeriodicDup}, 16, ""},
		"no repeated plane":     {steady(open, churning), periods{trace.Periodic}, 16, ""},
		"dup without one":       {steady(open, churning), periods{trace.PeriodicDup}, 15, "x makes it 16"},
		"a uniform flow":        {steady(box(), east), periods{trace.Periodic, trace.PeriodicDup}, 17, ""},
		"dup on cells":          {steady(cells, east), periods{trace.PeriodicDup}, 9, "x makes it 10"},
		"a region":              {steady(region(), east), periods{trace.Periodic}, 80, "repeat after 80"},
		"a sixth of the sphere": {steady(band(flow.Axis{N: 6, Spacing: 10}), east), periods{trace.Periodic}, 60, ""},
		"a wide closing cell": {
			steady(band(listedAxis(0, 70, 130, 180, 210, 280)), east), periods{trace.Periodic}, 360, "",
		},
	} {
		r := job{source: c.source, seeds: trace.Random(1), options: trace.Options{Steps: 1, Periodic: c.asked}}.run(t)
		if r.Schema.Periods[0] != c.period || c.advice == "" && r.Warnings != nil ||
			c.advice != "" && (len(r.Warnings) != 1 || !warned(r, c.advice)) {
			t.Errorf("%s: the periods are %v, and the warnings %q", name, r.Schema.Periods, r.Warnings)
		}
	}
}
