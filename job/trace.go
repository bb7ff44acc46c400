package job

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

func (r *runner) trace(ctx context.Context) error {
	if err := r.io.expect("Lines"); err != nil {
		return err
	}
	if err := r.openToTrace(ctx, output.Lines); err != nil {
		return err
	}
	if err := r.sliceLines(r.volume.Header()); err != nil {
		return err
	}
	if r.onlyBackdrop {
		_, err := r.completeBackdrop(ctx)
		return err
	}
	options := r.tracing.options
	options.Steps = cmp.Or(options.Steps, r.outcome.defaultSteps)
	options = withDefaults(options, r.volume.Header())
	mode := normalization(options, r.volume.Info())
	options.Attributes = toAskFor(options.Attributes, options)
	asked := len(options.Attributes)
	extras := r.outputs.Extras(r.sharded(), options.Section != nil)
	options.Attributes = output.Union(options.Attributes, toAskFor(extras, options)...)
	if err := r.createDensity(ctx); err != nil {
		return err
	}
	if r.densityFile != nil {
		defer r.densityFile.Close()
	}
	return r.traceLines(ctx, options, mode, shardNote{Extras: options.Attributes[asked:]})
}

// traceLines traces this shard's lines, or all, into the outputs, unless they hold them already.
func (r *runner) traceLines(ctx context.Context, options trace.Options, mode flow.Normalization, note shardNote) error {
	lines := r.seeds.Len()
	var shard *writer.Shard
	if r.sharded() {
		var err error
		if shard, err = r.describeShard(ctx, options, mode, note); err != nil {
			return err
		}
		if r.resumed, err = r.resume(shard); r.resumed != nil || err != nil {
			return err
		}
		lines = (shard.Seeds - int64(shard.Index) + int64(shard.Count) - 1) / int64(shard.Count)
	}
	if r.outputs.PlacesArrays() {
		options.Counted = func(points int64) { r.sink.Expect(points) }
	}
	return r.saveLines(ctx, lines, note.Extras, shard, r.lineTracer(ctx, options))
}

// A lineMaker calls each with batches of lines, and leaves their counts in the outcome.
type lineMaker func(each func(*flow.Lines) error) error

func (r *runner) lineTracer(ctx context.Context, options trace.Options) lineMaker {
	return func(each func(*flow.Lines) error) (err error) {
		r.outcome.summary, err = r.tracer.Trace(ctx, r.seeds, options, each)
		return err
	}
}

// saveLines takes n lines to the outputs and to the caller. Extras are the attributes that were added for pictures.
func (r *runner) saveLines(ctx context.Context, n int64, extras []string, shard *writer.Shard, lines lineMaker) error {
	sink, err := r.outputs.CreateSink(ctx, n, extras, shard)
	if err != nil {
		return err
	}
	defer sink.Close()
	r.sink = sink
	view := output.View{Hidden: extras}
	err = lines(func(batch *flow.Lines) error {
		r.outcome.crossings += countCrossings(batch)
		if err := sink.Write(batch); err != nil || r.io.Lines == nil {
			return err
		}
		return r.io.Lines(view.Of(batch))
	})
	if err != nil {
		return err
	}
	start := time.Now()
	behind, err := r.completeBackdrop(ctx)
	if err != nil {
		return err
	}
	beside, err := r.completeDensity(behind)
	if err == nil {
		err = sink.Commit(slices.Concat(r.outcome.lasting, r.outcome.summary.Warnings), beside...)
	}
	r.outcome.write = time.Since(start)
	return err
}
