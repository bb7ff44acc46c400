package job

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/system/abspath"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// A Field is a volume that stays open between jobs, and loaded, on the GPU too, while they run in the same way.
// Its methods may be called from several goroutines at once.
type Field struct {
	spec   Spec
	names  []string
	volume *reader.Volume
	source flow.Source
	// onCard is the source too, if that has its vectors on a GPU.
	onCard *card.Field
	// lifetime ends with Close.
	lifetime context.Context
	end      context.CancelFunc
	jobs     sync.WaitGroup
	// backdrop is the one that was found last.
	backdrop atomic.Pointer[keptBackdrop]

	mutex   sync.Mutex
	tracers []*sharedTracer
}

// A sharedTracer serves the jobs that run in one way.
type sharedTracer struct {
	*trace.Tracer
	config    trace.Config
	unitNodes bool
	users     int
}

// ErrClosed is the error of a job on a Field that is closed, or is closed meanwhile. It matches ErrUsage too.
var ErrClosed = usage.Errorf("the field is closed")

func newField(spec Spec, names []string, volume *reader.Volume) *Field {
	f := &Field{spec: spec, names: names, volume: volume, source: volume}
	f.lifetime, f.end = context.WithCancel(context.Background())
	return f
}

// Open reads the headers of the Spec's Inputs. The Spec may have only options whose [Option.Opens] is set:
// those that say how the volume is read, and defaults for how its jobs run, which a job can replace, but not unset.
func Open(ctx context.Context, spec Spec) (*Field, error) {
	spec, options, err := spec.forField()
	if err != nil {
		return nil, err
	}
	// Files are read again and again, by which time the process may be in another folder.
	for i, path := range spec.Inputs {
		if absolute, err := abspath.Of(path); err == nil {
			spec.Inputs[i] = absolute
		}
	}
	volume, err := reader.Open(ctx, options, spec.Inputs...)
	if err != nil {
		return nil, err
	}
	return newField(spec, spec.Inputs, volume), nil
}

// OpenDataset is [Open] for arrays of the caller's. Vectors of one snapshot are copied at once, unless they have
// chunks or the Spec caps the memory. All else is read when a job needs it, and must not change until Close.
func OpenDataset(ctx context.Context, spec Spec, data reader.Dataset) (*Field, error) {
	spec, options, err := spec.forField()
	if err != nil {
		return nil, err
	}
	if spec.Inputs != nil {
		return nil, usage.Errorf("a field is made of arrays or of files, not of both")
	}
	volume, err := reader.OpenDataset(ctx, options, data)
	if err != nil {
		return nil, err
	}
	f, header := newField(spec, []string{data.Name}, volume), volume.Header()
	chunked := slices.ContainsFunc(data.Variables, func(v reader.Variable) bool {
		return v.Chunk != nil && slices.Contains(strings.Split(header.Name, ","), v.Name)
	})
	if err := f.holdVectors(ctx, header.Snapshots() == 1 && !chunked && spec.Memory == ""); err != nil {
		return nil, err
	}
	return f, nil
}

// forField checks the Spec of a Field.
func (s Spec) forField() (_ Spec, options reader.Options, err error) {
	for _, d := range declarations() {
		if !d.opens() && !s.field(d).IsZero() {
			return s, options, usage.Errorf("-%s is an option of each job, not of the field", d.name)
		}
	}
	if s, err = s.checked(); err != nil {
		return s, options, err
	}
	r := runner{spec: s}
	err = r.parse()
	return s, r.reading, err
}

// Info says what the volume holds.
func (f *Field) Info() reader.Info {
	if f == nil {
		f = &Field{}
	}
	return f.volume.Info()
}

// Run is the function [Run] on this field. The Spec has no Inputs, and no option that says how a volume is read.
func (f *Field) Run(ctx context.Context, spec Spec, to IO) (*Report, error) {
	return f.run(ctx, spec, &runner{io: to})
}

func (f *Field) run(ctx context.Context, spec Spec, r *runner) (*Report, error) {
	if err := f.enter(); err != nil {
		return nil, err
	}
	defer f.jobs.Done()
	if err := f.complete(&spec); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(f.lifetime, cancel)()
	r.stdinName, r.field = "seeds", f
	report, err := r.run(ctx, spec)
	if err != nil && f.lifetime.Err() != nil {
		err = ErrClosed
	}
	return report, err
}

func (f *Field) enter() error {
	if f == nil || f.lifetime == nil {
		return ErrClosed
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.lifetime.Err() != nil {
		return ErrClosed
	}
	f.jobs.Add(1)
	return nil
}

// complete gives a job the field's options.
func (f *Field) complete(spec *Spec) error {
	if spec.Inputs != nil || spec.Command == "merge" {
		return usage.Errorf("a job on an open field takes no other inputs")
	}
	if f.spec.Interpolate == "linear" && strings.EqualFold(spec.Interpolate, "faces") {
		return usage.Errorf("the field was opened with -interpolate linear, which leaves out any faces that it has; " +
			"to trace between faces, open it without that")
	}
	for _, d := range declarations() {
		switch value := spec.field(d); {
		case d.opens() && value.IsZero():
			value.Set(f.spec.field(d))
		case d.shapesField():
			return usage.Errorf("-%s says how the volume is read, so give it when the field is opened", d.name)
		}
	}
	return nil
}

// tracer returns one that runs in this way, until release. It frees the idle ones that run in another.
func (f *Field) tracer(config trace.Config, unitNodes bool) (*sharedTracer, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.tracers = slices.DeleteFunc(f.tracers, func(t *sharedTracer) bool {
		stale := t.users == 0 && (t.config != config || config.Memory > 0 && t.unitNodes != unitNodes)
		if stale {
			_ = t.Close() // it has no error to give
		}
		return stale
	})
	for _, t := range f.tracers {
		if t.config == config && t.unitNodes == unitNodes {
			t.users++
			return t, nil
		}
	}
	tracer, err := trace.New(f.source, config)
	if err == nil && unitNodes {
		err = tracer.NormalizeNodes()
	}
	if err != nil {
		return nil, err
	}
	t := &sharedTracer{tracer, config, unitNodes, 1}
	f.tracers = append(f.tracers, t)
	return t, nil
}

func (f *Field) release(t *sharedTracer) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	t.users--
}

// Close ends the jobs in progress, waits for them, and frees all that the field holds.
// So a function of a job's IO may call it only on another goroutine.
func (f *Field) Close() error {
	if f == nil || f.lifetime == nil {
		return ErrClosed
	}
	f.mutex.Lock()
	f.end()
	f.mutex.Unlock()
	f.jobs.Wait()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, t := range f.tracers {
		_ = t.Close()
	}
	f.onCard.Close()
	f.tracers, f.source, f.onCard = nil, nil, nil
	return f.volume.Close()
}
