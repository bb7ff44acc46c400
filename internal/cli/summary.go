package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace"
)

// A report is what the summary and -stats are made from.
type report struct {
	input   []string // what was read and chosen
	outputs []string
	sources seedArguments
	options trace.Options
	choice  string // why the command itself chose the back end
	device  int
	summary *trace.Summary

	read, write, total time.Duration // the first two are what the tracer does not see

	probed, ftle *tally // set by those commands
	merged       bool
}

// A tally counts values, and those of them that could not be had.
type tally struct {
	Count   int64 `json:"count"`
	Missing int64 `json:"missing"`
}

// deliver shows the summary and the warnings, and saves the statistics if there is a path for them.
func (r *report) deliver(ctx context.Context, out *console, statsPath string) error {
	r.total = time.Since(out.started)
	out.tell(r.text())
	out.warn(r.summary.Warnings...)
	out.warn(r.warnings()...)
	if statsPath == "" {
		return nil
	}
	output, err := createPlainOutput(ctx, statsPath, out.stdout)
	if err != nil {
		return err
	}
	defer output.close()
	if err := writeJSON(output, r.stats(out.warnings)); err != nil {
		return err
	}
	return output.commit()
}

// warnings tells of results that are empty, which -quiet must not hide.
func (r *report) warnings() []string {
	switch stops := r.summary.Stops; {
	case r.ftle != nil && r.ftle.Missing == r.ftle.Count:
		return []string{"no node has an exponent, since the lines end too early; try a shorter -max-time, or -periodic"}
	case r.probed == nil && !r.merged && stops[flow.StopOutside] > 0 && stops[flow.StopOutside] == r.ends():
		return []string{"all seeds lie outside the volume; check their units, -origin and -spacing"}
	}
	return nil
}

func (r *report) ends() (ends int64) {
	for _, count := range r.summary.Stops {
		ends += count
	}
	return ends
}

func (r *report) text() string {
	var s sheet
	summary := r.summary
	s.add("input", r.input...)
	if !r.merged {
		backend := fmt.Sprintf("%v (%s)", summary.Backend, summary.Engine)
		if summary.Backend == trace.CUDA && r.device > 0 {
			backend = fmt.Sprintf("cuda (device %d, %s)", r.device, summary.Engine)
		}
		s.add("backend", strings.TrimSuffix(backend+": "+cmp.Or(r.choice, summary.Choice), ": "))
	}
	if r.probed != nil {
		s.addf("probed", "%s, %s outside or masked", counted(r.probed.Count, "point"), grouped(r.probed.Missing))
	} else {
		r.describeLines(&s)
	}
	if r.ftle != nil {
		s.addf("ftle", "%s, %s without a value", counted(r.ftle.Count, "node"), grouped(r.ftle.Missing))
	}
	if summary.Bricks > 0 || summary.Backend == trace.CUDA {
		s.add("moved", r.traffic())
	}
	if summary.Checked > 0 {
		s.addf("check", "%s done again in plain Go, with the same bits", counted(summary.Checked, "seed"))
	}
	if files := slices.DeleteFunc(slices.Clone(r.outputs), func(path string) bool { return path == standardStream }); len(files) > 0 {
		s.add("wrote", strings.Join(files, ", "))
	}
	var phases []string
	for _, p := range r.phases() {
		if p.time >= time.Millisecond/2 || p.name == "total" || p.name == "trace" && !r.merged {
			phases = append(phases, fmt.Sprintf("%s %.3f", p.name, p.time.Seconds()))
		}
	}
	s.add("seconds", strings.Join(phases, ", "))
	return s.String()
}

func (r *report) describeLines(s *sheet) {
	summary := r.summary
	traced := fmt.Sprintf("%s (%s), %s", counted(summary.Seeds, "seed"), abridged(summary.Schema.Sources), counted(summary.Steps, "step"))
	if shard := r.options.Shard; shard.Count > 0 {
		traced = fmt.Sprintf("shard %d of %d: %s", shard.Index, shard.Count, traced)
	}
	if summary.Steps > 0 && summary.Times.Trace > 0 {
		traced += ", " + scaled(float64(summary.Steps)/summary.Times.Trace.Seconds()) + " steps/s"
	}
	if !r.merged {
		s.add("mode", r.mode())
	}
	s.add("traced", traced)
	var stops []string
	for _, stop := range flow.Stops() {
		if count := summary.Stops[stop]; count > 0 {
			stops = append(stops, fmt.Sprintf("%v %s", stop, grouped(count)))
		}
	}
	s.add("stops", cmp.Or(strings.Join(stops, ", "), "none"))
	if ends := r.endsOnDefaultLimit(); ends > 0 {
		limit := "1000"
		if r.options.MaxTime > 0 || r.options.MaxLength > 0 {
			limit = "a million"
		}
		s.addf("", "%s reached the default limit of %s steps; -steps sets another", counted(ends, "end"), limit)
	}
	if outside := r.seedsOutside(); outside > 0 && !r.merged {
		s.add("outside", counted(outside, "seed")+" in "+spellBox(summary.Outside), "the volume is "+spellBox(summary.Schema.Grid.Bounds()))
	}
	if schema := summary.Schema; len(schema.Sources) > 1 || len(schema.Meshes) > 0 || schema.Weighted {
		s.add("fates", fateTable(r.sourceRecords())...)
	}
}

func (r *report) mode() string {
	schema := r.summary.Schema
	measure := map[flow.Normalization]string{flow.NormalizeSamples: " (a length)", flow.NormalizeOff: " (a time)"}[schema.Normalization]
	mode := fmt.Sprintf("normalize %v, rk4, step %.6g%s", schema.Normalization, schema.Step, measure)
	if r.options.Method == trace.RK45 {
		mode = fmt.Sprintf("normalize %v, rk45, first step %.6g%s", schema.Normalization, schema.Step, measure)
	}
	mode += [...]string{"", ", backward", ", both ways"}[schema.Direction]
	if r.options.Pathlines {
		mode += ", pathlines"
	}
	if r.options.Time != nil {
		mode += fmt.Sprintf(", at time %.12g", *r.options.Time)
	}
	return mode
}

func (r *report) endsOnDefaultLimit() (ends int64) {
	if r.options.Steps != 0 {
		return 0
	}
	for _, fate := range r.summary.Fates {
		if fate.Stop == flow.StopSteps && fate.Source < len(r.sources) {
			if list := r.sources[fate.Source].list; list == nil || list.Steps == nil {
				ends += fate.Ends
			}
		}
	}
	return ends
}

func (r *report) seedsOutside() int64 {
	ends := r.summary.Stops[flow.StopOutside]
	if ends > 0 && r.summary.Schema.Direction == flow.Both {
		return ends / 2
	}
	return ends
}

func (r *report) traffic() string {
	summary := r.summary
	line := hostmem.Size(float64(summary.BytesLoaded)) + " of nodes loaded"
	if summary.Bricks > 0 {
		line += " in " + counted(summary.Bricks, "brick")
	}
	if summary.Backend == trace.CUDA {
		line += fmt.Sprintf(", %s to the GPU, %s back", hostmem.Size(float64(summary.BytesUp)), hostmem.Size(float64(summary.BytesDown)))
	}
	return line
}

type phase struct {
	name string
	time time.Duration
}

func (r *report) phases() []phase {
	t := r.summary.Times
	return []phase{
		{"read", r.read}, {"start", t.Start}, {"load", t.Load}, {"prepare", t.Prepare}, {"upload", t.Upload}, {"trace", t.Trace}, {"sort", t.Sort},
		{"download", t.Download}, {"check", t.Check}, {"write", t.Deliver + r.write}, {"total", r.total},
	}
}

func fateTable(sources []sourceRecord) []string {
	rows := [][]string{{"source", "ends at", "count", "share", "by flux"}}
	weighted := false
	for _, source := range sources {
		name := source.Name
		for _, fate := range source.Fates {
			row := []string{name, cmp.Or(fate.Surface, fate.Stop), grouped(fate.Ends), percent(fate.Share)}
			if fate.FluxShare != nil {
				row, weighted = append(row, percent(*fate.FluxShare)), true
			}
			rows, name = append(rows, row), ""
		}
	}
	if !weighted {
		rows[0] = rows[0][:4]
	}
	return aligned(rows)
}
