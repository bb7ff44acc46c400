package job

import (
	"context"
	"time"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
	"github.com/flowtrace/flowtrace/trace"
)

// parseRunning takes the options that say where and how a job runs. None of them changes a result.
func (r *runner) parseRunning() (err error) {
	s := &r.spec
	r.config = trace.Config{
		Backend: map[string]trace.Backend{"cpu": trace.CPU, "cuda": trace.CUDA}[s.Backend],
		Threads: s.Threads, TempDir: s.Tmp, Memory: parsed(&err, "memory", s.Memory, parse.Bytes),
	}
	if s.Device != nil {
		r.config.Device = *s.Device
	}
	r.rank = parsed(&err, "shard", s.Shard, grammar.Shard)
	r.tracing.options.Shard = r.rank.Shard
	return err
}

func (r *runner) sharded() bool { return r.spec.Shard != "" }

// chooseDevice settles the back end and the GPU, and notes why if it overrules auto.
// It wakes CUDA only if it must count GPUs.
func (r *runner) chooseDevice() {
	byCheck := r.config.Backend == trace.Auto && r.spec.Check != "" && r.spec.Check != "off"
	byRank := r.config.Backend != trace.CPU && r.spec.Device == nil && r.rank.Local > 0
	if !byCheck && !byRank {
		return
	}
	gpus, _ := trace.GPUs() // with none, the tracer says what is missing
	if byCheck && len(gpus) > 0 {
		r.config.Backend, r.outcome.choice = trace.CUDA, "-check was given"
	}
	if byRank && len(gpus) > 0 {
		r.config.Device = r.rank.Local % len(gpus)
	}
}

// start takes a tracer, and reads the seeds and the meshes while that wakes the GPU.
func (r *runner) start(ctx context.Context, unitNodes bool) (err error) {
	r.chooseDevice()
	r.stayOnCard()
	r.outcome.device = r.config.Device
	if r.tracer, err = r.field.tracer(r.config, unitNodes); err != nil {
		return err
	}
	start := time.Now()
	// A read from a terminal or a FIFO cannot be interrupted, so it is left behind.
	done := make(chan struct{})
	wait := parallel.Go(func() error {
		defer close(done)
		return r.readFiles(ctx)
	})
	select {
	case <-done:
		err = wait()
	case <-ctx.Done():
		return ctx.Err()
	}
	r.outcome.read += time.Since(start)
	r.warn(r.seedWarnings...)
	r.tracing.options.Progress = r.io.Progress
	return err
}
