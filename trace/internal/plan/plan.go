package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
)

// Options are those of trace.Options that shape the job, and mean the same. They must be valid.
type Options struct {
	Direction     flow.Direction
	Normalization flow.Normalization
	// Adaptive means RK45.
	Adaptive               bool
	Step, MinStep, MaxStep Step
	Tolerance              float64

	Steps                        int
	MaxTime, MaxLength, MinSpeed float64
	StopClosed                   bool
	StopAt, Solids               []*flow.Mesh
	Section                      *flow.Section
	Crossings                    int

	// Walls has the features of step that say what a missing node is.
	Walls       step.Features
	Diffusivity r3.Vector
	RNG         uint64
	Density     bool

	Periodic  [3]Period
	Wrap      bool
	Time      *float64
	Pathlines bool

	Last, Wide bool
	Every      int
	Interval   float64

	// Probing says that lines only sample the field at their seeds, and Normalized that the nodes have length 1.
	Probing, Normalized bool
	// Given is the system of the caller's grid, where the plan is for a view of it. It may be nil.
	Given *step.System
}

// A Plan is how the lines of one call are traced.
type Plan struct {
	Header  flow.Header
	Options Options
	System  *step.System
	Job     *step.Job
	// Given is the system of the caller's grid, which results and seeds go by. Only under a view is it another.
	Given *step.System
	// Schema is complete but for what seeds and attributes add.
	Schema *flow.Schema
	// Start is the time at which lines start. The job's times count from it.
	Start float64
	// Resolution has, for each axis of the world, the shortest cell that a coordinate along it has to resolve.
	// Rounding is how far from a seed its line may begin, since a position is no more exact.
	Resolution, Rounding [3]float64
	// Reach is the number of cells that most steps stay within, once the step is chosen.
	Reach float64
	// Crossing is the step that crosses a cell, if that has been needed, as it is for a density.
	Crossing float64
	// Warnings are sentences about results that may not be what was meant.
	Warnings []string

	starts    Starts
	inspected bool
	// watched has the greatest speed that was read, if the step was chosen without seeing the whole field.
	watched *speedScan
}

// New plans a call on a source with this header, whose grid has this system.
func New(header flow.Header, system *step.System, options Options) (*Plan, error) {
	p := &Plan{Header: header, Options: options, System: system, Given: cmp.Or(options.Given, system), Job: &step.Job{}}
	p.Schema = &flow.Schema{Grid: p.Given.Grid, Units: header.Units}
	if err := checkPeriods(system, options.Periodic); err != nil {
		return nil, err
	}
	p.planAxes()
	p.planStaggering()
	if err := p.checkTerrain(); err != nil {
		return nil, err
	}
	p.inspectPoints()
	p.stepLocally()
	if err := p.planTime(); err != nil {
		return nil, err
	}
	if err := p.planRules(); err != nil {
		return nil, err
	}
	if err := p.planSection(); err != nil {
		return nil, err
	}
	if err := p.planDiffusion(); err != nil {
		return nil, err
	}
	p.planPoints()
	return p, nil
}

// Warn adds a warning.
func (p *Plan) Warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// planPoints settles which points are kept, and how they are written.
func (p *Plan) planPoints() {
	o, job, schema := &p.Options, p.Job, p.Schema
	job.Direction, job.Every, job.Wraps = o.Direction, int32(max(o.Every, 1)), o.Wrap
	schema.Direction, schema.Last, schema.Every = o.Direction, o.Last, int(job.Every)
	job.Interval, schema.Interval = o.Interval, o.Interval
	for a, axis := range job.Axes {
		p.Resolution[a] = math.Abs(axis.Unit)
		if p.hasPoints(a) {
			p.Resolution[a] = p.System.Finest
		} else if o.Wrap {
			schema.Seam[a] = axis.Span * math.Abs(axis.Unit)
		}
	}
	if least := slices.Min(p.Resolution[:]); job.Uses(step.Turned) {
		p.Resolution = [3]float64{least, least, least}
	}
	for a, span := range p.System.Bounds {
		if p.Rounding[a] = 0x1p-23 * p.Resolution[a]; p.hasPoints(a) {
			p.Rounding[a] = 0x1p-22 * span.Length()
		} else if job.Axes[a].Nodes == 1 {
			p.Rounding[a] = -1 // the line lies on the plane
		} else if job.Uses(step.Terrain) {
			p.Rounding[a] = 0x1p-21 * span.Length()
		}
	}
	if job.Uses(step.Mapped) && p.System.Bounds[0].Length() >= 360 {
		schema.Seam[0] = 360
	}
	schema.Timed, schema.Wide = job.Uses(step.UnequalSteps), o.Wide || p.needsWide()
	p.insetPoints()
}

// spacingIn returns the greatest between float32s.
func spacingIn(span r1.Interval) float64 {
	largest := float32(max(math.Abs(span.Lo), math.Abs(span.Hi)))
	return float64(math.Nextafter32(largest, float32(math.Inf(1))) - largest)
}

// needsWide reports whether float32 cannot resolve a thousandth of a cell somewhere in the domain.
func (p *Plan) needsWide() bool {
	for a, span := range p.System.Bounds {
		if !(spacingIn(span) <= p.Resolution[a]/1000) {
			return true
		}
	}
	return false
}
