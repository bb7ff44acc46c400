package trace

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// Backdrop returns what a picture draws behind the lines of these options, and behind their density: the places where
// the field is missing or solid at the time that they start. Unless slice is nil it also has a scalar on that plane,
// along which one coordinate must be constant. The scalar is "speed", "velocity", "vorticity", a component such as
// "vorticity.z", or one of the source's.
//
// It takes a bounded number of samples, and none for a field that is held whole and lacks nothing.
func (t *Tracer) Backdrop(
	ctx context.Context, options Options, slice *flow.Section, scalar string,
) (flow.Backdrop, error) {
	if !t.made() {
		return "", errNotMade
	}
	if err := options.Validate(); err != nil {
		return "", err
	}
	if slice != nil {
		if err := backdrop.CheckSlice(t.header, *slice, scalar); err != nil {
			return "", badoption.Errorf("%w", err)
		}
	}
	normalized, err := t.enter()
	if err != nil {
		return "", err
	}
	holder := &call{tracer: t, probing: true, options: Options{
		Time:        new(defaults.StartTime(options.Time, t.header, options.Pathlines, options.Direction)),
		Interpolate: options.Interpolate, Walls: options.Walls, Periodic: options.Periodic, Check: CheckOff, Last: true,
	}}
	defer holder.close() // until then, no other call frees the nodes that the survey reads
	if err := holder.makePlan(ctx, Random(1), normalized); err != nil {
		return "", err
	}
	survey, err := holder.survey(ctx, options.Solids)
	if err != nil {
		return "", err
	}
	b, err := survey.Backdrop(backdrop.Request{
		Section: options.Section, Slice: slice, Scalar: scalar, Density: options.Density,
	})
	if err != nil {
		return "", err
	}
	return b.Encode(), nil
}

// survey returns what samples the field as the call's probes would.
func (c *call) survey(ctx context.Context, solids []*flow.Mesh) (*backdrop.Survey, error) {
	held, gaps, err := c.inspectNodes(ctx)
	if err != nil {
		return nil, err
	}
	t, probing := c.tracer, c.options
	system := t.given().system
	return &backdrop.Survey{
		Header: t.header, System: system, Periods: plan.Periods(system, probing.periods()), Threads: t.config.Threads,
		Gaps: gaps || t.header.Grid.Heights != nil, Solids: solids, Held: held,
		Sample: func(points []r3.Vector, attribute string, withSolids bool, each func(*flow.Lines) error) error {
			c := &call{tracer: t, probing: attribute == "", aside: true, options: probing}
			if !c.probing {
				c.options.Attributes, c.options.Steps = []string{attribute}, NoSteps
			}
			if withSolids {
				c.options.Solids = solids
			}
			hand := func(lines *flow.Lines, _ bool) error { return each(lines) }
			_, err := c.run(ctx, Points(points...), func(ctx context.Context) error {
				return c.eachBatch(ctx, func(batch *seed.Batch) error { return c.traceBatch(ctx, batch, hand) })
			})
			return err
		},
	}, nil
}

// inspectNodes returns them if the host holds all. It reports whether one is missing, or cannot be seen not to be.
func (c *call) inspectNodes(ctx context.Context) (held *backdrop.Held, gaps bool, _ error) {
	field, err := c.loadField(ctx)
	if err != nil || field.Store.Loaded == nil {
		return nil, true, err
	}
	nodes := field.Store.Loaded
	// The cells round curvilinear nodes count from another corner.
	if grid := c.reading.source.Header().Grid; c.reading.view == nil || grid.Points == nil {
		held = &backdrop.Held{Axes: grid.Axes, Nodes: nodes}
	}
	type gapsKey struct{}
	gaps, err = volume.Remember(field.Whole, gapsKey{}, func() (bool, error) {
		var found atomic.Bool
		err := parallel.For(ctx, c.tracer.config.Threads, len(nodes), 1<<16, func(from, to int) error {
			if !found.Load() && slices.ContainsFunc(nodes[from:to], backdrop.IsMissing) {
				found.Store(true)
			}
			return nil
		})
		return found.Load(), err
	})
	return held, gaps, err
}
