package trace_test

import (
	"errors"
	"maps"
	"math"
	"reflect"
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

func (j job) tryMap(t *testing.T, values ...string) (*flow.Map, error) {
	t.Helper()
	ctx, tracer, err := j.open(t.Context(), implementation{backend: trace.CPU})
	if err != nil {
		t.Fatal(err)
	}
	defer tracer.Close()
	m, summary, err := tracer.Map(ctx, j.seeds, values, j.options)
	if err == nil && (m.Validate() != nil || summary.Warnings != nil) {
		t.Errorf("the map is invalid (%v), or has the warnings %q", m.Validate(), summary.Warnings)
	}
	return m, err
}

func (j job) mapOf(t *testing.T, values ...string) *flow.Map {
	t.Helper()
	m, err := j.tryMap(t, values...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func linksOf(m *flow.Map) (links []string) {
	for _, code := range m.Value("link").Codes {
		links = append(links, m.Links[code].String())
	}
	return links
}

func TestAMapHasItsValuesInTheOrderAsked(t *testing.T) {
	source := steady(box(), func(r3.Vector) r3.Vector { return xyz(2, 0, 0) })
	source.Scalars = map[string]func(r3.Vector, float64) float64{
		"a": func(p r3.Vector, _ float64) float64 { return p.Y },
	}
	list := &flow.SeedList{Points: []r3.Vector{xyz(0.1, 3, 2), xyz(-7, -1, 0)}, IDs: []int64{70, 5}}
	m := job{source: source, seeds: trace.List(list)}.
		mapOf(t, "time", "ends", "integral:a", "qperp", "twist", "length", "q", "time")
	want := []flow.MapValue{
		{Name: "time", Numbers: []float64{8, 8}},
		{Name: "x_backward", Numbers: []float64{-8, -8}},
		{Name: "y_backward", Numbers: []float64{3, -1}},
		{Name: "z_backward", Numbers: []float64{2, 0}},
		{Name: "x_forward", Numbers: []float64{8, 8}},
		{Name: "y_forward", Numbers: []float64{3, -1}},
		{Name: "z_forward", Numbers: []float64{2, 0}},
		{Name: "integral:a", Numbers: []float64{48, -16}},
		{Name: "qperp", Numbers: []float64{2, 2}},
		{Name: "twist", Numbers: []float64{0, 0}},
		{Name: "length", Numbers: []float64{16, 16}},
		{Name: "q", Numbers: []float64{2, 2}},
	}
	if !slices.EqualFunc(m.Values, want, func(a, b flow.MapValue) bool {
		return a.Name == b.Name && slices.EqualFunc(a.Numbers, b.Numbers, func(x, y float64) bool {
			return math.Abs(x-y) < 1e-4
		})
	}) {
		t.Errorf("the values are %v", m.Values)
	}
	if m.Grid != nil || m.Headings != nil || !slices.Equal(m.IDs, list.IDs) || !slices.Equal(m.Seeds, list.Points) {
		t.Errorf("the seeds are %v at %v, on the grid %v", m.IDs, m.Seeds, m.Grid)
	}
}

func TestAMapNamesLinksAndCountsWhatIsMissing(t *testing.T) {
	// Beside y = 0 the flow is missing to the east, and beside y = 4 it rests.
	source := steady(box(), func(p r3.Vector) r3.Vector {
		if math.Abs(p.Y) <= 1 {
			return eastUntil(5)(p)
		}
		return xyz(min(max(math.Abs(p.Y-4)-1, 0), 1), 0, 0)
	})
	wall := testmesh.Quad("wall", xyz(3, -8, -1), xyz(0, 2, 0), xyz(0, 0, 2))
	seeds := trace.List(&flow.SeedList{
		Points: []r3.Vector{xyz(0, -4, 0), xyz(0, -7, 0), xyz(0, 0, 0), xyz(0, 4, 0), xyz(0, 9, 0), xyz(-7.9, 0, 0)},
		Steps:  []int32{100, 100, 100, 100, 100, 3},
	})
	m := job{source: source, seeds: seeds, options: trace.Options{StopAt: []*flow.Mesh{wall}}}.mapOf(t)
	want := []string{"x-/x+", "x-/wall", "x-/masked", "stagnant/stagnant", "outside/outside", "x-/steps"}
	once := func(link flow.Link, name string) bool { return link.String() == name && link.Count == 1 }
	if got := linksOf(m); !slices.Equal(got, want) ||
		!slices.EqualFunc(m.Links, slices.Sorted(slices.Values(want)), once) {
		t.Errorf("the links are %q, of %#v", got, m.Links)
	}
	reasons := map[string]int64{"masked": 1, "stagnant": 1, "outside": 1, "steps": 1}
	if q := m.Value("q"); !maps.Equal(q.Missing, reasons) || !(q.Numbers[1] >= 2) {
		t.Errorf("q is %v, and missing for %v", q.Numbers, q.Missing)
	}
}

func TestASeedWithNoFieldHasNoLength(t *testing.T) {
	seeds := trace.List(&flow.SeedList{Points: []r3.Vector{xyz(0, 0, 0), xyz(7, 0, 0), xyz(0, 9, 0)}})
	m := job{source: steady(box(), eastUntil(5)), seeds: seeds}.mapOf(t, "length", "time")
	for _, value := range m.Values {
		if !(value.Numbers[0] > 8) || !maps.Equal(value.Missing, map[string]int64{"masked": 1, "outside": 1}) {
			t.Errorf("%s is %v, and missing for %v", value.Name, value.Numbers, value.Missing)
		}
	}
}

func TestAMapIsTheSameForAnyBatchesAndThreads(t *testing.T) {
	plain := job{source: steady(box(), testfield.Helix), seeds: trace.Grid(70, 70, 1), config: trace.Config{Threads: 1}}
	plain.options = trace.Options{Steps: 4, Step: trace.Step{Size: 0.5}}
	cut := plain
	cut.config.Threads, cut.choice = 3, tuning.Choice{BatchSeeds: 333}
	a, b := plain.mapOf(t, "link", "length"), cut.mapOf(t, "link", "length")
	if len(a.Links) < 5 || !reflect.DeepEqual(a, b) {
		t.Errorf("the maps differ, with the links %q and %q", a.Links, b.Links)
	}
}

func TestTheLatticeOfAMap(t *testing.T) {
	flat := box()
	flat.Axes[2].N = 1
	warped, uniform := testfield.WarpedGrids(), box()
	for name, c := range map[string]struct {
		grid        flow.Grid
		seeds       trace.Seeds
		dims        [3]int
		first, last r3.Vector
	}{
		"domain": {uniform, trace.Grid(3, 2, 1), [3]int{3, 2, 1}, xyz(-8, -8, 0), xyz(8, 8, 0)},
		"flat":   {flat, trace.Grid(2, 2, 2), [3]int{2, 2, 1}, xyz(-8, -8, -8), xyz(8, 8, -8)},
		"descending": {
			uniform, trace.Grid(3, 1, 2).Within(xyz(2, 1, 0), xyz(-2, 2, 3)),
			[3]int{3, 1, 2}, xyz(2, 1.5, 0), xyz(-2, 1.5, 3),
		},
		"turned": {
			testfield.Grids()["turned"], trace.Grid(2, 2, 1).Within(xyz(0, 0, 1), xyz(1, 2, 1)),
			[3]int{2, 2, 1}, xyz(0, 0, 1), xyz(1, 2, 1),
		},
		"sphere": {
			warped["shell"], trace.Grid(1, 2, 3).Within(xyz(3, 1, 0), xyz(3, 2, 6)),
			[3]int{1, 2, 3}, xyz(3, 1, 0), xyz(3, 2, 6),
		},
		"curvilinear": {
			warped["wavy"], trace.Grid(2, 1, 1).Within(xyz(0, 0, 1), xyz(1, 0, 1)),
			[3]int{2, 1, 1}, xyz(0, 0, 1), xyz(1, 0, 1),
		},
		"nodes": {flat, trace.Nodes(flat), [3]int{17, 17, 1}, xyz(-8, -8, -8), xyz(8, 8, -8)},
	} {
		// A line of no steps ends on its seed.
		m := job{source: steady(c.grid, east), seeds: c.seeds, options: trace.Options{Steps: trace.NoSteps}}.
			mapOf(t, "ends")
		if m.Grid == nil || m.Grid.Dims() != c.dims || m.Grid.Coordinates != c.grid.Coordinates {
			t.Fatalf("%s: the grid is %v", name, m.Grid)
		}
		for line, want := range map[int]r3.Vector{0: c.first, m.Len() - 1: c.last} {
			_, seed := m.Seed(line)
			end := xyz(m.Values[3].Numbers[line], m.Values[4].Numbers[line], m.Values[5].Numbers[line])
			if seed != want || !(end.Distance(want) < 1e-5) {
				t.Errorf("%s: seed %d is %v, and was traced at %v; want %v", name, line, seed, end, want)
			}
		}
	}
}

func TestOnlyALatticeOfQHasHeadings(t *testing.T) {
	j := job{source: steady(box(), func(r3.Vector) r3.Vector { return xyz(0, 0, -3) }), seeds: trace.Grid(2, 1, 1)}
	if got := j.mapOf(t, "q").Headings; !slices.Equal(got, []float32{0, 0, -1, 0, 0, -1}) {
		t.Errorf("the headings are %v", got)
	}
	if got := j.mapOf(t, "length").Headings; got != nil {
		t.Errorf("lengths have the headings %v", got)
	}
}

func TestAMapCountsInTheMemoryBudget(t *testing.T) {
	values := []string{"q", "ends", "link"}
	for _, seeds := range []trace.Seeds{trace.Grid(3, 2, 1), trace.Random(5)} {
		j := job{source: steady(box(), east), seeds: seeds}
		plan, err := trace.NewMapJob(j.source.Header(), seeds, values, trace.Options{})
		if err != nil {
			t.Fatal(err)
		}
		m := j.mapOf(t, values...)
		bytes := 8*len(m.IDs) + 24*len(m.Seeds) + 4*len(m.Headings)
		for _, value := range m.Values {
			bytes += 8*len(value.Numbers) + 4*len(value.Codes)
		}
		if got := trace.ResultBytes(plan.Seeds()); got != int64(bytes) || trace.ResultBytes(seeds) != 0 {
			t.Errorf("%d bytes are set aside for %d, or the caller's seeds have changed", got, bytes)
		}
	}
}

func TestMapsThatAreRefused(t *testing.T) {
	one, plane := trace.Points(xyz(0, 0, 0)), &flow.Section{Normal: xyz(1, 0, 0)}
	for want, c := range map[string]struct {
		job
		value string
	}{
		`no value "Q"`:            {job{seeds: one}, "Q"},
		`no value "integral:"`:    {job{seeds: one}, "integral:"},
		"needs 1 to":              {job{}, "q"},
		"each axis needs":         {job{seeds: trace.Grid(0, 1, 1)}, "q"},
		"both corners have z = 1": {job{seeds: trace.Grid(2, 2, 2).Within(xyz(0, 0, 1), xyz(1, 1, 1))}, "q"},
		"not finite":              {job{seeds: trace.Grid(2, 1, 1).Within(xyz(0, 0, 1), xyz(math.NaN(), 1, 1))}, "q"},
		"one MapJob":              {job{seeds: one, options: trace.Options{Shard: trace.Shard{Count: 2}}}, "q"},
		"no section":              {job{seeds: one, options: trace.Options{Section: plane}}, "q"},
	} {
		c.source = steady(box(), east)
		if _, err := c.tryMap(t, c.value); !errors.Is(err, trace.ErrOption) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAMapJobTakesOnlyAllOfItsOwnLines(t *testing.T) {
	source := steady(box(), east)
	ctx, tracer, _ := job{source: source}.open(t.Context(), implementation{backend: trace.CPU})
	defer tracer.Close()
	for want, spoil := range map[string]func(*trace.Seeds, *trace.Options){
		"options of this map": func(_ *trace.Seeds, o *trace.Options) { o.Attributes = nil },
		"in order":            func(_ *trace.Seeds, o *trace.Options) { o.Shard = trace.Shard{Index: 1, Count: 2} },
		"but got 5 lines":     func(s *trace.Seeds, _ *trace.Options) { *s = trace.Random(5) },
		"only 3 of its 4":     func(s *trace.Seeds, _ *trace.Options) { *s = trace.Random(3) },
	} {
		plan, err := trace.NewMapJob(source.Header(), trace.Grid(2, 2, 1), []string{"length"}, trace.Options{})
		if err != nil {
			t.Fatal(err)
		}
		seeds, options := plan.Seeds(), plan.Options()
		spoil(&seeds, &options)
		if _, err = tracer.Trace(ctx, seeds, options, plan.Add); err == nil {
			_, err = plan.Result()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
