package job

import (
	"context"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/output"
)

// The commands ftle and map reduce the ends of all their lines to one result. A shard of theirs holds the lines, with
// a note from which merge plans the same reduction.

// openToReduce is openToTrace for such a command. Its outputs are of this kind, and its result goes to this function
// of the IO.
func (r *runner) openToReduce(ctx context.Context, kind output.Kind, function, result string) error {
	if r.sharded() {
		if !r.outputs.OnlyShards() {
			return usage.Errorf("with -shard, %s needs an -o that ends in .npz; 'flowtrace merge' makes %s from those",
				r.spec.Command, result)
		}
		kind, function = output.Lines, "Lines"
	}
	if err := r.io.expect(function); err != nil {
		return err
	}
	return r.openToTrace(ctx, kind)
}

// A reduction is a trace.FTLEJob or a trace.MapJob.
type reduction[R any] interface {
	Add(*flow.Lines) error
	Result() (*R, error)
}

// reduce gives plan its lines, has save write the result, and hands it to the caller's function, if there is one.
// Save starts its outputs before it calls compute.
func reduce[R any](
	r *runner, plan reduction[R], lines lineMaker, hand func(*R) error, save func(compute func() (*R, error)) error,
) error {
	var traced time.Time
	err := save(func() (*R, error) {
		if err := lines(plan.Add); err != nil {
			return nil, err
		}
		traced = time.Now()
		result, err := plan.Result()
		if err == nil && hand != nil {
			err = hand(result)
		}
		return result, err
	})
	r.outcome.write = time.Since(traced)
	return err
}

// mergesInto refuses options that only suit a merge into lines.
func (r *runner) mergesInto(function, result string) error {
	if r.spec.Keep != nil {
		return usage.Errorf("-keep is for lines, and these are shards of %s", result)
	}
	return r.io.expect(function)
}
