package netcdf

import (
	"cmp"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// This file has the CF attributes, which say what each variable measures.

// described returns the attributes of a plain quantity. A unit with a date in it is left out, since xarray would take
// the values for dates, and refuse the whole file if it could not.
func described(longName, unit string) []attribute {
	if strings.Contains(unit, "since") {
		unit = ""
	}
	return []attribute{{"long_name", asText(longName)}, {"units", asText(unit)}}
}

// coordinate returns the name and the attributes of the points' coordinate a.
func coordinate(schema *flow.Schema, a int) (string, []attribute) {
	grid, unit := schema.Grid, schema.Units.Axes[a]
	geographic := func(name, unit string) []attribute {
		return append(described(name, unit), attribute{"standard_name", name}, attribute{"axis", "XY"[a : a+1]})
	}
	switch {
	case grid.LonLat && a == 0:
		return "lon", geographic("longitude", "degrees_east")
	case grid.LonLat && a == 1:
		return "lat", geographic("latitude", "degrees_north")
	case a == grid.Coordinates.Phi():
		return "phi", described("azimuth", "radian")
	case grid.Coordinates == flow.Spherical && a == 0:
		return "r", described("radius", unit)
	case grid.Coordinates == flow.Spherical:
		return "theta", described("colatitude", "radian")
	case grid.Coordinates == flow.Cylindrical && a == 0:
		return "R", described("distance from the axis", unit)
	case grid.Coordinates == flow.Cylindrical:
		return "Z", described("distance along the axis", unit)
	case a == 2:
		return "z", append(described("", unit), vertical(schema)...)
	}
	return "xy"[a : a+1], described("", unit)
}

// vertical says what z is, where it is known to be vertical, and to grow one way.
func vertical(schema *flow.Schema) []attribute {
	grid, name, positive := schema.Grid, schema.Units.Vertical, "down"
	switch dimension := units.Parse(schema.Units.Axes[2]).Dimension; {
	case dimension == units.Pressure:
	case dimension != units.Length && !grid.Axes[2].Down:
		return nil
	case dimension != units.Length:
		name = "" // model levels, whose standard name would need its formula
	case grid.Axes[2].Down:
		name = cmp.Or(name, "depth")
	case grid.LonLat:
		name, positive = cmp.Or(name, "height"), "up"
	default:
		return nil
	}
	return []attribute{{"standard_name", asText(name)}, {"positive", positive}, {"axis", "Z"}}
}

// describeT says what t measures, at some place along a line.
func describeT(schema *flow.Schema, where string) []attribute {
	meaning := column.MeaningOfT(schema)
	return described(meaning.Name+where, meaning.Unit)
}

func describeAttribute(schema *flow.Schema, name string) []attribute {
	meaning := column.MeaningOf(schema, name)
	return described(meaning.Name, meaning.Unit)
}

// lineMeanings has the long name of each array that has a row for each line, but for t_end.
var lineMeanings = map[string]string{
	"source":     "number of the source of the seed",
	"seed_point": "place of the seed among the points of its line, or -1",
	"weight":     "flux that the line stands for",
	"steps":      "steps from the seed to the end",
	"stop":       "reason for the end",
	"face":       "face through which the line left",
	"surface":    "surface on which the line ended",
}
