package job

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/atomicfile"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/writer"
)

func (r *runner) parseOutputs() (err error) {
	s := &r.spec
	size := parsed(&err, "size", s.Size, grammar.Pixels)
	r.slice = parsed(&err, "slice", s.Slice, grammar.SliceOf)
	r.stats, r.density = s.Stats, s.Density
	r.outputs = output.Set{
		Paths: s.Outputs, Stdout: r.io.Stdout,
		Persist: s.Stats != "" || r.sumsDensity() || r.io.Lines != nil || r.io.Samples != nil,
		Options: writer.Options{
			Title: s.Title, Color: s.Color, View: s.View, Light: s.Light, Width: size[0], Height: size[1],
			Range: parsed(&err, "range", s.Range, grammar.Range), Threads: s.Threads, TempDir: s.Tmp,
		},
	}
	var keep []string
	for _, names := range s.Keep {
		keep = append(keep, parsed(&err, "keep", names, grammar.Names)...)
	}
	r.outputs.Options.Keep = strings.Join(keep, ",")
	if err == nil && s.Range != "" && slices.Contains([]string{"stop", "face", "source"}, s.Color) {
		return errNoRange(s.Color)
	}
	if r.wantsOnlyDensity() {
		r.tracing.options.Last = true
	} else if s.Outputs == nil && r.io.Stdout != nil {
		r.outputs.Paths = []string{output.Stream}
	}
	if err == nil && r.io.Stdout == nil && slices.Contains(r.written(), output.Stream) {
		return usage.Errorf("the output - needs a standard output, and this job has none")
	}
	return err
}

func errNoRange(color string) error {
	return usage.Errorf("the colours of %s stand for categories, which have no range; leave out -range", color)
}

// written lists all that the job writes.
func (r *runner) written() []string {
	all := slices.Concat(r.outputs.Paths, []string{r.stats, r.density})
	return slices.DeleteFunc(all, func(path string) bool { return path == "" })
}

// planOutputs gives the outputs their final names, and refuses those that could not be written. It reads no file.
func (r *runner) planOutputs(ctx context.Context, kind output.Kind) (err error) {
	for i, path := range r.outputs.Paths {
		if r.outputs.Paths[i], err = r.expand(path); err != nil {
			return err
		}
	}
	if r.spec.Resume && (!r.sharded() || !r.outputs.OnlyShards()) {
		return usage.Errorf("-resume needs -shard, an -o that ends in .npz, and no -o of another format")
	}
	if r.spec.Keep != nil {
		if err := r.outputs.CheckKeep(r.sharded()); err != nil {
			return err
		}
	}
	if r.stats != "" && r.spec.Command != "merge" {
		if r.stats, err = r.expand(r.stats); err != nil {
			return err
		}
	}
	if err := r.planDensity(ctx); err != nil {
		return err
	}
	if err := r.guard(r.spec.Inputs); err != nil {
		return err
	}
	if err := output.Try(ctx, kind, r.outputs.Options, r.outputs.Paths...); err != nil {
		return err
	}
	if r.spec.Tmp != "" {
		scratch, err := atomicfile.NewScratch(r.spec.Tmp)
		if err != nil {
			return err
		}
		_ = scratch.Close()
	}
	if r.stats == "" {
		return nil
	}
	return output.Try(ctx, output.Plain, writer.Options{}, r.stats)
}

const shardMark = "{shard}"

// expand puts the shard's number into the path of an output.
func (r *runner) expand(path string) (string, error) {
	marked := strings.Contains(path, shardMark)
	if marked && !r.sharded() {
		return "", usage.Errorf("%s has %s in its name, which needs -shard", path, shardMark)
	}
	if count := r.rank.Count; r.rank.Scheduled && count > 1 && !marked && output.IsFile(path) {
		r.warnOfRun(fmt.Sprintf("%s has no %s in its name, so the %d shards may overwrite each other",
			path, shardMark, count))
	}
	return strings.ReplaceAll(path, shardMark, fmt.Sprint(r.rank.Index)), nil
}

// guard refuses outputs that would overwrite each other, these files, or the seeds and the meshes.
func (r *runner) guard(files []string) error {
	inputs := slices.Concat(files, r.spec.StopAt, r.spec.Solid)
	for _, source := range r.sources {
		inputs = append(inputs, source.Path)
	}
	return output.Guard(r.written(), r.io.Stdout, inputs, r.io.Stdin)
}
