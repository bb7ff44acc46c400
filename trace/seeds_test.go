package trace_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/dev/testmesh"
	"github.com/flowtrace/flowtrace/trace"
)

func pointsOf(t testing.TB, grid flow.Grid, seeds trace.Seeds, options trace.Options) (points []r3.Vector) {
	t.Helper()
	for _, l := range (job{source: steady(grid, east), probe: true, seeds: seeds, options: options}).run(t).lines {
		points = append(points, l.Points[0])
	}
	return points
}

func TestLatticesOfSeeds(t *testing.T) {
	seeds := trace.Join(trace.Line(xyz(0, 0, 0), xyz(0, 4, 2), 3), trace.Line(xyz(1, 2, 3), xyz(4, 5, 6), 1),
		trace.Grid(2, 1, 2).Within(xyz(1, 1, 1), xyz(3, 2, 2)), trace.Grid(1, 3, 1))
	want := []r3.Vector{
		xyz(0, 0, 0), xyz(0, 2, 1), xyz(0, 4, 2), xyz(1, 2, 3),
		xyz(1, 1.5, 1), xyz(3, 1.5, 1), xyz(1, 1.5, 2), xyz(3, 1.5, 2), xyz(0, -8, 0), xyz(0, 0, 0), xyz(0, 8, 0),
	}
	if got := pointsOf(t, box(), seeds, trace.Options{}); !slices.Equal(got, want) {
		t.Errorf("the seeds are %v, want %v", got, want)
	}
	for name, grid := range testfield.Grids() {
		for i, got := range pointsOf(t, grid, trace.Nodes(grid), trace.Options{}) {
			wantNear(t, name+": a seed's distance from its node", got.Distance(nodePosition(grid, i)), 0, 1e-13)
		}
		seeds := trace.Join(trace.Grid(3, 3, 3), trace.Random(500))
		r := job{source: steady(grid, east), seeds: seeds, options: trace.Options{Steps: 1}}.run(t)
		if r.Stops[flow.StopOutside] > 0 {
			t.Errorf("%s: %d seeds of the domain lie outside it", name, r.Stops[flow.StopOutside])
		}
	}
}

func TestSeedsAreNumberedAcrossSources(t *testing.T) {
	own := trace.List(&flow.SeedList{
		Name: "own", Points: []r3.Vector{{}, {X: 20, Y: -30}}, IDs: []int64{math.MinInt64, 5}, Steps: []int32{3, 3},
	})
	r := job{source: steady(box(), east), options: trace.Options{Steps: 1},
		seeds: trace.Join(trace.Sphere(xyz(0, 0, 0), 1, 2).Named("ball"), own, trace.Points(xyz(-9, 0, 1)))}.run(t)
	var got [][3]int64
	for _, l := range r.lines {
		got = append(got, [3]int64{l.ID, int64(l.Source), int64(l.end().Steps)})
	}
	if want := [][3]int64{{0, 0, 1}, {1, 0, 1}, {math.MinInt64, 1, 3}, {5, 1, 0}, {4, 2, 0}}; !slices.Equal(got, want) {
		t.Errorf("the ids, sources and steps are %v, want %v", got, want)
	}
	if out := r.Outside; !slices.Equal(r.Schema.Sources, []string{"ball", "own", "points"}) ||
		out[0].Lo != -9 || out[0].Hi != 20 || out[1].Lo != -30 {
		t.Errorf("the sources are %q, and the seeds outside span %v", r.Schema.Sources, out)
	}
}

func TestRandomSeedsAreUniform(t *testing.T) {
	const count, side = 20_000, 5
	turn := func(x, y float64) float64 { return math.Atan2(y, x)/(2*math.Pi) + 0.5 }
	// Its triangles differ in area, and cover the square from 0 to 4.
	square := &flow.Mesh{
		Vertices:  []r3.Vector{{}, {X: 4}, {X: 4, Y: 4}, {Y: 4}, {X: 0.5, Y: 1}},
		Triangles: [][3]int32{{0, 1, 4}, {1, 2, 4}, {4, 4, 4}, {2, 3, 4}, {3, 0, 4}},
	}
	for name, c := range map[string]struct {
		seeds trace.Seeds
		// fractions turns a seed into numbers that must be independent, and uniform between 0 and 1.
		fractions func(p r3.Vector) []float64
	}{
		"random": {trace.Random(count), func(p r3.Vector) []float64 {
			return []float64{p.X/16 + 0.5, p.Y/16 + 0.5, p.Z/16 + 0.5}
		}},
		"box": {trace.Random(count).Within(xyz(1, 2, 0), xyz(0, 0, 4)), func(p r3.Vector) []float64 {
			return []float64{p.X, p.Y / 2, p.Z / 4}
		}},
		"sphere": {trace.Sphere(xyz(0, 0, 0), 2, count), func(p r3.Vector) []float64 {
			return []float64{math.Pow(p.Norm()/2, 3), turn(p.X, p.Y), (p.Z/p.Norm() + 1) / 2}
		}},
		"disk": {trace.Disk(xyz(0, 0, 0), xyz(0, 3e-200, 4e-200), 2, count), func(p r3.Vector) []float64 {
			return []float64{p.Norm2()/4 + 1e9*math.Abs(3*p.Y+4*p.Z), turn(p.X, p.Y/0.8)}
		}},
		"surface": {trace.Surface(square, count), func(p r3.Vector) []float64 {
			return []float64{p.X/4 + p.Z, p.Y / 4}
		}},
	} {
		points := pointsOf(t, box(), c.seeds, trace.Options{})
		bins := make([]float64, int(math.Pow(side, float64(len(c.fractions(points[0]))))))
		for _, point := range points {
			bin := 0
			for _, fraction := range c.fractions(point) {
				if fraction < 0 || fraction >= 1 {
					t.Fatalf("%s: the seed %v lies outside its shape", name, point)
				}
				bin = bin*side + int(fraction*side)
			}
			bins[bin]++
		}
		expected, freedom, chiSquare := count/float64(len(bins)), float64(len(bins)-1), 0.0
		for _, got := range bins {
			chiSquare += (got - expected) * (got - expected) / expected
		}
		if chiSquare > freedom+4*math.Sqrt(2*freedom) {
			t.Errorf("%s: χ² is %.0f with %g degrees of freedom", name, chiSquare, freedom)
		}
		other := pointsOf(t, box(), c.seeds, trace.Options{RNG: 1, Shard: trace.Shard{Count: count}})
		if slices.Contains(points, other[0]) {
			t.Errorf("%s: another stream gives the same seed", name)
		}
	}
}

func TestTheMostSeedsNeverExistAtOnce(t *testing.T) {
	for _, on := range implementations() {
		most := trace.Join(trace.Random(trace.MaxSeeds-1<<39), trace.Grid(1<<13, 1<<13, 1<<13))
		j := job{source: steady(box(), east), seeds: most}
		j.options = trace.Options{Steps: trace.NoSteps, Shard: trace.Shard{Index: 1<<30 - 1, Count: 1 << 30}}
		r := j.runOn(t, on)
		last := r.lines[len(r.lines)-1]
		if len(r.lines) != 1<<10 || last.ID != trace.MaxSeeds-1 || last.Points[0] != xyz(8, 8, 8) {
			t.Errorf("%s: the last of %d lines is %+v", on.name, len(r.lines), last)
		}
		for _, seeds := range []trace.Seeds{
			trace.Join(j.seeds, trace.Random(1)),
			trace.Grid(1<<30, 1<<30, 1<<30),
			trace.Join(trace.Random(math.MaxInt64), trace.Random(math.MaxInt64)),
		} {
			if _, err := (job{source: j.source, seeds: seeds}).try(t.Context(), on); !errors.Is(err, trace.ErrOption) {
				t.Errorf("%s: too many seeds give %v", on.name, err)
			}
		}
	}
}

func TestAnEmptyShardStillGetsItsSchema(t *testing.T) {
	for _, choice := range []int{0, 4} {
		j := job{source: steady(box(), east), seeds: trace.Disk(xyz(0, 0, 0), xyz(1, 0, 0), 1, 2)}
		j.choice.BrickCells = choice
		ctx, tracer, _ := j.open(t.Context(), fastestCPU)
		defer tracer.Close()
		batches := 0
		options := trace.Options{Shard: trace.Shard{Index: 2, Count: 3}, Attributes: []string{"speed"}}
		_, err := tracer.Trace(ctx, j.seeds, options, func(lines *flow.Lines) error {
			batches++
			if lines.Len() != 0 || len(lines.Offsets) != 1 || len(lines.Values) != 1 || !lines.Schema.Weighted {
				t.Errorf("the batch is %+v", lines)
			}
			return nil
		})
		if err != nil || batches != 1 {
			t.Errorf("%d batches, and %v", batches, err)
		}
	}
}

func TestWeightsShareOutTheFlux(t *testing.T) {
	// The speed is 4 + y. The lower outlet takes the half of each inlet that has y below 0.
	source := steady(box(), func(p r3.Vector) r3.Vector { return xyz(4+p.Y, 0, 0) })
	outlet := testmesh.Quad("lower", xyz(3, -8, -8), xyz(0, 8, 0), xyz(0, 0, 16))
	slanted := testmesh.Quad("inlet", xyz(0, -2, 0), xyz(2, 4, 0), xyz(0, 0, 3))
	for _, nodes := range []bool{false, true} {
		disk := trace.Disk(xyz(0, 0, 0), xyz(-5, 0, 0), 2, 10_000)
		r := job{
			source: source, nodes: nodes,
			options: trace.Options{Last: true, StopAt: []*flow.Mesh{outlet}, Step: stepOf(1)},
			seeds:   trace.Join(trace.Surface(slanted, 10_000), disk, trace.Points(xyz(0, 1, 0))),
		}.run(t)
		if len(r.Fates) != 5 || !math.IsNaN(r.Fates[4].Flux) || !math.IsNaN(r.lines[20_000].Weight) {
			t.Fatalf("the fates are %+v", r.Fates)
		}
		for i, want := range []float64{30, 18, 8*math.Pi + 16.0/3, 8*math.Pi - 16.0/3} {
			if fate := r.Fates[i]; fate.Source != i/2 || fate.Surface != i%2-1 || !(math.Abs(fate.Flux/want-1) < 0.03) {
				t.Errorf("fate %d is %+v, want a flux of %g", i, fate, want)
			}
		}
	}
}

func TestSeedsThatAreNamedSoAreNamedOnce(t *testing.T) {
	list := &flow.SeedList{Name: "seeds", Points: []r3.Vector{{X: math.NaN()}}}
	_, err := job{source: steady(box(), east), seeds: trace.List(list)}.try(t.Context(), fastestCPU)
	if err == nil || !strings.HasPrefix(err.Error(), "the seeds: ") {
		t.Errorf("got %v", err)
	}
}
