package trace

import (
	"context"
	"fmt"

	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// FTLE returns the finite-time Lyapunov exponents over the time options.MaxTime, forward or backward.
// It follows the true velocity, held steady unless options.Pathlines is set; the series must then last the whole time.
//
// Zero dims mean the field's own nodes. Other dims give an even lattice over the domain, faces included.
// On a curvilinear grid that is a Cartesian box round the domain, and on a map a lon/lat one.
// One node along an axis gives a slice through the middle of the three-dimensional result.
//
// There is no step limit unless options.Steps sets one, and a line that reaches it is an error.
// Options that only shape the output are ignored. To trace in shards, use an [FTLEJob].
func (t *Tracer) FTLE(ctx context.Context, dims [3]int, options Options) (*FTLE, *Summary, error) {
	if !t.made() {
		return nil, nil, errNotMade
	}
	if options.Shard.Count > 1 {
		return nil, nil, badoption.Errorf("a shard lacks the neighbours that an FTLE needs; " +
			"add the lines of all shards to one FTLEJob")
	}
	job, err := NewFTLEJob(t.header, dims, options)
	if err != nil {
		return nil, nil, err
	}
	job.threads = t.config.Threads
	summary, err := t.Trace(ctx, job.Seeds(), job.Options(), job.Add)
	if err != nil {
		return nil, nil, err
	}
	result, err := job.Result()
	if err != nil {
		return nil, nil, err
	}
	if result.Missing > 0 {
		summary.Warnings = append(summary.Warnings, fmt.Sprintf(
			"%d of %d nodes have no FTLE, since their lines or their neighbours' did not last the whole time, "+
				"or their neighbours coincide, as on a pole",
			result.Missing, len(result.Values)))
	}
	return result, summary, nil
}
