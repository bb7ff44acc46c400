package trace_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

// mappedLines returns lines that end where a map sends the nodes of a grid.
// A line whose end is NaN has left the domain.
func mappedLines(grid flow.Grid, flowMap func(r3.Vector) r3.Vector) *flow.Lines {
	lines := &flow.Lines{Schema: &flow.Schema{Last: true, Wide: true, Normalization: flow.NormalizeOff}}
	for at := range grid.Box().Len() {
		end, stop := flowMap(nodePosition(grid, at)), flow.StopTime
		if math.IsNaN(end.X) {
			end, stop = r3.Vector{}, flow.StopBoundary
		}
		lines.IDs, lines.Ends = append(lines.IDs, int64(at)), append(lines.Ends, [2]flow.End{1: {Stop: stop}})
		lines.Points.F64 = append(lines.Points.F64, end.X, end.Y, end.Z)
	}
	return lines
}

func nodePosition(grid flow.Grid, at int) r3.Vector {
	dims := grid.Dims()
	return grid.Position(at%dims[0], at/dims[0]%dims[1], at/dims[0]/dims[1])
}

func someEnds(l *flow.Lines, from, to int) *flow.Lines {
	points := flow.Floats{F64: l.Points.F64[3*from : 3*to]}
	return &flow.Lines{Schema: l.Schema, IDs: l.IDs[from:to], Ends: l.Ends[from:to], Points: points}
}

func newFTLEJob(t testing.TB, grid flow.Grid, periodic [3]trace.Period) *trace.FTLEJob {
	t.Helper()
	job, err := trace.NewFTLEJob(flow.Header{Grid: grid}, [3]int{}, trace.Options{MaxTime: 1, Periodic: periodic})
	if err != nil {
		t.Fatal(err)
	}
	return job
}

// ftleOfLines returns the exponents over a time of 1, adding the lines in batches of this size.
func ftleOfLines(t testing.TB, grid flow.Grid, periodic [3]trace.Period, lines *flow.Lines, batch int) *trace.FTLE {
	t.Helper()
	job := newFTLEJob(t, grid, periodic)
	for from := 0; from < lines.Len(); from += batch {
		if err := job.Add(someEnds(lines, from, min(from+batch, lines.Len()))); err != nil {
			t.Fatal(err)
		}
	}
	result, err := job.Result()
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func ftleOfMap(t *testing.T, grid flow.Grid, periodic [3]trace.Period, flowMap func(r3.Vector) r3.Vector) *trace.FTLE {
	t.Helper()
	return ftleOfLines(t, grid, periodic, mappedLines(grid, flowMap), 97)
}

// wantExponents compares each value with a function of its place, which returns +Inf for nodes to pass over.
func wantExponents(t *testing.T, name string, got *trace.FTLE, tolerance float64, want func(r3.Vector) float64) {
	t.Helper()
	var missing, compared int64
	for at, value := range got.Values {
		p := nodePosition(got.Grid, at)
		if math.IsNaN(float64(value)) {
			missing++
		}
		if want := want(p); !math.IsInf(want, 1) {
			compared++
			if math.IsNaN(want) != math.IsNaN(float64(value)) || math.Abs(float64(value)-want) > tolerance {
				t.Errorf("%s: the exponent at %v is %g, want %g", name, p, value, want)
				return
			}
		}
	}
	if got.Missing != missing || compared == 0 {
		t.Errorf("%s: %d values are said to be missing, %d are, and %d were compared",
			name, got.Missing, missing, compared)
	}
}

func everywhere(value float64) func(r3.Vector) float64 {
	return func(r3.Vector) float64 { return value }
}

// shearExponent is ln σ for the map (x + slope × y, y).
func shearExponent(slope float64) float64 { return math.Asinh(math.Abs(slope) / 2) }

func TestFTLEOfLinearMapsOnEveryGrid(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	frame := func() [3]r3.Vector {
		a := r3.Vector{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Normalize()
		return [3]r3.Vector{a, a.Ortho(), a.Cross(a.Ortho())}
	}
	for name, grid := range testfield.Grids() {
		for _, stretch := range [][3]float64{
			{1, 1, 1}, {3, 3, 0.1}, {3, 2.999, 1}, {3, 2.5, 1}, {2, 0.7, 0.7}, {1e6, 1, 1e-6}, {0.01, 0.002, 0},
		} {
			from, to := frame(), frame()
			got := ftleOfMap(t, grid, [3]trace.Period{}, func(p r3.Vector) (end r3.Vector) {
				for a, factor := range stretch {
					end = end.Add(to[a].Mul(factor * p.Dot(from[a])))
				}
				return end
			})
			wantExponents(t, name, got, 1e-6, everywhere(math.Log(stretch[0])))
		}
	}
}

func TestFTLEIsOfSecondOrderOnUnevenAxes(t *testing.T) {
	got := ftleOfMap(t, testfield.Grids()["uneven"], [3]trace.Period{}, func(p r3.Vector) r3.Vector {
		return p.Add(r3.Vector{Z: p.Y * p.Y})
	})
	wantExponents(t, "a parabola", got, 1e-6, func(p r3.Vector) float64 {
		if p.Y == 9 || p.Y == -8 {
			return math.Inf(1)
		}
		return shearExponent(2 * p.Y)
	})
}

func TestFTLEUsesTrueLengths(t *testing.T) {
	shear := func(p r3.Vector) r3.Vector { return r3.Vector{X: 0.5*p.X + 3*p.Z, Y: 0.5 * p.Y, Z: p.Z} }
	grid := testfield.Grids()["uniform"]
	grid.Axes[2].NoLength = true
	wantExponents(t, "levels", ftleOfMap(t, grid, [3]trace.Period{}, shear), 1e-6, everywhere(math.Log(0.5)))
	grid.Axes[2] = flow.Axis{N: 1, Origin: 2}
	wantExponents(t, "a plane", ftleOfMap(t, grid, [3]trace.Period{}, shear), 1e-6, everywhere(math.Log(0.5)))
	grid.Axes[0].Unit = 1000
	got := ftleOfMap(t, grid, [3]trace.Period{}, func(p r3.Vector) r3.Vector { return p.Add(r3.Vector{X: p.Y / 500}) })
	wantExponents(t, "x in km", got, 1e-6, everywhere(shearExponent(2)))
}

func TestFTLETakesCentralDifferencesAcrossASeam(t *testing.T) {
	const cells = 16
	wave := 2 * math.Pi / cells
	for period, n := range map[trace.Period]int{trace.Periodic: cells, trace.PeriodicDup: cells + 1} {
		for _, spacing := range []float64{1, -1} {
			grid := flow.UniformGrid([3]int{n, 3, n}, r3.Vector{}, r3.Vector{X: spacing, Y: 1, Z: spacing})
			got := ftleOfMap(t, grid, [3]trace.Period{period, 0, period}, func(p r3.Vector) r3.Vector {
				return p.Add(r3.Vector{X: 100, Y: math.Sin(wave*p.X+1) + math.Sin(wave*p.Z+2)})
			})
			wantExponents(t, "waves", got, 1e-6, func(p r3.Vector) float64 {
				return shearExponent(math.Sin(wave) * math.Hypot(math.Cos(wave*p.X+1), math.Cos(wave*p.Z+2)))
			})
		}
	}
}

func TestFTLEOnTheSphere(t *testing.T) {
	grid := flow.UniformGrid([3]int{72, 37, 1}, r3.Vector{Y: -90}, r3.Vector{X: 5, Y: 5})
	grid.LonLat = true
	offThePoles := func(want func(latitude float64) float64) func(r3.Vector) float64 {
		return func(p r3.Vector) float64 {
			if math.Abs(p.Y) == 90 {
				return math.NaN()
			}
			return want(p.Y * math.Pi / 180)
		}
	}
	rigid := ftleOfMap(t, grid, [3]trace.Period{}, func(p r3.Vector) r3.Vector {
		return turnGlobe(p, r3.Vector{X: 0.6, Z: 0.8}, 2)
	})
	wantExponents(t, "a rigid turn", rigid, 2e-8, offThePoles(func(float64) float64 { return 0 }))
	sheared := ftleOfMap(t, grid, [3]trace.Period{}, func(p r3.Vector) r3.Vector {
		return p.Add(r3.Vector{X: 720 + p.Y})
	})
	wantExponents(t, "shear", sheared, 3e-3, offThePoles(func(latitude float64) float64 {
		return shearExponent(math.Cos(latitude))
	}))

	grid.Axes[0].N, grid.Axes[1] = 5, flow.Axis{N: 3, Origin: -1, Spacing: 1}
	far := ftleOfMap(t, grid, [3]trace.Period{}, func(p r3.Vector) r3.Vector { return r3.Vector{X: 24 * p.X} })
	wantExponents(t, "ends 120° apart", far, 2e-4, everywhere(math.Log(24)))
}

// onGlobe returns the unit vector at a longitude and latitude.
func onGlobe(p r3.Vector) r3.Vector {
	lon, lat := p.X*math.Pi/180, p.Y*math.Pi/180
	return r3.Vector{X: math.Cos(lat) * math.Cos(lon), Y: math.Cos(lat) * math.Sin(lon), Z: math.Sin(lat)}
}

// turnGlobe turns a longitude and latitude about an axis of length 1.
func turnGlobe(p, axis r3.Vector, angle float64) r3.Vector {
	v := onGlobe(p)
	along := axis.Mul(axis.Dot(v))
	v = along.Add(v.Sub(along).Mul(math.Cos(angle))).Add(axis.Cross(v).Mul(math.Sin(angle)))
	return r3.Vector{X: math.Atan2(v.Y, v.X), Y: math.Atan2(v.Z, math.Hypot(v.X, v.Y))}.Mul(180 / math.Pi)
}

func TestFTLEHasNoValueWhereLinesDoNotLast(t *testing.T) {
	got := ftleOfMap(t, testfield.Grids()["uniform"], [3]trace.Period{}, func(p r3.Vector) r3.Vector {
		if p.X == 2 || p.X == 4 || p.Z == 7 {
			return r3.Vector{X: math.NaN()}
		}
		return p.Mul(3)
	})
	wantExponents(t, "holes", got, 1e-6, func(p r3.Vector) float64 {
		if p.X >= 2 && p.X <= 4 || p.Z >= 7 {
			return math.NaN()
		}
		return math.Log(3)
	})
}

func TestFTLEDoesNotDependOnBatches(t *testing.T) {
	const n = 90 // enough for the planes that are kept to be overwritten
	wave, periodic := 2*math.Pi/n, [3]trace.Period{2: trace.Periodic}
	grid := flow.UniformGrid([3]int{n, n, n}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1})
	lines := mappedLines(grid, func(p r3.Vector) r3.Vector { return p.Add(r3.Vector{X: 9 * math.Sin(wave*p.Z+1)}) })
	whole := ftleOfLines(t, grid, periodic, lines, lines.Len())
	wantExponents(t, "one batch", whole, 1e-6, func(p r3.Vector) float64 {
		return shearExponent(9 * math.Sin(wave) * math.Cos(wave*p.Z+1))
	})
	if !slices.Equal(ftleOfLines(t, grid, periodic, lines, 7001).Values, whole.Values) {
		t.Error("small batches give other values")
	}
}

func TestFTLERefusesImpossibleJobs(t *testing.T) {
	header := flow.Header{Grid: testfield.Grids()["uniform"], Times: []float64{0, 0.1, 0.3}}
	for _, c := range []struct {
		words   string
		usage   bool
		dims    [3]int
		options trace.Options
	}{
		{"needs the time", true, [3]int{}, trace.Options{}},
		{"not both", true, [3]int{}, trace.Options{MaxTime: 1, Direction: flow.Both}},
		{"true velocity", true, [3]int{}, trace.Options{MaxTime: 1, Normalization: flow.NormalizeNodes}},
		{"last the whole time", true, [3]int{}, trace.Options{MaxTime: 1, MinSpeed: 1}},
		{"no section", true, [3]int{}, trace.Options{MaxTime: 1, Section: &flow.Section{Normal: xyz(1, 0, 0)}}},
		{"each axis needs", true, [3]int{4, 0, 4}, trace.Options{MaxTime: 1}},
		{"the limit is", true, [3]int{1 << 24, 1 << 24, 1 << 24}, trace.Options{MaxTime: 1}},
		{"from the time 0 to 0.4, but the series runs from 0 to 0.3", false, [3]int{},
			trace.Options{MaxTime: 0.4, Pathlines: true}},
		{"from the time 0 to -0.1", false, [3]int{},
			trace.Options{MaxTime: 0.1, Pathlines: true, Direction: flow.Backward, Time: new(0.0)}},
	} {
		_, err := trace.NewFTLEJob(header, c.dims, c.options)
		if err == nil || !strings.Contains(err.Error(), c.words) || errors.Is(err, trace.ErrOption) != c.usage {
			t.Errorf("got %v, want an error with %q", err, c.words)
		}
	}
	toTheEnd := trace.Options{MaxTime: 0.2, Time: new(0.1), Pathlines: true}
	if _, err := trace.NewFTLEJob(header, [3]int{}, toTheEnd); err != nil {
		t.Errorf("a series that just lasts: %v", err)
	}
}

func TestFTLERefusesOtherLines(t *testing.T) {
	grid := flow.UniformGrid([3]int{3, 3, 1}, r3.Vector{}, r3.Vector{X: 1, Y: 1})
	for words, spoil := range map[string]func(*flow.Lines){
		"options of an FTLE":      func(l *flow.Lines) { l.Schema.Seam[0] = 3 },
		"got 7 in place of 4":     func(l *flow.Lines) { l.IDs[4] = 7 },
		"the limit of 5 steps":    func(l *flow.Lines) { l.Ends[2][1] = flow.End{Steps: 5, Stop: flow.StopSteps} },
		"float64 end point":       func(l *flow.Lines) { l.Points = flow.Floats{F32: make([]float32, 27)} },
		"9 seeds, but got 10":     func(l *flow.Lines) { l.IDs = append(l.IDs, 9) },
		"lines of only 8 of its ": func(l *flow.Lines) { *l = *someEnds(l, 0, 8) },
	} {
		lines := mappedLines(grid, func(p r3.Vector) r3.Vector { return p })
		job := newFTLEJob(t, grid, [3]trace.Period{})
		spoil(lines)
		err := job.Add(lines)
		if err == nil {
			_, err = job.Result()
		}
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}

func BenchmarkFTLEJob(b *testing.B) {
	grid := flow.UniformGrid([3]int{128, 128, 128}, r3.Vector{}, r3.Vector{X: 0.1, Y: 0.1, Z: 0.1})
	lines := mappedLines(grid, func(p r3.Vector) r3.Vector {
		return r3.Vector{X: p.X + math.Sin(p.Y), Y: p.Y * p.Z, Z: p.Z + math.Cos(p.X)}
	})
	for b.Loop() {
		ftleOfLines(b, grid, [3]trace.Period{}, lines, 1<<20)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*lines.Len()), "ns/node")
}
