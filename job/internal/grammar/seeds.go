package grammar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// SourceForms lists the seed sources. P is a point, N a count and D a distance.
var SourceForms = []string{
	"point:P", "line:P:P:N", "grid:nx,ny,nz[:P:P]", "random:N[:P:P]", "sphere:P:R:N", "disk:P:NORMAL:R:N",
	"surface:MESH:N", "face:FACE:N", "even:D",
}

// A Source is one value of the option seeds.
type Source struct {
	// Name is how results show a source that is no list.
	Name string
	// Canonical is the same for every spelling of a source. It leaves out what List and Mesh hold.
	Canonical string
	// Path is that of a list of seeds, or of a surface's mesh.
	Path string
	// Count is the number of a surface's seeds.
	Count int64
	// Even says that it is even:D.
	Even bool
	// Unmeasured says that it has a length that only the volume can tell, and so needs [Source.Measure].
	Unmeasured bool

	// Those that need a file are left for its reader to set.
	Seeds trace.Seeds
	List  *flow.SeedList
	Mesh  *flow.Mesh
}

// Seeds takes text for a file if there is one of that name, or if it does not begin like a source.
func Seeds(text string) (Source, error) {
	kind, _, hasColon := strings.Cut(text, ":")
	form := formOf(SourceForms, kind)
	if info, err := os.Stat(text); err == nil && !info.IsDir() || form < 0 && (!hasColon || !isWord(kind)) {
		return Source{Path: text}, nil
	}
	if form < 0 {
		return Source{}, fmt.Errorf("there is no such file, and no source %q; the sources are %s",
			kind, spell.List(SourceForms, "and"))
	}
	source, err := Generated(text)
	if errors.Is(err, errExtraParts) {
		return source, fmt.Errorf("the form is %s", SourceForms[form])
	} else if err != nil {
		return source, fmt.Errorf("%w; the form is %s", err, SourceForms[form])
	}
	return source, nil
}

// formOf returns the index of a kind among forms, or -1.
func formOf(forms []string, kind string) int {
	return slices.IndexFunc(forms, func(form string) bool { return strings.HasPrefix(form, kind+":") })
}

// isWord reports whether what comes before a colon could name a kind of source or shape. A drive has one letter.
func isWord(kind string) bool {
	return len(kind) > 1 && strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz") == ""
}

var errExtraParts = errors.New("the parts do not fit the source")

// Generated takes one of the SourceForms, whatever files there are.
func Generated(text string) (Source, error) { return generated(text, nil) }

// Measure converts the source's radius or distance to the unit of a volume.
func (s *Source) Measure(volume *reader.Volume) (err error) {
	*s, err = generated(s.Name, volume)
	return err
}

func generated(text string, volume *reader.Volume) (Source, error) {
	kind, rest, _ := strings.Cut(text, ":")
	parts := sourceParts{rest: strings.Split(rest, ":"), volume: volume}
	source := Source{Name: text}
	switch last := len(parts.rest) - 1; {
	case kind == "surface" && last > 0:
		source.Path, parts.rest = strings.Join(parts.rest[:last], ":"), parts.rest[last:]
		source.Count = parts.count()
		source.Name = fmt.Sprintf("surface:%s:%d", filepath.Base(source.Path), source.Count)
		source.Canonical = kind + parts.canonical
	case kind == "point": // it is the same as a file of that one seed
		source.List = &flow.SeedList{Name: text, Points: []r3.Vector{parts.point()}}
		source.Seeds = trace.List(source.List)
	default:
		source.Seeds = parts.shape(kind).Named(text)
		source.Canonical, source.Even = kind+parts.canonical, kind == "even"
		if parts.size.Length != "" && !source.Even {
			source.Seeds, source.Canonical = source.Seeds.TrueRadius(), "true "+source.Canonical
		}
		source.Unmeasured = parts.size.Length != "" || source.Even
	}
	if parts.err == nil && (len(parts.rest) > 0 || kind == "surface" && source.Path == "") {
		return source, errExtraParts
	}
	return source, parts.err
}

// sourceParts hands out the parts of a source in turn, and keeps the first error.
type sourceParts struct {
	rest      []string
	volume    *reader.Volume
	canonical string
	size      Span
	err       error
}

func next[T any](p *sourceParts, read func(string) (T, error)) (value T) {
	switch {
	case p.err != nil:
	case len(p.rest) == 0 || p.rest[0] == "":
		p.err = errors.New("a part is missing")
	default:
		value, p.err = read(p.rest[0])
		p.rest, p.canonical = p.rest[1:], fmt.Sprintf("%s:%#v", p.canonical, value)
	}
	return value
}

func (p *sourceParts) point() r3.Vector { return next(p, Point) }
func (p *sourceParts) count() int64     { return next(p, parse.Whole[int64](1, trace.MaxSeeds)) }

func (p *sourceParts) length(name string) float64 {
	return next(p, func(text string) (_ float64, err error) {
		if p.size, err = Length(text); err != nil {
			return 0, fmt.Errorf("the %s %q: %w", name, text, err)
		}
		return p.size.In(p.volume)
	})
}

// distance is a true length. On a lon/lat grid a bare one counts degrees, as a bare radius does.
func (p *sourceParts) distance() float64 {
	distance := p.length("distance")
	if p.volume != nil && p.size.Length == "" {
		if grid := p.volume.Info().Grid; grid.LonLat {
			distance *= cmp.Or(grid.Radius, flow.EarthRadius) * (math.Pi / 180)
			p.canonical += " degrees"
		}
	}
	return distance
}

func (p *sourceParts) normal() r3.Vector {
	normal := p.point()
	if p.err == nil && normal == (r3.Vector{}) {
		p.err = errors.New("the normal is zero")
	}
	return normal
}

func (p *sourceParts) face() flow.Face {
	return next(p, func(text string) (flow.Face, error) {
		for face := flow.FaceXMin; face <= flow.FaceZMax; face++ {
			if face.String() == text {
				return face, nil
			}
		}
		return flow.NoFace, fmt.Errorf("there is no face %q, only x-, x+, y-, y+, z- and z+", text)
	})
}

func (p *sourceParts) shape(kind string) trace.Seeds {
	switch kind {
	case "line":
		return trace.Line(p.point(), p.point(), p.count())
	case "grid":
		n := next(p, parse.Counts(trace.MaxSeeds))
		return p.boxed(trace.Grid(n[0], n[1], n[2]))
	case "random":
		return p.boxed(trace.Random(p.count()))
	case "sphere":
		return trace.Sphere(p.point(), p.length("radius"), p.count())
	case "disk":
		return trace.Disk(p.point(), p.normal(), p.length("radius"), p.count())
	case "face":
		return trace.Face(p.face(), p.count())
	case "even":
		return trace.Even(p.distance())
	}
	return trace.Seeds{}
}

func (p *sourceParts) boxed(seeds trace.Seeds) trace.Seeds {
	if len(p.rest) == 0 {
		return seeds
	}
	return seeds.Within(p.point(), p.point())
}
