package trace_test

import (
	"fmt"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace"
)

func TestSummaryAddCountsAsTraceDoes(t *testing.T) {
	tracer := channelTracer()
	defer tracer.Close()
	seeds := trace.Join(trace.Disk(r3.Vector{X: 5, Y: 5, Z: 5}, r3.Vector{X: 1}, 6, 40), trace.Random(20))
	ctx := tuning.With(t.Context(), tuning.Choice{BatchSeeds: 7})
	var added trace.Summary
	traced, err := tracer.Trace(ctx, seeds, trace.Options{Direction: flow.Both, Steps: 2}, func(l *flow.Lines) error {
		added.Add(l)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	counts := func(s *trace.Summary) string {
		return fmt.Sprint(s.Seeds, s.Steps, s.Points, s.Stops, s.Fates, s.Outlets)
	}
	if got, want := counts(&added), counts(traced); got != want || len(added.Fates) < 4 {
		t.Errorf("Add counted %s, and Trace %s", got, want)
	}
}
