package trace_test

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/internal/dev/emulated"
	"github.com/flowtrace/flowtrace/internal/dev/testcard"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

// These tests are of fields whose vectors are on the GPU from the start.

func using(c *testcard.Card, backend trace.Backend) implementation {
	return implementation{name: "on the card", backend: backend, choice: c.Choice}
}

func TestFieldsOnTheCardConform(t *testing.T) {
	on := testcard.Open(t)
	for i, c := range conformanceCases() {
		field, ok := c.source.(*flow.Field)
		// A loan leaves a staggered volume on the host, which makes its fluxes.
		if ok && field.Normalized() || c.source.Header().Grid.Staggered || testing.Short() && i%3 != 1 {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			c = c.thinned()
			c.options.Check = trace.CheckOff
			want := c.run(t)
			c.source = on.Captured(c.source)
			got := c.runOn(t, using(on, trace.CUDA))
			if wantSameResult(t, c.name, got, want); !slices.Equal(got.Warnings, want.Warnings) {
				t.Errorf("the warnings are %q, want %q", got.Warnings, want.Warnings)
			}
		})
	}
}

// unread is a source whose vectors the host must not ask for.
type unread struct{ flow.Source }

func (unread) ReadVectors(context.Context, int, flow.Box, []flow.Node) error {
	return errors.New("the host has read the vectors")
}

// sheets has cells that are thinnest along an axis without motion, so that choosing the step takes a look at all nodes.
func sheets(times ...float64) flow.Source {
	grid := flow.UniformGrid([3]int{64, 64, 64}, xyz(-8, -8, -1), xyz(0.25, 0.25, 1.0/32))
	return formula(grid, func(p r3.Vector, time float64) r3.Vector {
		v := rough(p, time)
		return xyz(v.X, v.Y, 0)
	}, times...)
}

func TestAFieldOnTheCardStaysThere(t *testing.T) {
	on, ends := testcard.Open(t), []string{"speed", "vorticity"}
	for name, j := range map[string]job{
		"whole lines":        {options: trace.Options{Steps: 5}},
		"ends":               {options: trace.Options{Steps: 5, Last: true, Attributes: ends}},
		"normalized nodes":   {nodes: true, options: trace.Options{Steps: 5, Last: true, Attributes: ends}},
		"true velocity":      {options: trace.Options{MaxTime: 0.2, Last: true}},
		"periodic":           {options: trace.Options{Steps: 5, Periodic: [3]trace.Period{trace.Periodic}}},
		"probe":              {probe: true},
		"pathlines":          {options: trace.Options{Pathlines: true, Steps: 9, Attributes: ends}},
		"ends of pathlines":  {options: trace.Options{Pathlines: true, Last: true, Attributes: ends}},
		"pathlines, by step": {options: trace.Options{Pathlines: true, Step: trace.Step{Size: 0.1}, Last: true}},
	} {
		t.Run(name, func(t *testing.T) {
			j.source, j.seeds, j.options.Check = sheets(), trace.Random(300), trace.CheckOff
			if j.options.Pathlines {
				j.source = sheets(0, 0.1, 0.2)
			}
			want, field := j.run(t), on.Captured(j.source)
			j.source, field.Source = field, unread{j.source}
			got := j.runOn(t, using(on, trace.CUDA))
			if wantSameResult(t, name, got, want); !slices.Equal(got.Warnings, want.Warnings) {
				t.Errorf("the warnings are %q, want %q", got.Warnings, want.Warnings)
			}
			const fieldBytes = 16 * 64 * 64 * 64
			if got.BytesUp > fieldBytes/20 || got.BytesDown > fieldBytes/10 || got.BytesLoaded > fieldBytes/50 {
				t.Errorf("%d bytes went up, %d came down and %d were loaded, for a field of %d",
					got.BytesUp, got.BytesDown, got.BytesLoaded, fieldBytes)
			}
		})
	}
}

func TestWhatNeedsAFieldOnTheHostBringsItDownAndSaysSo(t *testing.T) {
	const fieldBytes = 16 * 64 * 64 * 64
	on := testcard.Open(t)
	j := job{source: sheets(), seeds: trace.Random(100), options: trace.Options{Steps: 5, Check: trace.CheckAll}}
	want := j.run(t)
	j.source = on.Captured(j.source)
	for _, backend := range []trace.Backend{trace.CUDA, trace.CPU} {
		got := j.runOn(t, using(on, backend))
		if wantSameResult(t, backend.String(), got, want); got.BytesDown < fieldBytes || got.BytesUp > fieldBytes/20 {
			t.Errorf("%v: %d bytes went up and %d came down", backend, got.BytesUp, got.BytesDown)
		}
	}
}

func TestAutoTakesTheCardThatHasTheField(t *testing.T) {
	on, j := testcard.Open(t), uncheckedJob(t)
	j.source = on.Captured(j.source)
	if got, err := j.try(t.Context(), using(on, trace.Auto)); err != nil || got.Backend != trace.CUDA {
		t.Errorf("got %v and %+v", err, got.Summary)
	}
}

func TestEveryFailureWithAFieldOnTheCardIsReportedAndLeaksNothing(t *testing.T) {
	broken, source := errors.New("broken"), testfield.Analytic(t, "abc", 8)
	var left atomic.Int64
	for failing := int64(1); left.Load() <= 0 && failing < 60; failing++ {
		t.Run("", func(t *testing.T) {
			j, gpu := uncheckedJob(t), emulated.For(t)
			on := testcard.Emulating(t, gpu)
			field := on.Field(source)
			left.Store(failing)
			gpu.Fault = func(string) error {
				if left.Add(-1) == 0 {
					return broken
				}
				return nil
			}
			err := field.Capture(t.Context())
			if j.source, j.nodes = field, true; err == nil {
				_, err = j.try(t.Context(), using(on, trace.CUDA))
			}
			if errors.Is(err, broken) != (left.Load() <= 0) {
				t.Errorf("with operation %d failing, the call returned %v", failing, err)
			}
		})
	}
}

// keepOnCard runs a job with its points left on the card, and returns its lines if that could be done.
func keepOnCard(t *testing.T, j job, on *testcard.Card) (r result, kept bool) {
	points := &card.Points{GPU: on.GPU}
	ctx, tracer, err := j.open(points.In(t.Context()), using(on, trace.CUDA))
	if err != nil {
		t.Fatal(err)
	}
	defer tracer.Close()
	var all flow.Lines
	r.Summary, err = tracer.Trace(ctx, j.seeds, j.options, func(batch *flow.Lines) error {
		all.Schema, all.IDs, all.Ends = batch.Schema, append(all.IDs, batch.IDs...), append(all.Ends, batch.Ends...)
		all.Sources, all.Weights = append(all.Sources, batch.Sources...), append(all.Weights, batch.Weights...)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if points.Arrays == nil {
		return r, false
	}
	next := func(width int, wide bool) (values flow.Floats) {
		array := strided.Array{Address: points.Arrays[0], Type: strided.Float32, Strides: []int{4}}
		if array.Shape = []int{width * int(r.Points)}; wide {
			array.Type, array.Strides = strided.Float64, []int{8}
		}
		defer on.Release(array.Address)
		points.Arrays, values.F64 = points.Arrays[1:], make([]float64, array.Shape[0])
		borrowed, err := on.Borrow(array)
		if err = cmp.Or(err, borrowed.ReadFloat64(ctx, values.F64)); err != nil {
			t.Fatal(err)
		}
		return values
	}
	if all.Offsets, all.Points = points.Offsets, next(3, all.Schema.Wide); all.Schema.Timed {
		all.T = next(1, true).F64
	}
	for _, attribute := range all.Schema.Attributes {
		if attribute.Name == "t" && all.Schema.Timed {
			all.Values = append(all.Values, flow.Floats{F64: all.T})
		} else {
			all.Values = append(all.Values, next(attribute.Components, attribute.Wide))
		}
	}
	return r, r.add(&all) == nil
}

func TestPointsThatStayOnTheCardConform(t *testing.T) {
	on := testcard.Open(t)
	for i, c := range conformanceCases() {
		if c.probe || c.options.Last || c.options.Pathlines || c.options.Section != nil || c.options.Interval > 0 ||
			testing.Short() && i%3 != 1 {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			c = c.thinned()
			c.options.Attributes = slices.DeleteFunc(slices.Clone(c.options.Attributes), func(name string) bool {
				return slices.Contains(c.source.Header().Scalars, name)
			})
			c.choice.BrickCells, c.config.Memory, c.options.Check = 0, 0, trace.CheckSample
			got, kept := keepOnCard(t, c.job, on)
			if !kept {
				t.Fatal("the points came to the host")
			}
			wantSameResult(t, c.name, got, c.run(t))
		})
	}
}

func TestPointsThatStayOnTheCardDoNotCrossTheBus(t *testing.T) {
	on, j := testcard.Open(t), uncheckedJob(t)
	j.source, j.options.Steps, j.options.Normalization = on.Captured(j.source), 2000, flow.NormalizeOff
	j.options.Periodic, j.choice.BatchSeeds = [3]trace.Period{trace.Periodic, trace.Periodic, trace.Periodic}, 70
	got, kept := keepOnCard(t, j, on)
	if crossed := got.BytesUp + got.BytesDown; !kept || crossed > 12*got.Points/20 {
		t.Errorf("%d bytes crossed for %d points", crossed, got.Points)
	}
	wantSameResult(t, "in batches", got, j.runOn(t, using(on, trace.CUDA)))
	j.options.Steps, j.options.Check = 10, trace.CheckAll
	if _, kept := keepOnCard(t, j, on); kept {
		t.Error("the points stayed where the check of all lines cannot see them")
	}
	j.options.Check, j.options.Section = trace.CheckOff, &flow.Section{Normal: r3.Vector{X: 1}}
	if _, kept := keepOnCard(t, j, on); kept {
		t.Error("the points of a section stayed, though the host gives them their steps")
	}
}
