package trace

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A call is one Trace or Probe.
type call struct {
	tracer  *Tracer
	options Options
	probing bool

	// These are settled before the first seed is traced.
	normalized bool
	start      float64
	// reach is the number of cells that most steps stay within.
	reach      float64
	job        *step.Job
	schema     *flow.Schema
	seeds      *seedPlan
	attributes attributePlan
	budget     budget
	needs      volume.Needs
	engine     engine.Engine
	route      route

	resident  *resident
	inspected bool
	// warnLate, if set, adds the warnings that can be known only at the end.
	warnLate func()
	meters   engine.Meters
	// swept counts the lines that have ended, where the engine's count includes those that only wait.
	swept   atomic.Int64
	out     assembler
	tally   tally
	summary Summary
}

// run prepares the call, and passes each batch of seeds to work. There is at least one.
func (c *call) run(ctx context.Context, seeds Seeds, work func(context.Context, *seedBatch) error) (_ *Summary, err error) {
	begun := time.Now()
	if c.normalized, err = c.tracer.enter(); err != nil {
		return nil, err
	}
	defer c.close()
	if err := c.plan(ctx, seeds); err != nil {
		return nil, err
	}
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	defer c.reportProgress()()
	var batch seedBatch
	for first := int64(0); first == 0 || first < c.seeds.count; first += c.budget.batchSeeds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c.seeds.fill(&batch, first, min(c.budget.batchSeeds, c.seeds.count-first))
		if err := work(ctx, &batch); err != nil {
			return nil, c.explain(err)
		}
	}
	return c.summarize(time.Since(begun)), nil
}

// plan settles all that can be known from the header, so that what is impossible is refused before anything is read.
func (c *call) plan(ctx context.Context, seeds Seeds) (err error) {
	if err := c.options.Validate(); err != nil {
		return err
	}
	header := c.tracer.header
	if header.Refusal != nil && !c.probing {
		return header.Refusal
	}
	c.job = gridJob(header.Grid, c.options.Periodic)
	c.job.Features |= [...]step.Features{tuning.PlainPort: step.Uncached, tuning.HardwareFilter: step.Uncached | step.Filtered}[tuning.From(ctx).Kernel]
	c.schema = &flow.Schema{Grid: header.Grid}
	if err := c.planTime(); err != nil {
		return err
	}
	if err := c.planRules(); err != nil {
		return err
	}
	if c.seeds, err = planSeeds(seeds, c); err != nil {
		return err
	}
	return c.planOutput()
}

// prepare loads the field while the GPU starts, and then makes the engine and the route.
func (c *call) prepare(ctx context.Context) (err error) {
	t := c.tracer
	startup := c.chooseBackend(ctx)
	if t.config.Backend == CUDA {
		var release context.CancelFunc
		ctx, release = startup.abortOnFailure(ctx)
		defer func() {
			if release(); err != nil && startup.finished() && startup.err != nil {
				err = startup.err
			}
		}()
	}
	store := &volume.Store{Source: t.source, Normalize: c.normalized, InSlabs: t.config.Memory > 0, Threads: t.config.Threads, Meters: &c.meters}
	c.needs = volume.Needs{Store: store, Scalars: c.attributes.scalars}
	if err := c.budgetHost(tuning.From(ctx)); err != nil {
		return err
	}
	if c.resident != nil {
		if store.Loaded, err = c.resident.Load(ctx, store); err != nil {
			return err
		}
	}
	if err := c.chooseStep(ctx); err != nil {
		return err
	}
	if err := c.indexMeshes(ctx); err != nil {
		return err
	}
	if c.needs.Device, err = c.awaitGPU(ctx, startup); err != nil {
		return err
	}
	c.budgetBuffers(tuning.From(ctx))
	if err := c.makeEngine(ctx); err != nil {
		return err
	}
	if c.budget.bricks || c.job.Uses(step.Unsteady) {
		return c.makeSweep(ctx)
	}
	compiled := parallel.Go(c.compile)
	held, err := c.resident.Bind(ctx, &c.needs, c.job)
	c.route = &direct{call: c, held: held}
	if err = errors.Join(err, compiled()); err == nil {
		c.inspect()
	}
	return err
}

// compile has the driver make the kernels that the call will need, which can overlap the upload.
func (c *call) compile() error {
	if c.needs.Device == nil {
		return nil
	}
	defer c.meters.Start.Since(time.Now())
	recording := parallel.Go(func() (err error) {
		if !c.options.Last {
			_, err = c.needs.Device.Module(c.job.Features | c.keeps())
		}
		return err
	})
	_, err := c.needs.Device.Module(c.job.Features)
	return errors.Join(err, recording())
}

func (c *call) close() {
	if c.route != nil {
		c.route.close()
	}
	if c.engine != nil {
		c.engine.Close()
	}
	c.tracer.leave(c.resident)
}

// explain gives a mismatch the id of its seed.
func (c *call) explain(err error) error {
	if mismatch, ok := errors.AsType[*engine.Mismatch](err); ok {
		index := mismatch.Seeds.Index(mismatch.Seed)
		return &MismatchError{ID: c.seeds.id(mismatch.Seeds.SourceOf(index), index), Step: mismatch.Step, Detail: mismatch.Detail}
	}
	return err
}

// reportProgress calls Options.Progress until the function that it returns is called.
func (c *call) reportProgress() (stop func()) {
	if c.options.Progress == nil {
		return func() {}
	}
	done, total := &c.meters.Finished, max(c.seeds.count, 1)*int64(c.job.Halves())
	if _, ok := c.route.(*sweep); ok {
		done = &c.swept
	} else if !c.options.Last {
		total *= 2
	}
	stopped, ticker := make(chan struct{}), time.NewTicker(100*time.Millisecond)
	wait := parallel.Go(func() error {
		for {
			select {
			case <-ticker.C:
				c.options.Progress(min(float64(done.Load())/float64(total), 1))
			case <-stopped:
				return nil
			}
		}
	})
	return func() {
		ticker.Stop()
		close(stopped)
		_ = wait() // it has no error to give
	}
}

// deliver times a call of the caller's function.
func deliver[T any](c *call, each func(T) error, results T) error {
	defer c.meters.Deliver.Since(time.Now())
	return each(results)
}

func (c *call) summarize(total time.Duration) *Summary {
	if c.warnLate != nil {
		c.warnLate()
	}
	summary, m := c.summary, &c.meters
	summary.Schema, summary.Seeds = c.schema, c.seeds.count
	c.tally.fill(&summary)
	summary.Bricks, summary.BytesLoaded, summary.BytesUp, summary.BytesDown = m.Bricks.Load(), m.BytesLoaded.Load(), m.BytesUp.Load(), m.BytesDown.Load()
	summary.Times = Times{
		Start: m.Start.Total(), Load: m.Load.Total(), Prepare: m.Prepare.Total(), Upload: m.Upload.Total(), Trace: m.Trace.Total(),
		Sort: m.Sort.Total(), Download: m.Download.Total(), Check: m.Check.Total(), Deliver: m.Deliver.Total(), Total: total,
	}
	return &summary
}
