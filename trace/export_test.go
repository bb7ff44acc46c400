package trace

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/step"
)

// Features returns those that a call would run with, but for Paged, which depends on the memory.
func (t *Tracer) Features(ctx context.Context, seeds Seeds, options Options, probing bool) (step.Features, error) {
	c := &call{tracer: t, options: options, probing: probing, normalized: t.normalized}
	if err := c.plan(ctx, seeds); err != nil {
		return 0, err
	}
	if options.Last || probing {
		return c.job.Features, nil
	}
	return c.recording().Features, nil
}
