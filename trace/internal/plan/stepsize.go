package plan

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A Step is a trace.Step.
type Step struct {
	Size  float64
	Cells bool
}

// in returns the size in the field's units, given the step that crosses one cell.
func (s Step) in(cell float64) float64 {
	if s.Cells {
		return s.Size * cell
	}
	return s.Size
}

// A Field is where the nodes come from while the step is chosen.
type Field struct {
	Store *volume.Store
	// Whole is the steady field if it is held whole, and otherwise nil.
	Whole *volume.Layer
}

// TinyStep reports whether even the fastest line's steps are so short that rounding may reach 3e-5 of its way.
func (p *Plan) TinyStep() bool { return p.Reach < 1e-3/(1+1e-6) && !p.Job.Uses(step.Diffuses) }

// TypicalFlux returns about the greatest through an area with this normal, given the Crossing.
// Each component may cross its own cells in that time, and those can be far longer along one axis than along another.
func (p *Plan) TypicalFlux(patch r3.Vector) float64 {
	grid, edges := p.Header.Grid, p.cellEdges()
	if p.System.Warped {
		return exact.Norm(patch) * p.System.Cell * grid.LengthUnit() / p.Crossing
	}
	var volumes [3]float64
	for a, axis := range p.System.Axes {
		edge := slices.Min(edges[:]) * grid.LengthUnit()
		if grid.Axes[a].N > 1 {
			edge = grid.Axes[a].MinWidth() * axis.Length
		}
		volumes[a] = exact.Dot(patch, axis.Direction) * edge
	}
	return exact.Norm(exact.Vector(volumes)) / p.Crossing
}

// ChooseStep settles the size of the step, and all in the job that follows from it.
func (p *Plan) ChooseStep(ctx context.Context, field Field) error {
	o := &p.Options
	if o.Step.Size == 0 {
		o.Step = Step{Size: defaults.StepCells, Cells: true}
	}
	inCells := func(s Step) bool { return s.Cells && s.Size > 0 }
	cell, err := p.cellStep(ctx, field, inCells(o.Step) || inCells(o.MinStep) || inCells(o.MaxStep) || o.Density)
	if err != nil {
		return err
	}
	p.Crossing, cell = cell, min(cell, p.spreadTime())
	size := o.Step.in(cell)
	if err := p.scaleJob(size); err != nil {
		return err
	}
	p.Schema.Step, p.Reach = size, 1
	countSteps(p.Job)
	p.scaleDiffusion()
	switch staggered := p.Job.Uses(step.Staggered); {
	case o.Adaptive && (p.System.Warped || staggered) && inCells(o.MaxStep): // of the cell that a line is in
		err = boundSteps(p.Job, o.Tolerance, o.MinStep.in(cell), 0)
		p.Job.Control.Cells = float32(min(max(o.MaxStep.Size, 0x1p-20), 0x1p20))
	case o.Adaptive:
		err = boundSteps(p.Job, o.Tolerance, o.MinStep.in(cell), o.MaxStep.in(cell))
	case !staggered:
		p.judgeFixedStep(field, p.Crossing)
	}
	if p.Job.Uses(step.Staggered) {
		p.boundStaggeredSteps()
	}
	return err
}

// judgeFixedStep finds the Reach of RK4, given the step that crosses a cell or 0, and warns if that is long or short.
func (p *Plan) judgeFixedStep(field Field, cell float64) {
	size := p.Schema.Step
	if cell > 0 {
		p.Reach = size / cell
	}
	if p.Job.Uses(step.LocalSteps) {
		p.boundLocalSteps()
	}
	if p.Reach > 1+1e-6 {
		p.warnOfLongSteps(cell)
	} else if p.Schema.Normalization == flow.NormalizeOff && cell == 0 {
		p.watchSpeeds(field.Store)
	}
	if p.TinyStep() {
		p.Warn("a step of %.3g crosses at most %.3g of a cell, and rounding can add 3e-8 of a cell to each; "+
			"a longer step is more accurate", size, p.Reach)
	}
}

// scaleJob sets all that follows from the size of the step.
func (p *Plan) scaleJob(size float64) error {
	job, unit, timed := p.Job, p.Header.Grid.LengthUnit(), p.Schema.Normalization == flow.NormalizeOff
	job.Step = size
	job.ScaleCarried(unit, timed)
	travel := size * unit
	if timed {
		travel = size
	}
	if p.paceStaggering(travel); job.Uses(step.Framed) {
		if job.Geometry.Pace = float32(travel / job.Geometry.Unit); !timed {
			job.Geometry.Pace = min(job.Geometry.Pace, step.LongestMove)
		}
	}
	if job.Uses(step.LonLat) {
		job.Geometry.Arc = float32(travel / job.Geometry.Radius)
	}
	for a, row := range p.rates() {
		scaled := exact.Array(exact.Scale(row, travel))
		largest := max(math.Abs(scaled[0]), math.Abs(scaled[1]), math.Abs(scaled[2]))
		if row != (r3.Vector{}) && !(largest > 0x1p-132 && largest < math.MaxFloat32) {
			return fmt.Errorf("a step of %g is out of all proportion to cells of %g along %c; "+
				"change the step, or the field's units", size, math.Abs(job.Axes[a].Unit), "xyz"[a])
		}
		if !timed && largest > step.LongestMove {
			scaled = exact.Array(exact.Scale(exact.Vector(scaled), step.LongestMove/largest))
		}
		job.Geometry.Scale[a] = step.Vector{float32(scaled[0]), float32(scaled[1]), float32(scaled[2])}
	}
	return nil
}

// warnOfLongSteps takes the step that crosses one cell.
func (p *Plan) warnOfLongSteps(cell float64) {
	size := p.Schema.Step
	p.Warn("a step of %.3g crosses up to %.3g cells, and can miss what lies between; a quarter of a cell is -step %.3g",
		size, size/cell, cell/4)
}

// watchSpeeds measures each snapshot or brick as it is read, for a step that was given without a look at them.
func (p *Plan) watchSpeeds(store *volume.Store) {
	p.watched = p.newSpeedScan(store.Threads)
	store.Watch = new(p.watched.scanner())
}

// Finish adds the warnings that can be known only once all lines are traced.
func (p *Plan) Finish() {
	if p.watched == nil {
		return
	}
	if cell := p.watched.cellTime(); p.Schema.Step > cell*(1+1e-6) {
		p.warnOfLongSteps(cell)
	}
}

type (
	movingEdgeKey struct{}
	cellTimeKey   struct{}
)

// cellStep returns the step that crosses one cell. If that is not needed but for a warning, and would mean reading
// what may not be read otherwise, it returns 0.
func (p *Plan) cellStep(ctx context.Context, field Field, needed bool) (float64, error) {
	edges, normalized := p.cellEdges(), p.Schema.Normalization != flow.NormalizeOff
	switch {
	case p.Options.Probing:
		return math.Abs(p.Job.Axes[0].Unit), nil
	case p.System.Warped && normalized:
		return p.System.Cell, nil
	case normalized && p.Job.Uses(step.Staggered), !needed && field.Whole == nil && normalized:
		return slices.Min(edges[:]), nil
	case !needed && (field.Whole == nil || p.Job.Uses(step.Staggered)):
		return 0, nil
	case normalized:
		return volume.Remember(field.Whole, movingEdgeKey{}, func() (float64, error) {
			return p.shortestMovingEdge(ctx, field.Store, edges)
		})
	}
	cell, err := volume.Remember(field.Whole, cellTimeKey{}, func() (float64, error) {
		return p.cellTime(ctx, field.Store)
	})
	if math.IsInf(cell, 1) && math.IsInf(p.spreadTime(), 1) {
		cell = math.Abs(p.Job.Axes[0].Unit) // nothing moves, so any step will do
	}
	if p.Job.Uses(step.Staggered) {
		cell = min(cell, p.shortestInterval())
	}
	return cell, err
}

// longestStep returns a bound on the steps, given the one that crosses a cell.
func (p *Plan) longestStep(cell float64) float64 {
	if p.Job.Uses(step.Controlled) {
		return math.Inf(1)
	}
	return p.Options.Step.in(cell)
}

// cellEdges returns the shortest cell along each axis, as a step measures it, or +Inf where that does not count.
func (p *Plan) cellEdges() (edges [3]float64) {
	grid := p.Header.Grid
	for a, axis := range p.System.Axes {
		edges[a] = math.Inf(1)
		if axis.SetsStep {
			edges[a] = grid.Axes[a].MinWidth() * axis.Length / grid.LengthUnit()
		}
	}
	return edges
}

// ExpectedSteps guesses the steps of one line, before the field has been seen.
func (p *Plan) ExpectedSteps() float64 {
	const typicalLength = 0.5 // how far a line gets, in lengths of the longest axis
	o := &p.Options
	if o.Probing {
		return 1
	}
	limit, cells := float64(p.Job.Limits.Steps), defaults.StepCells
	if o.Step.Cells {
		cells = o.Step.Size
	} else if o.Step.Size > 0 && o.MaxTime > 0 {
		return min(limit, math.Ceil(o.MaxTime/o.Step.Size))
	}
	dims := p.Header.Grid.Dims()
	across := typicalLength * float64(slices.Max(dims[:])) / cells
	if o.Crossings > 0 {
		across *= 2 * float64(o.Crossings)
	} else if p.Job.Uses(step.Periodic) {
		across = max(across, defaults.Steps)
	}
	return min(limit, max(across, defaults.Steps/4))
}
