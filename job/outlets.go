package job

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/trace"
)

// The percentiles of travel times that a Report has, and those of them that its text shows.
var (
	percentiles      = []int{1, 5, 10, 25, 50, 75, 90, 95, 99}
	shownPercentiles = []string{"5", "25", "50", "75", "95"}
)

// outletOf describes an outlet of a source that has this flux in all.
func outletOf(from trace.Outlet, schema *flow.Schema, flux float64) Outlet {
	outlet := Outlet{
		Face: from.Face.String(), Ends: from.Ends, Flux: from.Flux, FluxShare: finite(from.Flux / flux),
		MeanTime: finite(from.MeanTime()),
	}
	if from.Surface >= 0 {
		outlet.Surface = schema.Meshes[from.Surface].Name
	}
	if from.Flux > 0 {
		outlet.TimePercentiles = map[string]float64{}
	}
	for _, percent := range percentiles {
		if time := finite(from.TimeQuantile(float64(percent) / 100)); time != nil {
			outlet.TimePercentiles[strconv.Itoa(percent)] = *time
		}
	}
	return outlet
}

// describeOutlets adds the table of travel times, if any flux reached an outlet.
func describeOutlets(s *spell.Sheet, sources []SeedSource) {
	rows := [][]string{{"source", "outlet", "by flux", "mean time"}}
	for _, percent := range shownPercentiles {
		rows[0] = append(rows[0], percent+"%")
	}
	var notes []string
	for _, source := range sources {
		name, before := source.Name, len(rows)
		for _, outlet := range source.Outlets {
			if outlet.Flux > 0 && outlet.FluxShare != nil {
				rows, name = append(rows, outletRow(name, outlet)), ""
			}
		}
		if share := cutShort(source); share >= 0.0005 && len(rows) > before {
			notes = append(notes, fmt.Sprintf("the times leave out %s of the flux of %s, which a limit stopped",
				spell.Percent(share), source.Name))
		}
	}
	if slices.ContainsFunc(sources, leavesAtOnce) {
		notes = append(notes, "seeds where the flow leaves count too, and end at once, with a time of 0")
	}
	if len(rows) > 1 {
		s.Add("outlets", append(spell.Aligned(rows), notes...)...)
	}
}

func outletRow(source string, outlet Outlet) []string {
	row := []string{source, cmp.Or(outlet.Surface, outlet.Face), spell.Percent(*outlet.FluxShare), "-"}
	if outlet.MeanTime != nil {
		row[3] = fmt.Sprintf("%.4g", *outlet.MeanTime)
	}
	for _, percent := range shownPercentiles {
		cell := "-"
		if time, ok := outlet.TimePercentiles[percent]; ok {
			cell = fmt.Sprintf("%.4g", time)
		}
		row = append(row, cell)
	}
	return row
}

func leavesAtOnce(source SeedSource) bool {
	return slices.ContainsFunc(source.Outlets, func(outlet Outlet) bool {
		time, ok := outlet.TimePercentiles["1"]
		return ok && time == 0
	})
}

// cutShort returns the share of a source's flux that was still under way. It is the slowest, so means lack it most.
func cutShort(source SeedSource) (share float64) {
	limits := []string{flow.StopSteps.String(), flow.StopTime.String(), flow.StopLength.String()}
	for _, fate := range source.Fates {
		if fate.FluxShare != nil && slices.Contains(limits, fate.Stop) {
			share += *fate.FluxShare
		}
	}
	return share
}
