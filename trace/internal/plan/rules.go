package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/mesh"
)

func (o *Options) needsTrueVelocity() bool { return defaults.NeedsTrueVelocity(o.MaxTime, o.Pathlines) }

func (o *Options) normalization(staggered bool) (flow.Normalization, error) {
	mode, timed := o.Normalization, o.needsTrueVelocity() || defaults.CountsTime(o.Interval, o.Density)
	switch {
	case o.Normalized && timed:
		return mode, badoption.Errorf("a time limit, pathlines, an interval and a density need the true velocity, " +
			"but the nodes have been normalized")
	case o.Normalized && mode != flow.NormalizeAuto && mode != flow.NormalizeNodes:
		return mode, badoption.Errorf("the normalization cannot be %v, since the nodes have been normalized", mode)
	case o.Normalized:
		return flow.NormalizeNodes, nil
	case mode == flow.NormalizeNodes:
		return mode, badoption.Errorf("the normalization cannot be %v before NormalizeNodes has been called", mode)
	case timed || o.Probing || staggered && mode == flow.NormalizeAuto:
		return flow.NormalizeOff, nil
	case mode == flow.NormalizeAuto:
		return flow.NormalizeSamples, nil
	}
	return mode, nil
}

// planRules turns the options into the job's features and limits, as far as they do not depend on the step.
func (p *Plan) planRules() (err error) {
	o, job, schema := &p.Options, p.Job, p.Schema
	if schema.Normalization, err = o.normalization(p.Header.Grid.Staggered); err != nil {
		return err
	}
	if o.Wrap && !job.Uses(step.Periodic|step.Mapped) {
		return badoption.Errorf("there is nothing to wrap, since no axis is periodic")
	}
	if o.Walls&step.Slip != 0 && !job.Uses(step.Staggered) && !p.componentsFollowAxes() {
		return badoption.Errorf("-walls slip needs components that lie along the grid's axes, at right angles, " +
			"and on this grid they do not; use -walls zero")
	}
	schema.Meshes = slices.Concat(o.StopAt, o.Solids)
	if err := mesh.Prepare(job, p.System, schema.Meshes, len(o.StopAt)); err != nil {
		return err
	}
	for feature, wanted := range map[step.Features]bool{
		step.UnitSamples:     schema.Normalization == flow.NormalizeSamples,
		step.UnitNodes:       o.Normalized,
		step.Adaptive:        o.Adaptive,
		step.CarriesLength:   o.MaxLength > 0,
		step.StopsSlow:       o.MinSpeed > 0,
		step.StopsClosed:     o.StopClosed,
		step.StopsAtMeshes:   len(schema.Meshes) > 0,
		step.Probing:         o.Probing,
		step.CutsAtIntervals: o.Interval > 0,
		step.Deposits:        o.Density,
		o.Walls:              !job.Uses(step.Staggered), // whose solids are walls in any case
	} {
		if wanted {
			job.Features |= feature
		}
	}
	job.Limits.Steps = int32(max(defaults.StepLimit(o.Steps, o.MaxTime, o.MaxLength, o.Crossings), 0))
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

// componentsFollowAxes reports whether each component moves a line along its own axis alone.
func (p *Plan) componentsFollowAxes() bool {
	const mostLean = 0.02 // more than differences make of a map that keeps angles
	nodes, leaning := p.Job.Geometry.Chart.Nodes, 0
	for i := range nodes {
		if math.Abs(float64(nodes[i].Scales[1])) > mostLean {
			leaning++
		}
	}
	return !p.Job.Uses(step.Turned|step.Curvilinear) && leaning <= len(nodes)/10
}

// Carry has lines integrate the values that these features of package step stand for.
func (p *Plan) Carry(features step.Features) error {
	if p.Schema.Normalization == flow.NormalizeOff {
		features &^= step.CarriesTime // t is the time already
	}
	p.Job.Features |= features
	if features&(step.CarriesTube|step.CarriesTwist) != 0 {
		if err := p.NeedsFlatLevels("q, qperp and twist"); err != nil {
			return err
		}
	}
	if err := p.NeedsSmoothField("q, qperp, twist and integrals"); err != nil && features&step.Payloads != 0 {
		return err
	}
	if features&step.Payloads != 0 && p.Schema.Normalization != flow.NormalizeSamples {
		return badoption.Errorf("q, qperp, twist and integrals follow the unit vector of a steady field, so they " +
			"need -normalize samples, and cannot go with -max-time or -pathlines; -max-length limits their lines")
	}
	for a, axis := range p.Header.Grid.Axes {
		switch name := "xyz"[a]; {
		case features&(step.CarriesTube|step.CarriesTwist) != 0 && axis.NoLength && axis.N > 1:
			return badoption.Errorf("q, qperp and twist need lengths along every axis, and %c has none, "+
				"as levels of pressure have not; -crop can take one level", name)
		case features&step.CarriesTwist != 0 && axis.N == 1:
			return badoption.Errorf("twist needs three dimensions, and the grid is flat along %c%s",
				name, p.revolveHint(a))
		}
	}
	return nil
}

func (p *Plan) revolveHint(a int) string {
	if a != p.Header.Grid.Coordinates.Phi() {
		return ""
	}
	return fmt.Sprintf("; -periodic %c makes the field the same all round", "xyz"[a])
}

func orUnlimited(limit float64) float64 {
	if limit == 0 {
		return step.Unlimited
	}
	return min(limit, step.Unlimited)
}

// countSteps turns a time limit into a number of fixed steps, and the size of the last.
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
		return badoption.Errorf("the least step, %g, is above the greatest, %g", least, most)
	}
	job.Control.Tolerance = float32(min(max(cmp.Or(tolerance, defaults.Tolerance), 0x1p-100), 0x1p100))
	if job.Limits.Stagnates && !job.Uses(step.UnitSamples) {
		job.Limits.Move = job.SettledMove() * job.WidestCell()
	}
	inSteps := func(size float64) float32 { return float32(min(max(size/job.Step, 0x1p-60), 0x1p60)) }
	job.Control.MinSize, job.Control.MaxSize = 0x1p-20, 0x1p40
	if most == 0 {
		job.Control.Cells = 1
	} else {
		job.Control.MaxSize = inSteps(most)
		job.Control.MinSize = min(job.Control.MinSize, job.Control.MaxSize)
	}
	if least > 0 {
		job.Control.MinSize = inSteps(least)
		job.Control.MaxSize = max(job.Control.MinSize, job.Control.MaxSize)
	}
	return nil
}
