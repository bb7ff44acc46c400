package cli

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

// A shardNote is what merge must know beside the lines. It is part of the shard format.
type shardNote struct {
	// Extras are the attributes that only pictures and pages get.
	Extras []string  `json:"extras,omitempty"`
	FTLE   *ftleNote `json:"ftle,omitempty"`
}

type ftleNote struct {
	Grid     [3]int          `json:"grid"`
	Time     float64         `json:"time"`
	Periodic [3]trace.Period `json:"periodic"`
}

// shard describes this share of the job, or returns nil without -shard. It also reports whether -resume finds it finished.
func (j *job) shard(ctx context.Context, options trace.Options, note shardNote) (_ *writer.Shard, finished bool, err error) {
	if j.running.shard == nil {
		return nil, false, nil
	}
	shard := &writer.Shard{Index: options.Shard.Index, Count: options.Shard.Count, Seeds: j.seeds.Len()}
	if shard.Extra, err = json.Marshal(note); err != nil {
		return nil, false, err
	}
	if shard.Digest, err = j.digest(ctx, options, shard.Extra); err != nil {
		return nil, false, err
	}
	finished = j.running.resume && !slices.ContainsFunc(j.output.paths, func(path string) bool { return !shard.Finished(path) })
	if finished {
		j.out.tell(fmt.Sprintf("%s already holds shard %d of %d; there is nothing to do\n", j.output.paths[0], shard.Index, shard.Count))
	}
	return shard, finished, nil
}

// digest stands for all that affects the results, and for nothing else: no folder, back end, thread count or memory cap.
// Structs are taken whole, less what is known not to matter, so that a new option counts without a change here.
func (j *job) digest(ctx context.Context, options trace.Options, note []byte) (string, error) {
	hash := sha256.New()
	for _, mesh := range slices.Concat(options.StopAt, options.Solids) {
		digestMesh(hash, mesh)
	}
	fmt.Fprintf(hash, "%q %s %d %d\n", programVersion(), note, len(options.StopAt), len(options.Solids))
	if options.Time != nil {
		fmt.Fprintln(hash, *options.Time)
	}
	options.Time, options.StopAt, options.Solids = nil, nil, nil
	options.Shard, options.Check, options.Progress = trace.Shard{}, 0, nil
	field := j.field
	field.Origin, field.Spacing = nil, nil // the header shows them
	fmt.Fprintf(hash, "%#v\n%#v\n%#v\n", options, field, j.volume.Header())

	for _, source := range j.sources {
		fmt.Fprintf(hash, "%q\n", source.name)
		if source.mesh != nil {
			digestMesh(hash, source.mesh)
		}
		if list := source.list; list != nil {
			fmt.Fprintln(hash, list.Planar)
			digestArrays(hash, hostmem.Bytes(list.Points), hostmem.Bytes(list.IDs), hostmem.Bytes(list.Steps), hostmem.Bytes(list.Release))
		}
	}
	files := j.volume.Info().Files
	for _, path := range files {
		if err := digestFile(ctx, hash, path, max(sampledBytes/int64(len(files)), minSampledBytes)); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func digestMesh(hash io.Writer, mesh *flow.Mesh) {
	digestArrays(hash, []byte(mesh.Name), hostmem.Bytes(mesh.Vertices), hostmem.Bytes(mesh.Triangles))
}

func digestArrays(hash io.Writer, arrays ...[]byte) {
	for _, array := range arrays {
		fmt.Fprintln(hash, len(array))
		_, _ = hash.Write(array)
	}
}

// Every shard samples the volume, so a large one is not read whole.
const (
	sampledBytes    = 16 << 20 // of all files together
	minSampledBytes = 64 << 10 // of each
	sampledBlocks   = 64
)

// digestFile takes a file's size, and about budget bytes in blocks that are spread evenly from its start to its end.
func digestFile(ctx context.Context, hash io.Writer, path string, budget int64) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	fmt.Fprintln(hash, info.Size())
	block := make([]byte, (min(budget, info.Size())+sampledBlocks-1)/sampledBlocks)
	for i := range int64(sampledBlocks) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := file.ReadAt(block, (info.Size()-int64(len(block)))*i/(sampledBlocks-1)); err != nil {
			return fmt.Errorf("reading %s: %w", path, err)
		}
		_, _ = hash.Write(block)
	}
	return nil
}
