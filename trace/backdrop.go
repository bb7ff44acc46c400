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
	survey, err := t.survey(ctx, options)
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

// survey returns what samples the field as lines of these options meet it at their start.
func (t *Tracer) survey(ctx context.Context, o Options) (*backdrop.Survey, error) {
	probing := Options{
		Time:        new(defaults.StartTime(o.Time, t.header, o.Pathlines, o.Direction)),
		Interpolate: o.Interpolate, Walls: o.Walls, Periodic: o.Periodic, Check: CheckOff, Last: true,
	}
	gaps, err := t.mayHaveGaps(ctx, probing)
	if err != nil {
		return nil, err
	}
	system := t.given().system
	return &backdrop.Survey{
		Header: t.header, System: system, Periods: plan.Periods(system, o.periods()), Threads: t.config.Threads,
		Gaps: gaps || t.header.Grid.Heights != nil, Solids: len(o.Solids) > 0,
		Sample: func(points []r3.Vector, attribute string, solids bool, each func(*flow.Lines) error) error {
			c := &call{tracer: t, probing: attribute == "", aside: true, options: probing}
			if !c.probing {
				c.options.Attributes, c.options.Steps = []string{attribute}, NoSteps
			}
			if solids {
				c.options.Solids = o.Solids
			}
			hand := func(lines *flow.Lines, _ bool) error { return each(lines) }
			_, err := c.run(ctx, Points(points...), func(ctx context.Context) error {
				return c.eachBatch(ctx, func(batch *seed.Batch) error { return c.traceBatch(ctx, batch, hand) })
			})
			return err
		},
	}, nil
}

// mayHaveGaps reports whether a node is missing, or else cannot be seen not to be, since the host does not hold all.
func (t *Tracer) mayHaveGaps(ctx context.Context, probing Options) (bool, error) {
	normalized, err := t.enter()
	if err != nil {
		return false, err
	}
	c := &call{tracer: t, probing: true, options: probing}
	defer c.close()
	if err := c.makePlan(ctx, Random(1), normalized); err != nil {
		return false, err
	}
	field, err := c.loadField(ctx)
	if err != nil || field.Store.Loaded == nil {
		return true, err
	}
	type gapsKey struct{}
	return volume.Remember(field.Whole, gapsKey{}, func() (bool, error) {
		var found atomic.Bool
		nodes, isMissing := field.Store.Loaded, func(n flow.Node) bool { return n[0] != n[0] || n[3] != n[3] }
		err := parallel.For(ctx, t.config.Threads, len(nodes), 1<<16, func(from, to int) error {
			if !found.Load() && slices.ContainsFunc(nodes[from:to], isMissing) {
				found.Store(true)
			}
			return nil
		})
		return found.Load(), err
	})
}
