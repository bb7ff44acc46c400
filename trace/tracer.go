package trace

import (
	"context"
	"errors"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// A Tracer traces seeds through one source. Its methods may be called from several goroutines at once.
type Tracer struct{ config Config }

// New returns a tracer for src. It reads nothing yet: the first call loads what it needs, and later calls find it there.
// With the CUDA back end it starts the GPU in the background. The source must stay usable until Close.
func New(src flow.Source, config Config) (*Tracer, error) { return &Tracer{config}, config.validate() }

// NormalizeNodes scales every stored vector to length 1, for all later calls.
func (t *Tracer) NormalizeNodes() error { return errors.ErrUnsupported }

// Trace traces the seeds, and calls each with batches of lines in seed order: at least once, on the calling goroutine.
// A batch is valid only until each returns. An error from each ends the call, and is returned.
func (t *Tracer) Trace(ctx context.Context, seeds Seeds, options Options, each func(*flow.Lines) error) (*Summary, error) {
	return nil, errors.ErrUnsupported
}

// A Sample is the field at one seed.
type Sample struct {
	ID     int64
	Point  r3.Vector // the seed, as given
	Vector r3.Vector // the true vector, in float32's precision; NaN where the point is outside or masked
}

// Probe samples the field at the seeds, and calls each with batches as Trace does.
// Of the options, only Time, Periodic, Solids, RNG, Shard and Check apply.
func (t *Tracer) Probe(ctx context.Context, seeds Seeds, options Options, each func([]Sample) error) (*Summary, error) {
	return nil, errors.ErrUnsupported
}

// Close waits for calls in progress, and frees all that the tracer holds on the host and on the GPU.
func (t *Tracer) Close() error { return nil }

// GPUs returns the name of each GPU, in the order of Config.Device. Its error matches ErrNoGPU, and says what is missing.
func GPUs() ([]string, error) { return nil, ErrNoGPU }
