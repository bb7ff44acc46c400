package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/inforecord"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/reader"
)

func infoCommand() command {
	var spec job.Spec
	var asJSON bool
	return command{
		name: "info", operands: "[-json] VOLUME...", summary: "show format, grid, bounds, fields and times",
		about: "Reads only the headers, where the format allows. " +
			"It also works where it is not clear which vectors to take, and lists the choices.",
		examples: []example{
			{"see what a file holds", "flowtrace info ocean.nc"},
			{"see where a part of it lies, for a script", "flowtrace info -json -crop 0:99,0:99,0:0 ocean.nc"},
		},
		topics: func() []topic {
			return []topic{{"Output", []option{toggle("json", &asJSON, "Print JSON.")}}, flagsOf(&spec, fieldTitle)}
		},
		run: func(ctx context.Context, out *console, volumes []string) error {
			field, err := spec.ReaderOptions()
			if err != nil {
				return err
			}
			if len(volumes) == 0 {
				return usage.Errorf("no volume was given; -help shows examples")
			}
			info, err := reader.Inspect(ctx, field, volumes...)
			if err != nil {
				return err
			}
			out.warn(info.Warnings...)
			if asJSON {
				return spell.JSON(out.stdout, inforecord.New(info))
			}
			return out.print(infoText(info))
		},
	}
}

func infoText(info reader.Info) string {
	var s spell.Sheet
	s.Add("files", spell.Abridged(info.Files))
	s.Add("format", info.Format)
	if info.Grid.Box().Len() > 0 {
		const nodeBytes = 16
		s.Addf("grid", "%s; %s in memory", spell.Grid(info.Grid, info.Cells),
			hostmem.Size(nodeBytes*float64(info.Grid.Box().Len())))
		describePlace(&s, info)
	}
	if times := info.Times; len(times) > 0 {
		span := fmt.Sprintf("%.12g", times[0])
		if len(times) > 1 {
			span += fmt.Sprintf(" to %.12g", times[len(times)-1])
		}
		if info.Epoch != "" {
			info.TimeUnit += " since " + info.Epoch
		}
		s.Add("times", spell.Counted(len(times), "snapshot")+": "+strings.TrimSpace(span+" "+info.TimeUnit))
	}
	var rows [][]string
	for _, f := range info.Fields {
		rows = append(rows, []string{
			cmp.Or(f.Name, "(no name)"), spell.Counted(f.Components, "component"), f.Type, spell.Dims(f.Dims),
			f.Unit, f.Problem,
		})
	}
	s.Add("fields", spell.Aligned(rows)...)
	if info.Vectors != "" {
		s.Add("vectors", info.Vectors)
		s.Addf("default", "-normalize %v", job.DefaultNormalization(info))
	}
	if len(info.Choices) > 1 {
		s.Add("choices", "-field "+strings.Join(info.Choices, ", -field "))
	}
	s.Add("notes", info.Notes...)
	if info.Refusal != nil {
		s.Add("to trace", info.Refusal.Error())
	}
	return s.String()
}

func describePlace(s *spell.Sheet, info reader.Info) {
	grid := info.Grid
	for a := range grid.Axes {
		if !step.HasPoints(grid, a) {
			s.Add("xyz"[a:a+1], describeAxis(info, a))
		}
	}
	switch bounds := grid.Bounds(); {
	case grid.Points != nil && grid.LonLat:
		s.Addf("bounds", "longitude %s, latitude %s", spell.Span(bounds[0]), spell.Span(bounds[1]))
	case grid.Points != nil:
		s.Add("bounds", strings.TrimSpace(spell.Box(bounds)+" "+info.AxisUnits[0]))
	case grid.Turned():
		s.Add("bounds", spell.Box(bounds))
	}
	var wraps []string
	for a, reason := range inforecord.Wraps(info) {
		if reason != "" {
			wraps = append(wraps, fmt.Sprintf("the grid's %c axis, since %s", "xyz"[a], reason))
		}
	}
	s.Add("wraps", wraps...)
}

func describeAxis(info reader.Info, a int) string {
	axis := info.Grid.Axes[a]
	if a == 2 && info.Grid.Heights != nil {
		return strings.TrimSpace(spell.Span(info.Grid.Bounds()[2])+" "+info.AxisUnits[a]) + ", following the terrain"
	}
	line := strings.TrimSpace(spell.Span(axis.Bounds()) + " " + info.AxisUnits[a])
	if info.Grid.Coordinates != flow.Cartesian {
		line = spell.Axes(info.Grid)[a] + " = " + line
	}
	switch {
	case axis.N == 1:
		line += ", flat"
	case axis.Coords != nil:
		line += fmt.Sprintf(", uneven, least spacing %.6g", axis.MinWidth())
	default:
		line += fmt.Sprintf(", spacing %.6g", axis.Spacing)
	}
	if name := info.AxisNames[a]; name != "" {
		line += " (" + name + ")"
	}
	return line
}
