package job

import (
	"context"
	"fmt"
	"math"
	"path/filepath"

	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

func (r *runner) probe(ctx context.Context) error {
	if err := r.io.expect("Samples"); err != nil {
		return err
	}
	for _, path := range r.outputs.Paths {
		if filepath.Ext(path) != "" && !output.HasExtension(path, ".csv") {
			return usage.BadValue("o", path, fmt.Errorf("%w; probe writes .csv", writer.ErrUnknownFormat))
		}
	}
	if err := r.open(ctx, output.Plain); err != nil {
		return err
	}
	if err := r.start(ctx, false); err != nil {
		return err
	}
	r.outcome.probed = &Tally{}
	return r.outputs.WriteSamples(ctx, func(write func([]trace.Sample) error) (err error) {
		r.outcome.summary, err = r.tracer.Probe(ctx, r.seeds, r.tracing.options, func(samples []trace.Sample) error {
			r.outcome.probed.add(samples)
			if err := write(samples); err != nil || r.io.Samples == nil {
				return err
			}
			return r.io.Samples(samples)
		})
		return err
	})
}

func (t *Tally) add(samples []trace.Sample) {
	t.Count += int64(len(samples))
	for _, sample := range samples {
		if math.IsNaN(sample.Vector.X) {
			t.Missing++
		}
	}
}
