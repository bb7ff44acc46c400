package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/internal/system/processor"
	"github.com/flowtrace/flowtrace/trace/internal/scalar"
	"github.com/flowtrace/flowtrace/trace/internal/simd"
)

// A CPU is an Engine whose goroutines take chunks of lines as they become free.
type CPU struct {
	path    string
	threads int
	meters  *Meters

	lines    []step.Line
	payloads []step.Payload
	sorter   sorter
	tapes    [2][]uint32
}

// NewCPU returns an engine that uses one of processor.Paths, or the fastest for "".
func NewCPU(path string, threads int, meters *Meters) (*CPU, error) {
	paths := processor.Paths()
	if path == "" {
		path = paths[len(paths)-1]
	}
	if !slices.Contains(paths, path) {
		return nil, fmt.Errorf("this processor has no path %q, only %q", path, paths)
	}
	return &CPU{path: path, threads: parallel.Threads(threads), meters: meters}, nil
}

// String names the path and the threads.
func (c *CPU) String() string {
	if c.threads == 1 {
		return c.path + ", 1 thread"
	}
	return fmt.Sprintf("%s, %d threads", c.path, c.threads)
}

// PayloadsFor returns room for those of so many lines, of any content, or none if the job has none.
func PayloadsFor(job *step.Job, old []step.Payload, lines int) ([]step.Payload, error) {
	if !job.Uses(step.Payloads) {
		return old[:0], nil
	}
	return hostmem.Grow(old, int64(lines))
}

// Trace implements Engine.
func (c *CPU) Trace(ctx context.Context, job *step.Job, batch Batch, ends EndsFunc) error {
	work := &simd.Work{Tape: batch.Tape, Places: batch.Places}
	if err := c.run(ctx, job, batch, 0, batch.Len(job), work); err != nil {
		return err
	}
	return Pieces(c.lines, c.payloads, ends)
}

// Record implements Engine.
func (c *CPU) Record(ctx context.Context, job *step.Job, batch Batch, layout *Layout, deliver PointsFunc) error {
	var largest int64
	for _, delivery := range layout.Deliveries {
		largest = max(largest, delivery.Points()*layout.Stride)
	}
	tape := func(i int) []uint32 {
		return c.tapes[i%2][:layout.Deliveries[i].Points()*layout.Stride]
	}
	produce := func(ctx context.Context, i int) (err error) {
		if c.tapes[i%2], err = hostmem.Grow(c.tapes[i%2], largest); err != nil {
			return fmt.Errorf("keeping whole lines: %w", err)
		}
		delivery := layout.Deliveries[i]
		work := &simd.Work{
			Tape:   &step.Tape{Words: tape(i), Stride: layout.Stride},
			Places: layout.Places[delivery.From:delivery.To], First: delivery.First,
		}
		if err := c.run(ctx, job, batch, delivery.From, delivery.To, work); err != nil {
			return err
		}
		for i := range c.lines {
			if made, counted := job.Slot(&c.lines[i]), int64(layout.Slots[delivery.From+i]); made != counted {
				return fmt.Errorf("a line has %d points, but had %d when they were counted", made+1, counted+1)
			}
		}
		return nil
	}
	return Ahead(ctx, len(layout.Deliveries), len(c.tapes), produce, func(i int) error {
		return deliver(layout.Deliveries[i], tape(i))
	})
}

// run traces the lines of a batch from one number up to another, and leaves them in c.lines.
func (c *CPU) run(ctx context.Context, job *step.Job, batch Batch, from, to int, work *simd.Work) (err error) {
	defer c.meters.Trace.Since(time.Now())
	if c.lines, err = hostmem.Grow(c.lines, int64(to-from)); err != nil {
		return err
	}
	if c.payloads, err = PayloadsFor(job, c.payloads, to-from); err != nil {
		return err
	}
	mirrored := batch.Seeds != nil && len(batch.Seeds.MaxSteps) == 0 // the halves differ only in their way
	err = parallel.For(ctx, c.threads, len(c.lines), 2048, func(first, end int) error {
		for i := first; i < end; i++ {
			if i > first && mirrored && (from+i)%job.Halves() == 1 {
				c.lines[i] = c.lines[i-1]
				c.lines[i].Size *= -1
			} else {
				c.lines[i] = batch.Line(job, from+i)
			}
			if len(c.payloads) > 0 {
				c.payloads[i] = batch.Payload(from + i)
			}
			if job.Uses(step.Keeps) {
				job.Keep(&c.lines[i], work.Tape, work.Place(i))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	start := time.Now()
	work.Job, work.Lines, work.Payloads, work.Order = job, c.lines, c.payloads, c.sorter.order(job, c.lines, c.threads)
	c.meters.Sort.Since(start)
	work.Finished = &c.meters.Finished
	work.Finished.Add(int64(len(c.lines) - len(work.Order)))
	vectors, leastLines := c.path != processor.Go && simd.Suits(job), 4
	if vectors && job.Limits.Steps <= shortLine {
		leastLines = 16
	}
	threads := min(c.threads, (len(work.Order)+leastLines-1)/leastLines)
	work.Chunk = min(max(len(work.Order)/(32*max(threads, 1)), 1), 256)
	return parallel.Workers(ctx, threads, func(ctx context.Context) error {
		if vectors {
			return simd.Run(ctx, c.path, work, (len(work.Order)+threads-1)/max(threads, 1))
		}
		return runScalar(ctx, work)
	})
}

// shortLine is the most steps for which one thread traces a vector of lines sooner than several wake to share it.
const shortLine = 2000

// triesPerPoll is the number of tries between two polls of the context.
const triesPerPoll = 1 << 12

func runScalar(ctx context.Context, work *simd.Work) error {
	job, runCommon, line := work.Job, scalar.Runner(work.Job), new(step.Line)
	for chunk := work.Take(); len(chunk) > 0; chunk = work.Take() {
		for _, i := range chunk {
			*line = work.Lines[i]
			payload, place := work.Payload(i), work.Place(int(i))
			for line.State.Stop == step.Running {
				if err := ctx.Err(); err != nil {
					return err
				}
				if runCommon(line, payload, work.Tape, place, triesPerPoll) > 0 {
					job.RunCareful(line, payload, work.Tape, place)
				}
			}
			work.Lines[i] = *line
		}
	}
	return nil
}

// Close implements Engine.
func (c *CPU) Close() { c.lines, c.payloads, c.sorter, c.tapes = nil, nil, sorter{}, [2][]uint32{} }
