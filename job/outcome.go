package job

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
	"github.com/flowtrace/flowtrace/trace"
)

// An outcome is what a Report is made from.
type outcome struct {
	input    []string // what was read and chosen
	outputs  []string
	sources  []grammar.Source
	options  trace.Options // as they were given, without the defaults
	choice   string        // why the job itself chose the back end
	device   int
	summary  *trace.Summary
	warnings []string // from before the tracing
	lasting  []string // those of them that are about the results, and so go into a shard

	read, write, total time.Duration // the first two are what the tracer does not see

	probed, ftle *Tally // set by those commands
	mapped       *MapTally
	merged       bool
	crossings    int64 // among the points that were kept
	// defaultSteps is the limit on steps where none is given, if the command has its own.
	defaultSteps int
}

func (o *outcome) report() *Report {
	s := o.summary
	report := newReport(o.warnings, s.Warnings, o.emptyWarnings())
	report.Text, report.Engine, report.Choice = o.text(), s.Engine, cmp.Or(o.choice, s.Choice)
	report.Seeds, report.Steps, report.Points, report.Checked = s.Seeds, s.Steps, s.Points, s.Checked
	report.CheckedInPart = s.CheckedInPart
	report.Probed, report.FTLE, report.Map, report.Bricks = o.probed, o.ftle, o.mapped, s.Bricks
	report.Bytes = map[string]int64{"loaded": s.BytesLoaded, "up": s.BytesUp, "down": s.BytesDown}
	for _, p := range o.phases() {
		report.Seconds[p.name] = p.time.Seconds()
	}
	if !o.merged {
		report.Backend = s.Backend.String()
	}
	if s.Backend == trace.CUDA {
		report.Device = new(o.device)
	}
	if shard := o.options.Shard; shard.Count > 0 {
		report.Shard = []int{shard.Index, shard.Count}
	}
	if o.probed == nil {
		o.addLines(report)
	}
	return report
}

func (o *outcome) addLines(report *Report) {
	summary := o.summary
	report.Normalize, report.Step = summary.Schema.Normalization.String(), summary.Schema.Step
	report.Sources = o.seedSources()
	report.Section, report.Crossings = o.section()
	for stop, count := range summary.Stops {
		if count > 0 {
			report.Stops[stop.String()] = count
		}
	}
	if o.seedsOutside() > 0 && !o.merged {
		report.Outside = new(spell.Intervals(summary.Outside))
	}
	if len(summary.Schema.Meshes) > 0 {
		report.Surfaces = map[string]int64{}
	}
	for _, mesh := range summary.Schema.Meshes {
		report.Surfaces[mesh.Name] = 0
	}
	for _, fate := range summary.Fates {
		if fate.Stop == flow.StopSurface {
			report.Surfaces[summary.Schema.Meshes[fate.Surface].Name] += fate.Ends
		}
	}
}

// seedSources groups the fates and the outlets by source, and gives each its share of that source's ends and flux.
func (o *outcome) seedSources() []SeedSource {
	schema := o.summary.Schema
	sources, fluxes := make([]SeedSource, len(schema.Sources)), make([]float64, len(schema.Sources))
	for _, fate := range o.summary.Fates {
		sources[fate.Source].Ends += fate.Ends
		fluxes[fate.Source] += fate.Flux
	}
	for i, name := range schema.Sources {
		sources[i].Name, sources[i].Fates = name, []Fate{}
		if sources[i].Ends > 0 {
			sources[i].Flux = finite(fluxes[i])
		}
	}
	for _, fate := range o.summary.Fates {
		source := &sources[fate.Source]
		row := Fate{
			Stop: fate.Stop.String(), Ends: fate.Ends, Share: float64(fate.Ends) / float64(source.Ends),
			Flux: finite(fate.Flux), FluxShare: finite(fate.Flux / fluxes[fate.Source]),
		}
		if fate.Stop == flow.StopSurface {
			row.Surface = schema.Meshes[fate.Surface].Name
		}
		source.Fates = append(source.Fates, row)
	}
	for _, outlet := range o.summary.Outlets {
		source := &sources[outlet.Source]
		source.Outlets = append(source.Outlets, outletOf(outlet, schema, fluxes[outlet.Source]))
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

// emptyWarnings tells of results that are empty, which -quiet must not hide.
func (o *outcome) emptyWarnings() []string {
	section, crossings := o.section()
	switch stops := o.summary.Stops; {
	case o.ftle != nil && o.ftle.Missing == o.ftle.Count:
		return []string{"no node has an exponent, since the lines end too early; try a shorter -max-time, or -periodic"}
	case o.probed == nil && stops[flow.StopOutside] > 0 && stops[flow.StopOutside] == o.ends():
		return []string{"all seeds lie outside the volume" + whereSeedsBelong(o.summary.Schema.Grid)}
	case crossings != nil && *crossings == 0 && o.ends() > 0 && !o.sectionLiesOutside():
		return []string{"no line crosses the section " + section + ", so the lines have only their ends"}
	case o.summary.Density != nil && o.summary.Schema.Weighted && o.ends() > 0 && !o.carriesFlux():
		return []string{"the density is 0 everywhere, since lines count by their flux, and none passes these seeds " +
			"when they start; give another -time, or seeds without weights"}
	}
	return nil
}

func (o *outcome) carriesFlux() bool {
	return slices.ContainsFunc(o.summary.Fates, func(fate trace.Fate) bool { return fate.Flux > 0 })
}

// whereSeedsBelong is for one who may have swapped longitude and latitude, or height and depth.
func whereSeedsBelong(grid flow.Grid) string {
	if !grid.LonLat {
		return "; check their units, -origin and -spacing"
	}
	if grid.Axes[2].N == 1 {
		return "; give longitude and then latitude, within the bounds that flowtrace info shows"
	}
	z := "z, which as a height is negative under water"
	if grid.Axes[2].Down {
		z = "depth"
	}
	return "; give longitude, latitude and " + z + ", within the bounds that flowtrace info shows"
}

func (o *outcome) ends() (ends int64) {
	for _, count := range o.summary.Stops {
		ends += count
	}
	return ends
}

func (o *outcome) seedsOutside() int64 {
	ends := o.summary.Stops[flow.StopOutside]
	if ends > 0 && o.summary.Schema.Direction == flow.Both {
		return ends / 2
	}
	return ends
}

type phase struct {
	name string
	time time.Duration
}

func (o *outcome) phases() []phase {
	t := o.summary.Times
	return []phase{
		{"read", o.read}, {"start", t.Start}, {"load", t.Load}, {"prepare", t.Prepare},
		{"upload", t.Upload}, {"trace", t.Trace}, {"sort", t.Sort}, {"download", t.Download},
		{"assemble", t.Assemble}, {"check", t.Check}, {"write", t.Deliver + o.write},
		{"other", max(o.total-o.read-o.write-t.Total+t.Other, 0)}, {"total", o.total},
	}
}
