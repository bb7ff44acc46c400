package job

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// traits are all that affects a job's results, and nothing else: no folder, back end, thread count or memory cap, and
// no spelling. A key is how messages name the trait. A value is as the option takes it, or else # and a hash.
type traits map[string]string

// traits takes options that have their defaults filled in.
func (r *runner) traits(ctx context.Context, options trace.Options) (_ traits, err error) {
	t, info, header := traits{}, r.volume.Info(), r.volume.Header()
	for name, meshes := range map[string][]*flow.Mesh{"-stop-at": options.StopAt, "-solid": options.Solids} {
		t.hash(name, func(hash io.Writer) {
			for _, mesh := range meshes {
				digestArrays(hash, []byte(mesh.Name))
				digestMesh(hash, mesh)
			}
		})
	}
	t["-time"] = fmt.Sprint(*options.Time)
	if options.Section != nil {
		t["-section"] = spell.Section(*options.Section, header.Grid)
	}
	options.Time, options.StopAt, options.Solids, options.Section = nil, nil, nil, nil
	options.Shard, options.Check, options.Progress = trace.Shard{}, 0, nil
	faces := options.Interpolate == trace.InterpolateFaces || header.Grid.Staggered
	options.Interpolate = trace.InterpolateAuto
	t.addFields(options)
	t.addFields(essential(r.reading, info))
	delete(t, "-interpolate") // the reader's spelling of it
	if faces {
		t["-interpolate"] = "faces"
	}
	for name, unset := range map[string]bool{
		"-frame": r.reading.Frame == "", "-crossings": options.Crossings == 0,
		"-interval": options.Interval == 0, "-density": !options.Density,
	} {
		if unset {
			delete(t, name) // so that the digests of earlier releases last
		}
	}
	if r.mapValues == nil {
		t.hash("-seeds", r.digestSeeds)
	} else {
		delete(t, "-attr") // they follow from the values
		t["-values"] = fmt.Sprintf("%+q", r.mapValues)
		t.hash("-grid or -seeds", r.digestSeeds)
	}
	t["-field"] = fmt.Sprintf("%+q", header.Name)
	t.hash("the grid (-crop, -origin, -spacing, -coords)", func(hash io.Writer) {
		points, heights := header.Grid.Points, header.Grid.Heights
		header.Grid.Points, header.Grid.Heights = nil, nil
		if fmt.Fprint(hash, goSyntax([]any{header.Grid, r.reading.Crop.Min})); points != nil {
			digestArrays(hash, hostmem.Bytes(points))
		}
		if heights != nil {
			digestArrays(hash, hostmem.Bytes(heights))
		}
	})
	t.add("the times (-dt, -time-unit)", header.Times, info.TimeUnit)
	header.Name, header.Grid, header.Times, header.Units = "", flow.Grid{}, nil, flow.Units{}
	t.hash("the volume's files", func(hash io.Writer) {
		// Units change no result, and earlier releases had none.
		fmt.Fprintln(hash, strings.Replace(goSyntax(header), ", Units:"+goSyntax(header.Units), "", 1))
		for _, field := range info.Fields {
			fmt.Fprintln(hash, field.Dims)
		}
		if info.Files == nil {
			scalars := slices.Concat(options.Attributes, mapvalue.Scalars(r.mapValues))
			err = digestValues(ctx, hash, r.field.source, scalars)
		}
		for _, path := range info.Files {
			err = cmp.Or(err, digestFile(ctx, hash, path, max(sampledBytes/int64(len(info.Files)), minSampledBytes)))
		}
	})
	return t, err
}

func hashOf(write func(io.Writer)) string {
	hash := sha256.New()
	write(hash)
	return hex.EncodeToString(hash.Sum(nil))
}

func (t traits) hash(name string, write func(io.Writer)) { t[name] = "#" + hashOf(write) }

func (t traits) add(name string, values ...any) {
	t.hash(name, func(hash io.Writer) { fmt.Fprint(hash, goSyntax(values)) })
}

// goSyntax spells a value whole. So that digests last, it leaves out the later fields of a Grid while they are zero,
// or follow from the files.
func goSyntax(value any) string {
	later := strings.NewReplacer(", Coordinates:0x0, Points:[]r3.Vector(nil)", "", ", Periodic:false", "",
		", Down:false", "", ", Down:true", "", ", Heights:[]float32(nil)", "", ", Staggered:false", "")
	return later.Replace(fmt.Sprintf("%#v", value))
}

var (
	wordStart = regexp.MustCompile(`([a-z])([A-Z])`)
	// shortFlags has the flags that are not spelled as their field is.
	shortFlags = map[string]string{"Normalization": "normalize", "Tolerance": "tol", "Attributes": "attr"}
)

// addFields takes a struct of options whole, so that a new one counts without a change here.
func (t traits) addFields(options any) {
	for field, value := range reflect.ValueOf(options).Fields() {
		name := "-" + cmp.Or(shortFlags[field.Name], strings.ToLower(wordStart.ReplaceAllString(field.Name, "$1-$2")))
		switch option := value.Interface().(type) {
		case int, uint64, float64, bool, flow.Normalization:
			t[name] = fmt.Sprint(option)
		case string, []string:
			t[name] = fmt.Sprintf("%+q", option)
		default:
			if !value.IsZero() {
				t.add(name, option)
			}
		}
	}
}

// differences names what sets two different jobs apart.
func (t traits) differences(other traits) string {
	var found []string
	all := maps.Clone(t)
	maps.Copy(all, other)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch a, b := t[name], other[name]; {
		case a == b:
		case strings.HasPrefix(all[name], "#"):
			found = append(found, name)
		default:
			found = append(found, fmt.Sprintf("%s (%s against %s)", name, cmp.Or(a, "none"), cmp.Or(b, "none")))
		}
	}
	return spell.List(found, "and")
}

func (r *runner) digestSeeds(hash io.Writer) {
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
}

// essential returns how a volume was read, less the defaults and what its header and its fields' sizes show.
func essential(o reader.Options, info reader.Info) reader.Options {
	o.Origin, o.Spacing, o.Dims, o.Crop = nil, nil, [3]int{}, flow.Box{}
	o.Field, o.Coords, o.DT, o.Periodic = "", "", "", [3]bool{}
	o.Select = strings.Join(slices.Sorted(strings.SplitSeq(strings.ReplaceAll(o.Select, " ", ""), ",")), ",")
	o.DType, o.Endian, o.Layout = cmp.Or(o.DType, "f32"), cmp.Or(o.Endian, "little"), cmp.Or(o.Layout, "interleaved")
	isMap := info.Grid.LonLat && info.Grid.Points != nil // on which the default depends on the points
	if o.Axes == "xyz" && !isMap && (info.Format == "NumPy .npy" || info.Format == "NumPy .npz") {
		o.Axes = ""
	}
	return o
}

func digestMesh(hash io.Writer, mesh *flow.Mesh) {
	digestArrays(hash, hostmem.Bytes(mesh.Vertices), hostmem.Bytes(mesh.Triangles))
	if mesh.Shape != nil {
		fmt.Fprintln(hash, goSyntax(mesh.Shape))
	}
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

// digestValues is digestFile for a source that has no files. Its blocks are rows, through space and time.
func digestValues(ctx context.Context, hash io.Writer, source flow.Source, attributes []string) error {
	header := source.Header()
	dims := header.Grid.Dims()
	rows := header.Snapshots() * dims[2] * dims[1]
	perBlock := (min(max(sampledBytes/16/dims[0], 1), rows) + sampledBlocks - 1) / sampledBlocks
	for i := range sampledBlocks {
		row := (rows - perBlock) * i / (sampledBlocks - 1)
		for end := row + perBlock; row < end; {
			y, z, snapshot := row%dims[1], row/dims[1]%dims[2], row/dims[1]/dims[2]
			box := flow.Box{Min: [3]int{0, y, z}, Max: [3]int{dims[0], min(y+end-row, dims[1]), z + 1}}
			nodes, values := make([]flow.Node, box.Len()), make([]float32, box.Len())
			err := source.ReadVectors(ctx, snapshot, box, nodes)
			header.Grid.Prepare(nodes, false)
			digestArrays(hash, hostmem.Bytes(nodes))
			for _, name := range attributes {
				if err == nil && slices.Contains(header.Scalars, name) {
					err = source.ReadScalar(ctx, name, snapshot, box, values)
					digestArrays(hash, hostmem.Bytes(values))
				}
			}
			if row += box.Dims()[1]; err != nil {
				return err
			}
		}
	}
	return nil
}
