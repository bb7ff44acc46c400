package trace

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A rowMaker returns, for one goroutine, a function that fills the row of a point, and one that reports any failure.
type rowMaker func() (fill func(point int, row []float64), err func() error)

// storedRows is the rowMaker for rows that lie ready.
func storedRows(rows []float64) rowMaker {
	return func() (func(int, []float64), func() error) {
		return func(point int, row []float64) { copy(row, rows[point*len(row):]) }, func() error { return nil }
	}
}

// evaluatedRows is the rowMaker for states in a part of the field that is in memory.
func evaluatedRows(
	ctx context.Context, attributes *attribute.Set, view *volume.HostView, stateAt func(point int) step.State,
) rowMaker {
	return func() (func(int, []float64), func() error) {
		evaluator, state := attributes.NewEvaluator(ctx, view), new(step.State)
		return func(point int, row []float64) {
			*state = stateAt(point)
			evaluator.Fill(state, row)
		}, evaluator.Err
	}
}

// tapeRows is evaluatedRows for the states on a tape.
func tapeRows(ctx context.Context, attributes *attribute.Set, view *volume.HostView, tape []byte) rowMaker {
	states := hostmem.View[step.State](tape)
	return evaluatedRows(ctx, attributes, view, func(point int) step.State { return states[point] })
}
