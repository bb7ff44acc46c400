package job

import (
	"context"
	"encoding/json"
	"fmt"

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
}

type ftleNote struct {
	Grid     [3]int          `json:"grid"`
	Time     float64         `json:"time"`
	Periodic [3]trace.Period `json:"periodic"`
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
	shard := &writer.Shard{Index: r.rank.Index, Count: r.rank.Count, Seeds: r.seeds.Len()}
	note.Version, options.Normalization = version.String(), mode
	if shard.Extra, err = json.Marshal(note); err != nil {
		return nil, err
	}
	shard.Digest, err = r.digest(ctx, options, shard.Extra)
	return shard, err
}

// resume returns a report if the job is to be resumed, and all its outputs hold this shard.
func (r *runner) resume(shard *writer.Shard) *Report {
	if !r.spec.Resume {
		return nil
	}
	finished := true
	for _, path := range r.outputs.Paths {
		if other, ok := versionOf(path); ok && other != version.String() {
			r.warn(fmt.Sprintf("%s holds a finished shard from %s of flowtrace, and this is %s; it is traced again, "+
				"and so must all others of its job be", path, describeVersion(other), version.String()))
		}
		finished = finished && shard.Finished(path)
	}
	if !finished {
		return nil
	}
	report := newReport(r.outcome.warnings)
	report.Resumed, report.Shard = true, []int{shard.Index, shard.Count}
	report.Text = fmt.Sprintf("%s already holds shard %d of %d; there is nothing to do\n",
		r.outputs.Paths[0], shard.Index, shard.Count)
	return report
}

// versionOf returns the version that a finished shard records, if path holds one.
func versionOf(path string) (_ string, ok bool) {
	shard, err := writer.ReadShard(path)
	if err != nil {
		return "", false
	}
	note, err := noteOf(shard)
	return note.Version, err == nil
}

func describeVersion(recorded string) string {
	if recorded == "" {
		return "an earlier version"
	}
	return "the version " + recorded
}

// checkVersions says if shards come from different versions, whose lines may differ.
func checkVersions(ctx context.Context, paths []string) error {
	var firstPath, first string
	for _, path := range paths {
		if ctx.Err() != nil {
			break
		}
		switch found, ok := versionOf(path); {
		case ok && firstPath == "":
			firstPath, first = path, found
		case ok && found != first:
			return fmt.Errorf("%s is from %s of flowtrace, and %s from %s; trace all shards with one version",
				firstPath, describeVersion(first), path, describeVersion(found))
		}
	}
	return nil
}
