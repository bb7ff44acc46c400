package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"time"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// Record implements Engine. It compares each delivery while the engine makes the next.
func (c *Checked) Record(ctx context.Context, job *step.Job, batch Batch, layout *Layout, deliver PointsFunc) error {
	numbers := c.sample(job, batch)
	ctx, cancel := context.WithCancel(ctx)
	ahead, wait := c.traceAhead(ctx, job, batch, numbers)
	defer func() { cancel(); _ = wait() }()
	return c.Engine.Record(ctx, job, batch, layout, func(delivery Delivery, records []uint32) error {
		if err := wait(); err != nil {
			return err
		}
		from, to := sort.SearchInts(numbers, delivery.From), sort.SearchInts(numbers, delivery.To)
		tape := &step.Tape{Words: records, Stride: layout.Stride}
		place := func(number int) int64 { return layout.Places[number] - delivery.First }
		err := c.compareTape(ctx, job, batch, numbers[from:to], ahead[min(from, len(ahead)):], tape, place)
		if err != nil {
			return err
		}
		return deliver(delivery, records)
	})
}

// compareTape compares the points of some lines. known has those of the first ones, where they were traced ahead.
func (c *Checked) compareTape(
	ctx context.Context, job *step.Job, batch Batch, numbers []int, known []*keptPoints,
	tape *step.Tape, place func(number int) int64,
) error {
	defer c.Meters.Check.Since(time.Now())
	failures := make([]error, len(numbers)) // so that the same line is named at every run
	err := parallel.For(ctx, c.Threads, len(numbers), 1, func(i, _ int) error {
		line := batch.traced(job, numbers[i])
		compare := func(at mark, want []uint32) error {
			slot := place(numbers[i]) + int64(at.slot)
			if got := tape.Words[slot*tape.Stride:][:len(want)]; !slices.Equal(got, want) {
				return mismatch(job, batch, numbers[i], &line.Line, at.steps, decode(job, got), decode(job, want))
			}
			return nil
		}
		if i < len(known) && known[i] != nil {
			failures[i] = known[i].each(compare)
		} else {
			failures[i] = c.follow(ctx, job, line, compare)
		}
		return nil
	})
	return cmp.Or(cmp.Or(failures...), err)
}

// A mark says which point of a line a record is.
type mark struct{ steps, slot int32 }

// A keptPoints has the records that a line keeps.
type keptPoints struct {
	marks   []mark
	records []uint32
}

func (k *keptPoints) each(visit func(at mark, record []uint32) error) (err error) {
	for i := 0; i < len(k.marks) && err == nil; i++ {
		size := len(k.records) / len(k.marks)
		err = visit(k.marks[i], k.records[i*size:][:size])
	}
	return err
}

// Bounds on the lines that are traced ahead.
const mostAheadLines, mostAheadWords = 1024, 1 << 20

var errTooLong = errors.New("the line is too long to hold")

// traceAhead makes the points of a few lines in the background. A delivery has too few of them to keep the threads
// busy, and would wait for each. Those of a long line stay nil.
func (c *Checked) traceAhead(
	ctx context.Context, job *step.Job, batch Batch, numbers []int,
) (ahead []*keptPoints, wait func() error) {
	if len(numbers) <= mostAheadLines {
		ahead = make([]*keptPoints, len(numbers))
	}
	return ahead, c.inBackground(ctx, len(ahead), func(i int) error {
		var made keptPoints
		err := c.follow(ctx, job, batch.traced(job, numbers[i]), func(at mark, record []uint32) error {
			if len(made.records) > mostAheadWords/len(ahead) {
				return errTooLong
			}
			made.marks, made.records = append(made.marks, at), append(made.records, record...)
			return nil
		})
		if err == nil {
			ahead[i] = &made
		}
		return ctx.Err()
	})
}

// follow traces a line's stretch, and passes on the record of each slot once the line has no more to write there.
func (c *Checked) follow(
	ctx context.Context, job *step.Job, line traced, visit func(at mark, record []uint32) error,
) error {
	_, words := step.Columns(job.Features)
	tape, kept := &step.Tape{Words: make([]uint32, words)}, line.Line // with no stride, all slots are one
	pass := func() error {
		if !job.Writes(&kept) {
			return nil
		}
		return visit(mark{kept.Steps, job.SignedSlot(&kept)}, tape.Words)
	}
	err := c.traceCarefully(ctx, job, &line, func() error {
		if job.Slot(&line.Line) != job.Slot(&kept) {
			if err := pass(); err != nil {
				return err
			}
		}
		kept = line.Line
		job.Keep(&kept, tape, 0)
		return nil
	})
	if err != nil || line.State.Stop == step.Running {
		return err
	}
	return pass()
}

// decode returns the numbers of a record, by its columns.
func decode(job *step.Job, record []uint32) (values []any) {
	columns, _ := step.Columns(job.Features)
	for _, column := range columns {
		if memory := hostmem.Bytes(slices.Clone(record[column.OnTape:][:column.Words])); column.Wide {
			values = append(values, hostmem.View[float64](memory))
		} else {
			values = append(values, hostmem.View[float32](memory))
		}
	}
	return values
}
