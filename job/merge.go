package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

func (r *runner) merge(ctx context.Context) error {
	paths := r.spec.Inputs
	if len(paths) == 0 {
		return usage.Errorf("no shards were given; -help shows examples")
	}
	if err := r.planOutputs(ctx, output.LinesOrScalar); err != nil {
		return err
	}
	shards, err := writer.OpenShards(ctx, paths, r.outputs.Options)
	if err != nil {
		return errors.Join(err, explainMixture(ctx, paths))
	}
	note, err := noteOf(shards.Job())
	if err != nil {
		return fmt.Errorf("%s was not written by this command: %w", paths[0], err)
	}
	r.warn(shards.Warnings()...)
	summary, seeds := &trace.Summary{Schema: shards.Schema()}, shards.Job().Seeds
	r.outcome.summary, r.outcome.merged = summary, true
	r.outcome.input = []string{fmt.Sprintf("%s: %s", spell.Abridged(paths), spell.Counted(len(paths), "shard"))}
	lines := func(each func(*flow.Lines) error) error {
		return shards.Merge(ctx, func(batch *flow.Lines) error {
			if summary.Add(batch); r.io.Progress != nil {
				r.io.Progress(float64(summary.Seeds) / float64(max(seeds, 1)))
			}
			return each(batch)
		})
	}
	if ftle := cmp.Or(note.FTLE, note.BoxedFTLE); ftle != nil {
		return r.mergeFTLE(ctx, ftle, shards.Schema(), lines)
	}
	if note.Map != nil {
		return r.mergeMap(ctx, note.Map, shards.Schema(), seeds, lines)
	}
	err = cmp.Or(r.io.expect("Lines"), r.checkKeptSlice(shards.Schema()), r.outputs.CheckMerged(shards.Schema()))
	if err != nil {
		return err
	}
	return r.saveLines(ctx, seeds, note.Extras, nil, lines)
}
