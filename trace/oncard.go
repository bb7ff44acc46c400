package trace

import (
	"context"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
)

// This file serves callers whose fields come from a GPU's memory, or whose results are to stay there.

// onCard returns a source, if its vectors are on the GPU that the tracer may use.
func (t *Tracer) onCard(src flow.Source) *card.Field {
	if field, ok := src.(*card.Field); ok && t.config.Backend != CPU && field.GPU.Number == t.config.Device {
		return field
	}
	return nil
}

// offerToKeep has the points of whole lines go straight into points, which may be nil, if the host has no use for them.
func (c *call) offerToKeep(points *card.Points) {
	o := &c.options
	if points == nil || c.onGPU == nil || points.GPU.Number != c.tracer.config.Device ||
		o.Last || c.plan.Schema.HasSteps() || o.Check == CheckAll || o.Counted != nil || c.attributes.Scalars != nil {
		return
	}
	c.kept, c.out.seedsOnly = points, true
	o.Counted = func(count int64) { points.Expect(count, c.attributes.Columns(), c.attributes.Stride) }
}

// keepOnCard traces a batch for its points. Only those of the seeds come to the host, to be restored.
func (c *call) keepOnCard(ctx context.Context, batch *seed.Batch, layout *engine.Layout, hand handFunc) error {
	job, halves := c.attributes.Recording(), c.plan.Job.Halves()
	keep := func(delivery engine.Delivery, records cuda.Pointer) error {
		part := card.Part{Records: records, Points: delivery.Points()}
		for line := delivery.From; line < delivery.To; line += halves {
			place := layout.Places[line] - delivery.First
			part.Seeds = append(part.Seeds, place)
			part.Starts = append(part.Starts, place-c.out.before(line/halves))
		}
		start := time.Now()
		seeds, err := c.kept.SeedRecords(ctx, part)
		if c.meters.Download.Since(start); err != nil {
			return err
		}
		lines := c.out.assembleSeeds(batch, delivery, seeds)
		points := hostmem.Bytes(lines.Points.F32)
		if lines.Schema.Wide {
			points = hostmem.Bytes(lines.Points.F64)
		}
		start = time.Now()
		err = c.kept.Append(ctx, part, points)
		if c.meters.Assemble.Since(start); err != nil {
			return err
		}
		return hand(lines, false)
	}
	return c.onGPU.RecordOnCard(ctx, job, engine.Batch{Seeds: &batch.Seeds}, layout, keep)
}

// assembleSeeds builds the batch of a delivery's lines from the record of each one's seed.
func (a *assembler) assembleSeeds(batch *seed.Batch, delivery engine.Delivery, records []uint32) *flow.Lines {
	defer a.timer.Since(time.Now())
	first, count := delivery.From/a.job.Halves(), len(records)/a.attributes.Stride
	out := a.begin(count, count)
	a.copyEnds(out, first)
	for line := range out.Offsets {
		out.Offsets[line] = int64(line)
	}
	a.attributes.Spread(out, 0, records)
	a.tally.points += delivery.Points() - int64(count)
	return a.finish(batch, first, func(int, int) {})
}
