package job

import (
	"cmp"
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/trace"
)

// SaveLines writes lines that are in memory to the Spec's Outputs, which are put in place once all are complete.
// The Spec may have the options of merge, but for Stats.
func SaveLines(ctx context.Context, spec Spec, lines *flow.Lines) error {
	r, err := newSaver(ctx, spec, output.Lines, lines != nil)
	if err != nil {
		return err
	}
	if err := r.checkKeptSlice(lines.Schema); err != nil {
		return err
	}
	r.outcome.summary = &trace.Summary{}
	return markUsage(r.saveLines(ctx, int64(lines.Len()), nil, nil, func(each func(*flow.Lines) error) error {
		r.sink.Expect(int64(lines.Points.Len() / 3))
		return each(lines)
	}))
}

// SaveFTLE is [SaveLines] for exponents.
func SaveFTLE(ctx context.Context, spec Spec, ftle *trace.FTLE) error {
	if spec.Keep != nil {
		return usage.Errorf("-keep is for lines, and these are exponents")
	}
	r, err := newSaver(ctx, spec, output.Scalar, ftle != nil)
	if err != nil {
		return err
	}
	return r.saveScalar(ctx, "ftle", ftle.Grid, output.Values{Numbers: ftle.Values, Backdrop: ftle.Backdrop})
}

// SaveDensity is [SaveLines] for a density.
func SaveDensity(ctx context.Context, spec Spec, density *trace.Density) error {
	if spec.Keep != nil {
		return usage.Errorf("-keep is for lines, and this is a density")
	}
	r, err := newSaver(ctx, spec, output.Scalar, density != nil)
	if err != nil {
		return err
	}
	values := output.Values{Numbers: density.Values, Backdrop: density.Backdrop}
	return r.saveScalar(ctx, "density", density.Grid, values)
}

func (r *runner) saveScalar(ctx context.Context, name string, grid flow.Grid, values output.Values) error {
	if err := grid.Validate(); err != nil {
		return err
	}
	if err := r.sliceSaved(&grid, values.Backdrop); err != nil {
		return err
	}
	return r.outputs.WriteScalar(ctx, name, grid, func() (output.Values, error) { return values, nil })
}

// SaveMap is [SaveLines] for a map.
func SaveMap(ctx context.Context, spec Spec, m *flow.Map) error {
	if spec.Keep != nil {
		return usage.Errorf("-keep is for lines, and this is a map")
	}
	r, err := newSaver(ctx, spec, output.Map, m != nil)
	if err != nil {
		return err
	}
	if err := cmp.Or(m.Validate(), r.checkColor(mapvalue.Names(m))); err != nil {
		return err
	}
	if err := r.sliceSaved(m.Grid, m.Backdrop); err != nil {
		return err
	}
	return markUsage(r.outputs.WriteMap(ctx, m.Grid, func() (*flow.Map, error) { return m, nil }))
}

func newSaver(ctx context.Context, spec Spec, kind output.Kind, hasResults bool) (r *runner, err error) {
	r, spec.Command = &runner{}, "merge"
	if r.spec, err = spec.checked(); err != nil {
		return nil, err
	}
	if !hasResults || spec.Outputs == nil || spec.Inputs != nil || spec.Stats != "" {
		return nil, usage.Errorf("saving takes results and at least one file to write, but no inputs and no -stats")
	}
	if err := r.parseOutputs(); err != nil {
		return nil, err
	}
	return r, markUsage(r.planOutputs(ctx, kind))
}
