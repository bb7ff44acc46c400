package doubt

import (
	"context"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A Counter sees every line of a call once it has ended.
type Counter struct {
	Plan       *plan.Plan
	Attributes *attribute.Set
	Threads    int

	outlasted, spoiled atomic.Int64
}

func isLimited(job *step.Job) bool {
	return job.Uses(step.Unsteady) && job.Limits.Time < step.Unlimited
}

func (c *Counter) rounds(job *step.Job) bool { return job.RoundingCanSpoil() && !c.Plan.TinyStep() }

// NeedsLines reports whether any of a job's lines can be in doubt.
func (c *Counter) NeedsLines(job *step.Job) bool {
	return !job.Uses(step.Probing) && (isLimited(job) || c.rounds(job))
}

// Add counts those of a job's lines that have ended. The field round their ends must be in view.
func (c *Counter) Add(ctx context.Context, job *step.Job, view *volume.HostView, lines []step.Line) error {
	if !c.NeedsLines(job) {
		return nil
	}
	limited, rounds := isLimited(job), c.rounds(job)
	suspect := func(line *step.Line) bool { return rounds && line.State.Stop != step.Waiting && job.MayBeSpoiled(line) }
	return c.Attributes.Each(ctx, view, c.Threads, len(lines), func(evaluator *attribute.Evaluator, from, to int) {
		evaluator.Expect(lines[from:to], suspect)
		var outlasted, spoiled int64
		for i := from; i < to; i++ {
			line := &lines[i]
			if limited && outlasts(job, &line.State) {
				outlasted++
			}
			if suspect(line) && job.Spoiled(line, evaluator.SamplerAt(&line.State.At)) {
				spoiled++
			}
		}
		c.outlasted.Add(outlasted)
		c.spoiled.Add(spoiled)
	})
}

// outlasts reports whether a pathline ran out of snapshots before its time limit. Files keep times in float32.
func outlasts(job *step.Job, end *step.State) bool {
	return end.Stop == flow.StopTime && math.Abs(end.T-job.Release(end)) < job.Limits.Time*(1-1e-6)
}

// Warnings returns a sentence for each kind that was met.
func (c *Counter) Warnings() (warnings []string) {
	if count := c.outlasted.Load(); count > 0 {
		first, last := c.Plan.Series()
		warnings = append(warnings, spell.WithLines(fmt.Sprintf(
			"the series runs only from %.12g to %.12g, so lines stop there, short of their -max-time of %.12g; "+
				"give more snapshots, another -time or a shorter -max-time",
			first, last, c.Plan.Options.MaxTime), count))
	}
	if count := c.spoiled.Load(); count > 0 {
		advice := "-method rk45 gives each line steps of its own size"
		if c.Plan.Options.Adaptive {
			advice = "-max-step, or the time between snapshots, keeps their steps so short"
		}
		warnings = append(warnings, spell.WithLines(
			"some lines move so little of a cell in each step that rounding may be over 0.5% of their way, "+
				"or keeps them from moving; "+advice, count))
	}
	return warnings
}
