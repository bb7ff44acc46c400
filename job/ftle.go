package job

import (
	"context"
	"errors"
	"reflect"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/trace"
)

func (r *runner) ftle(ctx context.Context) (err error) {
	lattice := parsed(&err, "grid", r.spec.Grid, grammar.Grid)
	switch {
	case err != nil:
		return err
	case r.tracing.options.Steps == trace.NoSteps:
		return usage.BadValue("steps", "0", errors.New("an FTLE needs at least one step"))
	case r.spec.MaxTime == "":
		return usage.Errorf("ftle needs -max-time, the time over which to follow the flow")
	}
	if err := r.openToReduce(ctx, output.Scalar, "FTLE", "the exponents"); err != nil {
		return err
	}
	header := r.volume.Header()
	plan, err := planFTLE(header, lattice, r.tracing.options)
	if err != nil {
		return err
	}
	if err := r.sliceNodes(new(plan.Grid()), header.Units); err != nil {
		return err
	}
	r.seeds = plan.Seeds()
	options := withDefaults(plan.Options(), header)
	if !r.sharded() {
		return r.saveFTLE(ctx, plan, r.lineTracer(ctx, options))
	}
	note := shardNote{
		FTLE: &ftleNote{Grid: lattice.Dims, Box: lattice.Box, Time: options.MaxTime, Periodic: options.Periodic},
	}
	if lattice.Box != nil {
		note.FTLE, note.BoxedFTLE = nil, note.FTLE
	} else if reflect.DeepEqual(plan.Grid(), header.Grid) {
		note.FTLE.Grid = [3]int{} // the default, spelled out
	}
	return r.traceLines(ctx, options, options.Normalization, note)
}

func planFTLE(header flow.Header, lattice grammar.Lattice, options trace.Options) (*trace.FTLEJob, error) {
	if box := lattice.Box; box != nil {
		return trace.NewFTLEJobWithin(header, lattice.Dims, box[0], box[1], options)
	}
	return trace.NewFTLEJob(header, lattice.Dims, options)
}

// mergeFTLE makes the exponents from the lines of shards, which were traced in this field.
func (r *runner) mergeFTLE(ctx context.Context, note *ftleNote, field *flow.Schema, lines lineMaker) error {
	if err := r.mergesInto("FTLE", "an FTLE"); err != nil {
		return err
	}
	plan, err := planFTLE(flow.Header{Grid: field.Grid}, grammar.Lattice{Dims: note.Grid, Box: note.Box},
		trace.Options{MaxTime: note.Time, Periodic: note.Periodic})
	if err != nil {
		return err
	}
	if err := r.sliceNodes(new(plan.Grid()), field.Units); err != nil {
		return err
	}
	return r.saveFTLE(ctx, plan, lines)
}

// saveFTLE gives plan its lines, and takes the exponents to the outputs and to the caller.
func (r *runner) saveFTLE(ctx context.Context, plan *trace.FTLEJob, lines lineMaker) error {
	return reduce(r, plan, lines, r.io.FTLE, func(compute func() (*trace.FTLE, error)) error {
		return r.outputs.WriteScalar(ctx, "ftle", plan.Grid(), func() (output.Values, error) {
			result, err := compute()
			if err != nil {
				return output.Values{}, err
			}
			r.outcome.ftle = &Tally{int64(len(result.Values)), result.Missing}
			return output.Values{Numbers: result.Values, Backdrop: result.Backdrop}, nil
		})
	})
}
