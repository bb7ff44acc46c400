package job

import (
	"cmp"
	"context"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
	"github.com/flowtrace/flowtrace/trace"
)

func (r *runner) hasEvenSeeds() bool {
	return slices.ContainsFunc(r.sources, func(source grammar.Source) bool { return source.Even })
}

// parseEven gives even seeds their direction, and refuses what they cannot go with, before any file is read.
func (r *runner) parseEven() error {
	switch s := &r.spec; {
	case !r.hasEvenSeeds():
		return nil
	case s.Command != "trace":
		return usage.Errorf("-seeds even:D places whole lines, so %s cannot take it", s.Command)
	case len(r.sources) > 1:
		return usage.Errorf("-seeds even:D fills the domain by itself, so it cannot go with other -seeds")
	case cmp.Or(s.Direction, "both") != "both":
		return usage.Errorf("-seeds even:D traces both ways, so it cannot go with -direction %s", s.Direction)
	}
	r.tracing.options.Direction, r.outcome.defaultSteps = flow.Both, defaults.LimitedSteps
	return nil
}

// chooseEvenNormalization has even lines follow the unit vector between faces too, where they may.
// At the true velocity, a line in slow water would take a thousand times the points of one in a jet.
func (r *runner) chooseEvenNormalization() {
	o := &r.tracing.options
	if r.hasEvenSeeds() && !needsTrueVelocity(*o) && !defaults.CountsTime(o.Interval, o.Density) &&
		normalization(*o, r.volume.Info()) == flow.NormalizeOff {
		o.Normalization = cmp.Or(o.Normalization, flow.NormalizeSamples)
	}
}

// countSeeds returns those of the whole job. Even ones have to be placed for that.
func (r *runner) countSeeds(ctx context.Context, options trace.Options) (int64, error) {
	if !r.hasEvenSeeds() {
		return r.seeds.Len(), nil
	}
	options.Shard, options.Last, options.Check, options.Progress = trace.Shard{}, true, trace.CheckOff, nil
	summary, err := r.tracer.Trace(ctx, r.seeds, options, nil)
	if err != nil {
		return 0, err
	}
	return summary.Seeds, nil
}
