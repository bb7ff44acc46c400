package trace_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

// A tester is what testing.T and rapid.T have in common.
type tester interface {
	Context() context.Context
	Helper()
	Fatalf(format string, args ...any)
}

// A job is one call, on a tracer of its own.
type job struct {
	source flow.Source
	// nodes normalizes the nodes first, and probe calls Probe in place of Trace.
	nodes, probe bool
	seeds        trace.Seeds
	options      trace.Options
	config       trace.Config
	choice       tuning.Choice
}

// A line is all that a call says about one seed. A probe's has the seed as its point, and the vector as its values.
type line struct {
	ID     int64
	Source int32
	Weight float64
	Ends   [2]flow.End
	Points []r3.Vector
	T      []float64
	// Steps has those of the points, if the schema has them.
	Steps  []int
	Values [][]float64
}

func (l line) end() flow.End        { return l.Ends[1] }
func (l line) lastPoint() r3.Vector { return l.Points[len(l.Points)-1] }

// bits spells the line in a way that does not depend on the processor.
func (l line) bits() []byte {
	words := []uint64{uint64(l.ID), uint64(l.Source), math.Float64bits(l.Weight), uint64(len(l.Points))}
	for _, end := range l.Ends {
		words = append(words,
			math.Float64bits(end.T), uint64(end.Steps), uint64(end.Stop), uint64(end.Face), uint64(end.Surface))
	}
	for _, p := range l.Points {
		words = append(words, math.Float64bits(p.X), math.Float64bits(p.Y), math.Float64bits(p.Z))
	}
	for _, steps := range l.Steps {
		words = append(words, uint64(steps))
	}
	for _, value := range slices.Concat(l.T, slices.Concat(l.Values...)) {
		words = append(words, math.Float64bits(value))
	}
	spelled := make([]byte, 0, 8*len(words))
	for _, word := range words {
		spelled = binary.LittleEndian.AppendUint64(spelled, word)
	}
	return spelled
}

type result struct {
	lines []line
	*trace.Summary
}

func (r *result) densities() []float32 {
	if r.Density == nil {
		return nil
	}
	return r.Density.Values
}

func (r *result) add(batch *flow.Lines) error {
	for i := range batch.Len() {
		l := line{
			ID: batch.IDs[i], Source: batch.Sources[i], Ends: batch.Ends[i],
			Values: make([][]float64, len(batch.Values)),
		}
		if batch.Schema.Weighted {
			l.Weight = batch.Weights[i]
		}
		for p := range batch.Count(i) {
			l.Points, l.T = append(l.Points, batch.Point(i, p)), append(l.T, batch.TAt(i, p))
			if batch.Schema.HasSteps() {
				l.Steps = append(l.Steps, batch.StepAt(i, p))
			}
		}
		for a, attribute := range batch.Schema.Attributes {
			first, end := int(batch.Offsets[i])*attribute.Components, int(batch.Offsets[i+1])*attribute.Components
			for at := first; at < end; at++ {
				l.Values[a] = append(l.Values[a], batch.Values[a].At(at))
			}
		}
		r.lines = append(r.lines, l)
	}
	return nil
}

func (r *result) addSamples(samples []trace.Sample) error {
	for _, s := range samples {
		r.lines = append(r.lines, line{
			ID: s.ID, Points: []r3.Vector{s.Point}, Values: [][]float64{{s.Vector.X, s.Vector.Y, s.Vector.Z}},
		})
	}
	return nil
}

// open returns the job's tracer, and the context that carries its choices.
func (j job) open(ctx context.Context, on implementation) (context.Context, *trace.Tracer, error) {
	j.config.Backend, j.choice.Path, j.choice.Open = on.backend, on.choice.Path, on.choice.Open
	tracer, err := trace.New(j.source, j.config)
	if err == nil && j.nodes {
		err = tracer.NormalizeNodes()
	}
	return tuning.With(ctx, j.choice), tracer, err
}

func (j job) try(ctx context.Context, on implementation) (r result, err error) {
	ctx, tracer, err := j.open(ctx, on)
	if err != nil {
		return r, err
	}
	defer tracer.Close()
	if j.probe {
		r.Summary, err = tracer.Probe(ctx, j.seeds, j.options, r.addSamples)
	} else {
		r.Summary, err = tracer.Trace(ctx, j.seeds, j.options, r.add)
	}
	return r, err
}

func (j job) runOn(t tester, on implementation) result {
	t.Helper()
	r, err := j.try(t.Context(), on)
	if err != nil {
		t.Fatalf("%s: %v", on.name, err)
	}
	if r.Backend != on.backend {
		t.Fatalf("%s: the job ran on %v", on.name, r.Backend)
	}
	return r
}

func (j job) run(t tester) result {
	t.Helper()
	return j.runOn(t, fastestCPU)
}

// plainly runs the job in plain Go, with the field whole, in one batch, and with every seed checked.
func (j job) plainly(t tester) result {
	t.Helper()
	j.options.Check, j.choice, j.config = trace.CheckAll, tuning.Choice{}, trace.Config{}
	return j.runOn(t, plainGo)
}

func wantSameLines(t tester, what string, got, want []line) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d lines, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !bytes.Equal(got[i].bits(), want[i].bits()) {
			t.Fatalf("%s: line %d is\n%.2000s\nwant\n%.2000s",
				what, i, fmt.Sprintf("%+v", got[i]), fmt.Sprintf("%+v", want[i]))
		}
	}
}

func wantSameResult(t tester, what string, got, want result) {
	t.Helper()
	wantSameLines(t, what, got.lines, want.lines)
	counts := func(r result) string {
		return fmt.Sprint(r.Seeds, r.Steps, r.Points, r.Stops, r.Outside, r.Fates, r.Outlets, r.Schema.Step)
	}
	if counts(got) != counts(want) {
		t.Fatalf("%s: the summary has %s, want %s", what, counts(got), counts(want))
	}
	if got, want := got.densities(), want.densities(); !slices.Equal(got, want) {
		t.Fatalf("%s: the density is %.500s, want %.500s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func xyz(x, y, z float64) r3.Vector { return r3.Vector{X: x, Y: y, Z: z} }
