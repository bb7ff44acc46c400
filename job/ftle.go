package job

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/trace"
)

func (r *runner) ftle(ctx context.Context) (err error) {
	dims, kind := parsed(&err, "grid", r.spec.Grid, parse.Dims), output.Scalar
	results := "FTLE"
	switch {
	case err != nil:
		return err
	case r.tracing.options.Steps == trace.NoSteps:
		return usage.BadValue("steps", "0", errors.New("an FTLE needs at least one step"))
	case r.spec.MaxTime == "":
		return usage.Errorf("ftle needs -max-time, the time over which to follow the flow")
	case r.sharded() && !r.outputs.OnlyShards():
		return usage.Errorf("with -shard, ftle needs an -o that ends in .npz; " +
			"'flowtrace merge' makes the exponents from those")
	case r.sharded():
		kind, results = output.Lines, "Lines"
	}
	if err := r.io.expect(results); err != nil {
		return err
	}
	if err := r.openToTrace(ctx, kind); err != nil {
		return err
	}
	header := r.volume.Header()
	plan, err := trace.NewFTLEJob(header, dims, r.tracing.options)
	if err != nil {
		return err
	}
	r.seeds = plan.Seeds()
	options := withDefaults(plan.Options(), header)
	if !r.sharded() {
		return r.saveFTLE(ctx, plan, r.lineTracer(ctx, options))
	}
	if reflect.DeepEqual(plan.Grid(), header.Grid) {
		dims = [3]int{} // the default, spelled out
	}
	note := shardNote{FTLE: &ftleNote{Grid: dims, Time: options.MaxTime, Periodic: options.Periodic}}
	return r.traceLines(ctx, options, options.Normalization, note)
}

// saveFTLE gives plan its lines, and takes the exponents to the outputs and to the caller.
func (r *runner) saveFTLE(ctx context.Context, plan *trace.FTLEJob, lines lineMaker) error {
	var traced time.Time
	err := r.outputs.WriteScalar(ctx, "ftle", plan.Grid(), func() ([]float32, error) {
		if err := lines(plan.Add); err != nil {
			return nil, err
		}
		traced = time.Now()
		result, err := plan.Result()
		if err != nil {
			return nil, err
		}
		r.outcome.ftle = &Tally{int64(len(result.Values)), result.Missing}
		if r.io.FTLE != nil {
			err = r.io.FTLE(result)
		}
		return result.Values, err
	})
	r.outcome.write = time.Since(traced)
	return err
}
