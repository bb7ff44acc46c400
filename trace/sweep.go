package trace

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
	"github.com/flowtrace/flowtrace/trace/internal/budget"
	"github.com/flowtrace/flowtrace/trace/internal/doubt"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
	"github.com/flowtrace/flowtrace/trace/internal/spill"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// sweep is the route through a field that passes through memory, as bricks or as snapshots. The lines of a batch
// wait on the host. Their points are made while their part of the field is there, and wait in a spill.
type sweep struct {
	plan       *plan.Plan
	attributes *attribute.Set
	doubts     *doubt.Counter
	budget     *budget.Budget
	engine     engine.Engine
	threads    int
	// ended counts the lines that have, for progress.
	ended *atomic.Int64

	pager volume.Pager
	spill *spill.Spill

	// These belong to the batch in hand. active is the job that it runs: the call's, or the one that weighs seeds.
	active   *step.Job
	origin   *step.Seeds
	lines    []step.Line
	payloads []step.Payload
	// endRecords has one for each line, if only ends are kept, and they are not bare.
	endRecords []uint32

	// These are buffers.
	chunk    engine.Batch
	pieces   []spill.Piece
	segments engine.Layout
	delivery []uint32
}

func (c *call) makeSweep(ctx context.Context) (err error) {
	s := &sweep{
		plan: c.plan, attributes: c.attributes, doubts: c.doubts, budget: c.budget, engine: c.engine,
		threads: c.tracer.config.Threads, ended: &c.swept, pager: volume.NewSeries(&c.needs, c.budget.Snapshots),
	}
	if c.budget.Bricks {
		limit := [3]int{math.MaxInt32, math.MaxInt32, math.MaxInt32}
		if c.needs.Device != nil {
			limit = c.needs.Device.TextureLimit()
		}
		job, cells := c.plan.Job, tuning.From(ctx).BrickCells
		bricking := volume.NewBricking(job, c.budget.CacheNodes(), c.plan.Reach, cells, limit)
		if s.pager, err = volume.NewCache(ctx, &c.needs, job, bricking); err != nil {
			return err
		}
	}
	c.route = s
	s.spill, err = spill.New(c.tracer.config.TempDir, c.budget.SpillBytes, 4*int64(c.attributes.Stride))
	if err != nil {
		return err
	}
	return c.compile()()
}

func (s *sweep) close() {
	s.pager.Close()
	s.spill.Reset()
}

func (s *sweep) keepsEnds() bool {
	return s.plan.Options.Last && !s.attributes.Bare() && !s.active.Uses(step.Probing)
}

func (s *sweep) keepsLines() bool { return !s.plan.Options.Last && !s.active.Uses(step.Probing) }

func (s *sweep) ends(ctx context.Context, job *step.Job, seeds *step.Seeds, each endsFunc) (err error) {
	s.active, s.origin = job, seeds
	s.spill.Reset()
	if s.lines, err = hostmem.Grow(s.lines, seeds.Count*int64(job.Halves())); err != nil {
		return err
	}
	if s.payloads, err = engine.PayloadsFor(job, s.payloads, len(s.lines)); err != nil {
		return err
	}
	if clear(s.payloads); s.keepsEnds() {
		s.endRecords = hostmem.Resized(s.endRecords, len(s.lines)*s.attributes.Stride)
	}
	if err := s.begin(ctx); err != nil {
		return err
	}
	if err := volume.Sweep(ctx, s.pager, job, s.plan.Start, s.plan.Header.Times, s.lines, s.advance); err != nil {
		return err
	}
	return engine.Pieces(s.lines, s.payloads, func(piece engine.Piece) error {
		return each(ended{piece, s.endRecords[min(piece.First*s.attributes.Stride, len(s.endRecords)):]})
	})
}

// begin starts the lines. Those that can run wait for the field, and the others are complete.
func (s *sweep) begin(ctx context.Context) error {
	defer s.attributes.Timer.Since(time.Now())
	err := parallel.For(ctx, s.threads, len(s.lines), seedsPerTask, func(from, to int) error {
		for i := from; i < to; i++ {
			if s.lines[i] = s.active.Start(s.origin, i); s.lines[i].State.Stop == step.Running {
				s.lines[i].State.Stop = step.Waiting
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	evaluator, record := s.attributes.NewEvaluator(ctx, nil), make([]uint32, s.attributes.Stride)
	for i := range s.lines {
		line := &s.lines[i]
		if line.State.Stop == step.Waiting {
			continue
		}
		evaluator.Record(line, record)
		s.ended.Add(1)
		if s.keepsEnds() {
			copy(s.endRecords[i*len(record):], record)
		} else if s.keepsLines() && s.active.Writes(line) {
			piece := spill.Piece{Line: int64(i), Offset: int64(s.active.SignedSlot(line)), Count: 1}
			if err := s.spill.Add(piece, hostmem.Bytes(record)); err != nil {
				return err
			}
		}
	}
	return nil
}

// advance implements volume.Advance.
func (s *sweep) advance(ctx context.Context, view *volume.HostView, numbers []int32) error {
	for part := range slices.Chunk(numbers, s.budget.ChunkLines) {
		batch := s.resume(part)
		err := s.engine.Trace(ctx, s.active, batch, func(piece engine.Piece) error {
			own := part[piece.First:]
			for i := range piece.Payloads {
				s.payloads[own[i]] = piece.Payloads[i]
			}
			return cmp.Or(s.store(ctx, view, own, piece.Lines), s.doubts.Add(ctx, s.active, view, piece.Lines))
		})
		if err == nil && s.keepsLines() {
			err = s.record(ctx, view, batch)
		}
		if err != nil {
			return err
		}
	}
	return s.plan.Inspect(ctx, view, nil)
}

// resume returns the batch of some lines that wait.
func (s *sweep) resume(numbers []int32) engine.Batch {
	batch := &s.chunk
	batch.Lines, batch.Numbers, batch.Origin = hostmem.Resized(batch.Lines, len(numbers)), numbers, s.origin
	batch.Payloads = hostmem.Resized(batch.Payloads, min(len(numbers), len(s.payloads)))
	parallel.Each(s.threads, len(numbers), seedsPerTask, func(from, to int) {
		for i := from; i < to; i++ {
			batch.Lines[i] = s.lines[numbers[i]]
			if batch.Lines[i].State.Stop, batch.Lines[i].Brick = step.Running, 0; len(s.payloads) > 0 {
				batch.Payloads[i] = s.payloads[numbers[i]]
			}
		}
	})
	return *batch
}

// store keeps traced lines, and makes the records of those that have ended while the field is there.
func (s *sweep) store(ctx context.Context, view *volume.HostView, numbers []int32, lines []step.Line) error {
	return s.attributes.Each(ctx, view, s.threads, len(lines), func(evaluator *attribute.Evaluator, from, to int) {
		if s.keepsEnds() {
			evaluator.Expect(lines[from:to], evaluator.Samples)
		}
		var ended int64
		for i := from; i < to; i++ {
			if s.lines[numbers[i]] = lines[i]; lines[i].State.Stop == step.Waiting {
				continue
			}
			if ended++; s.keepsEnds() {
				evaluator.Record(&lines[i], s.endRecords[int(numbers[i])*s.attributes.Stride:])
			}
		}
		s.ended.Add(ended)
	})
}

// record traces a chunk again for the points that its lines have just passed, and spills them.
func (s *sweep) record(ctx context.Context, view *volume.HostView, batch engine.Batch) error {
	job, layout := s.attributes.Recording(), &s.segments
	layout.Places, layout.Slots, layout.Deliveries = layout.Places[:0], layout.Slots[:0], layout.Deliveries[:0]
	s.pieces, layout.Stride = s.pieces[:0], int64(s.attributes.Stride)
	most := s.budget.DeliveryPoints()
	for i, number := range batch.Numbers {
		first, last := job.Slot(&batch.Lines[i]), job.Slot(&s.lines[number])
		if !job.Writes(&batch.Lines[i]) {
			first++
		}
		piece := spill.Piece{Line: int64(number), Offset: first, Count: last - first + 1}
		if batch.Lines[i].Sign() < 0 {
			piece.Offset = -last
		}
		layout.Places = append(layout.Places, addToDeliveries(layout, 1, piece.Count, most)-piece.Offset)
		layout.Slots, s.pieces = append(layout.Slots, int32(last)), append(s.pieces, piece)
	}
	return s.engine.Record(ctx, job, batch, layout, func(delivery engine.Delivery, records []uint32) error {
		return s.keep(ctx, view, s.pieces[delivery.From:delivery.To], records)
	})
}

// keep completes the records of some pieces, and spills them.
func (s *sweep) keep(ctx context.Context, view *volume.HostView, pieces []spill.Piece, records []uint32) error {
	if err := s.attributes.AddScalars(ctx, view, s.threads, records); err != nil {
		return err
	}
	defer s.attributes.Timer.Since(time.Now())
	evaluator, stride := s.attributes.NewEvaluator(ctx, view), int64(s.attributes.Stride)
	for _, piece := range pieces {
		// A line can end just inside a brick that is absent, where only the host can sample.
		line := &s.lines[piece.Line]
		if s.budget.Bricks && line.State.Stop != step.Waiting && piece.Count > 0 && !s.attributes.Bare() {
			evaluator.Record(line, records[(int64(s.active.SignedSlot(line))-piece.Offset)*stride:])
		}
		if err := s.spill.Add(piece, hostmem.Bytes(records[:piece.Count*stride])); err != nil {
			return err
		}
		records = records[piece.Count*stride:]
	}
	return evaluator.Err()
}

func (s *sweep) points(ctx context.Context, _ *step.Seeds, layout *engine.Layout, each pointsFunc) (err error) {
	stride, most := layout.Stride, s.budget.DeliveryPoints()
	for _, delivery := range layout.Deliveries {
		room := max(delivery.Points(), min(most, layout.Deliveries[len(layout.Deliveries)-1].End))
		if s.delivery, err = hostmem.Grow(s.delivery, room*stride); err != nil {
			return err
		}
		records, start := s.delivery[:delivery.Points()*stride], time.Now()
		err := s.spill.Collect(ctx, int64(delivery.To), func(piece spill.Piece) []byte {
			first := layout.Places[piece.Line] - delivery.First + piece.Offset
			return hostmem.Bytes(records[first*stride:][:piece.Count*stride])
		})
		if s.attributes.Timer.Since(start); err == nil {
			err = each(delivery, records, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
