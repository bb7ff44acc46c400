package trace_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

func square(n int) flow.Grid {
	return flow.UniformGrid([3]int{n, n, 1}, xyz(-8, -8, 0), xyz(16/float64(n-1), 16/float64(n-1), 1))
}

// evenCases are the conformance cases of lines whose halves have limits of their own.
func evenCases() []namedJob {
	return []namedJob{
		{"even", job{source: formula(testfield.Grids()["uniform"], rough), seeds: trace.Even(2), options: trace.Options{
			Attributes: []string{"speed", "length"},
		}}},
		{"even-globe-ends", job{source: formula(globe(), winds), seeds: trace.Even(1e6), options: trace.Options{
			Last: true, Method: trace.RK45,
		}}},
	}
}

// islands has two flows with a missing band between them, which no line's neighbours reach across.
func islands(p r3.Vector, time float64) r3.Vector {
	if math.Abs(p.X) < 2 {
		return xyz(math.NaN(), 0, 0)
	}
	return churn(p, time)
}

func inPlace(p r3.Vector) r3.Vector { return p }

func onEarth(p r3.Vector) r3.Vector {
	return flow.Spherical.ToCartesian(xyz(flow.EarthRadius, (90-p.Y)*math.Pi/180, p.X*math.Pi/180))
}

// A spacingGauge measures in units of the lines' distance. x and y may have a period, and step is the longest.
type spacingGauge struct{ distance, period, step float64 }

func (g spacingGauge) apart(a, b r3.Vector) float64 {
	way := a.Sub(b)
	if g.period > 0 {
		way.X, way.Y = math.Remainder(way.X, g.period), math.Remainder(way.Y, g.period)
	}
	return way.Norm() / g.distance
}

func (g spacingGauge) nearest(place r3.Vector, lines ...line) float64 {
	least := math.Inf(1)
	for _, l := range lines {
		for _, point := range l.Points {
			least = min(least, g.apart(place, point))
		}
	}
	return least
}

// wantRoom checks that a line keeps clear of the earlier ones, and that a crowded end lies near one of them, or near
// a part of its own that is a distance away along it.
func (g spacingGauge) wantRoom(t *testing.T, l line, earlier []line) {
	for _, point := range l.Points {
		if gap := g.nearest(point, earlier...); gap < 0.49 {
			t.Fatalf("line %d comes within %.2f distances of an earlier one, at %v", l.ID, gap, point)
		}
	}
	for _, end := range l.Ends {
		own := l.Points
		for length := 0.0; len(own) > 1 && length < 0.8-g.step; own = own[1:] {
			length += g.apart(own[0], own[1])
		}
		gap := min(g.nearest(l.Points[0], earlier...), g.nearest(l.Points[0], line{Points: own}))
		if end.Stop == flow.StopCrowded && gap > 0.52+1.5*g.step || end.Stop == flow.StopSteps {
			t.Fatalf("line %d ends as %v, %.2f distances from any", l.ID, end.Stop, gap)
		}
		slices.Reverse(l.Points)
	}
}

func TestEvenLinesNeitherCrowdNorLeaveGaps(t *testing.T) {
	type options = trace.Options
	var (
		grids     = testfield.Grids()
		around    = flow.Axis{N: 24, Spacing: math.Pi / 12}
		radii     = testfield.Span(9, 2, 6)
		one       = flow.Axis{N: 1, Origin: 5}
		inclined  = func(at r3.Vector) r3.Vector { return xyz(16*at.X+2*at.Y*at.Y-8, 12*at.Y-6, 8*at.Y) }
		wrapped   = [3]trace.Period{trace.PeriodicDup, trace.PeriodicDup}
		spherical = flow.Spherical.ToCartesian
		cylinder  = flow.Cylindrical.ToCartesian
	)
	polar := func(coordinates flow.Coordinates, x, y, z flow.Axis) flow.Source {
		grid := testfield.Polar(coordinates, x, y, z)
		return formula(grid, testfield.Native(grid, churn))
	}
	kilometres := square(17)
	kilometres.Axes[1].Unit = 3
	for name, c := range map[string]struct {
		source   flow.Source
		distance float64
		options  options
		place    func(r3.Vector) r3.Vector
		// period is that of x and y, if they wrap.
		period float64
	}{
		"plane":      {source: formula(square(33), churn), distance: 1},
		"long steps": {source: formula(square(9), churn), distance: 0.8, options: options{Step: trace.Step{Size: 1}}},
		"islands":    {source: formula(square(33), islands), distance: 1},
		"faces": {
			source: formula(square(33), islands), distance: 1,
			options: options{Interpolate: trace.InterpolateFaces, Normalization: flow.NormalizeSamples},
		},
		"solid": {
			source: formula(square(33), churn), distance: 1,
			options: options{Solids: []*flow.Mesh{testmesh.Sphere(xyz(0, 0, 0), 3, 8)}},
		},
		"short": {source: formula(square(33), churn), distance: 1, options: options{MaxLength: 2}},
		"periodic": {
			source: formula(square(33), churn), distance: 1, period: 16,
			options: options{Periodic: wrapped, Wrap: true},
		},
		"units": {
			source: formula(kilometres, churn), distance: 2,
			place: func(p r3.Vector) r3.Vector { return xyz(p.X, 3*p.Y, 0) },
		},
		"volume": {
			source: formula(grids["uneven"], churn), distance: 3, options: options{Step: trace.Step{Size: 0.3}},
		},
		"turned": {
			source: formula(grids["turned"], churn), distance: 3, options: options{Step: trace.Step{Size: 0.3}},
		},
		"inclined": {source: formula(testfield.Curvilinear([3]int{17, 17, 1}, inclined), churn), distance: 1},
		"globe":    {source: formula(globe(), winds), distance: 1.5e6, place: onEarth},
		"ring":     {source: polar(flow.Cylindrical, radii, around, one), distance: 0.7, place: cylinder},
		"meridional": {
			source: polar(flow.Spherical, radii, testfield.Span(17, 0.3, 2.8), one), distance: 0.7, place: spherical,
		},
		"sphere": {
			source: polar(flow.Spherical, one, testfield.Span(17, 0.3, 2.8), around), distance: 1, place: spherical,
		},
		"shell": {
			source: polar(flow.Spherical, radii, testfield.Span(9, 0.3, 2.8), around), distance: 2.5, place: spherical,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.place == nil {
				c.place = inPlace
			}
			got := job{source: c.source, seeds: trace.Even(c.distance), options: c.options}.run(t)
			gauge := spacingGauge{distance: c.distance, period: c.period}
			for _, l := range got.lines {
				for i, point := range l.Points {
					l.Points[i] = c.place(point)
					gauge.step = max(gauge.step, gauge.apart(l.Points[i], l.Points[max(i-1, 0)]))
				}
			}
			for i, l := range got.lines {
				gauge.wantRoom(t, l, got.lines[:i])
			}
			c.options.Steps, c.options.RNG = 1, 7
			for _, l := range (job{source: c.source, seeds: trace.Random(300), options: c.options}).run(t).lines {
				gap := gauge.nearest(c.place(l.Points[0]), got.lines...)
				if l.end().Steps > 0 && gap > 1.2+gauge.step/4 {
					t.Fatalf("%v lies %.2f distances from any line", l.Points[0], gap)
				}
			}
			if got.Stops[flow.StopCrowded] == 0 {
				t.Errorf("no line is crowded: %v", got.Stops)
			}
		})
	}
}

func TestEvenLinesOfAUniformFlowAreOneDistanceApart(t *testing.T) {
	east := func(r3.Vector, float64) r3.Vector { return xyz(1, 0, 0) }
	got := job{source: formula(square(17), east), seeds: trace.Even(2)}.run(t)
	var heights []float64
	for _, l := range got.lines {
		heights = append(heights, l.Points[0].Y)
	}
	slices.Sort(heights)
	for i := range len(heights) - 1 {
		if math.Abs(heights[i+1]-heights[i]-2) > 1e-5 {
			t.Fatalf("the lines lie at %v", heights)
		}
	}
	if len(heights) != 8 || got.Stops[flow.StopBoundary] != 16 {
		t.Errorf("%d lines end as %v", len(heights), got.Stops)
	}
}

func TestAnEvenLoopGoesRoundOnce(t *testing.T) {
	loops := 0
	for _, l := range (job{source: formula(square(65), eddy), seeds: trace.Even(1)}).run(t).lines {
		if radius := l.Points[0].Norm(); radius > 1 && radius < 7.9 {
			loops++
			if short := 2*math.Pi*radius - (l.Ends[1].T - l.Ends[0].T); math.Abs(short) > 0.15 {
				t.Errorf("the loop of radius %.2f is short by %.2f", radius, short)
			}
		}
	}
	if loops < 6 {
		t.Errorf("there are %d loops", loops)
	}
}

func TestEvenLinesAreOrdinaryLinesCutShort(t *testing.T) {
	j := job{source: formula(square(33), islands), seeds: trace.Even(1), options: trace.Options{Wide: true, Steps: 70}}
	got := j.run(t)
	var seeds []r3.Vector
	for _, l := range got.lines {
		seeds = append(seeds, l.Points[l.Ends[0].Steps])
	}
	j.seeds, j.options.Direction = trace.Points(seeds...), flow.Both
	for i, whole := range j.run(t).lines {
		l := got.lines[i]
		part := whole.Points[whole.Ends[0].Steps-l.Ends[0].Steps:]
		if len(part) < len(l.Points) || !slices.Equal(part[:len(l.Points)], l.Points) {
			t.Fatalf("line %d is no part of its seed's line", i)
		}
		for half, end := range l.Ends {
			if cut := end.Steps < whole.Ends[half].Steps; cut != (end.Stop == flow.StopCrowded) ||
				!cut && end != whole.Ends[half] {
				t.Errorf("line %d ends with %+v, and uncut with %+v", i, end, whole.Ends[half])
			}
		}
	}
	if len(got.Stops) < 4 {
		t.Errorf("the lines end only as %v", got.Stops)
	}
}

func TestEvenLinesDependOnlyOnTheirCourse(t *testing.T) {
	base := job{source: formula(square(17), churn), seeds: trace.Even(2)}
	ends := func(lines []line) (all []string) {
		for _, l := range lines {
			all = append(all, fmt.Sprint(l.ID, l.Ends))
		}
		return all
	}
	want := ends(base.run(t).lines)
	for name, change := range map[string]func(*job){
		"bricks":    func(j *job) { j.choice = tuning.Choice{BrickCells: 4, BatchSeeds: 100} },
		"threads":   func(j *job) { j.config.Threads = 1 },
		"last":      func(j *job) { j.options.Last = true },
		"every":     func(j *job) { j.options.Every, j.options.Attributes = 3, []string{"speed", "heat"} },
		"direction": func(j *job) { j.options.Direction = flow.Backward },
	} {
		j := base
		if change(&j); !slices.Equal(ends(j.run(t).lines), want) {
			t.Errorf("%s changes the lines", name)
		}
	}
	j := base
	j.options.Shard = trace.Shard{Index: 1, Count: 3}
	for i, got := range ends(j.run(t).lines) {
		if got != want[1+3*i] {
			t.Errorf("a shard has %s for %s", got, want[1+3*i])
		}
	}
	if base.options.RNG = 1; slices.Equal(ends(base.run(t).lines), want) {
		t.Error("RNG does not change the lines")
	}
}

func TestEvenLinesFillAShallowSeaAtItsSurface(t *testing.T) {
	got := job{source: shelf(xyz(1, -0.5, 0)), seeds: trace.Even(1000)}.run(t)
	for _, l := range got.lines {
		if z := l.Points[l.Ends[0].Steps].Z; math.Abs(z) > 1e-3 {
			t.Fatalf("a line starts at z = %g", z)
		}
	}
	if got.Seeds < 12 || got.Seeds > 16 { // the sea is 14.9 km wide across the flow
		t.Errorf("there are %d lines", got.Seeds)
	}
}

func TestWhatEvenSeedsRefuse(t *testing.T) {
	plane, even := formula(square(9), churn, 0, 1), trace.Even(2)
	rest := formula(square(9), func(r3.Vector, float64) r3.Vector { return r3.Vector{} })
	for want, j := range map[string]job{
		"positive and finite": {source: plane, seeds: trace.Even(math.NaN())},
		"too small":           {source: plane, seeds: trace.Even(1e-300)},
		"with other seeds":    {source: plane, seeds: trace.Join(even, trace.Random(1))},
		"are for tracing":     {source: plane, seeds: even, probe: true},
		"lines cross":         {source: plane, seeds: even, options: trace.Options{Pathlines: true}},
		"-section or":         {source: plane, seeds: even, options: trace.Options{Interval: 1}},
		"take steps":          {source: plane, seeds: even, options: trace.Options{Steps: trace.NoSteps}},
		"-crop :,:,0:0 does":  {source: formula(region(), winds), seeds: even},
		"at rest everywhere":  {source: rest, seeds: even},
	} {
		if _, err := j.try(t.Context(), fastestCPU); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (job{source: plane, seeds: even}).try(ctx, fastestCPU); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gives %v", err)
	}
}

func BenchmarkEven(b *testing.B) {
	for name, c := range map[string]struct {
		grid     flow.Grid
		distance float64
	}{
		"plane":  {square(1025), 0.05},
		"volume": {flow.UniformGrid([3]int{129, 129, 129}, xyz(-8, -8, -8), xyz(0.125, 0.125, 0.125)), 0.4},
	} {
		j := job{source: testfield.Load(b, formula(c.grid, churn)), seeds: trace.Even(c.distance)}
		j.options.Last = true
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(j.run(b).Seeds), "lines")
			}
		})
	}
}
