package cli

import (
	"cmp"
	"math"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
)

// A statsRecord is what -stats saves. Its keys are promised.
type statsRecord struct {
	Version   string  `json:"version"`
	Backend   string  `json:"backend,omitempty"`
	Engine    string  `json:"engine,omitempty"`
	Choice    string  `json:"choice,omitempty"`
	Device    *int    `json:"device,omitempty"`
	Shard     []int   `json:"shard,omitempty"`
	Normalize string  `json:"normalize,omitempty"`
	Step      float64 `json:"step,omitempty"`

	Seeds    int64            `json:"seeds"`
	Steps    int64            `json:"steps"`
	Points   int64            `json:"points"`
	Checked  int64            `json:"checked"`
	Stops    map[string]int64 `json:"stops"`
	Outside  *[3][2]float64   `json:"outside,omitempty"`
	Surfaces map[string]int64 `json:"surfaces,omitempty"`
	Sources  []sourceRecord   `json:"sources,omitempty"`
	Probed   *tally           `json:"probed,omitempty"`
	FTLE     *tally           `json:"ftle,omitempty"`

	Bricks   int64              `json:"bricks"`
	Bytes    map[string]int64   `json:"bytes"`
	Seconds  map[string]float64 `json:"seconds"`
	Warnings []string           `json:"warnings"`
}

type sourceRecord struct {
	Name  string       `json:"name"`
	Ends  int64        `json:"ends"`
	Flux  *float64     `json:"flux,omitempty"`
	Fates []fateRecord `json:"fates"`
}

type fateRecord struct {
	Stop      string   `json:"stop"`
	Surface   string   `json:"surface,omitempty"`
	Ends      int64    `json:"ends"`
	Share     float64  `json:"share"`
	Flux      *float64 `json:"flux,omitempty"`
	FluxShare *float64 `json:"flux_share,omitempty"`
}

func (r *report) stats(warnings []string) statsRecord {
	summary := r.summary
	record := statsRecord{
		Version: programVersion(), Engine: summary.Engine, Choice: cmp.Or(r.choice, summary.Choice),
		Seeds: summary.Seeds, Steps: summary.Steps, Points: summary.Points, Checked: summary.Checked, Probed: r.probed, FTLE: r.ftle,
		Stops: map[string]int64{}, Surfaces: map[string]int64{}, Seconds: map[string]float64{}, Warnings: append([]string{}, warnings...),
		Bricks: summary.Bricks, Bytes: map[string]int64{"loaded": summary.BytesLoaded, "up": summary.BytesUp, "down": summary.BytesDown},
	}
	for _, p := range r.phases() {
		record.Seconds[p.name] = p.time.Seconds()
	}
	if !r.merged {
		record.Backend = summary.Backend.String()
	}
	if summary.Backend == trace.CUDA {
		record.Device = &r.device
	}
	if shard := r.options.Shard; shard.Count > 0 {
		record.Shard = []int{shard.Index, shard.Count}
	}
	if r.probed == nil {
		r.addLines(&record)
	}
	return record
}

func (r *report) addLines(record *statsRecord) {
	summary := r.summary
	record.Normalize, record.Step, record.Sources = summary.Schema.Normalization.String(), summary.Schema.Step, r.sourceRecords()
	for stop, count := range summary.Stops {
		if count > 0 {
			record.Stops[stop.String()] = count
		}
	}
	if r.seedsOutside() > 0 && !r.merged {
		record.Outside = new(boxRecord(summary.Outside))
	}
	for _, mesh := range summary.Schema.Meshes {
		record.Surfaces[mesh.Name] = 0
	}
	for _, fate := range summary.Fates {
		if fate.Stop == flow.StopSurface {
			record.Surfaces[summary.Schema.Meshes[fate.Surface].Name] += fate.Ends
		}
	}
}

// sourceRecords groups the fates by source, and gives each its share of that source's ends and flux.
func (r *report) sourceRecords() []sourceRecord {
	schema := r.summary.Schema
	sources, fluxes := make([]sourceRecord, len(schema.Sources)), make([]float64, len(schema.Sources))
	for _, fate := range r.summary.Fates {
		sources[fate.Source].Ends += fate.Ends
		fluxes[fate.Source] += fate.Flux
	}
	for i, name := range schema.Sources {
		sources[i].Name, sources[i].Fates = name, []fateRecord{}
		if sources[i].Ends > 0 {
			sources[i].Flux = finite(fluxes[i])
		}
	}
	for _, fate := range r.summary.Fates {
		source := &sources[fate.Source]
		record := fateRecord{
			Stop: fate.Stop.String(), Ends: fate.Ends, Share: float64(fate.Ends) / float64(source.Ends),
			Flux: finite(fate.Flux), FluxShare: finite(fate.Flux / fluxes[fate.Source]),
		}
		if fate.Stop == flow.StopSurface {
			record.Surface = schema.Meshes[fate.Surface].Name
		}
		source.Fates = append(source.Fates, record)
	}
	return sources
}

// finite returns nil for what JSON cannot hold.
func finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}

func boxRecord(box [3]r1.Interval) (record [3][2]float64) {
	for a, span := range box {
		record[a] = [2]float64{span.Lo, span.Hi}
	}
	return record
}
