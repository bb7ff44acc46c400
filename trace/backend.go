package trace

import (
	"context"
	"fmt"
	"time"

	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/internal/system/processor"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/gpu"
)

// GPUs returns the name of each GPU, in the order of Config.Device.
// Its error matches ErrNoGPU, and says what is missing.
func GPUs() ([]string, error) { return cuda.Names() }

// A gpuStartup is a GPU that starts in the background.
type gpuStartup struct {
	done   chan struct{}
	device *gpu.Device
	err    error
	took   time.Duration
	// chosen says that it is the one of a tuning.Choice.
	chosen bool
}

// openGPU starts the tracer's GPU, unless that has been done. A start that failed is tried again.
func (t *Tracer) openGPU(ctx context.Context) *gpuStartup {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	choice := tuning.From(ctx)
	if t.gpu != nil && choice.Open != nil && !t.gpu.chosen {
		t.gpu.close() // New has started the real one, and a test wants its own
		t.gpu = nil
	}
	if t.gpu != nil && (!t.gpu.finished() || t.gpu.err == nil) {
		return t.gpu
	}
	s := &gpuStartup{done: make(chan struct{}), chosen: choice.Open != nil}
	go func() {
		defer close(s.done)
		start := time.Now()
		s.device, s.err = gpu.Open(choice.Opener(t.config.Device))
		s.took = time.Since(start)
	}()
	t.gpu = s
	return s
}

func (s *gpuStartup) finished() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

// abortOnFailure returns a context that ends if the GPU fails to start,
// so that nobody waits for a large field to hear of it.
func (s *gpuStartup) abortOnFailure(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		if <-s.done; s.err != nil {
			cancel()
		}
	}()
	return ctx, cancel
}

func (s *gpuStartup) close() {
	if <-s.done; s.device != nil {
		s.device.Close()
	}
}

// claimStart returns the time that the start took to the first call that asks, and zero to the others.
func (t *Tracer) claimStart(s *gpuStartup) (took time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	took, s.took = s.took, 0
	return took
}

// What Auto reckons with, from "flowtrace bench" on an H100 and its 16-core host.
const (
	gpuStartSeconds = 0.3
	gpuCallSeconds  = 0.0002
	gpuUploadRate   = 6e9    // bytes a second
	gpuStepRate     = 2.5e10 // steps a second with the card full, transfers included
	gpuLineRate     = 1e6    // steps a second of one line
	vectorStepRate  = 5e7    // steps a second of one thread
	scalarStepRate  = 5e6
	gpuWordRate     = 5e9 // words of whole lines a second, to the host
	threadWordRate  = 1e8 // the same, made by one thread
	warpedCost      = 4   // of a step on a spherical, cylindrical or curvilinear grid, in plain ones
	payloadCost     = 2   // of a step of a map
)

// chooseBackend starts the GPU if the call is to use it. Otherwise it returns nil.
func (c *call) chooseBackend(ctx context.Context) *gpuStartup {
	t := c.tracer
	switch {
	case t.config.Backend == CPU, c.aside && t.onCard(c.reading.source) == nil:
		return nil
	case t.config.Backend == CUDA:
		return t.openGPU(ctx)
	case t.onCard(c.reading.source) != nil:
		c.summary.Choice = "the field is there already"
		return t.openGPU(ctx)
	case !cuda.Built && tuning.From(ctx).Open == nil:
		c.summary.Choice = "this program was built without GPU support"
		return nil
	}
	lineSteps := c.plan.ExpectedSteps()
	steps := lineSteps * float64(c.seeds.Count) * float64(c.plan.Job.Halves())
	rate := float64(scalarStepRate)
	if len(processor.Paths()) > 1 {
		rate = vectorStepRate
	}
	var words float64
	if !c.options.Last && c.options.Section == nil {
		words = steps / float64(c.plan.Job.Every) * float64(c.attributes.Stride)
	}
	if c.plan.System.Warped {
		steps, lineSteps = warpedCost*steps, warpedCost*lineSteps
	}
	if c.plan.Job.Uses(step.Payloads) {
		steps, lineSteps = payloadCost*steps, payloadCost*lineSteps
	}
	onCPU := (steps/rate + words/threadWordRate) / float64(parallel.Threads(t.config.Threads))
	onGPU := gpuCallSeconds + max(steps/gpuStepRate, lineSteps/gpuLineRate) + words/gpuWordRate
	t.mutex.Lock()
	if t.gpu == nil {
		onGPU += gpuStartSeconds + float64(c.budget.LayerBytes())/gpuUploadRate
	}
	t.mutex.Unlock()
	if onCPU <= onGPU {
		c.summary.Choice = "the job is too small to repay a GPU"
		return nil
	}
	c.summary.Choice = "the job repays its start-up"
	return t.openGPU(ctx)
}

// awaitGPU returns the GPU once it has started. Where Auto chose it and it cannot be used, it returns nil.
func (c *call) awaitGPU(ctx context.Context, s *gpuStartup) (*gpu.Device, error) {
	if s == nil {
		return nil, nil
	}
	select {
	case <-s.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	c.meters.Start.Add(c.tracer.claimStart(s))
	err := s.err
	if err == nil {
		err = s.device.BindPlaces(ctx, c.plan.Job, &c.meters)
	}
	if err == nil {
		var uploaded int64
		if c.resident != nil {
			_, uploaded = c.resident.Bytes()
			if snapshot := c.needs.Store.OnCard(c.plan.Start); snapshot != nil && snapshot.Texture != nil {
				uploaded = c.budget.LayerBytes()
			}
		}
		err = c.budget.FitGPU(s.device, uploaded)
	}
	if err == nil {
		return s.device, nil
	}
	if c.tracer.config.Backend == CUDA {
		return nil, err
	}
	c.summary.Choice = fmt.Sprint(err)
	return nil, nil
}

// makeEngine sets the call's engine, with the check round it.
func (c *call) makeEngine(ctx context.Context) error {
	choice, threads := tuning.From(ctx), parallel.Threads(c.tracer.config.Threads)
	if c.needs.Device != nil {
		onGPU, err := c.needs.Device.NewEngine(c.budget.TapeBytes, c.budget.DeliveryBytes, threads, &c.meters)
		if err != nil {
			return err
		}
		c.onGPU = onGPU
		c.engine, c.summary.Backend, c.summary.Engine = onGPU, CUDA, c.needs.Device.Name()
	} else {
		onCPU, err := engine.NewCPU(choice.Path, threads, &c.meters)
		if err != nil {
			return err
		}
		c.engine, c.summary.Backend, c.summary.Engine = onCPU, CPU, onCPU.String()
	}
	if choice.Corrupt || choice.CorruptPoints {
		c.engine = engine.Corrupted{Engine: c.engine, Points: !choice.Corrupt}
	}
	if c.options.Check != CheckOff {
		check := &engine.Checked{Engine: c.engine, Every: 1, Stretch: MaxSteps, Threads: threads, Meters: &c.meters}
		if c.options.Check == CheckSample {
			check.Ration(c.seeds.Count, c.plan.ExpectedSteps(), c.needs.Device != nil, !c.tracer.checked.Swap(true))
		}
		c.engine, c.summary.Checked = check, check.Count(c.seeds.Count)
	}
	return nil
}
