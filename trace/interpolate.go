package trace

import (
	"sync"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cells"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// An Interpolation says what the field is between the values that a source has.
type Interpolation uint8

// The interpolations.
const (
	// InterpolateAuto means InterpolateFaces on a Staggered grid, and InterpolateLinear on any other.
	InterpolateAuto Interpolation = iota
	// InterpolateLinear is trilinear between nodes. A Staggered grid has none.
	InterpolateLinear
	// InterpolateFaces makes each component linear along its own axis between a cell's two faces, and lets no flow
	// cross a face beside a missing cell. Nodes count as cells round them, with the mean of two neighbours on a face.
	InterpolateFaces
)

var errUnitFaces = badoption.Errorf("the nodes cannot be normalized where the flow is taken from the faces of cells, " +
	"since it would no longer balance; -normalize samples gives steps of one length")

// A reading is the source as some calls trace it.
type reading struct {
	source flow.Source
	system *step.System
	// view is the source too, if it makes cells of nodes.
	view *cells.View
}

// readings has the source as cells, for each way in which it has been wrapped.
type readings map[[3]plan.Period]func() (*reading, error)

// reading returns the source as these options take it. Calls that get the same one share what is loaded of it.
func (t *Tracer) reading(o *Options, normalized bool) (*reading, error) {
	switch staggered := t.header.Grid.Staggered; {
	case staggered && o.Interpolate == InterpolateLinear:
		return nil, badoption.Errorf("the field has fluxes through the faces of cells, and no nodes to be linear " +
			"between; give -interpolate linear when it is opened")
	case !staggered && o.Interpolate != InterpolateFaces:
		return t.given(), nil
	case normalized:
		return nil, errUnitFaces
	}
	t.mutex.Lock()
	periodic := o.periods()
	if t.asCells[periodic] == nil {
		t.asCells[periodic] = sync.OnceValues(func() (*reading, error) { return t.readAsCells(periodic) })
	}
	made := t.asCells[periodic]
	t.mutex.Unlock()
	return made()
}

func (t *Tracer) readAsCells(periodic [3]plan.Period) (*reading, error) {
	given := t.given()
	periods, err := plan.PeriodNodes(given.system, periodic)
	switch {
	case err != nil:
		return nil, err
	case t.header.Grid.Staggered && periods[0].N+periods[1].N+periods[2].N == 0:
		return given, nil
	case t.header.Grid.Staggered:
		return &reading{source: cells.Joined(t.source, periods), system: given.system}, nil
	}
	view, err := cells.NewView(t.source, given.system, periods, t.config.Threads)
	if err != nil {
		return nil, badoption.Errorf("-interpolate faces: %w", err)
	}
	return &reading{source: view, system: view.System, view: view}, nil
}

// nodesOf returns what reads the tracer's own source, given the call's store.
func (c *call) nodesOf(store *volume.Store) *volume.Store {
	if c.reading.view == nil {
		return store
	}
	return &volume.Store{Source: c.tracer.source, Threads: store.Threads, Meters: store.Meters}
}
