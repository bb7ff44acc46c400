package scene

import (
	"cmp"
	"math"
	"regexp"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/units"
)

// A Measure says what numbers stand for, in words for a reader.
type Measure struct {
	Name string `json:"name"`
	// Unit is empty if it is not known.
	Unit string `json:"unit"`
	// Size is what a value must be divided by to be in the Unit.
	Size float64 `json:"size"`

	stated units.Unit // of the values
	dates  *calendar  // if they are times that have dates
}

// A rung is a unit, and the least extent for which it is chosen. Both are in metres, seconds or pascals.
type rung struct {
	symbol      string
	size, least float64
}

const day = 86400

// ladders has the units in which people read each dimension, from the greatest down.
var ladders = map[units.Dimension][]rung{
	units.Length:   {{"km", 1e3, 1e4}, {"m", 1, 0.01}, {"mm", 1e-3, 1e-4}, {"µm", 1e-6, 0}},
	units.Time:     {{"days", day, 3 * day}, {"h", 3600, 3 * 3600}, {"min", 60, 600}, {"s", 1, 0.01}, {"ms", 1e-3, 0}},
	units.Pressure: {{"hPa", 100, 1e4}, {"Pa", 1, 0}},
}

// measureOf returns the measure of values whose unit is spelled as in the CF conventions.
func measureOf(name, unit string) Measure {
	return Measure{Name: name, Unit: spellUnit(unit), Size: 1, stated: units.Parse(unit)}
}

// over returns the measure in the unit that reads best for values of an extent. It changes only metres, seconds
// and pascals, since any other unit is one that somebody chose.
func (m Measure) over(extent float64) Measure {
	if m.stated.Size != 1 || !(extent > 0) {
		return m
	}
	for _, r := range ladders[m.stated.Dimension] {
		if extent >= r.least {
			m.Unit, m.Size = r.symbol, r.size
			break
		}
	}
	return m
}

// spell returns a value with its unit.
func (m Measure) spell(value float64) string {
	if m.dates != nil {
		return m.dates.spell(value)
	}
	m = m.over(math.Abs(value))
	return strings.TrimSpace(Number(value/m.Size) + " " + m.Unit)
}

// remarked puts the remarks that are not empty in brackets after a title.
func remarked(title string, remarks ...string) string {
	inside := ""
	for _, remark := range remarks {
		if remark != "" {
			inside += ", " + remark
		}
	}
	if inside == "" {
		return title
	}
	return title + " (" + inside[2:] + ")"
}

var (
	celsius = regexp.MustCompile(`(?i)^((deg|degrees?)[ _]?(c|celsius)|celsius)$`)
	// quotient matches a symbol with any power, and then one with a negative power.
	quotient = regexp.MustCompile(`^(?:(\pL+)(?:\^|\*\*)?([23]?)[ .])?(\pL+)(?:\^|\*\*)?-([123])$`)
	raised   = map[string]string{"2": "²", "3": "³"}
)

// spellUnit turns a CF unit into what a figure would show, such as "kg m-3" into "kg/m³".
// One that it does not know stays as the file has it.
func spellUnit(unit string) string {
	parsed := units.Parse(unit)
	for _, r := range ladders[parsed.Dimension] {
		if r.size == parsed.Size {
			return r.symbol
		}
	}
	switch parts := quotient.FindStringSubmatch(unit); {
	case parts != nil:
		return cmp.Or(parts[1], "1") + raised[parts[2]] + "/" + parts[3] + raised[parts[4]]
	case celsius.MatchString(unit):
		return "°C"
	case unit == "1":
		return ""
	}
	return unit
}
