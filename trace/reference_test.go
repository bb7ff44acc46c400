package trace_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/kernels"
	"github.com/flowtrace/flowtrace/trace"
)

// A domain is a field whose periods are spelled once for the tracer and once for the reference.
type domain struct {
	name     string
	source   testfield.Formula
	periodic [3]trace.Period
	periods  [3]float64
	// unit is a time in which a line crosses a few cells.
	unit float64
}

func newDomain(name string, grid flow.Grid, periodic [3]trace.Period, periods [3]float64) domain {
	d := domain{name, testfield.Formula{Grid: grid, Vector: churn}, periodic, periods, 1}
	if grid.LonLat {
		d.unit = 2e5
		d.source.Vector = func(p r3.Vector, time float64) r3.Vector {
			v := churn(xyz(p.X/22.5, p.Y/10, 0), time/2e5)
			return xyz(10+5*v.X, 5*v.Y, 0)
		}
	}
	for _, time := range []float64{-1, 0.5, 0.75, 3, 7} {
		d.source.Times = append(d.source.Times, time*d.unit)
	}
	return d
}

func boundedDomains() (all []domain) {
	for _, name := range []string{"uniform", "uneven", "turned"} {
		all = append(all, newDomain(name, testfield.Grids()[name], [3]trace.Period{}, [3]float64{}))
	}
	return all
}

func periodicDomains() []domain {
	grids := testfield.Grids()
	joined := [3]trace.Period{trace.Periodic, trace.Periodic, trace.Periodic}
	repeated := [3]trace.Period{trace.PeriodicDup, trace.PeriodicDup, trace.PeriodicDup}
	mixed := [3]trace.Period{trace.Periodic, trace.NotPeriodic, trace.PeriodicDup}
	onGlobe := func(name string, longitudes flow.Axis) domain {
		return newDomain(name, band(longitudes), [3]trace.Period{}, [3]float64{360})
	}
	cells := grids["uniform"]
	cells.Axes[0], cells.Axes[1] = cellsBetween(-8, -7, -4, 0, 5, 8), cellsBetween(8, 7, 3, -2, -6, -8)
	return []domain{
		newDomain("joined", grids["uniform"], joined, [3]float64{17, 17, 17}),
		newDomain("repeated", grids["uniform"], repeated, [3]float64{16, 16, 16}),
		newDomain("descending", grids["descending"], joined, [3]float64{17, 18, 17}),
		newDomain("cell-centred", grids["cell-centred"], joined, [3]float64{16, 16, 16}),
		newDomain("turned, mixed", grids["turned"], mixed, [3]float64{16.5, 0, 16}),
		// The cell that joins an uneven axis is the mean of the two beside it.
		newDomain("uneven, joined", grids["uneven"], joined, [3]float64{19.25, 21, 21.5}),
		newDomain("uneven, repeated", grids["uneven"], repeated, [3]float64{16, 17, 16}),
		newDomain("uneven cells", cells, joined, [3]float64{16, 16, 17}),
		onGlobe("globe, halo", flow.Axis{N: 41, Origin: 20, Spacing: 10}),
		onGlobe("globe, descending halo", flow.Axis{N: 36, Origin: 374, Spacing: -11}),
		onGlobe("globe", flow.Axis{N: 36, Spacing: 10}),
		onGlobe("globe, repeated", flow.Axis{N: 37, Origin: -180, Spacing: 10}),
		onGlobe("globe, narrow seam", flow.Axis{N: 33, Spacing: 11}),
		onGlobe("globe, uneven", flow.Axis{N: 10, Coords: []float64{0, 50, 80, 100, 150, 170, 220, 250, 290, 335}}),
	}
}

func (d domain) seeds(count int) (seeds []r3.Vector) {
	random, grid := rand.New(rand.NewPCG(1, 2)), d.source.Grid
	for range count {
		var coords [3]float64
		for a, axis := range grid.Axes {
			coords[a] = axis.Bounds().Lo + random.Float64()*axis.Bounds().Length()
		}
		seeds = append(seeds, grid.World(coords))
	}
	return seeds
}

// cellsApart is in the shortest cell of any axis.
func (d domain) cellsApart(p, q r3.Vector) float64 {
	axes := d.source.Grid.Axes
	return p.Distance(q) / min(axes[0].MinWidth(), axes[1].MinWidth(), axes[2].MinWidth())
}

// traceBoth gives the seeds to the tracer, and to the reference with this tolerance and the tracer's other settings.
func (d domain) traceBoth(t *testing.T, o trace.Options, tolerance float64) ([]line, []kernels.End) {
	t.Helper()
	seeds := d.seeds(300)
	o.Periodic, o.Last, o.Wide, o.Steps = d.periodic, true, true, cmp.Or(o.Steps, 1e6)
	j := job{source: d.source, seeds: trace.Points(seeds...), options: o, nodes: o.Normalization == flow.NormalizeNodes}
	got := j.run(t)
	r := kernels.Reference{
		Normalization: got.Schema.Normalization, Step: got.Schema.Step, Steps: o.Steps,
		Duration: o.MaxTime, Tolerance: tolerance, Periods: d.periods,
	}
	if o.Direction == flow.Backward {
		r.Step = -r.Step
	}
	var want []kernels.End
	var err error
	if field := testfield.Load(t, d.source); o.Pathlines {
		want, err = r.Pathlines(t.Context(), d.source, *o.Time, seeds)
	} else {
		if j.nodes {
			field.Normalize()
		}
		want, err = r.Trace(t.Context(), field, seeds)
	}
	if err != nil {
		t.Fatal(err)
	}
	return got.lines, want
}

// A comparison bounds the distances, in cells, between the two ends of a seed's line in each of its cases.
type comparison struct {
	median, high, worst float64
	// tolerance is the reference's. With 0 or +Inf it takes the tracer's steps, and they must be as many.
	tolerance float64
	// grazing is the number of lines in a case that may end in another way.
	grazing   int
	distances []float64
}

func (c *comparison) endAlike(got flow.End, want kernels.End) bool {
	extra := math.Abs(float64(int(got.Steps) - want.Steps))
	// Where a whole step ends within rounding of a face, one of the two may add a sliver.
	asMany := extra == 0 || extra == 1 && got.Stop == flow.StopBoundary
	return got.Stop == want.Stop && (asMany || c.tolerance > 0 && !math.IsInf(c.tolerance, 1))
}

// add traces forward and backward. Pathlines start between snapshots, one unit of time from an end of the series.
func (c *comparison) add(t *testing.T, d domain, o trace.Options) {
	t.Helper()
	for direction, side := range map[flow.Direction]int{flow.Backward: 0, flow.Forward: 1} {
		if o.Direction = direction; o.Pathlines {
			o.Time = new([2]float64{6 * d.unit, 0}[side])
		}
		name := fmt.Sprintf("%s, %v, direction %d", d.name, o.Normalization, direction)
		got, want := d.traceBoth(t, o, c.tolerance)
		var distances []float64
		var others []string
		for i, l := range got {
			if end := l.Ends[side]; !c.endAlike(end, want[i]) {
				others = append(others, fmt.Sprintf("line %d ends as %+v, want %+v", i, end, want[i]))
			}
			distances = append(distances, d.cellsApart(l.lastPoint(), want[i].Point))
		}
		if len(others) > c.grazing {
			t.Errorf("%s: %d lines end in another way: %s", name, len(others), others[0])
		}
		median, high, worst := quantiles(distances)
		if !(median < c.median && high < c.high && worst < c.worst) {
			t.Errorf("%s: the ends are off by %.2g cells in the median, %.2g at 99%%, %.2g at worst",
				name, median, high, worst)
		}
		c.distances = append(c.distances, distances...)
	}
}

func (c *comparison) log(t *testing.T, what string) {
	t.Helper()
	median, high, worst := quantiles(c.distances)
	t.Logf("%s, %d lines: median %.2g cells, 99%% %.2g, worst %.2g", what, len(c.distances), median, high, worst)
}

func TestPeriodicAxesAgreeWithTheReference(t *testing.T) {
	c := comparison{median: 5e-6, high: 1e-4, worst: 1e-3}
	for _, d := range periodicDomains() {
		for _, mode := range []flow.Normalization{flow.NormalizeOff, flow.NormalizeSamples, flow.NormalizeNodes} {
			c.add(t, d, trace.Options{Normalization: mode, Steps: 100})
		}
	}
	c.log(t, "100 steps")
}

func allDomains() []domain { return append(boundedDomains(), periodicDomains()...) }

func TestPathlinesAgreeWithTheReference(t *testing.T) {
	c := comparison{median: 5e-6, high: 5e-5, worst: 2e-4}
	for _, d := range allDomains() {
		for _, limit := range []float64{0, 4.3} {
			c.add(t, d, trace.Options{Pathlines: true, Step: stepOf(0.07 * d.unit), MaxTime: limit * d.unit})
		}
	}
	c.log(t, "rk4")
}

func TestRK45AgreesWithTheReference(t *testing.T) {
	fixed := comparison{median: 3e-6, high: 3e-4, worst: 1e-3, tolerance: math.Inf(1)}
	// Here the steps differ, and a line that leaves the domain and comes back within one of the tracer's goes on.
	adaptive := comparison{median: 4e-3, high: 0.03, worst: math.Inf(1), tolerance: 1e-9, grazing: 1}
	for i, d := range allDomains() {
		if !testenv.All() && i%3 != 0 {
			continue
		}
		for _, pathlines := range []bool{false, true} {
			o := trace.Options{Method: trace.RK45, Pathlines: pathlines, MaxTime: 4.3 * d.unit}
			adaptive.add(t, d, o)
			o.Step = stepOf(0.21 * d.unit)
			o.MinStep, o.MaxStep = o.Step, o.Step
			fixed.add(t, d, o)
		}
	}
	fixed.log(t, "fixed steps")
	adaptive.log(t, "the default tolerance")
}

// Two step controls part ways at once, so the reference takes each of the tracer's steps again, and judges it.
func TestRK45StepsAgreeWithTheReferencesEstimate(t *testing.T) {
	const tolerance = 1e-4
	var steps, near int
	for _, d := range allDomains() {
		field := testfield.Load(t, d.source)
		o := trace.Options{Method: trace.RK45, Tolerance: tolerance, MaxTime: 3 * d.unit, Direction: flow.Both}
		o.Periodic, o.Wide = d.periodic, true
		stands := func(from r3.Vector, step, tolerance float64) bool {
			r := kernels.Reference{Normalization: flow.NormalizeOff, Step: step, Steps: 1, Periods: d.periods}
			r.Duration, r.Tolerance = math.Abs(step), tolerance
			ends, err := r.Trace(t.Context(), field, []r3.Vector{from})
			if err != nil {
				t.Fatal(err)
			}
			return ends[0].Stop != flow.StopSteps // a step that stands uses up the time
		}
		for _, l := range (job{source: d.source, seeds: trace.Points(d.seeds(20)...), options: o}).run(t).lines {
			// The step at either end may have been cut short after it was judged.
			for i := 1; i < len(l.Points)-2; i++ {
				from, step := l.Points[i], l.T[i+1]-l.T[i]
				if l.T[i] < 0 {
					from, step = l.Points[i+1], -step
				}
				if steps++; !stands(from, step, 1.01*tolerance) {
					t.Errorf("%s: a step of %g from %v is past the tolerance", d.name, step, from)
				}
				if !stands(from, step, 0.9*tolerance) {
					near++
				}
			}
		}
	}
	// An estimate that is too large would keep every step well within the tolerance.
	if t.Logf("%d of %d steps use over 90%% of the tolerance", near, steps); near < steps/500 {
		t.Error("the tracer's steps are shorter than they need be")
	}
}
