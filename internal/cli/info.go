package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

func infoCommand() command {
	var field reader.Options
	var asJSON bool
	return command{
		name: "info", operands: "[-json] VOLUME...", summary: "show format, grid, bounds, fields and times",
		about: "Reads only the headers, where the format allows. It also works where it is not clear which vectors to take, and lists the choices.",
		examples: []example{
			{"see what a file holds", "flowtrace info ocean.nc"},
			{"see where a part of it lies, for a script", "flowtrace info -json -crop 0:99,0:99,0:0 ocean.nc"},
		},
		topics: []topic{{"Output", []option{toggle("json", &asJSON, "Print JSON.")}}, fieldTopic(&field)},
		run: func(ctx context.Context, out *console, volumes []string) error {
			if err := checkField(field, volumes); err != nil {
				return err
			}
			info, err := reader.Inspect(ctx, field, volumes...)
			if err != nil {
				return err
			}
			out.warn(info.Warnings...)
			if asJSON {
				return writeJSON(out.stdout, newInfoRecord(info))
			}
			return out.print(infoText(info))
		},
	}
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func hasGrid(info reader.Info) bool { return info.Grid.Box().Len() > 0 }

// defaultMode returns how a volume is normalized when no flag has a say.
func defaultMode(info reader.Info) flow.Normalization {
	if normalizesNodes(trace.Options{}, info) {
		return flow.NormalizeNodes
	}
	return flow.NormalizeSamples
}

func infoText(info reader.Info) string {
	var s sheet
	s.add("files", abridged(info.Files))
	s.add("format", info.Format)
	if hasGrid(info) {
		const nodeBytes = 16
		s.addf("grid", "%s; %s in memory", describeGrid(info), hostmem.Size(nodeBytes*float64(info.Grid.Box().Len())))
		for a := range info.Grid.Axes {
			s.add("xyz"[a:a+1], describeAxis(info, a))
		}
		if info.Grid.Turned() {
			s.add("bounds", spellBox(info.Grid.Bounds()))
		}
	}
	if times := info.Times; len(times) > 0 {
		span := fmt.Sprintf("%.12g", times[0])
		if len(times) > 1 {
			span += fmt.Sprintf(" to %.12g", times[len(times)-1])
		}
		if info.Epoch != "" {
			info.TimeUnit += " since " + info.Epoch
		}
		s.add("times", strings.TrimSpace(fmt.Sprintf("%s: %s %s", counted(len(times), "snapshot"), span, info.TimeUnit)))
	}
	var rows [][]string
	for _, f := range info.Fields {
		rows = append(rows, []string{fieldName(f.Name), counted(f.Components, "component"), f.Type, spellDims(f.Dims), f.Unit, f.Problem})
	}
	s.add("fields", aligned(rows)...)
	if info.Vectors != "" {
		s.add("vectors", info.Vectors)
		s.addf("default", "-normalize %v", defaultMode(info))
	}
	if len(info.Choices) > 1 {
		s.add("choices", "-field "+strings.Join(info.Choices, ", -field "))
	}
	s.add("notes", info.Notes...)
	if info.Refusal != nil {
		s.add("to trace", info.Refusal.Error())
	}
	return s.String()
}

func describeAxis(info reader.Info, a int) string {
	axis := info.Grid.Axes[a]
	line := strings.TrimSpace(spellSpan(axis.Bounds()) + " " + info.AxisUnits[a])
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

// An infoRecord is what info -json prints. Its keys are promised.
type infoRecord struct {
	Format string   `json:"format"`
	Files  []string `json:"files"`
	*gridRecord
	Fields    []fieldRecord `json:"fields"`
	Choices   []string      `json:"choices,omitempty"`
	Vectors   string        `json:"vectors,omitempty"`
	Normalize string        `json:"normalize,omitempty"`
	Times     []float64     `json:"times"`
	TimeUnit  string        `json:"time_unit,omitempty"`
	Epoch     string        `json:"epoch,omitempty"`
	Notes     []string      `json:"notes,omitempty"`
	Warnings  []string      `json:"warnings,omitempty"`
	Refusal   string        `json:"refusal,omitempty"`
}

// A gridRecord is the part of an infoRecord that needs a grid.
type gridRecord struct {
	Dims       [3]int        `json:"dims"`
	Bounds     [3][2]float64 `json:"bounds"`
	Origin     [3]float64    `json:"origin"`
	Spacing    [3]*float64   `json:"spacing"` // null along an uneven axis
	Directions [][3]float64  `json:"directions,omitempty"`
	Coords     string        `json:"coords"`
	Cells      bool          `json:"cells"`
	AxisNames  [3]string     `json:"axis_names,omitzero"`
	AxisUnits  [3]string     `json:"axis_units,omitzero"`
}

type fieldRecord struct {
	Name       string `json:"name"`
	Components int    `json:"components"`
	Snapshots  int    `json:"snapshots"`
	Type       string `json:"type"`
	Unit       string `json:"unit,omitempty"`
	Dims       [3]int `json:"dims"`
	Cells      bool   `json:"cells"`
	Problem    string `json:"problem,omitempty"`
}

func newInfoRecord(info reader.Info) infoRecord {
	record := infoRecord{
		Format: info.Format, Files: info.Files, Fields: []fieldRecord{}, Choices: info.Choices, Vectors: info.Vectors,
		Times: append([]float64{}, info.Times...), TimeUnit: info.TimeUnit, Epoch: info.Epoch, Notes: info.Notes, Warnings: info.Warnings,
	}
	for _, f := range info.Fields {
		record.Fields = append(record.Fields, fieldRecord(f))
	}
	if info.Vectors != "" {
		record.Normalize = defaultMode(info).String()
	}
	if info.Refusal != nil {
		record.Refusal = info.Refusal.Error()
	}
	if hasGrid(info) {
		record.gridRecord = newGridRecord(info)
	}
	return record
}

func newGridRecord(info reader.Info) *gridRecord {
	grid := info.Grid
	record := &gridRecord{
		Dims: grid.Dims(), Bounds: boxRecord(grid.Bounds()), Origin: exact.Array(grid.Position(0, 0, 0)),
		Coords: "cartesian", Cells: info.Cells, AxisNames: info.AxisNames, AxisUnits: info.AxisUnits,
	}
	if grid.LonLat {
		record.Coords = "lonlat"
	}
	for a, axis := range grid.Axes {
		if axis.Coords == nil {
			record.Spacing[a] = &axis.Spacing
		}
		if grid.Turned() {
			record.Directions = append(record.Directions, exact.Array(grid.Directions[a]))
		}
	}
	return record
}
