package engine

import (
	"context"
	"sort"
	"time"

	"github.com/flowtrace/flowtrace/internal/step"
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

func (p *Piece) traced(i int) traced { return traced{p.Lines[i], *p.half(i).Payload} }

// outrun reports whether an engine's line of so many steps has rightly run past the stretch that was checked.
func (t *traced) outrun(steps int32) bool { return t.State.Stop == step.Running && steps >= t.Steps }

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
	err := c.Engine.Trace(ctx, job, batch, func(piece Piece) error {
		if err := wait(); err != nil {
			return err
		}
		from, to := sort.SearchInts(numbers, piece.First), sort.SearchInts(numbers, piece.First+piece.Len())
		compare := comparePiece
		if piece.Lines == nil {
			compare = compareWholes
		}
		if err := compare(job, batch, &piece, numbers[from:to], wanted[from:to]); err != nil {
			return err
		}
		if batch.Tape != nil {
			place := func(number int) int64 { return batch.Places[number] }
			if err := c.compareTape(ctx, job, batch, numbers[from:to], nil, batch.Tape, place); err != nil {
				return err
			}
		}
		return ends(piece)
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
	compare := func(piece Piece) (err error) {
		for n := 0; n < piece.Len() && err == nil; n++ {
			i, got := unfinished[piece.First+n], piece.traced(n)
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
