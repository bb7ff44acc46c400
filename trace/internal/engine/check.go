package engine

import (
	"bytes"
	"context"
	"fmt"
	"sort"
	"time"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A Mismatch is a line on which an engine and plain Go disagree.
type Mismatch struct {
	// Seed numbers the line's seed among Seeds.
	Seeds *step.Seeds
	Seed  int
	// Step is negative on the way backward.
	Step   int
	Detail string
}

func (m *Mismatch) Error() string { return m.Detail }

// Checked is an Engine that has some of its lines traced again meanwhile, by careful steps alone,
// and compares the bits.
type Checked struct {
	Engine
	// Every picks the seeds: the middle one of each Every that the call traces.
	Every   int64
	Threads int
	Meters  *Meters
}

// Count returns the number of seeds that are checked, of so many.
func (c *Checked) Count(seeds int64) int64 { return (seeds + c.Every - 1 - c.Every/2) / c.Every }

// seedOf returns the seeds that started line i of a batch, and the number of its seed among them.
func seedOf(job *step.Job, batch Batch, i int) (*step.Seeds, int) {
	if batch.Seeds != nil {
		return batch.Seeds, i / job.Halves()
	}
	return batch.Origin, int(batch.Numbers[i]) / job.Halves()
}

// sample returns the numbers of the lines to check, in order.
func (c *Checked) sample(job *step.Job, batch Batch) (numbers []int) {
	if seeds := batch.Seeds; seeds != nil {
		before := seeds.First / seeds.Stride
		for seed := (c.Every/2 - before%c.Every + c.Every) % c.Every; seed < seeds.Count; seed += c.Every {
			for half := range job.Halves() {
				numbers = append(numbers, int(seed)*job.Halves()+half)
			}
		}
		return numbers
	}
	for i := range batch.Lines {
		if seeds, seed := seedOf(job, batch, i); (seeds.First/seeds.Stride+int64(seed))%c.Every == c.Every/2 {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// traceCarefully runs a line by careful steps, and calls visit with each state, the first included.
func traceCarefully(ctx context.Context, job *step.Job, line *step.Line, visit func() error) error {
	for tries := 1; ; tries++ {
		if err := visit(); err != nil || line.State.Stop != step.Running {
			return err
		}
		if tries%triesPerPoll == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		job.CarefulStep(line)
	}
}

// inBackground calls work for 0 to count-1 in the background.
func (c *Checked) inBackground(ctx context.Context, count int, work func(i int) error) (wait func() error) {
	return parallel.Go(func() error {
		defer c.Meters.Check.Since(time.Now())
		// Where there are several, leave a processor to the goroutine that feeds the GPU.
		threads := parallel.Threads(c.Threads)
		return parallel.For(ctx, max(threads-1, min(threads, 2)), count, 1, func(i, _ int) error { return work(i) })
	})
}

// Trace implements Engine.
func (c *Checked) Trace(ctx context.Context, job *step.Job, batch Batch, ends EndsFunc) error {
	numbers := c.sample(job, batch)
	wanted := make([]step.Line, len(numbers))
	ctx, cancel := context.WithCancel(ctx)
	wait := c.inBackground(ctx, len(numbers), func(i int) error {
		wanted[i] = batch.Line(job, numbers[i])
		return traceCarefully(ctx, job, &wanted[i], func() error { return nil })
	})
	defer func() { cancel(); _ = wait() }()
	return c.Engine.Trace(ctx, job, batch, func(first int, lines []step.Line) error {
		if err := wait(); err != nil {
			return err
		}
		for i := sort.SearchInts(numbers, first); i < len(numbers) && numbers[i] < first+len(lines); i++ {
			got := lines[numbers[i]-first:][:1]
			if !bytes.Equal(hostmem.Bytes(got), hostmem.Bytes(wanted[i:i+1])) {
				steps := min(got[0].Steps, wanted[i].Steps)
				has, wants := describe(job, &got[0]), describe(job, &wanted[i])
				return mismatch(job, batch, numbers[i], &wanted[i], steps, has, wants)
			}
		}
		return ends(first, lines)
	})
}

func describe(job *step.Job, line *step.Line) string {
	state := &line.State
	return fmt.Sprintf("%v after %d steps (t %v, %v)", job.World(state), line.Steps, state.T, state.Stop)
}

func mismatch(job *step.Job, batch Batch, number int, line *step.Line, steps int32, got, want any) *Mismatch {
	seeds, seed := seedOf(job, batch, number)
	return &Mismatch{
		Seeds: seeds, Seed: seed, Step: int(steps) * int(line.Sign()),
		Detail: fmt.Sprintf("the back end has %v, and plain Go has %v", got, want),
	}
}

// Corrupted is an Engine that flips a bit in every result, to decodePoint that Checked catches it.
type Corrupted struct {
	Engine
	// Points leaves the ends alone, and damages only recorded points.
	Points bool
}

// Trace implements Engine.
func (c Corrupted) Trace(ctx context.Context, job *step.Job, batch Batch, ends EndsFunc) error {
	return c.Engine.Trace(ctx, job, batch, func(first int, lines []step.Line) error {
		for i := 0; i < len(lines) && !c.Points; i++ {
			hostmem.Bytes(lines[i].State.At.Offset[:])[0] ^= 1
		}
		return ends(first, lines)
	})
}

// Record implements Engine.
func (c Corrupted) Record(ctx context.Context, job *step.Job, batch Batch, layout *Layout, deliver PointsFunc) error {
	return c.Engine.Record(ctx, job, batch, layout, func(delivery Delivery, points []byte) error {
		for i := int64(0); i < int64(len(points)); i += PointBytes(job) {
			points[i] ^= 1
		}
		return deliver(delivery, points)
	})
}
