package scene

import (
	"testing"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene/scenetest"
)

func TestUnitsAreSpelledForReaders(t *testing.T) {
	for unit, want := range map[string]string{
		"m s-1": "a (m/s)", "kg m**-3": "a (kg/m³)", "m2 s-2": "a (m²/s²)", "s-1": "a (1/s)", "meters": "a (m)",
		"degrees_Celsius": "a (°C)", "millibars": "a (hPa)", "d": "a (days)", "PSU": "a (PSU)", "1": "a", "": "a",
	} {
		if got := remarked("a", spellUnit(unit)); got != want {
			t.Errorf("%q is spelled %q, not %q", unit, got, want)
		}
	}
}

func TestAxesHaveNamesAndUnitsAndDepthPointsDown(t *testing.T) {
	for _, c := range []struct {
		unit           string
		noLength, down bool
		want           string
		downwards      bool
	}{
		{"", false, false, "z: 0 20000 40000", false},
		{"m", false, true, "depth (km): 0 20 40", true},
		{"Pa", true, false, "pressure (hPa): 0 200 400", true},
		{"K", true, false, "z (K): 0 20000 40000", false},
	} {
		schema := scenetest.Schema(r3.Vector{X: 4e4, Y: 8e3, Z: 4e4})
		schema.Units.Axes = [3]string{"m", "m", c.unit}
		schema.Grid.Axes[2].NoLength, schema.Grid.Axes[2].Down = c.noLength, c.down
		frame := gather(t, Limits{Points: 10}, scenetest.Batch(schema)).Frame
		if got := spellTicks(frame.Axes[1].Ruler(2)); got != "y (km): 0 5" {
			t.Errorf("beside an x of 40 km, y reads %q", got)
		}
		upright := flow.Section{Point: r3.Vector{X: 1e3, Z: 700}, Normal: r3.Vector{X: 1, Y: -1}}
		crossings := scenetest.Crossings(schema.Grid, upright, r3.Vector{})
		crossings.Schema.Units = schema.Units
		for _, axis := range []Axis{frame.Axes[2], gather(t, Limits{Points: 10}, crossings).Frame.Axes[1]} {
			if got := spellTicks(axis.Ruler(2)); got != c.want || (axis.Scale < 0) != c.downwards {
				t.Errorf("%+v reads %q, with the scale %g", c, got, axis.Scale)
			}
		}
	}
}

func TestLegendsAndCaptionsHaveUnitsAndDates(t *testing.T) {
	dated := flow.Units{Time: "s", Length: "m", Vectors: "m s-1", Epoch: "2024-02-27 06:00"}
	for _, c := range []struct {
		units                  flow.Units
		pathlines              bool
		mode                   flow.Normalization
		color, legend, caption string
	}{
		{dated, false, flow.NormalizeOff, "t", "time from the seed (days): 0 1 2 3 4 5", "1 line; 2024-02-27 06:00"},
		{flow.Units{Length: "m"}, false, flow.NormalizeSamples, "t",
			"length from the seed (km): 0 100 200 300 400", "1 line"},
		{flow.Units{Vectors: "T"}, false, flow.NormalizeNodes, "speed", "magnitude (T): 0 1 2 3 4 5 6", "1 line"},
		{flow.Units{}, true, flow.NormalizeOff, "speed", "speed: 0 1 2 3 4 5 6", "1 line; time 0 to 432000"},
		{dated, true, flow.NormalizeOff, "t", "date: 2024-02-28 2024-02-29 2024-03-01 2024-03-02 2024-03-03",
			"1 line; 2024-02-27 06:00 to 2024-03-03 06:00"},
	} {
		schema := scenetest.Schema(cube)
		schema.Units, schema.Pathlines, schema.Normalization, schema.Step = c.units, c.pathlines, c.mode, 5*day
		batch := scenetest.Batch(schema, scenetest.Line{Points: []r3.Vector{{}, cube}, Speeds: []float32{0, 6}})
		sample := gather(t, Limits{Points: 10, Details: true}, batch)
		if got := spellTicks(sample.Coloring(c.color).Ruler); got != c.legend || sample.Caption() != c.caption {
			t.Errorf("the legend is %q, not %q; the caption %q, not %q", got, c.legend, sample.Caption(), c.caption)
		}
	}
}

func TestDatesAreRoundInTheirCalendar(t *testing.T) {
	dates := calendarOf(flow.Units{Epoch: "0001-02-29 22:10", Calendar: "360_day"}, 0)
	for length, want := range map[float64]string{
		3 * 3600:   "date: 0001-02-29 23:00 0001-02-30 00:00 0001-02-30 01:00",
		200 * day:  "date: 0001-04-01 0001-07-01",
		1500 * day: "date: 0002-01-01 0004-01-01",
	} {
		if got := spellTicks(dates.ruler(r1.Interval{Hi: length}, 3)); got != want {
			t.Errorf("%g s read %q, not %q", length, got, want)
		}
	}
}
