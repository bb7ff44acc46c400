package reader

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
)

// label says what the numbers measure, now that they have been made to fit each other.
func (m *measures) label(all catalog) flow.Units {
	info, vertical := m.info, m.vectors.lead().Labels[2]
	length, time := spellSize(m.metres*m.grid.LengthUnit(), lengthNames), spellSize(m.seconds, timeNames)
	labels := flow.Units{Length: length, Time: time, Epoch: info.Epoch, Calendar: info.Calendar}
	for a, unit := range info.AxisUnits {
		labels.Axes[a] = statedUnit(unit)
	}
	// Levels that were turned into heights no longer are what the file calls them.
	if vertical.Unit == info.AxisUnits[2] && m.grid.Heights == nil && utf8.ValidString(vertical.StandardName) {
		labels.Vertical = vertical.StandardName
	}
	switch of, per := lengthNames[m.metres], timeNames[m.seconds]; {
	case m.length == nil || statedUnit(m.model.Unit) == "": // m/s on a lon/lat grid is then only assumed
		labels.Vectors = statedUnit(m.model.Unit)
	case of != "" && per != "":
		labels.Vectors = of + " " + per + "-1"
	case m.metres > 0 && m.seconds > 0:
		labels.Vectors = fmt.Sprintf("%.12g m s-1", m.metres/m.seconds)
	}
	for _, scalar := range all {
		if unit := statedUnit(scalar.Unit); unit != "" && scalar.Components == 1 && utf8.ValidString(scalar.Name) {
			if labels.Scalars == nil {
				labels.Scalars = map[string]string{}
			}
			labels.Scalars[scalar.Name] = unit
		}
	}
	return labels
}

// The symbols of common units, by their size. xarray would turn values in "hours" or "days" into another type.
var (
	lengthNames = map[float64]string{1e-6: "um", 1e-3: "mm", 1e-2: "cm", 1: "m", 1e3: "km"}
	timeNames   = map[float64]string{1e-3: "ms", 1: "s", 60: "min", 3600: "h", secondsPerDay: "d"}
)

// spellSize names the unit that is so many metres or seconds.
func spellSize(size float64, names map[float64]string) string {
	if size == 0 || math.IsInf(size, 0) {
		return ""
	}
	return cmp.Or(names[size], fmt.Sprintf("%.12g %s", size, names[1]))
}

// statedUnit returns a file's word for a unit as JSON can keep it, or nothing for a placeholder.
func statedUnit(unit string) string {
	if units.Read(unit, "") == nil {
		return ""
	}
	return strings.ToValidUTF8(unit, "\uFFFD")
}
