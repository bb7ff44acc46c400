package writer

import (
	"context"
	"encoding/json"
	"errors"
	"os"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/shard"
)

// A Shard is one share of a job: the lines of its seeds Index, Index+Count, Index+2×Count and so on, in that order.
// Put it in [Options] to write them as an .npz that [OpenShards] can merge.
type Shard struct {
	// Index counts from 0, and is less than Count.
	Index, Count int
	// Seeds is the number of seeds in the whole job.
	Seeds int64
	// Digest stands for all that affects the results. Only shards with the same one are merged.
	Digest string
	// Extra is an optional JSON value of the caller's, the same in every shard of the job.
	Extra json.RawMessage
}

// MaxShards is the most shards that a job can have.
const MaxShards = shard.MaxCount

// ShardFromEnv returns the Index and Count that srun, a Slurm array, Open MPI, MPICH or an indexed Kubernetes job
// gave this process, and its rank among those on its machine, by which it can choose a GPU.
// Kubernetes does not tell the count: set the variable JOB_COMPLETIONS to it.
func ShardFromEnv() (s Shard, localRank int, err error) {
	place, err := shard.FromEnv(os.Getenv)
	return Shard{Index: place.Index, Count: place.Count}, place.LocalRank, err
}

// Finished reports whether path already holds this very shard, complete. It reads only a few kB.
func (s Shard) Finished(path string) bool { return shard.Finished(path, shard.Job(s)) }

// ReadShard says which shard path holds, or why it holds no finished one. It reads only a few kB.
func ReadShard(path string) (Shard, error) {
	job, err := shard.Read(path)
	return Shard(job), err
}

// Warn keeps warnings about the lines in a file that is a shard, for [ShardSet.Warnings]. It must come before Commit.
// Other files have no place for them.
func (f *File) Warn(warnings []string) {
	if f == nil {
		return
	}
	if encoder, ok := f.encoder.(*shard.Writer); ok {
		encoder.Warnings = append(encoder.Warnings, warnings...)
	}
}

// A ShardSet is all the shards of one job. It keeps no file open, and needs no closing.
type ShardSet struct{ set *shard.Set }

// OpenShards checks that paths, in any order, are all the shards of one job. The error names those that are
// missing, doubled, cut short, from another job or of a newer format. Of the options, it uses Threads.
func OpenShards(ctx context.Context, paths []string, opts Options) (*ShardSet, error) {
	set, err := shard.Open(ctx, paths, opts.Threads)
	if err != nil {
		return nil, err
	}
	return &ShardSet{set}, nil
}

func (s *ShardSet) opened() bool { return s != nil && s.set != nil }

// Job returns the description of shard 0, which the others share but for Index.
func (s *ShardSet) Job() Shard {
	if !s.opened() {
		return Shard{}
	}
	return Shard(s.set.Job)
}

// Schema describes the lines.
func (s *ShardSet) Schema() *flow.Schema {
	if !s.opened() {
		return nil
	}
	return s.set.Schema
}

// Warnings returns those that the shards keep, each once. Where they count lines, the counts are added up.
func (s *ShardSet) Warnings() []string {
	if !s.opened() {
		return nil
	}
	return s.set.Warnings()
}

// Merge calls yield with the lines of a single run, in at least one batch; each is valid until the next.
// Damaged data may be found only at the end, so commit what is made of the lines once Merge has returned nil.
func (s *ShardSet) Merge(ctx context.Context, yield func(*flow.Lines) error) error {
	if !s.opened() {
		return errors.New("the set of shards is nil, or did not come from writer.OpenShards")
	}
	return s.set.Merge(ctx, yield)
}
