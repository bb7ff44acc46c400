package trace

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/even"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
)

// Even returns the seeds of as many lines as fill the domain about a distance apart. That is a true length, in the
// unit of steps, which is the metre on a lon/lat grid. Options.RNG picks one of the ways to fill it.
//
// The lines are traced both ways, whatever the Direction, and by default for up to a million steps. One that comes
// within half the distance of another, or passes itself that near, ends as [flow.StopCrowded]. Where the levels of a
// lon/lat grid span less than the distance, one layer of lines fills it, and they start as near to z = 0 as they can.
// Axes that Options.Periodic names imply Wrap, since only so do the lines fill the domain.
//
// Only [Tracer.Trace] takes these seeds, and with no others. It finds them first, so their Len is 0.
func Even(distance float64) Seeds { return oneSource("even", 0, seed.Even{Distance: distance}) }

func (s Seeds) even() (shape seed.Even, ok bool) {
	if len(s.sources) == 1 {
		shape, ok = s.sources[0].Shape.(seed.Even)
	}
	return shape, ok
}

// traceEvenly is Trace for Even seeds. It places the lines, and then traces them as any others, each to its own ends.
func (t *Tracer) traceEvenly(
	ctx context.Context, name string, distance float64, options Options, each func(*flow.Lines) error,
) (*Summary, error) {
	if err := cmp.Or(options.Validate(), options.validateEven()); err != nil {
		return nil, err
	}
	options.Direction, options.Steps = flow.Both, cmp.Or(options.Steps, defaults.LimitedSteps)
	begun := time.Now()
	placed, placing, err := t.place(ctx, distance, options)
	if err != nil {
		return nil, fmt.Errorf("the seeds %s: %w", name, err)
	}
	took := time.Since(begun)
	for a, period := range placing.Schema.Periods {
		options.Wrap = options.Wrap || period > 0 && options.Periodic[a] != NotPeriodic
	}
	summary, err := t.Trace(ctx, oneSource(name, int64(len(placed.Points)), placed), options, each)
	if err != nil {
		return nil, err
	}
	if placed.Warning != "" {
		summary.Warnings = append(summary.Warnings, placed.Warning)
	}
	summary.Bricks, summary.BytesLoaded = summary.Bricks+placing.Bricks, summary.BytesLoaded+placing.BytesLoaded
	summary.BytesUp, summary.BytesDown = summary.BytesUp+placing.BytesUp, summary.BytesDown+placing.BytesDown
	times := &summary.Times
	times.Load, times.Total = times.Load+placing.Times.Load, times.Total+took
	times.Prepare += max(took-placing.Times.Load, 0)
	return summary, nil
}

func (o Options) validateEven() error {
	switch {
	case o.Pathlines || o.Diffusivity != r3.Vector{}:
		return badoption.Errorf("even seeds keep streamlines apart; with -pathlines or -diffusivity lines cross, " +
			"so take random or grid seeds")
	case o.Section != nil || o.Interval > 0:
		return badoption.Errorf("even seeds cannot go with -section or -interval, which keep too little of a line")
	case o.Steps == NoSteps:
		return badoption.Errorf("even seeds need lines that take steps")
	}
	return nil
}

// place has one call trace all the trial lines, so that the field and the meshes are prepared once.
func (t *Tracer) place(
	ctx context.Context, distance float64, options Options,
) (placed *seed.Placed, _ *Summary, err error) {
	steps := int32(options.Steps)
	if options.Density {
		options.Normalization = cmp.Or(options.Normalization, flow.NormalizeOff)
	}
	options.Last, options.Every, options.Density, options.Wrap, options.Wide = false, 0, false, false, true
	options.Attributes, options.Shard, options.Check = nil, Shard{}, CheckOff
	options.Progress, options.Counted = nil, nil
	options.Steps = 1 // each trial has its own limit, and the job's only sizes the batches
	const mostAtOnce = 1 << 10
	trials := &trialLines{
		call:  &call{tracer: t, options: options, aside: true},
		slots: seed.Placed{Points: make([]r3.Vector, mostAtOnce), Halves: make([][2]seed.Half, mostAtOnce)},
	}
	summary, err := trials.run(ctx, oneSource("trials", mostAtOnce, &trials.slots), func(ctx context.Context) error {
		trials.ctx = ctx
		random := seed.Options{Stride: 1, Stream: options.RNG, Threads: 1}
		if trials.random, err = seed.NewSet(trials.plan, Random(MaxSeeds).sources, random); err == nil {
			placed, err = even.Place(trials.plan, trials, distance, steps)
		}
		return err
	})
	return placed, summary, err
}

// trialLines is the [even.Field] of a call whose seeds are the slots.
type trialLines struct {
	*call
	ctx    context.Context
	slots  seed.Placed
	batch  seed.Batch
	random *seed.Set
}

func (l *trialLines) Trace(seeds []r3.Vector, steps [2]int32, each func(*flow.Lines)) error {
	hand := func(lines *flow.Lines, _ bool) error {
		each(lines)
		return nil
	}
	for len(seeds) > 0 && l.ctx.Err() == nil {
		count := copy(l.slots.Points[:min(l.seeds.Count, l.budget.BatchSeeds)], seeds)
		for i := range count {
			l.slots.Halves[i] = [2]seed.Half{{Steps: steps[0]}, {Steps: steps[1]}}
		}
		l.seeds.Fill(&l.batch, 0, int64(count))
		if err := l.traceBatch(l.ctx, &l.batch, hand); err != nil {
			return err
		}
		seeds = seeds[count:]
	}
	return l.ctx.Err()
}

func (l *trialLines) Random(first, count int64) []r3.Vector {
	var batch seed.Batch
	l.random.Fill(&batch, first, count)
	points := make([]r3.Vector, count)
	for i := range points {
		points[i] = exact.Vector(batch.Point(i))
	}
	return points
}
