package job

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/trace"
)

// Save writes results that are in memory to the Spec's Outputs, which are put in place once all are complete.
// The Spec may have the options of merge, but for Stats.
func Save[Results *flow.Lines | *trace.FTLE](ctx context.Context, spec Spec, results Results) (err error) {
	r := &runner{}
	spec.Command = "merge"
	if r.spec, err = spec.checked(); err != nil {
		return err
	}
	if results == nil || spec.Outputs == nil || spec.Inputs != nil || spec.Stats != "" {
		return usage.Errorf("saving takes results and at least one -o, but no inputs and no -stats")
	}
	if err := r.parseOutputs(); err != nil {
		return err
	}
	if ftle, ok := any(results).(*trace.FTLE); ok {
		return markUsage(r.saveExponents(ctx, ftle))
	}
	return markUsage(r.saveBatch(ctx, any(results).(*flow.Lines)))
}

func (r *runner) saveBatch(ctx context.Context, lines *flow.Lines) error {
	if err := r.planOutputs(ctx, output.Lines); err != nil {
		return err
	}
	r.outcome.summary = &trace.Summary{}
	return r.saveLines(ctx, int64(lines.Len()), nil, nil, func(each func(*flow.Lines) error) error {
		r.sink.Expect(int64(lines.Points.Len() / 3))
		return each(lines)
	})
}

func (r *runner) saveExponents(ctx context.Context, ftle *trace.FTLE) error {
	if r.spec.Keep != nil {
		return usage.Errorf("-keep is for lines, and these are exponents")
	}
	if err := r.planOutputs(ctx, output.Scalar); err != nil {
		return err
	}
	return r.outputs.WriteScalar(ctx, "ftle", ftle.Grid, func() ([]float32, error) { return ftle.Values, nil })
}
