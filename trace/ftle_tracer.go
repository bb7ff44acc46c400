package trace

import (
	"context"
	"fmt"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/lattice"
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
	return t.ftle(ctx, dims, nil, options)
}

// FTLEWithin is [Tracer.FTLE] on a lattice that runs from one corner of a box to the opposite one, in the world's
// coordinates. One node along an axis gives a slice through the middle of the box.
func (t *Tracer) FTLEWithin(
	ctx context.Context, dims [3]int, corner, opposite r3.Vector, options Options,
) (*FTLE, *Summary, error) {
	return t.ftle(ctx, dims, &lattice.Box{corner, opposite}, options)
}

func (t *Tracer) ftle(ctx context.Context, dims [3]int, box *lattice.Box, options Options) (*FTLE, *Summary, error) {
	if !t.made() {
		return nil, nil, errNotMade
	}
	if options.Shard.Count > 1 {
		return nil, nil, badoption.Errorf("a shard lacks the neighbours that an FTLE needs; " +
			"add the lines of all shards to one FTLEJob")
	}
	job, err := newFTLEJob(t.header, dims, box, options)
	if err != nil {
		return nil, nil, err
	}
	job.threads = t.config.Threads
	result, summary, err := reduce[FTLE](ctx, t, job)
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
