package trace

import (
	"context"
	"errors"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
	"github.com/flowtrace/flowtrace/trace/internal/doubt"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A route takes batches of seeds through the field: direct where it is held whole, and sweep where it passes
// through memory.
type route interface {
	// ends traces the seeds of a job.
	ends(ctx context.Context, job *step.Job, seeds *step.Seeds, each endsFunc) error
	// points then gives the points of each delivery.
	points(ctx context.Context, seeds *step.Seeds, layout *engine.Layout, each pointsFunc) error
	close()
}

// An endsFunc takes a piece of a batch's lines, of which the first has this number, with the rows of their ends.
type endsFunc func(first int, lines []step.Line, rows rowMaker) error

// A pointsFunc takes the points of a delivery: bare, or as rows.
type pointsFunc func(delivery engine.Delivery, bare []byte, rows rowMaker) error

// traceBatch traces a batch for its ends. For whole lines those tell where each point goes, before any is made.
func (c *call) traceBatch(ctx context.Context, batch *seed.Batch, each func(*flow.Lines) error) error {
	hand := func(lines *flow.Lines, err error) error {
		if err != nil {
			return err
		}
		return deliver(c, each, lines)
	}
	if batch.Count == 0 {
		return hand(c.out.assembleEnds(ctx, batch, 0, nil, storedRows(nil)))
	}
	if err := c.weighSeeds(ctx, batch); err != nil {
		return err
	}
	job := c.plan.Job
	if c.options.Last {
		return c.route.ends(ctx, job, &batch.Seeds, func(first int, lines []step.Line, rows rowMaker) error {
			return hand(c.out.assembleEnds(ctx, batch, first, lines, rows))
		})
	}
	if err := c.route.ends(ctx, job, &batch.Seeds, c.out.collectEnds(batch)); err != nil {
		return err
	}
	layout := c.out.layOut(deliveryPoints(c.budget, c.attributes), c.tracer.config.Memory > 0)
	return c.route.points(ctx, &batch.Seeds, layout, func(delivery engine.Delivery, bare []byte, rows rowMaker) error {
		return hand(c.out.assembleLines(ctx, batch, delivery, bare, rows))
	})
}

// direct is the route through a steady field that is held whole.
type direct struct {
	engine     engine.Engine
	attributes *attribute.Set
	doubts     *doubt.Counter
	view       *volume.HostView
}

func (c *call) makeDirect(ctx context.Context) error {
	compiled := parallel.Go(c.compile)
	view, err := c.resident.Bind(ctx, &c.needs, c.plan.Job)
	c.route = &direct{engine: c.engine, attributes: c.attributes, doubts: c.doubts, view: view}
	if err = errors.Join(err, compiled()); err == nil {
		c.plan.Inspect()
	}
	return err
}

func (d *direct) ends(ctx context.Context, job *step.Job, seeds *step.Seeds, each endsFunc) error {
	return d.engine.Trace(ctx, job, engine.Batch{Seeds: seeds}, func(first int, lines []step.Line) error {
		if err := d.doubts.Add(ctx, job, d.view, lines); err != nil {
			return err
		}
		endOf := func(i int) step.State { return job.StateOf(&lines[i]) }
		return each(first, lines, evaluatedRows(ctx, d.attributes, d.view, endOf))
	})
}

func (d *direct) points(ctx context.Context, seeds *step.Seeds, layout *engine.Layout, each pointsFunc) error {
	job, batch := d.attributes.Recording(), engine.Batch{Seeds: seeds}
	return d.engine.Record(ctx, job, batch, layout, func(delivery engine.Delivery, tape []byte) error {
		return each(delivery, tape, tapeRows(ctx, d.attributes, d.view, tape))
	})
}

func (d *direct) close() {}
