package scene

import (
	"math"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// This file says what axes and colourings measure, as far as the field tells.

// Name gives the axes the units of the field, and the vertical its name. It may turn the vertical over,
// so it must come before anything is placed.
func (f *Frame) Name(stated flow.Units) {
	if f.grid.Axes[0].N == 0 { // a chart, whose axes are not the world's
		return
	}
	for a := range f.Axes {
		axis := &f.Axes[a]
		if axis.degrees || axis.name == "" {
			continue
		}
		axis.stated = f.unitAlong(axis, stated)
		if axis.name == "z" && f.grid.Coordinates == flow.Cartesian {
			axis.name = verticalName(&f.grid, stated)
		}
		// An axis that is no length is mostly a pressure. Its unit may tell otherwise, as with isentropic levels.
		if axis.downwards && !f.grid.Axes[2].Down && axis.stated != "" && !isPressure(axis.stated) {
			axis.downwards, axis.Scale = false, math.Abs(axis.Scale)
		}
	}
}

// unitAlong returns the unit of the coordinates that an axis mixes, if they agree on one.
func (f *Frame) unitAlong(axis *Axis, stated flow.Units) (unit string) {
	grid, along, first := &f.grid, exact.Array(axis.direction), true
	for a, own := range stated.Axes {
		switch {
		case grid.Coordinates == flow.Spherical || grid.Coordinates == flow.Cylindrical && a < 2:
			own = stated.Axes[0]
		case grid.Turned() && grid.Axes[a].N == 1:
			continue
		}
		if !grid.Turned() && along[a] == 0 {
			continue
		}
		if !first && spellUnit(own) != spellUnit(unit) {
			return ""
		}
		unit, first = own, false
	}
	return unit
}

func isPressure(unit string) bool { return units.Parse(unit).Dimension == units.Pressure }

func verticalName(grid *flow.Grid, stated flow.Units) string {
	const longest = 26 // some standard names are whole sentences
	switch isLength := units.Parse(stated.Axes[2]).Dimension == units.Length; {
	case isPressure(stated.Axes[2]):
		return "pressure"
	case stated.Vertical != "" && len(stated.Vertical) <= longest:
		return strings.ReplaceAll(stated.Vertical, "_", " ")
	case isLength && grid.Axes[2].Down:
		return "depth"
	case isLength && grid.LonLat:
		return "height"
	}
	return "z"
}

// Measure says what the axis shows. The Name of an axis that has no ruler is empty.
func (a *Axis) Measure() Measure {
	if a.degrees {
		return Measure{Name: a.name, Unit: "°", Size: 1}
	}
	return measureOf(a.name, a.stated).over(a.reach)
}

// timeMeasure says what t measures.
func timeMeasure(schema *flow.Schema) Measure {
	meaning := column.MeaningOfT(schema)
	m := measureOf(meaning.Name, meaning.Unit)
	if schema.Pathlines {
		m.Name, m.dates = "time", calendarOf(schema.Units, schema.Start)
	} else if schema.Normalization != flow.NormalizeOff && schema.Normalization != flow.NormalizeSamples {
		m.Name = "t"
	}
	return m
}

// LengthMeasure says what the lines' lengths are in.
func (s *Sample) LengthMeasure() Measure {
	unit, longest := s.Schema.Units.Length, 0.0
	if s.Schema.Grid.LonLat {
		unit = "m"
	}
	for _, line := range s.Lines {
		if finite(line.Length) {
			longest = max(longest, float64(line.Length))
		}
	}
	return measureOf("length", unit).over(longest)
}

// measure says what a channel's values are.
func (c *channel) measure(schema *flow.Schema) Measure {
	if c.attribute < 0 {
		return timeMeasure(schema)
	}
	meaning := column.MeaningOf(schema, schema.Attributes[c.attribute].Name)
	switch known := units.Read(meaning.Unit, ""); {
	case c.component < 0:
		meaning.Name = "|" + c.name + "|"
	case c.width > 1:
		meaning.Name = c.name
	case c.name == "speed" && known != nil && known.Known() && units.ParseRate(meaning.Unit).Seconds == 0:
		meaning.Name = "magnitude" // of a magnetic field, say
	}
	return measureOf(meaning.Name, meaning.Unit)
}
