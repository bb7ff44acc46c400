package job

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/version"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

// A shardNote is what merge must know beside the lines. It is part of the shard format.
type shardNote struct {
	// Version is that of the program that traced the lines. The first release left it out.
	Version string `json:"version,omitempty"`
	// Extras are the attributes that only pictures and pages get.
	Extras []string  `json:"extras,omitempty"`
	FTLE   *ftleNote `json:"ftle,omitempty"`
	// BoxedFTLE has a key of its own, since a release that knows no box would spread its lines over the domain.
	BoxedFTLE *ftleNote `json:"boxed_ftle,omitempty"`
	Map       *mapNote  `json:"map,omitempty"`
	// Traits tell how two jobs differ. The first release left them out.
	Traits traits `json:"traits,omitempty"`
}

type ftleNote struct {
	Grid     [3]int          `json:"grid"`
	Time     float64         `json:"time"`
	Periodic [3]trace.Period `json:"periodic"`
	Box      *[2]r3.Vector   `json:"box,omitempty"`
}

type mapNote struct {
	Values []string `json:"values"`
	// Grid is the lattice of the seeds, unless they form none, or are the field's OwnNodes.
	Grid     *flow.Grid `json:"grid,omitempty"`
	OwnNodes bool       `json:"own_nodes,omitempty"`
	Solids   []string   `json:"solids,omitempty"`
}

func noteOf(shard writer.Shard) (note shardNote, err error) {
	if len(shard.Extra) > 0 {
		err = json.Unmarshal(shard.Extra, &note)
	}
	return note, err
}

// describeShard says which share of which job this is.
func (r *runner) describeShard(
	ctx context.Context, options trace.Options, mode flow.Normalization, note shardNote,
) (_ *writer.Shard, err error) {
	shard := &writer.Shard{Index: r.rank.Index, Count: r.rank.Count}
	if shard.Seeds, err = r.countSeeds(ctx, options); err != nil {
		return nil, err
	}
	note.Version, options.Normalization = version.String(), mode
	if note.Traits, err = r.traits(ctx, options); err != nil {
		return nil, err
	}
	shard.Extra, err = json.Marshal(note)
	shard.Digest = hashOf(func(hash io.Writer) { _, _ = hash.Write(shard.Extra) })
	return shard, err
}

// resume returns a report if the job is to be resumed, and all its outputs hold this shard.
// It refuses to go on if one holds a shard of another split, as when one task of an array is queued again.
func (r *runner) resume(shard *writer.Shard) (*Report, error) {
	if !r.spec.Resume {
		return nil, nil
	}
	finished := true
	for _, path := range r.outputs.Paths {
		held, err := writer.ReadShard(path)
		switch {
		case err != nil:
		case held.Count != shard.Count:
			return nil, fmt.Errorf("%s holds the finished shard %d of %d, and this is shard %d of %d; "+
				"to trace one shard again, give it as -shard i/%[3]d, and to start anew, remove the file",
				path, held.Index, held.Count, shard.Index, shard.Count)
		case held.Index != shard.Index:
			r.warnOfRun(fmt.Sprintf("%s holds the finished shard %d, which shard %d replaces; "+
				"%s in -o keeps them apart", path, held.Index, shard.Index, shardMark))
		case held.Digest != shard.Digest:
			r.warnOfRun(fmt.Sprintf("%s holds a finished shard, but it and this job %s; it is traced again, "+
				"and so must all others of its job be", path, cmp.Or(howApart(held, *shard), "differ")))
		}
		finished = finished && shard.Finished(path)
	}
	if !finished {
		return nil, nil
	}
	report := newReport(r.outcome.warnings)
	report.Resumed, report.Shard = true, []int{shard.Index, shard.Count}
	report.Text = fmt.Sprintf("%s already holds shard %d of %d; there is nothing to do\n",
		r.outputs.Paths[0], shard.Index, shard.Count)
	return report, nil
}

// howApart completes a sentence about two shards with what sets their jobs apart. It is empty if that is not known.
func howApart(a, b writer.Shard) string {
	first, firstErr := noteOf(a)
	second, secondErr := noteOf(b)
	switch {
	case firstErr != nil || secondErr != nil:
	case first.Version != second.Version:
		return fmt.Sprintf("are from %s and %s of flowtrace, whose lines may differ",
			describeVersion(first.Version), describeVersion(second.Version))
	case first.Traits != nil && second.Traits != nil && !maps.Equal(first.Traits, second.Traits):
		return "differ in " + first.Traits.differences(second.Traits)
	}
	return ""
}

func describeVersion(recorded string) string {
	if recorded == "" {
		return "an earlier version"
	}
	return "the version " + recorded
}

// explainMixture says how the first shard that is not of the first one's job differs from it, if there is one.
func explainMixture(ctx context.Context, paths []string) error {
	var firstPath string
	var first writer.Shard
	for _, path := range paths {
		if ctx.Err() != nil {
			break
		}
		switch shard, err := writer.ReadShard(path); {
		case err != nil:
		case firstPath == "":
			firstPath, first = path, shard
		case howApart(first, shard) != "":
			return fmt.Errorf("%s and %s %s", firstPath, path, howApart(first, shard))
		}
	}
	return nil
}
