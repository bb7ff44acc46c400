package trace

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
)

// A reduction makes one result of the ends of all its lines, as an [FTLEJob] and a [MapJob] do.
type reduction[R any] interface {
	Seeds() Seeds
	Options() Options
	Add(*flow.Lines) error
	Result() (*R, error)
}

// reduce does all the parts of a reduction.
func reduce[R any](ctx context.Context, t *Tracer, job reduction[R]) (*R, *Summary, error) {
	summary, err := t.Trace(ctx, job.Seeds(), job.Options(), job.Add)
	if err != nil {
		return nil, nil, err
	}
	result, err := job.Result()
	if err != nil {
		return nil, nil, err
	}
	return result, summary, nil
}

// withResult returns s, which is not empty, with the bytes that a call on it must leave for the result.
func (s Seeds) withResult(bytes int64) Seeds {
	s = Join(s)
	s.sources[0].ResultBytes = bytes
	return s
}
