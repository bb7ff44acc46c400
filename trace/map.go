package trace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/lattice"
	"github.com/flowtrace/flowtrace/trace/internal/linemap"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
)

// Map traces both ways from each seed, and returns these values of each whole line, by default q, length and link:
//
//	q              the squashing factor between the faces or surfaces on which the line ends, if it does
//	qperp          the same across the field, wherever the line ends
//	twist          the integral of (∇×B)·B / (4πB²) over its length
//	length, time   of both halves together
//	link           how it ends
//	ends           where it ends: six values, from x_backward to z_forward
//	integral:NAME  the integral of one of the source's scalars over its length
//
// The map has a Grid if the seeds are one [Grid], [Seeds.Within] a box or not, or the [Nodes] of a grid that has the
// field's kind of coordinates. Along a flat axis of the field such a Grid has one seed, unless its box has a width.
//
// Lines take up to a million steps of half a cell each way, unless options say otherwise. The Direction, and options
// that only shape the output, are ignored, but for Wrap. To trace in shards, use a [MapJob].
func (t *Tracer) Map(ctx context.Context, seeds Seeds, values []string, options Options) (*flow.Map, *Summary, error) {
	if !t.made() {
		return nil, nil, errNotMade
	}
	if options.Shard.Count > 1 {
		return nil, nil, badoption.Errorf("a shard has only a part of a map; add the lines of all shards to one MapJob")
	}
	job, err := NewMapJob(t.header, seeds, values, options)
	if err != nil {
		return nil, nil, err
	}
	job.Threads = t.config.Threads
	return reduce[flow.Map](ctx, t, job)
}

// A MapJob is [Tracer.Map] in parts, for work that is traced in shards: trace its Seeds with its Options,
// give all the lines to Add, and take the Result. It holds nothing but that result.
// The exported fields may be set before the first call of a method.
type MapJob struct {
	// Threads bounds the threads of Add. The default is one for each processor.
	Threads int
	// NoHeadings spares the result its Headings, which only a picture needs.
	NoHeadings bool

	seeds   Seeds
	options Options
	plan    linemap.Plan
	builder *linemap.Builder // made by the first Add, since a shard needs none
}

// NewMapJob plans a map of a source with this header. See [Tracer.Map] for the rest.
// To add lines that were traced elsewhere, the header's Grid and the values are enough, with the [Nodes] of the
// job's Grid, or if it has none, as many [Random] seeds as it has. Of the options' Solids, only the names matter then.
func NewMapJob(header flow.Header, seeds Seeds, values []string, options Options) (*MapJob, error) {
	if err := cmp.Or(options.Validate(), header.Validate()); err != nil {
		return nil, err
	}
	if options.Section != nil || options.Crossings != 0 {
		return nil, badoption.Errorf("a map keeps only the ends of its lines, so it takes no section")
	}
	values, err := mapvalue.Resolve(values)
	if err != nil {
		return nil, badoption.Errorf("%w", err)
	}
	grid, err := latticeOf(header.Grid, seeds)
	if err != nil {
		return nil, err
	}
	if grid != nil {
		seeds = Nodes(*grid).Named(seeds.sources[0].Name)
	}
	if _, even := seeds.even(); even {
		return nil, seed.ErrEven
	}
	if seeds.Len() < 1 || seeds.Len() > MaxSeeds {
		return nil, badoption.Errorf("a map needs 1 to %d seeds", int64(MaxSeeds))
	}
	options.Direction, options.Last, options.Every, options.Interval = flow.Both, true, 0, 0
	options.Wide = slices.Contains(values, mapvalue.Ends) // float32 points are far quicker to make
	options.Steps = cmp.Or(options.Steps, defaults.LimitedSteps)
	if options.Step.Size == 0 {
		options.Step = Step{Size: defaults.MapStepCells, Cells: true}
	}
	plan := linemap.Plan{Field: header.Grid, Grid: grid, Lines: seeds.Len(), Values: values}
	for _, solid := range options.Solids {
		plan.Solids = append(plan.Solids, solid.Name)
	}
	return &MapJob{seeds: seeds, options: options, plan: plan}, nil
}

// latticeOf returns the grid that seeds form in a field, or nil.
func latticeOf(field flow.Grid, seeds Seeds) (*flow.Grid, error) {
	if len(seeds.sources) != 1 {
		return nil, nil
	}
	switch shape := seeds.sources[0].Shape.(type) {
	case seed.Lattice:
		system, box := step.SystemOf(field), (*lattice.Box)(shape.Box())
		grid, err := lattice.Fill(system, lattice.Frame(system, box), shape.Dims, box)
		if err != nil {
			return nil, badoption.Errorf("a map cannot have %v nodes: %w", shape.Dims, err)
		}
		return &grid, nil
	case seed.Nodes:
		if grid := shape.Grid; grid.Coordinates == field.Coordinates && grid.LonLat == field.LonLat {
			return &grid, grid.Validate()
		}
	}
	return nil, nil
}

var errMapNotPlanned = errors.New("the map job is nil, or did not come from trace.NewMapJob")

func (j *MapJob) planned() bool { return j != nil && j.plan.Lines > 0 }

// settled returns the plan with what the exported fields say.
func (j *MapJob) settled() *linemap.Plan {
	plan := j.plan
	plan.Threads, plan.NoHeadings = j.Threads, j.NoHeadings
	return &plan
}

// Grid returns the grid that the result will have, or nil if the seeds form none.
func (j *MapJob) Grid() *flow.Grid {
	if !j.planned() || j.plan.Grid == nil {
		return nil
	}
	return new(*j.plan.Grid)
}

// Seeds returns the seeds to trace.
func (j *MapJob) Seeds() Seeds {
	if !j.planned() {
		return Seeds{}
	}
	return j.seeds.withResult(j.settled().Bytes())
}

// Options returns the options to trace them with.
func (j *MapJob) Options() Options {
	if !j.planned() {
		return Options{}
	}
	options := j.options
	options.Attributes = j.settled().Attributes()
	return options
}

// Add takes the next lines, in seed order and with none left out. It can be passed to [Tracer.Trace].
func (j *MapJob) Add(lines *flow.Lines) (err error) {
	if !j.planned() {
		return errMapNotPlanned
	}
	if j.builder == nil {
		if j.builder, err = linemap.NewBuilder(*j.settled()); err != nil {
			return fmt.Errorf("a map of %d lines does not fit: %w", j.plan.Lines, err)
		}
	}
	return j.builder.Add(lines)
}

// Result returns the map, once every seed's line has been added.
func (j *MapJob) Result() (*flow.Map, error) {
	if !j.planned() {
		return nil, errMapNotPlanned
	}
	if added := j.builder.Added(); added != j.plan.Lines {
		return nil, fmt.Errorf("the map has the lines of only %d of its %d seeds", added, j.plan.Lines)
	}
	return j.builder.Result(), nil
}
