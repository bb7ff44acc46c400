package inforecord

import (
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/reader"
)

// A Record is what a volume holds. Its keys are promised.
type Record struct {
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
	Calendar  string        `json:"calendar,omitempty"`
	Notes     []string      `json:"notes,omitempty"`
	Warnings  []string      `json:"warnings,omitempty"`
	Refusal   string        `json:"refusal,omitempty"`
}

// A gridRecord is the part of a Record that needs a grid.
type gridRecord struct {
	Dims        [3]int        `json:"dims"`
	Bounds      [3][2]float64 `json:"bounds"`
	Origin      [3]float64    `json:"origin"`
	Spacing     [3]*float64   `json:"spacing"` // null along an uneven axis, and a curvilinear one
	Directions  [][3]float64  `json:"directions,omitempty"`
	Coords      string        `json:"coords"`
	Curvilinear bool          `json:"curvilinear,omitzero"`
	Staggered   bool          `json:"staggered,omitzero"`
	Terrain     bool          `json:"terrain,omitzero"`
	Wraps       []string      `json:"wraps,omitempty"`
	Cells       bool          `json:"cells"`
	AxisNames   [3]string     `json:"axis_names,omitzero"`
	AxisUnits   [3]string     `json:"axis_units,omitzero"`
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

// New returns the record of a volume.
func New(info reader.Info) Record {
	record := Record{
		Format: info.Format, Files: info.Files, Fields: []fieldRecord{}, Choices: info.Choices, Vectors: info.Vectors,
		Times: append([]float64{}, info.Times...), TimeUnit: info.TimeUnit, Epoch: info.Epoch,
		Calendar: info.Calendar, Notes: info.Notes, Warnings: info.Warnings,
	}
	for _, f := range info.Fields {
		record.Fields = append(record.Fields, fieldRecord(f))
	}
	if info.Vectors != "" {
		record.Normalize = job.DefaultNormalization(info).String()
	}
	if info.Refusal != nil {
		record.Refusal = info.Refusal.Error()
	}
	if info.Grid.Box().Len() > 0 {
		record.gridRecord = newGridRecord(info)
	}
	return record
}

func newGridRecord(info reader.Info) *gridRecord {
	grid := info.Grid
	record := &gridRecord{
		Dims: grid.Dims(), Bounds: spell.Intervals(grid.Bounds()), Origin: exact.Array(grid.Position(0, 0, 0)),
		Coords: Coords(grid), Curvilinear: grid.Points != nil, Staggered: grid.Staggered, Terrain: grid.Heights != nil,
		Cells: info.Cells, AxisNames: info.AxisNames, AxisUnits: info.AxisUnits,
	}
	wraps := Wraps(info)
	for a, axis := range grid.Axes {
		if wraps[a] != "" {
			record.Wraps = append(record.Wraps, "xyz"[a:a+1])
		}
		if axis.Coords == nil && !step.HasPoints(grid, a) && (a < 2 || grid.Heights == nil) {
			record.Spacing[a] = &axis.Spacing
		}
		if grid.Turned() {
			record.Directions = append(record.Directions, exact.Array(grid.Directions[a]))
		}
	}
	return record
}
