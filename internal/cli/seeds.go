package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// sourceForms lists the seed sources. P is a point and N a count.
var sourceForms = []string{
	"point:P", "line:P:P:N", "grid:nx,ny,nz[:P:P]", "random:N[:P:P]", "sphere:P:R:N", "disk:P:NORMAL:R:N", "surface:MESH:N",
}

const standardStream = "-"

// A seedArgument is one value of -seeds.
type seedArgument struct {
	name  string      // of a source, as results show it
	path  string      // of a list of seeds, or of a surface's mesh
	count int64       // of a surface's seeds
	seeds trace.Seeds // of a source that needs no file

	list *flow.SeedList // these two are set by read
	mesh *flow.Mesh
}

// parseSeeds takes text for a file if there is one of that name, or if it does not begin like a source.
func parseSeeds(text string) (seedArgument, error) {
	kind, rest, hasColon := strings.Cut(text, ":")
	form := slices.IndexFunc(sourceForms, func(form string) bool { return strings.HasPrefix(form, kind+":") })
	isWord := len(kind) > 1 && strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz") == "" // a drive has one letter
	if info, err := os.Stat(text); err == nil && !info.IsDir() || form < 0 && (!hasColon || !isWord) {
		return seedArgument{path: text}, nil
	}
	if form < 0 {
		return seedArgument{}, fmt.Errorf("there is no such file, and no source %q; the sources are %s", kind, list(sourceForms, "and"))
	}
	fields := sourceFields{rest: strings.Split(rest, ":")}
	source := seedArgument{name: text}
	if last := len(fields.rest) - 1; kind == "surface" && last > 0 {
		source.path, fields.rest = strings.Join(fields.rest[:last], ":"), fields.rest[last:]
		source.count = fields.count()
		source.name = fmt.Sprintf("surface:%s:%d", filepath.Base(source.path), source.count)
	} else {
		source.seeds = fields.source(kind).Named(text)
	}
	switch form := sourceForms[form]; {
	case fields.err != nil:
		return source, fmt.Errorf("%w; the form is %s", fields.err, form)
	case len(fields.rest) > 0 || kind == "surface" && source.path == "":
		return source, fmt.Errorf("the form is %s", form)
	}
	return source, nil
}

// sourceFields hands out the fields of a source in turn, and keeps the first error.
type sourceFields struct {
	rest []string
	err  error
}

func nextField[T any](f *sourceFields, parse func(string) (T, error)) (value T) {
	switch {
	case f.err != nil:
	case len(f.rest) == 0 || f.rest[0] == "":
		f.err = errors.New("a part is missing")
	default:
		value, f.err = parse(f.rest[0])
		f.rest = f.rest[1:]
	}
	return value
}

func (f *sourceFields) point() r3.Vector { return nextField(f, parsePoint) }
func (f *sourceFields) radius() float64  { return nextField(f, parsePositive) }
func (f *sourceFields) count() int64     { return nextField(f, whole[int64](1, trace.MaxSeeds)) }

func (f *sourceFields) normal() r3.Vector {
	normal := f.point()
	if f.err == nil && normal == (r3.Vector{}) {
		f.err = errors.New("the normal is zero")
	}
	return normal
}

func (f *sourceFields) source(kind string) trace.Seeds {
	switch kind {
	case "point":
		return trace.Points(f.point())
	case "line":
		return trace.Line(f.point(), f.point(), f.count())
	case "grid":
		n := nextField(f, counts(trace.MaxSeeds))
		return f.boxed(trace.Grid(n[0], n[1], n[2]))
	case "random":
		return f.boxed(trace.Random(f.count()))
	case "sphere":
		return trace.Sphere(f.point(), f.radius(), f.count())
	case "disk":
		return trace.Disk(f.point(), f.normal(), f.radius(), f.count())
	}
	return trace.Seeds{}
}

func (f *sourceFields) boxed(seeds trace.Seeds) trace.Seeds {
	if len(f.rest) == 0 {
		return seeds
	}
	return seeds.Within(f.point(), f.point())
}

// read reads the argument's file, if it has one, and completes its seeds.
func (a *seedArgument) read(ctx context.Context, out *console) (err error) {
	switch {
	case a.path == "":
		return nil
	case a.count > 0:
		a.mesh, err = reader.ReadMesh(ctx, a.path)
		a.seeds = trace.Surface(a.mesh, a.count).Named(a.name)
		return err
	case a.path == standardStream:
		a.list, err = reader.DecodeSeeds(ctx, "stdin", out.stdin)
	default:
		a.list, err = reader.ReadSeeds(ctx, a.path)
	}
	a.seeds = trace.List(a.list)
	return err
}

// seedArguments are all values of -seeds.
type seedArguments []seedArgument

func (all *seedArguments) topic(rng *uint64) topic {
	return topic{"Seeds", []option{
		several("seeds", "FILE|SOURCE", (*[]seedArgument)(all), parseSeeds,
			"Where lines start; may be repeated. A file of x y z (text, CSV, .npy, .vtp, .vtk), - for standard input, or a source, "+
				"where P is x,y,z:\n"+strings.Join(sourceForms, "  ")+"\nDefault: random:1000."),
		single("rng", "N", rng, parseStream, "The stream of random seeds. Default: 0."),
	}}
}

// check fills in the default, and refuses what no file could mend.
func (all *seedArguments) check() error {
	if len(*all) == 0 {
		*all = seedArguments{{name: "random:1000", seeds: trace.Random(1000).Named("random:1000")}}
	}
	var count, fromStdin int64
	for _, a := range *all {
		count += a.count + a.seeds.Len()
		if a.path == standardStream {
			fromStdin++
		}
	}
	switch {
	case count > trace.MaxSeeds:
		return usagef("-seeds asks for too many seeds; the limit is %s", grouped(trace.MaxSeeds))
	case fromStdin > 1:
		return usagef("-seeds - is given twice, but standard input can be read only once")
	}
	return nil
}

func (all seedArguments) read(ctx context.Context, out *console) (trace.Seeds, error) {
	seeds := make([]trace.Seeds, len(all))
	for i := range all {
		if err := all[i].read(ctx, out); err != nil {
			return trace.Seeds{}, err
		}
		seeds[i] = all[i].seeds
	}
	return trace.Join(seeds...), nil
}
