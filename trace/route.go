package trace

import (
	"context"
	"fmt"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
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

// An ended is a piece of a batch's lines.
type ended struct {
	engine.Piece
	// records has those of the ends, where only they are kept, and they are not bare.
	records []uint32
}

type endsFunc func(ended) error

// A pointsFunc takes the records of a delivery. They follow each other,
// unless places says where the seed of each of the batch's lines lies among them.
type pointsFunc func(delivery engine.Delivery, records []uint32, places []int64) error

// countAhead serves Options.Counted for ends, and for several batches of whole lines
// where a GPU traces them far faster than they can be delivered.
func (c *call) countAhead(ctx context.Context) error {
	switch {
	case c.options.Counted == nil:
		return nil
	case c.options.Last:
		c.options.Counted(c.seeds.Count * int64(c.plan.Job.Halves()))
		return nil
	case c.needs.Device == nil || c.budget.Sweeps() || c.seeds.Count <= c.budget.BatchSeeds ||
		c.options.Section != nil || c.options.Density:
		return nil
	}
	job, points, unchecked := c.plan.Job, c.seeds.Count, c.engine
	if check, ok := unchecked.(*engine.Checked); ok {
		unchecked = check.Engine // the lines are checked when they are traced again, and the count by confirmCount
	}
	err := c.eachBatch(ctx, func(batch *seed.Batch) error {
		defer c.meters.Finished.Store(0) // this is no part of the progress
		count := func(piece engine.Piece) error {
			for i := range piece.Lines {
				points += job.Slot(&piece.Lines[i])
			}
			return nil
		}
		return unchecked.Trace(ctx, job, engine.Batch{Seeds: &batch.Seeds}, count)
	})
	if err == nil {
		c.counted = points
		c.options.Counted(points)
	}
	return err
}

// confirmCount compares the count of countAhead, if it traced for one, with the points that were delivered.
func (c *call) confirmCount() error {
	if c.counted != 0 && c.counted != c.tally.points {
		return fmt.Errorf("the GPU counted %d points, and then made %d from the same seeds", c.counted, c.tally.points)
	}
	return nil
}

// traceBatch traces a batch for its ends. For whole lines those tell where each point goes.
func (c *call) traceBatch(ctx context.Context, batch *seed.Batch, hand handFunc) error {
	if batch.Count == 0 {
		return hand(c.out.assembleEnds(batch, ended{}), false)
	}
	if err := c.weighSeeds(ctx, batch); err != nil {
		return err
	}
	c.shareWeights(batch)
	job := c.plan.Job
	if c.options.Last {
		return c.route.ends(ctx, job, &batch.Seeds, func(piece ended) error {
			return hand(c.out.assembleEnds(batch, piece), false)
		})
	}
	if err := c.route.ends(ctx, job, &batch.Seeds, c.out.collectEnds(batch)); err != nil {
		return err
	}
	most := c.budget.DeliveryPoints()
	if c.kept != nil {
		most = c.budget.TapeBytes / int64(4*c.attributes.Stride)
	}
	layout := c.out.layOut(most, c.tracer.config.Memory > 0)
	if c.options.Counted != nil && batch.Count == c.seeds.Count {
		c.options.Counted(layout.Deliveries[len(layout.Deliveries)-1].End)
	}
	if c.kept != nil {
		return c.keepOnCard(ctx, batch, layout, hand)
	}
	each := func(part engine.Delivery, records []uint32, places []int64) error {
		return hand(c.out.assembleLines(batch, part, records, places))
	}
	return c.route.points(ctx, &batch.Seeds, layout, each)
}
