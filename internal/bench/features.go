package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace"
)

// A FeatureRow is what one feature costs on a back end's best path, for last points.
type FeatureRow struct {
	Feature string `json:"feature"`
	Backend string `json:"backend"`
	Timing
	SampleRate float64 `json:"samples_per_second"`
	// Share compares SampleRate with that of plain RK4 on the same seeds.
	Share float64 `json:"share"`
}

// The samples that a step takes. No path keeps Dormand-Prince's seventh for the next step.
var samplesPerStep = [...]float64{trace.RK4: 4, trace.RK45: 7}

// kickCells is the standard deviation of a kick along each axis, which is then about as long as a step.
const kickCells = 0.1

// A feature turns the workload's subject into its own.
type feature struct {
	name string
	// boxOnly says that it can be set up only where isPlainBox holds.
	boxOnly bool
	apply   func(*subject)
}

// features keeps the step and the lines' lengths as near the workload's as each allows.
func (b *bench) features(ctx context.Context) ([]feature, error) {
	truth := b.field
	if truth.Normalized() {
		var err error
		if truth, err = flow.Load(ctx, b.field, 0); err != nil {
			return nil, err
		}
	}
	timeStep, err := b.defaultStep(ctx, truth, flow.NormalizeOff)
	if err != nil {
		return nil, err
	}
	duration := timeStep * float64(b.Steps)
	off := func(s *subject) {
		s.source, s.options.Normalization, s.options.Step = truth, flow.NormalizeOff, trace.Step{Size: timeStep}
	}
	on := func(source func() flow.Source) func(*subject) {
		random := func(count int) trace.Seeds { return trace.Random(int64(count)) }
		return func(s *subject) { s.source, s.options.Step, s.seeds = source(), trace.Step{}, random }
	}
	return []feature{
		{"plain RK4", false, func(*subject) {}},
		{"-normalize samples", false, func(s *subject) {
			s.source, s.options.Normalization, s.options.Step = truth, flow.NormalizeSamples, trace.Step{}
		}},
		{"-normalize off", false, off},
		{"uneven axes", true, func(s *subject) { s.source = unevenly(truth) }},
		{"-periodic", true, wrapAllAxes},
		{"-max-time", false, func(s *subject) { off(s); s.options.MaxTime = duration }},
		{"-max-length", false, func(s *subject) { s.options.MaxLength = 1e18 }},
		{"-min-speed", false, func(s *subject) { s.options.MinSpeed = 1e-18 }},
		{"-stop-closed", false, func(s *subject) { s.options.StopClosed = true }},
		{"-pathlines", false, func(s *subject) {
			off(s)
			s.source, s.options.Pathlines = lasting(truth, duration), true
		}},
		{"-method rk45", false, func(s *subject) { s.options.Method = trace.RK45 }},
		{"-stop-at", true, func(s *subject) { s.options.StopAt = []*flow.Mesh{sphereIn(b.grid(), b.Triangles)} }},
		{"-walls slip", true, func(s *subject) {
			off(s)
			s.source, s.options.Walls, s.options.MaxTime = cluttered{truth}, trace.WallsSlip, duration
		}},
		{"-interpolate faces", true, func(s *subject) {
			off(s)
			s.options.Interpolate, s.options.Step = trace.InterpolateFaces, trace.Step{}
		}},
		{"-diffusivity", true, func(s *subject) {
			off(s)
			k := math.Pow(kickCells*b.grid().Axes[0].MinWidth(), 2) / (2 * timeStep)
			s.options.Diffusivity = r3.Vector{X: k, Y: k, Z: k}
		}},
		{"-density", false, func(s *subject) { off(s); s.options.Density = true }},
		{"spherical", true, on(func() flow.Source { return onPolarGrid(truth, flow.Spherical) })},
		{"cylindrical", true, on(func() flow.Source { return onPolarGrid(truth, flow.Cylindrical) })},
		{"curvilinear", true, on(sync.OnceValue(func() flow.Source { return onCurvilinearGrid(truth) }))},
	}, nil
}

func wrapAllAxes(s *subject) {
	s.options.Periodic = [3]trace.Period{trace.PeriodicDup, trace.PeriodicDup, trace.PeriodicDup}
}

func (b *bench) compareFeatures(ctx context.Context) error {
	features, err := b.features(ctx)
	if err != nil {
		return err
	}
	features = slices.DeleteFunc(features, func(f feature) bool { return f.boxOnly && !isPlainBox(b.grid()) })
	for _, backend := range b.backends() {
		if err := b.compareFeaturesOn(ctx, backend, features); err != nil {
			return err
		}
	}
	b.out.note("The share compares samples/s with plain RK4's on the same seeds. RK4 has 4 samples a step. " +
		"RK45 is credited with its 7 for each accepted step, and with none for those it rejects. " +
		"The limits of length and speed are tested at every step, and never reached. " +
		"Pathlines cross one pair of snapshots.")
	if isPlainBox(b.grid()) {
		b.out.note("Uneven cells vary by a factor of 3. "+
			"The mesh is a sphere of %d triangles, half as wide as the domain. "+
			"Walls are those of cubes of %d³ missing nodes, %d apart. Kicks have a deviation of %g cell. "+
			"Curved grids have as many nodes within the same box, and random seeds of their own.",
			sphereTriangles(b.Triangles), solidNodes, solidPitch, kickCells)
	} else {
		b.out.note(
			"The other features are only set up on a uniform 3D grid of nodes along the world's axes.")
	}
	return nil
}

func (b *bench) compareFeaturesOn(ctx context.Context, backend trace.Backend, features []feature) error {
	plain, err := b.open(b.subject(backend))
	if err != nil {
		return err
	}
	defer plain.close()
	warm, err := plain.warmUp(ctx)
	if err != nil {
		return err
	}
	if backend == trace.CUDA {
		b.compileTogether(ctx, features, plain)
	}
	printRow := b.out.table("Features on "+warm.Engine+" (last points)",
		column{"feature", -20}, column{"seeds ", 9}, column{"steps/seed", 11},
		column{"steps/s", 8}, column{"samples/s", 10}, column{"share", 6}, column{"call, ms", 9}, column{"", -30})
	plainRates := map[int]float64{}
	for i, f := range features {
		s := b.subject(backend)
		f.apply(&s)
		row := FeatureRow{Feature: f.name, Backend: backend.String()}
		if row.Timing, err = b.measureFeature(ctx, f.name, s, plain); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		if _, known := plainRates[row.Seeds]; i == 0 {
			plainRates[row.Seeds] = row.Rate
		} else if !known {
			timing, err := plain.time(ctx, row.Seeds)
			if err != nil {
				return err
			}
			plainRates[row.Seeds] = timing.Rate
		}
		row.SampleRate = row.Rate * samplesPerStep[s.options.Method]
		row.Share = ratio(row.SampleRate, plainRates[row.Seeds]*samplesPerStep[trace.RK4])
		b.Report.Features = append(b.Report.Features, row)
		remark := ""
		if len(s.options.StopAt) > 0 {
			remark = fmt.Sprintf(" mesh prepared in %.2f s", row.Seconds.Prepare)
		}
		printRow(f.name, seedsOf(row.Seeds, b.allSeeds(backend)),
			fmt.Sprint(row.Steps/int64(row.Seeds)), perSecond(row.Rate),
			perSecond(row.SampleRate), percent(row.Share), millis(row.Seconds.Call), remark)
	}
	return nil
}

// compileTogether has the driver make the kernels of all features that share a tracer at once,
// since each takes a second or two.
func (b *bench) compileTogether(ctx context.Context, features []feature, plain *runner) {
	parallel.Each(0, len(features), 1, func(from, to int) {
		for _, f := range features[from:to] {
			r := *plain
			if f.apply(&r.subject); r.source == plain.source {
				_, _ = r.trace(ctx, 1, nil) // the feature's own row will meet the same error
			}
		}
	})
}

// measureFeature borrows the plain runner's tracer where it can.
// The seeds that warm it up are checked against plain Go.
func (b *bench) measureFeature(ctx context.Context, name string, s subject, plain *runner) (_ Timing, err error) {
	r := &runner{subject: s, bench: b, tracer: plain.tracer}
	if s.source != plain.source {
		if r, err = b.open(s); err != nil {
			return Timing{}, err
		}
		defer r.close()
	}
	r.options.Check = trace.CheckAll
	_, err = r.warmUp(ctx)
	if _, differs := errors.AsType[*trace.MismatchError](err); differs {
		b.disagree(fmt.Errorf("%s on %v: %w", name, s.config.Backend, err))
	} else if err != nil {
		return Timing{}, err
	}
	r.options.Check = trace.CheckOff
	count, err := r.fit(ctx, b.Budget/3)
	if err != nil {
		return Timing{}, err
	}
	return r.time(ctx, count)
}
