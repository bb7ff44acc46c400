package trace_test

import (
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

const aboutRounding = "rounding may be over"

func TestTimesThatTheSeriesDoesNotCoverGetAWarning(t *testing.T) {
	late := trace.List(&flow.SeedList{Points: make([]r3.Vector, 3), Release: []float64{0, 4.5, 5}})
	for name, c := range map[string]struct {
		options trace.Options
		seeds   trace.Seeds
		want    string
	}{
		"to the end":     {options: trace.Options{Pathlines: true}},
		"just as long":   {options: trace.Options{Pathlines: true, MaxTime: 5}},
		"back to 0":      {options: trace.Options{Pathlines: true, MaxTime: 5, Direction: flow.Backward}},
		"late releases":  {options: trace.Options{Pathlines: true}, seeds: late},
		"gone by then":   {options: trace.Options{Pathlines: true, MaxTime: 9}, seeds: trace.Points(xyz(99, 0, 0))},
		"streamlines":    {options: trace.Options{Time: new(1.0)}},
		"a short drift":  {options: trace.Options{Time: new(2.0), MaxTime: 2}},
		"too long":       {options: trace.Options{Pathlines: true, MaxTime: 5.1}, want: "-max-time of 5.1"},
		"too late":       {options: trace.Options{Pathlines: true, MaxTime: 1}, seeds: late, want: "(2 lines)"},
		"from the end":   {options: trace.Options{Pathlines: true, Time: new(5.0)}, want: "none can go forward"},
		"half from 0":    {options: trace.Options{Pathlines: true, Direction: flow.Both}, want: "none can go backward"},
		"a frozen drift": {options: trace.Options{Time: new(1.0), MaxTime: 2}, want: "-pathlines"},
	} {
		if c.seeds.Len() == 0 {
			c.seeds = trace.Points(xyz(0, 0, 0))
		}
		r := job{source: gusts(0), seeds: c.seeds, options: c.options}.run(t)
		if c.want == "" && r.Warnings != nil || c.want != "" && (len(r.Warnings) != 1 || !warned(r, c.want)) {
			t.Errorf("%s: the warnings are %q, want %q", name, r.Warnings, c.want)
		}
	}
}

// A line is either right to a hundredth of its way, or counted.
func TestLinesThatRoundingSpoilsAreCounted(t *testing.T) {
	for _, ratio := range []float64{1e-3, 1e-5, 1e-6, 1e-7, -1e-7, 1e-8} {
		layers := formula(box(), func(p r3.Vector, _ float64) r3.Vector {
			if p.Y > 0 {
				return xyz(1, 0, 0)
			}
			return xyz(ratio, 0, 0)
		})
		series := layers
		series.Times = []float64{0, 3e3}
		way, stretched := 3e3*ratio, box()
		stretched.Axes[0] = flow.Axis{N: 4, Coords: []float64{0, math.Abs(ratio), 1, 2}}
		for name, c := range map[string]struct {
			job
			way float64
		}{
			"slow":      {job{source: layers, options: trace.Options{MaxTime: 3e3}}, way},
			"pathlines": {job{source: series, options: trace.Options{MaxTime: 3e3, Pathlines: true}}, way},
			"a length":  {job{source: layers, options: off(trace.Options{MaxLength: math.Abs(way)})}, way},
			"stretched": {job{source: steady(stretched, east)}, 250 * math.Abs(ratio)},
		} {
			for _, bricks := range []int{0, 4} {
				c.seeds, c.choice.BrickCells = trace.Points(xyz(0.7, -2, 0)), bricks
				c.options.Last, c.options.Wide = true, true
				r := c.run(t)
				wrong := math.Abs((r.lines[0].lastPoint().X-0.7)/c.way-1) > 0.01
				if told := warned(r, aboutRounding); wrong && !told || told && math.Abs(ratio) > 1e-4 {
					t.Errorf("%s at %g: it ends at %v, and warns %q", name, ratio, r.lines[0].Points, r.Warnings)
				}
			}
		}
	}
}

func off(o trace.Options) trace.Options {
	o.Normalization = flow.NormalizeOff
	return o
}

func TestTheAdviceForSlowLinesHolds(t *testing.T) {
	layers := steady(box(), func(p r3.Vector) r3.Vector { return xyz(max(p.Y, 1e-7), 0, 0) })
	j := job{source: layers, seeds: trace.Points(xyz(0.7, -2, 0), xyz(0.7, -3, 0), xyz(0.7, 1, 0))}
	j.options = trace.Options{MaxTime: 1e4, Last: true}
	if r := j.run(t); !warned(r, "(2 lines)") {
		t.Errorf("the warnings are %q", r.Warnings)
	}
	j.options.Method = trace.RK45
	r := j.run(t)
	if wantEnd(t, r.lines[0], flow.StopTime, xyz(0.701, -2, 0), 1e-6); r.Warnings != nil {
		t.Errorf("with rk45 the warnings are %q", r.Warnings)
	}
}

func TestLinesThatRestOrComeBackAreNotCounted(t *testing.T) {
	nodes := trace.Nodes(box())
	jobs := map[string]job{
		"a circle": {source: formula(box(), eddy), seeds: nodes, options: trace.Options{MaxTime: 2 * math.Pi}},
		"a sink": {
			source: steady(box(), func(p r3.Vector) r3.Vector { return xyz(0.3, 0.4, 0.1).Sub(p) }),
			seeds:  trace.Sphere(xyz(0.3, 0.4, 0.1), 0.05, 20), options: trace.Options{MaxTime: 2000},
		},
		"noise": {
			source: steady(box(), func(p r3.Vector) r3.Vector { return xyz(max(p.Y, -1e-16), 0, 0) }),
			seeds:  nodes, options: trace.Options{MaxTime: 20},
		},
	}
	for _, field := range flow.AnalyticFields() {
		source := testfield.Analytic(t, field.Name, 17)
		seeds := trace.Join(trace.Random(1000), trace.Grid(9, 9, 9))
		jobs[field.Name] = job{source: source, seeds: seeds, options: off(trace.Options{})}
	}
	for name, j := range jobs {
		j.options.Last = true
		if r := j.run(t); r.Warnings != nil {
			t.Errorf("%s: the warnings are %q", name, r.Warnings)
		}
	}
}
