package cli

import (
	"context"
	"slices"
	"time"

	"github.com/flowtrace/flowtrace/internal/system/atomicfile"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

// A job is what trace, probe and ftle have in common. It goes through plan, open and start, and is closed at the end.
type job struct {
	field   reader.Options
	sources seedArguments
	tracing tracingFlags
	running runningFlags
	output  outputFlags

	out     *console
	volumes []string
	volume  *reader.Volume
	tracer  *trace.Tracer
	seeds   trace.Seeds
	report  report
}

// plan refuses bad usage, and outputs that create cannot start. It reads no file.
func (j *job) plan(ctx context.Context, out *console, volumes []string, create creator) (err error) {
	j.out, j.volumes, out.quiet = out, volumes, j.running.quiet
	if err := checkField(j.field, volumes); err != nil {
		return err
	}
	if err := j.tracing.check(); err != nil {
		return err
	}
	if err := j.output.settle(out, &j.running); err != nil {
		return err
	}
	if j.running.resume && (j.running.shard == nil || !j.writesOnlyShards()) {
		return usagef("-resume needs -shard, an -o that ends in .npz, and no -o of another format")
	}
	if j.running.stats != "" {
		if j.running.stats, err = j.running.expand(out, j.running.stats); err != nil {
			return err
		}
	}
	if err := j.guard(volumes); err != nil {
		return err
	}
	if err := rehearse(ctx, create, j.output.options, j.output.paths...); err != nil {
		return err
	}
	return j.running.rehearse(ctx)
}

// rehearse tries the places that -stats and -tmp name.
func (f *runningFlags) rehearse(ctx context.Context) error {
	if f.config.TempDir != "" {
		scratch, err := atomicfile.NewScratch(f.config.TempDir)
		if err != nil {
			return err
		}
		_ = scratch.Close()
	}
	if f.stats == "" {
		return nil
	}
	return rehearse(ctx, createPlain, writer.Options{}, f.stats)
}

func (j *job) writesOnlyShards() bool {
	return !slices.ContainsFunc(j.output.paths, func(path string) bool { return !hasExtension(path, ".npz") })
}

func (j *job) guard(volumeFiles []string) error {
	inputs := slices.Concat(volumeFiles, j.tracing.stopAt, j.tracing.solids)
	for _, source := range j.sources {
		inputs = append(inputs, source.path)
	}
	return guard(j.out, j.running.withStats(j.output.paths), inputs)
}

func (f *runningFlags) withStats(outputs []string) []string {
	if f.stats == "" {
		return outputs
	}
	return append(slices.Clone(outputs), f.stats)
}

// open reads the volume's header, and completes the options that depend on it.
func (j *job) open(ctx context.Context) (err error) {
	j.running.limitHeap()
	start := time.Now()
	if j.volume, err = reader.Open(ctx, j.field, j.volumes...); err != nil {
		return err
	}
	info := j.volume.Info()
	j.report.read += time.Since(start)
	j.report.input = describeVolume(j.volumes, info)
	if err := j.guard(info.Files); err != nil {
		return err
	}
	j.out.warn(info.Warnings...)
	options := &j.tracing.options
	if j.running.check != nil {
		options.Check = *j.running.check
	}
	if j.running.shard != nil {
		options.Shard = j.running.shard.Shard
	}
	return j.tracing.resolve(j.volume)
}

// start makes the tracer, and reads the seeds and the meshes while that wakes the GPU.
func (j *job) start(ctx context.Context) (err error) {
	config, why := j.running.tracerConfig()
	j.report.choice, j.report.device = why, config.Device
	if j.tracer, err = trace.New(j.volume, config); err != nil {
		return err
	}
	start := time.Now()
	seeds, err := await(ctx, func() (trace.Seeds, error) {
		if err := j.tracing.readMeshes(ctx); err != nil {
			return trace.Seeds{}, err
		}
		return j.sources.read(ctx, j.out)
	})
	j.seeds = seeds
	j.report.read += time.Since(start)
	return err
}

// run traces into the outputs of lines. Extras are the attributes that were added for pictures.
func (j *job) run(ctx context.Context, options trace.Options, extras []string, shard *writer.Shard) error {
	lines := j.seeds.Len()
	if share := options.Shard; share.Count > 0 {
		lines = (lines - int64(share.Index) + int64(share.Count) - 1) / int64(share.Count)
	}
	sink, err := j.output.createSink(ctx, j.out, lines, extras, shard)
	if err != nil {
		return err
	}
	defer sink.close()
	sink.persist = sink.persist || j.running.stats != ""
	options.Progress = j.out.progress()
	if j.report.summary, err = j.tracer.Trace(ctx, j.seeds, options, sink.write); err != nil {
		return err
	}
	start := time.Now()
	err = sink.commit()
	j.report.write = time.Since(start)
	return err
}

// finish tells what was done.
func (j *job) finish(ctx context.Context) error {
	j.report.options, j.report.outputs, j.report.sources = j.tracing.options, j.output.paths, j.sources
	return j.report.deliver(ctx, j.out, j.running.stats)
}

func (j *job) close() {
	if j.tracer != nil {
		_ = j.tracer.Close() // the results are complete, or have been discarded
	}
	if j.volume != nil {
		_ = j.volume.Close()
	}
}
