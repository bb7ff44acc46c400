package trace_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

func TestImpossibleJobsAreRefusedBeforeAnythingIsRead(t *testing.T) {
	type options = trace.Options
	nan, origin := math.NaN(), xyz(0, 0, 0)
	list := func(l flow.SeedList) trace.Seeds {
		l.Points = append(l.Points, origin)
		return trace.List(&l)
	}
	for _, c := range []struct {
		job
		// anyField says that no field could satisfy it.
		anyField bool
		says     string
	}{
		{job{options: options{Step: stepOf(nan)}}, true, "step is NaN"},
		{job{options: options{MaxTime: math.Inf(1)}}, true, "time limit"},
		{job{options: options{MaxLength: -1}}, true, "length limit"},
		{job{options: options{Steps: -2}}, true, "step limit"},
		{job{options: options{Every: -1}}, true, "kept"},
		{job{options: options{Direction: 3}}, true, "direction"},
		{job{options: options{Time: &nan}}, true, "finite"},
		{job{options: options{Tolerance: 1}}, true, "rk45"},
		{job{options: options{Method: trace.RK45, MinStep: stepOf(2), MaxStep: stepOf(1)}}, true, "above the greatest"},
		{job{options: options{Shard: trace.Shard{Index: 3, Count: 3}}}, true, "no shard 3"},
		{job{options: options{MaxTime: 1, Normalization: flow.NormalizeSamples}}, true, "true velocity"},
		{job{options: options{Pathlines: true}, nodes: true}, true, "true velocity"},
		{job{options: options{Normalization: flow.NormalizeOff}, nodes: true}, true, "have been normalized"},
		{job{options: options{Normalization: flow.NormalizeNodes}}, true, "NormalizeNodes"},
		{job{options: options{Wrap: true}}, true, "periodic"},
		{job{options: options{StopAt: meshes(nil)}}, true, "nil"},
		{job{config: trace.Config{Threads: -1}}, true, "negative"},
		{job{seeds: trace.Random(0)}, true, "at least one"},
		{job{seeds: trace.Grid(-2, -2, 1)}, true, "each axis"},
		{job{seeds: trace.Points(xyz(0, nan, 0))}, true, "seed 0 is not finite"},
		{job{seeds: trace.Sphere(origin, -1, 5)}, true, "radius"},
		{job{seeds: trace.Disk(origin, origin, 1, 5)}, true, "normal"},
		{job{seeds: trace.Surface(nil, 5)}, true, "no mesh"},
		{job{seeds: list(flow.SeedList{IDs: []int64{1, 2}})}, true, "as many"},
		{job{seeds: list(flow.SeedList{Steps: []int32{-1}})}, true, "negative"},
		{job{seeds: list(flow.SeedList{Planar: true})}, false, "not a plane"},
		{job{seeds: list(flow.SeedList{Release: []float64{nan}}), options: options{Pathlines: true}},
			false, "outside the series"},
		{job{options: options{Time: new(5.01)}}, false, "outside the series"},
		{job{options: options{Attributes: []string{"heat"}}}, false, `"vorticity"`},
		{job{options: options{StopAt: meshes(&flow.Mesh{
			Vertices: []r3.Vector{origin}, Triangles: [][3]int32{{0, 0, 1}},
		})}}, false, "vertex 1"},
		{job{seeds: trace.Surface(&flow.Mesh{
			Vertices: []r3.Vector{origin}, Triangles: [][3]int32{{0, 0, 0}},
		}, 1)}, false, "no area"},
	} {
		source := &watched{Source: gusts(0)}
		if c.source = source; c.seeds.Len() == 0 && !strings.Contains("at least one, each axis", c.says) {
			c.seeds = trace.Random(1)
		}
		_, err := c.try(t.Context(), fastestCPU)
		if err == nil || !strings.Contains(err.Error(), c.says) || errors.Is(err, trace.ErrOption) != c.anyField ||
			source.reads.Load() > 0 {
			t.Errorf("after %d reads the error is %v, want one that says %q", source.reads.Load(), err, c.says)
		}
	}
}

func TestAStepOutOfAllProportionIsRefused(t *testing.T) {
	for _, size := range []float64{1e-60, 1e60} {
		j := job{source: steady(box(), east), seeds: trace.Random(1), options: trace.Options{Step: stepOf(size)}}
		_, err := j.try(t.Context(), fastestCPU)
		if err == nil || !strings.Contains(err.Error(), "proportion") {
			t.Errorf("a step of %g gives %v", size, err)
		}
	}
}

func TestWithoutAGPUAutoTakesTheCPUAndCUDASaysWhy(t *testing.T) {
	wantNoLeak(t)
	if _, err := trace.GPUs(); err == nil {
		t.Skip("there is a GPU")
	}
	choice := tuning.Choice{Open: func() (cuda.Device, error) { return nil, trace.ErrNoGPU }}
	j := job{
		source: steady(box(), east), seeds: trace.Random(100_000),
		options: trace.Options{Last: true, Steps: trace.MaxSteps, Step: stepOf(4)},
	}
	r, err := j.try(t.Context(), implementation{backend: trace.Auto, choice: choice})
	if err != nil || r.Backend != trace.CPU || r.Choice == "" {
		t.Errorf("Auto gives %+v, %v", r.Summary, err)
	}
	_, err = j.try(t.Context(), implementation{backend: trace.CUDA, choice: choice})
	if !errors.Is(err, trace.ErrNoGPU) {
		t.Errorf("CUDA gives %v", err)
	}
}

func TestBackendAsText(t *testing.T) {
	var got trace.Backend
	for _, want := range []trace.Backend{trace.CUDA, trace.CPU, trace.Auto} {
		if text, _ := want.MarshalText(); got.UnmarshalText(text) != nil || got != want {
			t.Errorf("%s is read as %v", text, got)
		}
	}
	if err := got.UnmarshalText([]byte("gpu")); !errors.Is(err, trace.ErrOption) {
		t.Errorf("an unknown name gives %v", err)
	}
}

type doubtful struct{ flow.Source }

var errDoubtful = errors.New("the axes may be degrees")

func (d doubtful) Header() flow.Header {
	header := d.Source.Header()
	header.Refusal = errDoubtful
	return header
}

func TestASourceWithARefusalIsProbedButNotTraced(t *testing.T) {
	source := doubtful{testfield.Analytic(t, "abc", 4)}
	for _, source := range []flow.Source{source, testfield.Load(t, source)} {
		j := job{source: source, seeds: trace.Random(1)}
		if _, err := j.try(t.Context(), plainGo); !errors.Is(err, errDoubtful) {
			t.Errorf("tracing gave %v", err)
		}
		j.probe = true
		j.run(t)
	}
}

func TestANilFieldIsAnError(t *testing.T) {
	_, loadErr := flow.Load(t.Context(), nil, 0)
	if _, err := trace.New((*flow.Field)(nil), trace.Config{}); err == nil || loadErr == nil {
		t.Errorf("New gave %v, and Load %v", err, loadErr)
	}
}
