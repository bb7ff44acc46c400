package trace

import (
	"context"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
)

// A Sample is the field at one seed.
type Sample struct {
	ID     int64
	Point  r3.Vector // the seed, as given
	Vector r3.Vector // the true vector, in float32's precision; NaN where the point is outside or masked
}

// Probe samples the field at the seeds, and calls each with batches as Trace does.
// Of the options, only Time, Interpolate, Walls, Periodic, Solids, RNG, Shard and Check apply.
func (t *Tracer) Probe(
	ctx context.Context, seeds Seeds, options Options, each func([]Sample) error,
) (*Summary, error) {
	if each == nil {
		return nil, badoption.Errorf("a probe needs a function to take its samples")
	}
	c := &call{tracer: t, probing: true, options: Options{
		Time: options.Time, Interpolate: options.Interpolate, Walls: options.Walls, Periodic: options.Periodic,
		Solids: options.Solids, RNG: options.RNG, Shard: options.Shard, Check: options.Check, Last: true,
	}}
	var samples []Sample
	probe := func(ctx context.Context, batch *seed.Batch) error {
		if batch.Count == 0 {
			return deliver(c, each, nil)
		}
		return c.route.ends(ctx, c.plan.Job, &batch.Seeds, func(piece ended) error {
			first, lines := piece.First, piece.Lines
			samples = hostmem.Resized(samples, len(lines))
			var counted tally
			for i := range lines {
				index, point := batch.Index(first+i), batch.Point(first+i)
				source := batch.SourceOf(index)
				id := c.seeds.ID(source, index)
				samples[i] = Sample{ID: id, Point: exact.Vector(point), Vector: probed(&lines[i])}
				var end flow.End
				if c.out.setEnd(&end, lines[i].End()); end.Stop != flow.StopSteps {
					counted.addEnds(source, &[2]flow.End{1: end})
				}
				if lines[i].State.Stop == flow.StopOutside {
					counted.addOutside(point)
				}
			}
			c.tally.merge(&counted)
			return deliver(c, each, samples)
		})
	}
	return c.run(ctx, seeds, func(ctx context.Context) error {
		return c.eachBatch(ctx, func(batch *seed.Batch) error { return probe(ctx, batch) })
	})
}

// probed returns the vector that a Probing line found.
func probed(line *step.Line) r3.Vector {
	if line.State.Stop != flow.StopSteps {
		return r3.Vector{X: math.NaN(), Y: math.NaN(), Z: math.NaN()}
	}
	v := line.Seed.Offset
	return r3.Vector{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

// probeFeatures are those of a job that matter to a sample of the field.
const probeFeatures = step.AxisFeatures | step.GeometryFeatures | step.Paged | step.UnitNodes | step.Unsteady |
	step.StopsAtMeshes | step.Staggered | step.Walls | step.Slip

// weighSeeds gives each seed that has a weight the flux through its part of the area, whichever way it goes.
func (c *call) weighSeeds(ctx context.Context, batch *seed.Batch) error {
	if !c.plan.Schema.Weighted {
		return nil
	}
	job := *c.plan.Job
	job.Features = job.Features&probeFeatures | step.Probing
	seeds := batch.Seeds
	job.Direction, seeds.MaxSteps = flow.Forward, nil
	batch.Weights = hostmem.Resized(batch.Weights, batch.Count)
	// Probes are no part of the progress.
	defer c.meters.Finished.Store(c.meters.Finished.Load())
	defer c.swept.Store(c.swept.Load())
	return c.route.ends(ctx, &job, &seeds, func(piece ended) error {
		first, lines := piece.First, piece.Lines
		parallel.Each(c.tracer.config.Threads, len(lines), seedsPerTask, func(from, to int) {
			for i := from; i < to; i++ {
				index, weight := batch.Index(first+i), 0.0
				if source := batch.SourceOf(index); !c.seeds.Weighted(source) {
					weight = math.NaN()
				} else if lines[i].State.Stop == flow.StopSteps {
					weight = math.Abs(exact.Dot(probed(&lines[i]), c.seeds.Patch(source, index)))
				}
				batch.Weights[first+i] = weight
			}
		})
		return nil
	})
}
