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
	Every int64
	// Stretch is the most steps of a line that are checked. The engine makes that stretch of a longer one once more.
	Stretch int32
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

// A traced is a line with its payload.
type traced struct {
	step.Line
	payload step.Payload
}

func (b Batch) traced(job *step.Job, i int) traced { return traced{b.Line(job, i), b.Payload(i)} }

// traceCarefully runs a line by careful steps to its end, or to that of its stretch.
// It calls visit with each state, the first included.
func (c *Checked) traceCarefully(ctx context.Context, job *step.Job, line *traced, visit func() error) error {
	job = withoutFeatures(job, step.Deposits)
	for tries, first := 1, line.Steps; ; tries++ {
		if err := visit(); err != nil || line.State.Stop != step.Running || line.Steps-first > c.Stretch {
			return err
		}
		if tries%triesPerPoll == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		job.CarefulStep(&line.Line, &line.payload)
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
	wanted := make([]traced, len(numbers))
	ctx, cancel := context.WithCancel(ctx)
	wait := c.inBackground(ctx, len(numbers), func(i int) error {
		wanted[i] = batch.traced(job, numbers[i])
		return c.traceCarefully(ctx, job, &wanted[i], func() error { return nil })
	})
	defer func() { cancel(); _ = wait() }()
	err := c.Engine.Trace(ctx, job, batch, func(first int, lines []step.Line, payloads []step.Payload) error {
		if err := wait(); err != nil {
			return err
		}
		from, to := sort.SearchInts(numbers, first), sort.SearchInts(numbers, first+len(lines))
		for i := from; i < to; i++ {
			got := Batch{Lines: lines, Payloads: payloads}.traced(job, numbers[i]-first)
			if wanted[i].State.Stop == step.Running && got.Steps >= wanted[i].Steps {
				continue // it has run past its stretch
			}
			if err := compareLines(job, batch, numbers[i], &got, &wanted[i]); err != nil {
				return err
			}
		}
		if batch.Tape != nil {
			place := func(number int) int64 { return batch.Places[number] }
			if err := c.compareTape(ctx, job, batch, numbers[from:to], nil, batch.Tape, place); err != nil {
				return err
			}
		}
		return ends(first, lines, payloads)
	})
	if err != nil {
		return err
	}
	return c.compareStretches(ctx, job, batch, numbers, wanted)
}

// compareStretches has the engine take each line that is still running as far as plain Go has, and end it there.
func (c *Checked) compareStretches(
	ctx context.Context, job *step.Job, batch Batch, numbers []int, wanted []traced,
) error {
	job = withoutFeatures(job, step.Keeps|step.Deposits)
	var stretches Batch
	var unfinished []int
	for i := range wanted {
		if line := &wanted[i]; line.State.Stop == step.Running {
			stretch := batch.Line(job, numbers[i])
			stretch.MaxSteps, line.MaxSteps = line.Steps, line.Steps
			job.CarefulStep(&line.Line, &line.payload)
			stretches.Lines, unfinished = append(stretches.Lines, stretch), append(unfinished, i)
			stretches.Payloads = append(stretches.Payloads, batch.Payload(numbers[i]))
		}
	}
	if unfinished == nil {
		return nil
	}
	c.Meters.CheckedInPart.Store(true)
	defer c.Meters.Finished.Store(c.Meters.Finished.Load()) // they are no part of the progress
	compare := func(first int, lines []step.Line, payloads []step.Payload) (err error) {
		for n := 0; n < len(lines) && err == nil; n++ {
			i, got := unfinished[first+n], Batch{Lines: lines, Payloads: payloads}.traced(job, n)
			err = compareLines(job, batch, numbers[i], &got, &wanted[i])
		}
		return err
	}
	return c.Engine.Trace(ctx, job, stretches, compare)
}

func withoutFeatures(job *step.Job, features step.Features) *step.Job {
	less := *job
	less.Features &^= features
	return &less
}

func compareLines(job *step.Job, batch Batch, number int, got, want *traced) error {
	steps := min(got.Steps, want.Steps)
	switch {
	case !bytes.Equal(hostmem.Bytes([]step.Line{got.Line}), hostmem.Bytes([]step.Line{want.Line})):
		return mismatch(job, batch, number, &want.Line, steps, describe(job, &got.Line), describe(job, &want.Line))
	case got.payload != want.payload && fmt.Sprint(got.payload) != fmt.Sprint(want.payload): // all NaNs are alike
		return mismatch(job, batch, number, &want.Line, steps, got.payload, want.payload)
	}
	return nil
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
