package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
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
	return c.Engine.Record(ctx, job, batch, layout, func(delivery Delivery, points []byte) error {
		if err := wait(); err != nil {
			return err
		}
		start := time.Now()
		first, end := sort.SearchInts(numbers, delivery.From), sort.SearchInts(numbers, delivery.To)
		failures := make([]error, end-first) // so that the same line is named at every run
		err := parallel.For(ctx, c.Threads, end-first, 1, func(i, _ int) error {
			number, known := numbers[first+i], (*keptPoints)(nil)
			if ahead != nil {
				known = ahead[first+i]
			}
			failures[i] = comparePoints(ctx, job, batch, number, known, points, layout.Places[number]-delivery.First)
			return nil
		})
		c.Meters.Check.Since(start)
		if err = cmp.Or(cmp.Or(failures...), err); err != nil {
			return err
		}
		return deliver(delivery, points)
	})
}

// A keptPoints has the points that a line keeps, and the step of each.
type keptPoints struct {
	steps  []int32
	points []byte
}

// Bounds on the lines that are traced ahead.
const mostAheadLines, mostAheadBytes = 1024, 4 << 20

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
		err := follow(ctx, job, batch.Line(job, numbers[i]), func(steps int32, point []byte) error {
			if len(made.points) > mostAheadBytes/len(ahead) {
				return errTooLong
			}
			made.steps, made.points = append(made.steps, steps), append(made.points, point...)
			return nil
		})
		if err == nil {
			ahead[i] = &made
		}
		return ctx.Err()
	})
}

// follow traces a line, and passes on the point of each slot once the line has no more to write there.
func follow(ctx context.Context, job *step.Job, line step.Line, visit func(steps int32, point []byte) error) error {
	point := hostmem.Bytes(make([]step.State, 1))[:PointBytes(job)]
	tape, kept := tapeOn(job, point), line.Steps
	pass := func() error {
		if !job.Writes(&step.Line{Steps: kept, Size: line.Size}) {
			return nil
		}
		return visit(kept, point)
	}
	err := traceCarefully(ctx, job, &line, func() error {
		if job.Slot(line.Steps) != job.Slot(kept) {
			if err := pass(); err != nil {
				return err
			}
		}
		kept = line.Steps
		job.Keep(&line, tape, -int64(line.Sign())*job.Slot(kept))
		return nil
	})
	if err != nil {
		return err
	}
	return pass()
}

// comparePoints compares the points of one line, whose seed is at place, with the known ones.
// If those are nil, it traces the line.
func comparePoints(
	ctx context.Context, job *step.Job, batch Batch, number int, known *keptPoints, points []byte, place int64,
) error {
	line, size := batch.Line(job, number), PointBytes(job)
	compare := func(steps int32, want []byte) error {
		if got := points[(place+int64(line.Sign())*job.Slot(steps))*size:][:size]; !bytes.Equal(got, want) {
			return mismatch(job, batch, number, &line, steps, decodePoint(job, got), decodePoint(job, want))
		}
		return nil
	}
	if known == nil {
		return follow(ctx, job, line, compare)
	}
	for i, steps := range known.steps {
		if err := compare(steps, known.points[int64(i)*size:][:size]); err != nil {
			return err
		}
	}
	return nil
}

func decodePoint(job *step.Job, point []byte) any {
	tape := tapeOn(job, point)
	if job.Uses(step.KeepsPoints) {
		return tape.Points[0]
	}
	return tape.States[0]
}
