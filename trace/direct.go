package trace

import (
	"context"
	"errors"
	"fmt"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
	"github.com/flowtrace/flowtrace/trace/internal/doubt"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// direct is the route through a steady field that is held whole.
//
// Whole lines are traced once to count their points, and again into place. Where there is room for the longest
// that they could be, the CPU keeps their points the first time, and so does a GPU those of a section.
type direct struct {
	engine     engine.Engine
	attributes *attribute.Set
	doubts     *doubt.Counter
	view       *volume.HostView
	threads    int
	keepsEnds  bool
	// row is set if the host needs no more of a line.
	row *step.Row
	// room is the words that a batch may reserve.
	room int64
	// integrands is the second layer, if the job has one.
	integrands volume.Layer

	// records has those of some ends, or the reserved tape. places is empty unless the batch in hand is on that.
	records []uint32
	places  []int64
}

func (c *call) makeDirect(ctx context.Context) error {
	compiled := c.compile()
	view, err := c.resident.Bind(ctx, &c.needs, c.plan.Job)
	d := &direct{
		engine: c.engine, attributes: c.attributes, doubts: c.doubts, view: view, threads: c.tracer.config.Threads,
		keepsEnds: c.options.Last && !c.attributes.Bare(), room: c.budget.ReservedBytes / 4, row: c.soleRow(),
	}
	if c.route, d.integrands.Time = d, c.plan.Start; err == nil {
		err = d.integrands.BindIntegrands(ctx, &c.needs, c.plan.Job)
	}
	if err = errors.Join(err, compiled()); err != nil {
		return err
	}
	return c.plan.Inspect(ctx, view, &c.resident.Layer)
}

// soleRow returns the row of whole lines if a call needs nothing else of them, and otherwise nil.
func (c *call) soleRow() *step.Row {
	if c.budget.Sweeps() || c.plan.Schema.Weighted || !c.attributes.RowSuffices() || c.doubts.NeedsLines(c.plan.Job) {
		return nil
	}
	return &c.attributes.Row
}

func (d *direct) ends(ctx context.Context, job *step.Job, seeds *step.Seeds, each endsFunc) error {
	batch, stride := engine.Batch{Seeds: seeds}, d.attributes.Stride
	if words := d.reserve(job, seeds); words > 0 {
		var err error
		if d.records, err = hostmem.Grow(d.records, words); err != nil {
			return fmt.Errorf("keeping whole lines: %w", err)
		}
		batch.Tape, batch.Places = &step.Tape{Words: d.records, Stride: int64(stride)}, d.places
		deposits := job.Features & step.Deposits
		job = d.attributes.Recording()
		job.Features |= deposits
	}
	if !job.Uses(step.Probing) {
		batch.Row = d.row
	}
	return d.engine.Trace(ctx, job, batch, func(piece engine.Piece) error {
		lines := piece.Lines
		err := d.doubts.Add(ctx, job, d.view, lines)
		if err == nil && d.keepsEnds && !job.Uses(step.Probing) {
			d.records = hostmem.Resized(d.records, len(lines)*stride)
			err = d.attributes.Each(ctx, d.view, d.threads, len(lines), func(e *attribute.Evaluator, from, to int) {
				e.Expect(lines[from:to], e.Samples)
				for i := from; i < to; i++ {
					e.Record(&lines[i], d.records[i*stride:])
				}
			})
		}
		if err != nil {
			return err
		}
		return each(ended{piece, d.records})
	})
}

// reserve gives each line a place with room for all its points, and returns the words in all, or 0 if they do not fit.
func (d *direct) reserve(job *step.Job, seeds *step.Seeds) (words int64) {
	d.places = d.places[:0]
	if job.Uses(step.Probing) || d.room == 0 {
		return 0
	}
	var slots int64
	for seed := range int(seeds.Count) {
		first := seed * job.Halves()
		if job.Direction != flow.Forward {
			slots += job.MostSlots(seeds, first)
		}
		for range job.Halves() {
			d.places = append(d.places, slots)
		}
		if slots++; job.Direction != flow.Backward {
			slots += job.MostSlots(seeds, first+job.Halves()-1)
		}
		if words = slots * int64(d.attributes.Stride); words > d.room {
			d.places = d.places[:0]
			return 0
		}
	}
	return words
}

func (d *direct) points(ctx context.Context, seeds *step.Seeds, layout *engine.Layout, each pointsFunc) error {
	if len(d.places) > 0 {
		for _, delivery := range layout.Deliveries {
			if err := each(delivery, d.records, d.places); err != nil {
				return err
			}
		}
		return nil
	}
	job, batch := d.attributes.Recording(), engine.Batch{Seeds: seeds}
	return d.engine.Record(ctx, job, batch, layout, func(delivery engine.Delivery, records []uint32) error {
		if err := d.attributes.AddScalars(ctx, d.view, d.threads, records); err != nil {
			return err
		}
		return each(delivery, records, nil)
	})
}

func (d *direct) close() { d.integrands.Close() }
