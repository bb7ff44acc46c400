package trace

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A route takes batches of seeds through the field: direct where it is held whole, and sweep where it passes through memory.
type route interface {
	// ends traces the seeds of a job, and passes their lines to each in pieces, with the rows of their ends.
	ends(ctx context.Context, job *step.Job, seeds *step.Seeds, each func(first int, lines []step.Line, rows rowMaker) error) error
	// points then passes the points of each delivery to each: bare, or as rows.
	points(ctx context.Context, seeds *step.Seeds, layout *engine.Layout, each func(delivery engine.Delivery, bare []byte, rows rowMaker) error) error
	close()
}

// traceBatch traces a batch for its ends. For whole lines those tell where each point goes, before any is made.
func (c *call) traceBatch(ctx context.Context, batch *seedBatch, each func(*flow.Lines) error) error {
	hand := func(lines *flow.Lines, err error) error {
		if err != nil {
			return err
		}
		return deliver(c, each, lines)
	}
	if batch.Count == 0 {
		return hand(c.assembleEnds(ctx, batch, 0, nil, storedRows(nil)))
	}
	if err := c.weigh(ctx, batch); err != nil {
		return err
	}
	if c.options.Last {
		return c.route.ends(ctx, c.job, &batch.Seeds, func(first int, lines []step.Line, rows rowMaker) error {
			return hand(c.assembleEnds(ctx, batch, first, lines, rows))
		})
	}
	halves := c.job.Halves()
	c.out.ends = resized(c.out.ends, batch.Count)
	err := c.route.ends(ctx, c.job, &batch.Seeds, func(first int, lines []step.Line, _ rowMaker) error {
		parallel.Each(c.tracer.config.Threads, len(lines)/halves, seedsPerTask, func(from, to int) {
			c.setEnds(c.out.ends[first/halves:][from:to], lines[from*halves:])
		})
		return nil
	})
	if err != nil {
		return err
	}
	return c.route.points(ctx, &batch.Seeds, c.layOut(), func(delivery engine.Delivery, bare []byte, rows rowMaker) error {
		return hand(c.assembleDelivery(ctx, batch, delivery, bare, rows))
	})
}

// recording returns the job as it is now, set to keep points.
func (c *call) recording() *step.Job {
	job := *c.job
	job.Features |= c.keeps()
	return &job
}

// renderedRows is the rowMaker for states in a part of the field that is in memory.
func (c *call) renderedRows(ctx context.Context, held *volume.HostView, stateAt func(point int) step.State) rowMaker {
	return func() (func(int, []float64), func() error) {
		r, state := c.newRenderer(ctx, held), new(step.State)
		return func(point int, row []float64) {
			*state = stateAt(point)
			r.render(state, row)
		}, func() error { return r.err }
	}
}

func (c *call) tapeRows(ctx context.Context, held *volume.HostView, tape []byte) rowMaker {
	states := hostmem.View[step.State](tape)
	return c.renderedRows(ctx, held, func(point int) step.State { return states[point] })
}

// direct is the route through a steady field that is held whole.
type direct struct {
	*call
	held *volume.HostView
}

func (d *direct) ends(ctx context.Context, job *step.Job, seeds *step.Seeds, each func(int, []step.Line, rowMaker) error) error {
	return d.engine.Trace(ctx, job, engine.Batch{Seeds: seeds}, func(first int, lines []step.Line) error {
		return each(first, lines, d.renderedRows(ctx, d.held, func(i int) step.State { return job.StateOf(&lines[i]) }))
	})
}

func (d *direct) points(ctx context.Context, seeds *step.Seeds, layout *engine.Layout, each func(engine.Delivery, []byte, rowMaker) error) error {
	return d.engine.Record(ctx, d.recording(), engine.Batch{Seeds: seeds}, layout, func(delivery engine.Delivery, tape []byte) error {
		return each(delivery, tape, d.tapeRows(ctx, d.held, tape))
	})
}

func (d *direct) close() {}
