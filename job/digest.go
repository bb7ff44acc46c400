package job

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// digest stands for all that affects the results, and for nothing else: no folder, back end, thread count or memory
// cap, and no spelling. The options must have their defaults filled in. Structs are taken whole, less what is known
// not to matter, so that a new option counts without a change here.
func (r *runner) digest(ctx context.Context, options trace.Options, note []byte) (string, error) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %d %d %v\n", note, len(options.StopAt), len(options.Solids), *options.Time)
	for _, mesh := range slices.Concat(options.StopAt, options.Solids) {
		digestArrays(hash, []byte(mesh.Name))
		digestMesh(hash, mesh)
	}
	options.Time, options.StopAt, options.Solids = nil, nil, nil
	options.Shard, options.Check, options.Progress = trace.Shard{}, 0, nil
	fmt.Fprintf(hash, "%#v\n", options)

	for _, source := range r.sources {
		fmt.Fprintf(hash, "%q\n", source.Canonical)
		if source.Mesh != nil {
			digestMesh(hash, source.Mesh)
		}
		if list := source.List; list != nil {
			fmt.Fprintln(hash, list.Planar)
			digestArrays(hash, hostmem.Bytes(list.Points), hostmem.Bytes(list.IDs), hostmem.Bytes(list.Steps),
				hostmem.Bytes(list.Release))
		}
	}

	info := r.volume.Info()
	fmt.Fprintf(hash, "%#v\n%#v\n%q\n", essential(r.field, info), r.volume.Header(), info.TimeUnit)
	for _, field := range info.Fields {
		fmt.Fprintln(hash, field.Dims)
	}
	for _, path := range info.Files {
		if err := digestFile(ctx, hash, path, max(sampledBytes/int64(len(info.Files)), minSampledBytes)); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// essential returns how a volume was read, less the defaults and what its header and its fields' sizes show.
func essential(o reader.Options, info reader.Info) reader.Options {
	o.Origin, o.Spacing, o.Dims, o.Crop.Max = nil, nil, [3]int{}, [3]int{}
	o.Field, o.Coords, o.DT = "", "", ""
	o.DType, o.Endian, o.Layout = cmp.Or(o.DType, "f32"), cmp.Or(o.Endian, "little"), cmp.Or(o.Layout, "interleaved")
	if o.Axes == "xyz" && (info.Format == "NumPy .npy" || info.Format == "NumPy .npz") {
		o.Axes = ""
	}
	return o
}

func digestMesh(hash io.Writer, mesh *flow.Mesh) {
	digestArrays(hash, hostmem.Bytes(mesh.Vertices), hostmem.Bytes(mesh.Triangles))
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
