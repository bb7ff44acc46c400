package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/writer"
)

type generator struct {
	dims [3]int
	path string
	time *float64
	spec job.Spec // for -threads and -quiet
}

func genCommand() command {
	g := &generator{}
	var names, lines []string
	for _, field := range flow.AnalyticFields() {
		names, lines = append(names, field.Name), append(lines, field.Name+": "+field.About)
	}
	return command{
		name: "gen", operands: "NAME -dims N -o FILE", summary: "write an analytic volume", choices: names,
		about: "NAME is one of these:\n" + strings.Join(lines, "\n"),
		examples: []example{
			{"a raw file with a header", "flowtrace gen abc -dims 256 -o abc.raw"},
			{"a time series, with its coordinates", "flowtrace gen double-gyre -dims 64 -o gyre.pvd"},
			{"a spherical grid, which opens as one", "flowtrace gen corona -o corona.npz"},
		},
		topics: g.topics,
		run: func(ctx context.Context, out *console, operands []string) error {
			if len(operands) != 1 || !slices.Contains(names, operands[0]) {
				return usage.Errorf("gen needs the name of a field:\n  %s", strings.Join(lines, "\n  "))
			}
			g.dims = cmp.Or(g.dims, flow.AnalyticFields()[slices.Index(names, operands[0])].Dims)
			return g.generate(ctx, out, operands[0])
		},
	}
}

func (g *generator) topics() []topic {
	return []topic{{"Flags", append([]option{
		single("dims", "N|nx,ny,nz", &g.dims, parse.Dims,
			"The nodes along each axis. Default: 64, and more for charges, corona and tokamak."),
		single("o", "FILE", &g.path, func(path string) (string, error) { return path, nil },
			"Where to save: .raw, .vti, .vtr, .vts, .npy or .npz, and .pvd or .list for a series. "+
				"Only VTK's formats and .npz keep coordinates, and only .npz spherical and cylindrical ones."),
		single("time", "T", &g.time, parseTime, "Only the snapshot at this time, of a field that changes."),
	}, flagsOf(&g.spec, "Running").only("threads", "quiet").options...)}}
}

func parseTime(text string) (*float64, error) {
	time, err := parse.Number(text)
	return &time, err
}

func (g *generator) generate(ctx context.Context, out *console, name string) error {
	out.quiet = g.spec.Quiet
	if g.path == "" || g.path == "-" {
		return usage.Errorf("gen needs a file to write, as in -o %s.npz", name)
	}
	field, err := flow.Analytic(name, g.dims)
	if err != nil {
		return usage.Mark(err)
	}
	var notes []string
	extension := strings.ToLower(filepath.Ext(g.path))
	isSeries := extension == ".pvd" || extension == ".list"
	if header := field.Header(); g.time == nil && header.Snapshots() > 1 && !isSeries {
		g.time = new(header.Time(0))
		notes = append(notes, fmt.Sprintf(
			"only the first of %d snapshots; -time picks another, and a .pvd holds them all", header.Snapshots()))
	}
	if g.time != nil && field.Header().Snapshots() > 1 {
		if field, err = flow.AtTime(field, *g.time); err != nil {
			return usage.Errorf("-time: %w", err)
		}
	}
	if err := writer.WriteVolume(ctx, g.path, field, writer.Options{Threads: g.spec.Threads}); err != nil {
		return err
	}
	header := field.Header()
	switch kind := header.Grid.Coordinates; {
	case extension == ".npz":
	case kind != flow.Cartesian:
		notes = append(notes, fmt.Sprintf("the file opens as a curvilinear grid; an .npz would stay %v", kind))
	case !slices.Contains([]string{".vti", ".vtr", ".vts", ".pvd"}, extension):
		notes = append(notes, "the file holds no coordinates; the field's own are "+placementFlags(header))
	}
	var s spell.Sheet
	s.Addf("wrote", "%s: %s, %s nodes, %s",
		g.path, name, spell.Dims(header.Grid.Dims()), spell.Counted(header.Snapshots(), "snapshot"))
	s.Add("", notes...)
	out.tell(s.String())
	return nil
}

func placementFlags(header flow.Header) string {
	x, y, z := header.Grid.Axes[0], header.Grid.Axes[1], header.Grid.Axes[2]
	flags := fmt.Sprintf("-origin %.9g,%.9g,%.9g -spacing %.9g,%.9g,%.9g",
		x.Origin, y.Origin, z.Origin, x.Spacing, y.Spacing, z.Spacing)
	if header.Snapshots() > 1 {
		flags += fmt.Sprintf(" -dt %.9g", header.Time(1)-header.Time(0))
	}
	return flags
}
