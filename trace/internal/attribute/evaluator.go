package attribute

import (
	"cmp"
	"context"
	"math"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// An Evaluator turns states into rows. It serves one goroutine.
type Evaluator struct {
	ctx  context.Context
	set  *Set
	plan *plan.Plan
	job  *step.Job
	view *volume.HostView
	err  error

	// field is that round the state in hand, which lies in cell.
	field step.LocalField
	cell  step.Vector
}

// NewEvaluator returns an evaluator for states in the part of the field that is in view.
// That may be nil for states that are not in the field.
func (s *Set) NewEvaluator(ctx context.Context, view *volume.HostView) *Evaluator {
	return &Evaluator{ctx: ctx, set: s, plan: s.plan, job: s.plan.Job, view: view, cell: step.Vector{-1}}
}

// Err returns the first failure to read a cell that was not in memory.
func (e *Evaluator) Err() error { return e.err }

// Fill fills a row from a state as step.Job.StateOf gives it.
func (e *Evaluator) Fill(state *step.State, row []float64) {
	point := e.job.World(state)
	row[0], row[1], row[2], row[3] = point[0], point[1], point[2], e.plan.ReportedT(state.T)
	inField := state.Stop == step.Running
	if e.set.sampled && inField {
		e.FieldAt(state)
	}
	values := row[RowHead:]
	for i := range e.set.list {
		attribute := &e.set.list[i]
		if inField || !attribute.sampled {
			attribute.compute(e, state, values)
		}
		for c, value := range values[:attribute.components] {
			if attribute.sampled && (!inField || math.IsNaN(value-value)) {
				values[c] = math.NaN() // one NaN, since processors differ in which they make
			}
		}
		values = values[attribute.components:]
	}
}

// FieldAt returns the field round a state that lies in it. It is valid until the evaluator's next call.
func (e *Evaluator) FieldAt(state *step.State) *step.LocalField {
	e.field.MoveTo(e.job, state)
	for layer := 0; layer < e.plan.Layers() && state.At.Cell != e.cell; layer++ {
		corners, err := e.view.Vectors(e.ctx, e.job, layer, state.At.Cell)
		if e.err = cmp.Or(e.err, err); e.job.Uses(step.UnitNodes) {
			corners = corners.Restored()
		}
		e.field.Layers[layer] = corners
	}
	e.cell = state.At.Cell
	return &e.field
}

func (e *Evaluator) scalar(number int, state *step.State) float64 {
	var corners [2]step.Corners
	for layer := range e.plan.Layers() {
		values, err := e.view.Scalar(e.ctx, e.job, layer, number, state.At.Cell)
		e.err = cmp.Or(e.err, err)
		for corner, value := range values {
			corners[layer][corner][0] = value
		}
	}
	return e.field.Scalar(e.job, &corners)
}
