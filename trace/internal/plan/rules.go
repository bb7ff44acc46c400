package trace

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/mesh"
)

const (
	defaultSteps        = 1000
	defaultLimitedSteps = 1_000_000
	defaultTolerance    = 1e-5
)

// planTime settles when lines start, and between which times they can go.
func (c *call) planTime() error {
	header := c.tracer.header
	first, last := header.Time(0), header.Time(header.Snapshots()-1)
	c.start = first
	if c.options.Time != nil {
		c.start = *c.options.Time
	}
	var ok bool
	if c.start, ok = withinSeries(header, c.start); !ok {
		return fmt.Errorf("the time %g lies outside the series, which runs from %g to %g", c.start, first, last)
	}
	c.job.Window = [2]float64{-step.Unlimited, step.Unlimited}
	c.job.Series = c.job.Window
	if !c.options.Pathlines {
		return nil
	}
	if header.Snapshots() < 2 {
		return errors.New("pathlines need at least two snapshots, and the field has one")
	}
	c.job.Features |= step.Unsteady
	c.job.Series = [2]float64{first - c.start, last - c.start}
	return nil
}

// withinSeries reports whether a time lies in the series. One that misses a snapshot only as float32 does is put on it.
func withinSeries(header flow.Header, time float64) (float64, bool) {
	first, last := header.Time(0), header.Time(header.Snapshots()-1)
	if time > first && time < last {
		// Just beside a snapshot, a line would gain a sliver of a step, and the missing nodes of a neighbour.
		next, _ := slices.BinarySearch(header.Times, time)
		around := header.Times[next-1 : next+1]
		for _, snapshot := range around {
			if math.Abs(snapshot-time) <= min(0x1p-23*math.Abs(time), 1e-5*(around[1]-around[0])) {
				return snapshot, true
			}
		}
	}
	nearest := min(max(time, first), last)
	if !(math.Abs(nearest-time) <= 1e-7*max(last-first, math.Abs(last))) || first < last && math.Abs(nearest-time) > 1e-6*(last-first) {
		return time, false
	}
	return nearest, true
}

func (c *call) normalization() (flow.Normalization, error) {
	mode := c.options.Normalization
	switch {
	case c.normalized && c.options.needsTrueVelocity():
		return mode, optionError("a time limit and pathlines need the true velocity, but the nodes have been normalized")
	case c.normalized && mode != flow.NormalizeAuto && mode != flow.NormalizeNodes:
		return mode, optionError("the normalization cannot be %v, since the nodes have been normalized", mode)
	case c.normalized:
		return flow.NormalizeNodes, nil
	case mode == flow.NormalizeNodes:
		return mode, optionError("the normalization cannot be %v before NormalizeNodes has been called", mode)
	case c.options.needsTrueVelocity() || c.probing:
		return flow.NormalizeOff, nil
	case mode == flow.NormalizeAuto:
		return flow.NormalizeSamples, nil
	}
	return mode, nil
}

// planRules turns the options into the job's features and limits, as far as they do not depend on the step.
func (c *call) planRules() (err error) {
	o, job := c.options, c.job
	if c.schema.Normalization, err = c.normalization(); err != nil {
		return err
	}
	if o.Wrap && !job.Uses(step.Periodic) {
		return optionError("there is nothing to wrap, since no axis is periodic")
	}
	c.schema.Meshes = slices.Concat(o.StopAt, o.Solids)
	for _, surface := range c.schema.Meshes {
		if err := mesh.Validate(surface); err != nil {
			return err
		}
	}
	for feature, wanted := range map[step.Features]bool{
		step.UnitSamples:   c.schema.Normalization == flow.NormalizeSamples,
		step.UnitNodes:     c.normalized,
		step.Adaptive:      o.Method == RK45,
		step.CarriesLength: o.MaxLength > 0 || slices.Contains(o.Attributes, "length"),
		step.CarriesTime:   c.schema.Normalization != flow.NormalizeOff && slices.Contains(o.Attributes, "time"),
		step.StopsSlow:     o.MinSpeed > 0,
		step.StopsClosed:   o.StopClosed,
		step.StopsAtMeshes: len(c.schema.Meshes) > 0,
		step.Probing:       c.probing,
	} {
		if wanted {
			job.Features |= feature
		}
	}
	job.Direction, job.Every, job.Wraps = o.Direction, int32(max(o.Every, 1)), o.Wrap
	job.Limits.Steps = int32(max(o.Steps, 0))
	if o.Steps == 0 {
		job.Limits.Steps = defaultSteps
		if o.MaxTime > 0 || o.MaxLength > 0 {
			job.Limits.Steps = defaultLimitedSteps
		}
	}
	job.Limits.Time, job.Limits.Length = orUnlimited(o.MaxTime), orUnlimited(o.MaxLength)
	job.Limits.Speed = float32(min(o.MinSpeed, math.MaxFloat32))
	job.Limits.Stagnates = !o.needsTrueVelocity()
	switch {
	case job.Limits.Stagnates:
		job.Limits.Move = step.StagnantMove * job.WidestCell()
	case !o.Pathlines:
		job.Limits.Move = math.SmallestNonzeroFloat32
	}
	return nil
}

func orUnlimited(limit float64) float64 {
	if limit == 0 {
		return step.Unlimited
	}
	return min(limit, step.Unlimited)
}

// countSteps turns a time limit into a number of fixed steps, and the share of the last.
func countSteps(job *step.Job) {
	job.Limits.TimeSteps, job.Limits.LastSize = math.MaxInt32, 1
	if job.Uses(step.UnequalSteps) || job.Limits.Time == step.Unlimited {
		return
	}
	// Without the slack, a fifth of decimal cases would gain a sliver of a step.
	steps := job.Limits.Time / job.Step
	whole := max(math.Ceil(steps-min(float64(1e-9*steps), 1e-3)), 1)
	if whole > math.MaxInt32 {
		job.Limits.Time = step.Unlimited
		return
	}
	job.Limits.TimeSteps, job.Limits.LastSize = int32(whole), float32(min(max(steps-(whole-1), 0x1p-126), 1))
}

// boundSteps sets the step control of RK45. least and most are zero where they were not given.
func boundSteps(job *step.Job, tolerance, least, most float64) error {
	if least > most && most > 0 {
		return optionError("the least step, %g, is above the greatest, %g", least, most)
	}
	if tolerance == 0 {
		tolerance = defaultTolerance
	}
	job.Control.Tolerance = float32(min(max(tolerance, 0x1p-100), 0x1p100))
	if job.Limits.Stagnates && !job.Uses(step.UnitSamples) {
		job.Limits.Move = job.SettledMove() * job.WidestCell()
	}
	share := func(size float64) float32 { return float32(min(max(size/job.Step, 0x1p-60), 0x1p60)) }
	job.Control.MinSize, job.Control.MaxSize, job.Control.CellBound = 0x1p-20, 0x1p40, most == 0
	if most > 0 {
		job.Control.MaxSize = share(most)
		job.Control.MinSize = min(job.Control.MinSize, job.Control.MaxSize)
	}
	if least > 0 {
		job.Control.MinSize = share(least)
		job.Control.MaxSize = max(job.Control.MinSize, job.Control.MaxSize)
	}
	return nil
}

func (c *call) indexMeshes(ctx context.Context) error {
	if !c.job.Uses(step.StopsAtMeshes) {
		return nil
	}
	defer c.meters.Prepare.Since(time.Now())
	// A normalized step is measured by the shortest cell, and the others by the cell that they are in.
	reach := float32(min(c.reach*1.01, 8))
	if c.schema.Normalization == flow.NormalizeOff || c.job.Uses(step.Adaptive) {
		reach *= min(c.job.WidestCell(), 8)
	}
	outside, err := mesh.Index(ctx, c.job, c.schema.Meshes, len(c.options.StopAt), reach)
	for _, stray := range outside {
		c.warn("the mesh %q lies wholly outside the volume; are they in the same units? The mesh spans %s, and the volume %s",
			stray.Name, boxText(mesh.Bounds(stray)), boxText(c.schema.Grid.Bounds()))
	}
	return err
}
