package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/trace"
)

// text returns the summary for people to read.
func (o *outcome) text() string {
	var s spell.Sheet
	summary := o.summary
	s.Add("input", o.input...)
	if !o.merged {
		backend := fmt.Sprintf("%v (%s)", summary.Backend, summary.Engine)
		if summary.Backend == trace.CUDA && o.device > 0 {
			backend = fmt.Sprintf("cuda (device %d, %s)", o.device, summary.Engine)
		}
		s.Add("backend", strings.TrimSuffix(backend+": "+cmp.Or(o.choice, summary.Choice), ": "))
	}
	if o.probed != nil {
		s.Addf("probed", "%s, %s outside or masked",
			spell.Counted(o.probed.Count, "point"), spell.Grouped(o.probed.Missing))
	} else {
		o.describeLines(&s)
	}
	if o.ftle != nil {
		s.Addf("ftle", "%s, %s without a value", spell.Counted(o.ftle.Count, "node"), spell.Grouped(o.ftle.Missing))
		if grid := summary.Schema.Grid; grid.LonLat && grid.Axes[2].N > 1 && !grid.Axes[2].NoLength {
			s.Add("", "the exponents include the vertical shear, which often swamps the rest; -crop takes one level")
		}
	}
	if o.mapped != nil {
		o.mapped.describe(&s)
	}
	if summary.Bricks > 0 || summary.Backend == trace.CUDA {
		s.Add("moved", o.traffic())
	}
	if summary.Checked > 0 {
		s.Addf("check", "%s done again in plain Go, with the same bits", spell.Counted(summary.Checked, "seed"))
	}
	if summary.CheckedInPart {
		s.Addf("", "of long lines only the first stretch; -check all takes them to their ends")
	}
	files := slices.DeleteFunc(slices.Clone(o.outputs), func(path string) bool { return path == output.Stream })
	if len(files) > 0 {
		s.Add("wrote", strings.Join(files, ", "))
	}
	var phases []string
	for _, p := range o.phases() {
		if p.time >= time.Millisecond/2 || p.name == "total" || p.name == "trace" && !o.merged {
			phases = append(phases, fmt.Sprintf("%s %.3f", p.name, p.time.Seconds()))
		}
	}
	s.Add("seconds", strings.Join(phases, ", "))
	return s.String()
}

func (o *outcome) describeLines(s *spell.Sheet) {
	summary := o.summary
	traced := fmt.Sprintf("%s (%s), %s", spell.Counted(summary.Seeds, "seed"),
		spell.Abridged(summary.Schema.Sources), spell.Counted(summary.Steps, "step"))
	if shard := o.options.Shard; shard.Count > 0 {
		traced = fmt.Sprintf("shard %d of %d: %s", shard.Index, shard.Count, traced)
	}
	if summary.Steps > 0 && summary.Times.Trace > 0 {
		traced += ", " + spell.Scaled(float64(summary.Steps)/summary.Times.Trace.Seconds()) + " steps/s"
	}
	if !o.merged {
		s.Add("mode", o.mode())
	}
	if drift := o.drift(); drift != nil {
		s.Add("drift", strings.Join(drift, ", "))
	}
	s.Add("traced", traced)
	o.describeSection(s)
	var stops []string
	for _, stop := range flow.Stops() {
		if count := summary.Stops[stop]; count > 0 {
			stops = append(stops, fmt.Sprintf("%v %s", stop, spell.Grouped(count)))
		}
	}
	s.Add("stops", cmp.Or(strings.Join(stops, ", "), "none"))
	if ends := o.endsOnDefaultLimit(); ends > 0 {
		limit := fmt.Sprint(cmp.Or(o.defaultSteps, stepLimit(o.options)))
		if limit == "1000000" {
			limit = "a million"
		}
		s.Addf("", "%s reached the default limit of %s steps; -steps sets another",
			spell.Counted(ends, "end"), limit)
	}
	if o.manyEndAtWalls() {
		s.Add("", "masked lines stop at missing nodes; if those are walls or a coast, -walls zero holds the flow still",
			"there, -walls slip lets it slide along, and -interpolate faces balances the flux, as pores need")
	}
	if ends := summary.Stops[flow.StopFolded]; ends > 0 {
		s.Addf("", "%s stopped before a cell of the grid that is folded or collapsed, where a place has no one vector",
			spell.Counted(ends, "end"))
	}
	if outside := o.seedsOutside(); outside > 0 && !o.merged {
		grid, volume := summary.Schema.Grid, "the volume is "
		if grid.Points != nil {
			volume = "the volume fills a part of "
		}
		s.Add("outside", spell.Counted(outside, "seed")+" in "+spell.Box(summary.Outside),
			volume+spell.Box(grid.Bounds()))
	}
	if schema := summary.Schema; len(schema.Sources) > 1 || len(schema.Meshes) > 0 || schema.Weighted {
		sources := o.seedSources()
		s.Add("fates", fateTable(sources)...)
		describeOutlets(s, sources)
	}
}

func (o *outcome) mode() string {
	schema := o.summary.Schema
	measure := map[flow.Normalization]string{
		flow.NormalizeSamples: " (a length)", flow.NormalizeOff: " (a time)",
	}[schema.Normalization]
	mode := fmt.Sprintf("normalize %v, rk4, step %.6g%s", schema.Normalization, schema.Step, measure)
	if o.options.Method == trace.RK45 {
		mode = fmt.Sprintf("normalize %v, rk45, first step %.6g%s", schema.Normalization, schema.Step, measure)
	} else if schema.StepCells > 0 {
		mode = fmt.Sprintf("normalize %v, rk4, step %.6g of each cell", schema.Normalization, schema.StepCells)
	}
	mode += [...]string{"", ", backward", ", both ways"}[schema.Direction]
	if o.options.Pathlines {
		mode += ", pathlines"
	}
	if o.options.Time != nil {
		mode += fmt.Sprintf(", at time %.12g", *o.options.Time)
	}
	return mode
}

// drift lists how lines take the flow and its walls, and when they keep points, where that is not as usual.
func (o *outcome) drift() (parts []string) {
	schema, options := o.summary.Schema, &o.options
	if schema.Grid.Staggered || options.Interpolate == trace.InterpolateFaces {
		parts = append(parts, "between the faces of cells")
	} else if options.Walls != trace.WallsStop {
		parts = append(parts, "walls "+[...]string{trace.WallsZero: "zero", trace.WallsSlip: "slip"}[options.Walls])
	}
	if k := options.Diffusivity; k.Z != k.X {
		parts = append(parts, fmt.Sprintf("diffusivity %g, and %g along z", k.X, k.Z))
	} else if k.X > 0 {
		parts = append(parts, fmt.Sprintf("diffusivity %g", k.X))
	}
	if schema.Interval > 0 && !schema.Last {
		parts = append(parts, fmt.Sprintf("a point every %.12g", schema.Interval))
	}
	return parts
}

func (o *outcome) endsOnDefaultLimit() (ends int64) {
	if o.options.Steps != 0 {
		return 0
	}
	if o.sources == nil && o.defaultSteps > 0 { // the seeds are the volume's nodes
		return o.summary.Stops[flow.StopSteps]
	}
	for _, fate := range o.summary.Fates {
		if fate.Stop == flow.StopSteps && fate.Source < len(o.sources) {
			if list := o.sources[fate.Source].List; list == nil || list.Steps == nil {
				ends += fate.Ends
			}
		}
	}
	return ends
}

// manyEndAtWalls reports whether a tenth of the ends are masked, and no way to take lines past missing nodes is in use.
// A merge does not know the options, and seeds within a solid are masked where no node is missing.
func (o *outcome) manyEndAtWalls() bool {
	masked, options := o.summary.Stops[flow.StopMasked], &o.options
	passes := options.Walls != trace.WallsStop || options.Interpolate == trace.InterpolateFaces ||
		o.summary.Schema.Grid.Staggered
	return masked > 0 && 10*masked >= o.ends() && !passes && !o.merged && options.Solids == nil
}

func (o *outcome) traffic() string {
	summary := o.summary
	line := hostmem.Size(float64(summary.BytesLoaded)) + " of nodes loaded"
	if summary.Bricks > 0 {
		line += " in " + spell.Counted(summary.Bricks, "brick")
	}
	if summary.Backend == trace.CUDA {
		line += fmt.Sprintf(", %s to the GPU, %s back",
			hostmem.Size(float64(summary.BytesUp)), hostmem.Size(float64(summary.BytesDown)))
	}
	return line
}

func fateTable(sources []SeedSource) []string {
	rows := [][]string{{"source", "ends at", "count", "share", "by flux"}}
	weighted := false
	for _, source := range sources {
		name := source.Name
		for _, fate := range source.Fates {
			row := []string{name, cmp.Or(fate.Surface, fate.Stop), spell.Grouped(fate.Ends), spell.Percent(fate.Share)}
			if fate.FluxShare != nil {
				row, weighted = append(row, spell.Percent(*fate.FluxShare)), true
			}
			rows, name = append(rows, row), ""
		}
	}
	if !weighted {
		rows[0] = rows[0][:4]
	}
	return spell.Aligned(rows)
}
