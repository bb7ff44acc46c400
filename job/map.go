package job

import (
	"context"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cells"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

func (r *runner) mapLines(ctx context.Context) error {
	if err := r.parseMap(); err != nil {
		return err
	}
	if err := r.openToReduce(ctx, output.Map, "Map", "the map"); err != nil {
		return err
	}
	header, ownNodes := r.volume.Header(), r.sources == nil
	if ownNodes {
		r.seeds = trace.Nodes(cells.Centres(header.Grid))
	}
	plan, err := trace.NewMapJob(header, r.seeds, r.mapValues, r.tracing.options)
	if err != nil {
		return err
	}
	if err := r.sliceNodes(plan.Grid(), header.Units); err != nil {
		return err
	}
	if !r.sharded() {
		r.prepareMap(plan)
	}
	r.seeds = plan.Seeds()
	options := withDefaults(plan.Options(), header)
	if r.outcome.defaultSteps = options.Steps; !r.sharded() {
		return r.saveMap(ctx, plan, r.lineTracer(ctx, options))
	}
	note := &mapNote{Values: r.mapValues, OwnNodes: ownNodes}
	if !ownNodes {
		note.Grid = plan.Grid()
	}
	for _, solid := range options.Solids {
		note.Solids = append(note.Solids, solid.Name)
	}
	// Raw volumes have no default of their own here.
	return r.traceLines(ctx, options, normalization(options, reader.Info{Grid: header.Grid}), shardNote{Map: note})
}

// parseMap takes the values, and makes -grid a source of seeds.
func (r *runner) parseMap() (err error) {
	s := &r.spec
	var values []string
	for _, names := range s.Values {
		values = append(values, parsed(&err, "values", names, grammar.Names)...)
	}
	if parsed(&err, "grid", s.Grid, grammar.Grid); err != nil {
		return err
	}
	if r.mapValues, err = mapvalue.Resolve(values); err != nil {
		return usage.BadValue("values", strings.Join(s.Values, ","), err)
	}
	if s.Grid != "" {
		if r.sources != nil {
			return usage.Errorf("a map is either on a -grid or of -seeds, not both")
		}
		source, err := grammar.Generated("grid:" + s.Grid)
		if err != nil {
			return usage.BadValue("grid", s.Grid, err)
		}
		r.sources = []grammar.Source{source}
	}
	return r.checkColor(r.mapValues)
}

// checkColor refuses to show what is none of a map's values.
func (r *runner) checkColor(values []string) error {
	columns := mapvalue.Columns(values)
	shown, err := mapvalue.Pick(columns, r.spec.Color)
	if err != nil {
		return usage.BadValue("color", r.spec.Color, err)
	}
	if r.spec.Range != "" && shown < len(columns) && columns[shown] == mapvalue.Link {
		return errNoRange(mapvalue.Link)
	}
	return nil
}

// prepareMap fits a plan to the run that makes its result.
func (r *runner) prepareMap(plan *trace.MapJob) {
	plan.Threads, plan.NoHeadings = r.spec.Threads, r.io.Map == nil && !r.outputs.HasPicture()
}

// mergeMap makes the map from the lines of shards, which were traced from so many seeds in this field.
func (r *runner) mergeMap(ctx context.Context, note *mapNote, field *flow.Schema, count int64, lines lineMaker) error {
	if err := r.mergesInto("Map", "a map"); err != nil {
		return err
	}
	if err := r.checkColor(note.Values); err != nil {
		return err
	}
	seeds := trace.Random(count) // the lines know where they began
	if note.OwnNodes {
		seeds = trace.Nodes(cells.Centres(field.Grid))
	} else if note.Grid != nil {
		seeds = trace.Nodes(*note.Grid)
	}
	var options trace.Options
	for _, name := range note.Solids {
		options.Solids = append(options.Solids, &flow.Mesh{Name: name})
	}
	plan, err := trace.NewMapJob(flow.Header{Grid: field.Grid}, seeds, note.Values, options)
	if err != nil {
		return err
	}
	if err := r.sliceNodes(plan.Grid(), field.Units); err != nil {
		return err
	}
	r.prepareMap(plan)
	return r.saveMap(ctx, plan, lines)
}

// saveMap gives plan its lines, and takes the map to the outputs and to the caller.
func (r *runner) saveMap(ctx context.Context, plan *trace.MapJob, lines lineMaker) error {
	return reduce(r, plan, lines, r.io.Map, func(compute func() (*flow.Map, error)) error {
		return r.outputs.WriteMap(ctx, plan.Grid(), func() (*flow.Map, error) {
			result, err := compute()
			if err == nil {
				r.outcome.mapped = tallyOf(result)
			}
			return result, err
		})
	})
}
