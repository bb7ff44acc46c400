package trace

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
	"github.com/flowtrace/flowtrace/trace/internal/seed"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// A Tracer traces seeds through one source. Its methods may be called from several goroutines at once.
// The function that takes a call's results may call Trace and Probe, but not NormalizeNodes or Close.
type Tracer struct {
	source flow.Source
	header flow.Header
	config Config
	// given is the source as it is. It has the tables of a curved grid, which are made once.
	given func() *reading
	// checked says that a call has had a sample checked.
	checked atomic.Bool

	mutex sync.Mutex
	// idle is signalled when calls falls to zero.
	idle       sync.Cond
	calls      int
	closed     bool
	normalized bool
	asCells    readings
	// residents are the steady fields that are held whole: those in use, and the one that was used last.
	residents []*resident
	gpu       *gpuStartup
}

type resident struct {
	volume.Layer
	of    *reading
	users int
}

// New returns a tracer for src. It reads nothing yet: the first call loads what it needs,
// and later calls find it there.
// With the CUDA back end it starts the GPU in the background. The source must stay usable, and unchanged, until Close.
func New(src flow.Source, config Config) (*Tracer, error) {
	if src == nil {
		return nil, badoption.Errorf("a tracer needs a source")
	}
	if err := config.validate(); err != nil {
		return nil, err
	}
	t := &Tracer{source: src, header: src.Header(), config: config, asCells: readings{}}
	if err := t.header.Validate(); err != nil {
		return nil, err
	}
	t.idle.L = &t.mutex
	t.given = sync.OnceValue(func() *reading { return &reading{source: src, system: step.SystemOf(t.header.Grid)} })
	if field, ok := src.(*flow.Field); ok {
		t.normalized = field.Normalized()
	}
	if config.Backend == CUDA && cuda.Built {
		t.openGPU(context.Background())
	}
	return t, nil
}

// NormalizeNodes scales every stored vector to length 1, for all later calls. It waits for calls in progress.
// A [flow.Field] that is the source stays as it is, so the tracer takes a copy;
// [flow.Field.Normalize] before New spares that. The fluxes of a Staggered grid cannot be normalized.
func (t *Tracer) NormalizeNodes() error {
	if !t.made() {
		return errNotMade
	}
	if t.header.Grid.Staggered {
		return errUnitFaces
	}
	t.lockIdle()
	defer t.mutex.Unlock()
	if t.closed {
		return ErrClosed
	}
	if !t.normalized {
		for _, held := range t.residents {
			if held.of.view != nil { // no later call can use it
				held.Close()
			}
			held.Normalize(func(nodes []flow.Node) {
				parallel.Each(t.config.Threads, len(nodes), 1<<16, func(from, to int) {
					t.header.Grid.Prepare(nodes[from:to], true)
				})
			})
		}
	}
	t.normalized = true
	return nil
}

// Trace traces the seeds, and calls each with batches of lines in seed order: at least once, on the calling
// goroutine. A batch is valid only until each returns. An error from each ends the call, and is returned.
// Tracing, and so reading the source, goes on while each runs.
func (t *Tracer) Trace(
	ctx context.Context, seeds Seeds, options Options, each func(*flow.Lines) error,
) (*Summary, error) {
	if each == nil {
		each = func(*flow.Lines) error { return nil }
	}
	if shape, ok := seeds.even(); ok {
		return t.traceEvenly(ctx, seeds.sources[0].Name, shape.Distance, options, each)
	}
	c := &call{tracer: t, options: options}
	return c.run(ctx, seeds, func(ctx context.Context) error {
		produce := func(ctx context.Context, hand handFunc) error {
			if err := c.countAhead(ctx); err != nil {
				return err
			}
			return c.eachBatch(ctx, func(batch *seed.Batch) error { return c.traceBatch(ctx, batch, hand) })
		}
		if err := relay(ctx, produce, func(lines *flow.Lines) error { return deliver(c, each, lines) }); err != nil {
			return err
		}
		return c.confirmCount()
	})
}

// Close waits for calls in progress, and frees all that the tracer holds on the host and on the GPU.
func (t *Tracer) Close() error {
	if !t.made() {
		return errNotMade
	}
	t.lockIdle()
	defer t.mutex.Unlock()
	t.closed, t.given, t.asCells = true, nil, nil
	t.dropIdleResidents()
	if t.gpu != nil {
		t.gpu.close()
		t.gpu = nil
	}
	return nil
}

func (t *Tracer) made() bool { return t != nil && t.source != nil }

func (t *Tracer) lockIdle() {
	t.mutex.Lock()
	for t.calls > 0 {
		t.idle.Wait()
	}
}

// enter counts a call until leave, and reports whether the nodes are normalized meanwhile.
func (t *Tracer) enter() (normalized bool, err error) {
	if !t.made() {
		return false, errNotMade
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.closed {
		return false, ErrClosed
	}
	t.calls++
	return t.normalized, nil
}

func (t *Tracer) leave(held *resident) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if held != nil {
		held.users--
	}
	if t.calls--; t.calls == 0 {
		t.idle.Broadcast()
	}
}

// hold returns a steady field at a time, loaded or not, and frees the others that nobody uses.
func (t *Tracer) hold(of *reading, time float64) *resident {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	i := slices.IndexFunc(t.residents, func(held *resident) bool { return held.of == of && held.Time == time })
	if i < 0 {
		i, t.residents = len(t.residents), append(t.residents, &resident{Layer: volume.Layer{Time: time}, of: of})
	}
	held := t.residents[i]
	held.users++
	t.dropIdleResidents()
	return held
}

// release undoes hold, if held is not nil, and frees the steady fields that nobody uses.
// It makes room for a call that passes the field through memory in parts.
func (t *Tracer) release(held *resident) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if held != nil {
		held.users--
	}
	t.dropIdleResidents()
}

func (t *Tracer) dropIdleResidents() {
	t.residents = slices.DeleteFunc(t.residents, func(held *resident) bool {
		if held.users == 0 {
			held.Close()
		}
		return held.users == 0
	})
}
