package trace

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/step"
)

// Features returns those that a call would run with, but for Paged, which depends on the memory.
func (t *Tracer) Features(ctx context.Context, seeds Seeds, options Options, probing bool) (step.Features, error) {
	if _, even := seeds.even(); even {
		seeds = Random(1)
	}
	c := &call{tracer: t, options: options, probing: probing}
	if err := c.makePlan(ctx, seeds, t.normalized); err != nil {
		return 0, err
	}
	if options.Last || probing {
		return c.plan.Job.Features, nil
	}
	return c.attributes.Recording().Features, nil
}

// ResultBytes returns what a call on these seeds leaves for its result.
func ResultBytes(s Seeds) int64 { return s.sources[0].ResultBytes }
