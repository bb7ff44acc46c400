package trace

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
	"github.com/flowtrace/flowtrace/trace/internal/budget"
	"github.com/flowtrace/flowtrace/trace/internal/doubt"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/gpu"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A call is one Trace or Probe. It makes its parts in this order, and gives each only those that it needs.
type call struct {
	tracer  *Tracer
	options Options
	probing bool
	// aside keeps the call off the GPU unless its field is there, since it would not repay kernels of its own.
	aside bool

	// These follow from the header.
	reading    *reading
	plan       *plan.Plan
	seeds      *seed.Set
	attributes *attribute.Set
	budget     *budget.Budget
	doubts     *doubt.Counter
	density    densitySum

	// These need the field, or the GPU.
	needs    volume.Needs
	resident *resident
	engine   engine.Engine
	route    route
	out      *assembler
	// onGPU is the engine without the check, if it is a GPU's. kept, if set, takes the points of whole lines there.
	onGPU *gpu.Engine
	kept  *card.Points

	meters engine.Meters
	// swept counts the lines that have ended, where the engine's count includes those that only wait.
	swept atomic.Int64
	// counted is the number of points that countAhead traced for, or 0.
	counted int64
	tally   tally
	summary Summary
}

// run prepares the call, and does its work.
func (c *call) run(ctx context.Context, seeds Seeds, work func(context.Context) error) (*Summary, error) {
	begun := time.Now()
	c.meters.Join()
	ctx = card.Meter{Up: &c.meters.BytesUp, Down: &c.meters.BytesDown}.In(ctx)
	normalized, err := c.tracer.enter()
	if err != nil {
		return nil, err
	}
	defer c.close()
	if err := c.makePlan(ctx, seeds, normalized); err != nil {
		return nil, err
	}
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	defer c.reportProgress()()
	if err := work(ctx); err != nil {
		return nil, err
	}
	if err := c.finishDensity(ctx); err != nil {
		return nil, err
	}
	return c.summarize(time.Since(begun)), nil
}

// eachBatch passes each batch of seeds to work. There is at least one.
func (c *call) eachBatch(ctx context.Context, work func(*seed.Batch) error) error {
	var batch seed.Batch
	for first := int64(0); first == 0 || first < c.seeds.Count; first += c.budget.BatchSeeds {
		if err := ctx.Err(); err != nil {
			return err
		}
		start := time.Now()
		c.seeds.Fill(&batch, first, min(c.budget.BatchSeeds, c.seeds.Count-first))
		c.meters.Assemble.Since(start)
		if err := work(&batch); err != nil {
			return c.explain(err)
		}
	}
	return nil
}

// baselines has the features of each of tuning's kernels.
var baselines = [...]step.Features{
	tuning.PlainPort:      step.Uncached,
	tuning.HardwareFilter: step.Uncached | step.Filtered,
}

// makePlan settles all that the header tells, so that what is impossible is refused before anything is read.
func (c *call) makePlan(ctx context.Context, seeds Seeds, normalized bool) (err error) {
	o, header, config, choice := &c.options, c.tracer.header, c.tracer.config, tuning.From(ctx)
	if err := o.Validate(); err != nil {
		return err
	}
	if header.Refusal != nil && !c.probing {
		return header.Refusal
	}
	if c.reading, err = c.tracer.reading(o, normalized); err != nil {
		return err
	}
	planned := o.forPlan()
	planned.Probing, planned.Normalized, planned.Given = c.probing, normalized, c.tracer.given().system
	if c.plan, err = plan.New(c.reading.source.Header(), c.reading.system, planned); err != nil {
		return err
	}
	c.plan.Job.Features |= baselines[choice.Kernel]
	c.seeds, err = seed.NewSet(c.plan, seeds.sources, seed.Options{
		First: int64(o.Shard.Index), Stride: int64(max(o.Shard.Count, 1)), Stream: o.RNG, Threads: config.Threads,
	})
	if err != nil {
		return err
	}
	c.plan.Admit(c.seeds.Starts())
	if c.plan.Schema.Weighted { // for the Summary's Outlets
		if err := c.plan.Carry(step.CarriesTime); err != nil {
			return err
		}
	}
	if c.attributes, err = attribute.NewSet(c.plan, o.Attributes); err != nil {
		return err
	}
	c.doubts = &doubt.Counter{Plan: c.plan, Attributes: c.attributes, Threads: config.Threads}
	c.attributes.Timer = &c.meters.Assemble
	densityBytes, err := c.planDensity()
	if err != nil {
		return err
	}
	c.budget = budget.New(budget.Demand{
		Plan: c.plan, Cap: config.Memory, Seeds: c.seeds.Count, SeedBytes: c.seeds.Bytes,
		Scalars: len(c.attributes.Scalars), RecordWords: c.attributes.Stride, WholeWords: c.attributes.WholeWords,
		DensityBytes: densityBytes, Choice: choice,
	})
	return nil
}

// prepare loads the field while the GPU starts, and then makes the engine, the assembler and the route.
func (c *call) prepare(ctx context.Context) (err error) {
	startup := c.chooseBackend(ctx)
	if startup != nil && c.tracer.config.Backend == CUDA {
		var release context.CancelFunc
		ctx, release = startup.abortOnFailure(ctx)
		defer func() {
			if release(); err != nil && startup.finished() && startup.err != nil {
				err = startup.err
			}
		}()
	}
	field, err := c.loadField(ctx)
	if err != nil {
		return err
	}
	if err := c.plan.InspectSeams(ctx, c.nodesOf(field.Store)); err != nil {
		return err
	}
	if err := c.plan.ChooseStep(ctx, field); err != nil {
		return err
	}
	if err := c.plan.IndexMeshes(ctx, &c.meters.Prepare); err != nil {
		return err
	}
	if c.needs.Device, err = c.awaitGPU(ctx, startup); err != nil {
		return err
	}
	if c.needs.Device == nil {
		field.Store.Card = nil
	}
	if err := c.startDensity(); err != nil {
		return err
	}
	c.budget.SizeBuffers(c.needs.Device != nil, parallel.Threads(c.tracer.config.Threads))
	if err := c.makeEngine(ctx); err != nil {
		return err
	}
	c.out = newAssembler(c.plan, c.seeds, c.attributes, &c.tally, c.tracer.config.Threads)
	c.out.timer = &c.meters.Assemble
	if c.budget.Sweeps() {
		return c.makeSweep(ctx)
	}
	c.offerToKeep(card.PointsOf(ctx))
	return c.makeDirect(ctx)
}

// loadField reads a steady field if the host needs it and can hold it whole, unless an earlier call has left it there.
func (c *call) loadField(ctx context.Context) (field plan.Field, err error) {
	t := c.tracer
	store := &volume.Store{
		Source: c.reading.source, Card: t.onCard(c.reading.source), Normalize: c.plan.Options.Normalized,
		InSlabs: t.config.Memory > 0, Threads: t.config.Threads, Meters: &c.meters,
	}
	c.needs = volume.Needs{
		Store: store, Scalars: c.attributes.Scalars, Integrands: c.attributes.Integrands,
		Checks: c.options.Check != CheckOff,
	}
	field.Store = store
	onHost := c.needs.OnHost(c.plan.Start)
	var loaded int64
	if c.options.Pathlines {
		onHost = c.needs.OnHost(t.header.Time(0)) // they need only whole snapshots, whenever they start
		t.release(nil)
	} else {
		c.resident = t.hold(c.reading, c.plan.Start)
		loaded, _ = c.resident.Bytes()
	}
	if err := c.budget.FitHost(loaded, store.Field() != nil || !onHost); err != nil {
		return field, err
	}
	switch {
	case c.budget.HoldsWhole:
		if field.Whole = &c.resident.Layer; onHost {
			store.Loaded, err = field.Whole.Load(ctx, store)
		}
	case c.resident != nil:
		t.release(c.resident)
		c.resident = nil
	}
	return field, err
}

// compile has the driver make the kernels that the call will need, in the background, while the job may change.
func (c *call) compile() (wait func() error) {
	if c.needs.Device == nil {
		return func() error { return nil }
	}
	var modules []func() error
	add := func(job step.Job, module func(*step.Job) (cuda.Module, error)) {
		modules = append(modules, func() error {
			_, err := module(&job)
			return err
		})
	}
	if c.budget.ReservedBytes == 0 {
		add(*c.plan.Job, c.needs.Device.Module)
	}
	if !c.options.Last {
		add(*c.attributes.Recording(), c.needs.Device.Module)
	} else if c.soleRow() != nil {
		add(*c.plan.Job, c.needs.Device.WholesModule)
	}
	return parallel.Go(func() error {
		defer c.meters.Start.Since(time.Now())
		return parallel.For(context.Background(), len(modules), len(modules), 1, func(i, _ int) error {
			return modules[i]()
		})
	})
}

func (c *call) close() {
	if c.out != nil {
		c.out.close()
	}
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
		id := c.seeds.ID(mismatch.Seeds.SourceOf(index), index)
		return &MismatchError{ID: id, Step: mismatch.Step, Detail: mismatch.Detail}
	}
	return err
}

// reportProgress calls Options.Progress until the function that it returns is called.
func (c *call) reportProgress() (stop func()) {
	if c.options.Progress == nil {
		return func() {}
	}
	done, total := &c.meters.Finished, max(c.seeds.Count, 1)*int64(c.plan.Job.Halves())
	if _, ok := c.route.(*sweep); ok {
		done = &c.swept
	} else if !c.options.Last && c.budget.ReservedBytes == 0 {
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
	c.plan.Finish()
	summary, m := c.summary, &c.meters
	summary.Schema, summary.Seeds = c.plan.Schema, c.seeds.Count
	summary.Warnings = append(c.plan.Warnings, c.doubts.Warnings()...)
	summary.CheckedInPart = m.CheckedInPart.Load()
	c.tally.fill(&summary)
	summary.Bricks, summary.BytesLoaded = m.Bricks.Load(), m.BytesLoaded.Load()
	summary.BytesUp, summary.BytesDown = m.BytesUp.Load(), m.BytesDown.Load()
	summary.Times = Times{
		Start: m.Start.Total(), Load: m.Load.Total(), Prepare: m.Prepare.Total(), Upload: m.Upload.Total(),
		Trace: m.Trace.Total(), Sort: m.Sort.Total(), Download: m.Download.Total(), Check: m.Check.Total(),
		Assemble: m.Assemble.Total(), Deliver: m.Deliver.Total(), Other: max(total-m.Busy(), 0), Total: total,
	}
	return &summary
}
