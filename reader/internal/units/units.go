package units

import (
	"regexp"
	"strconv"
	"strings"
)

// A Dimension is what a unit measures.
type Dimension int

// The dimensions that matter to tracing.
const (
	Unknown Dimension = iota
	Length
	Pressure
	Time
	Angle
)

// A Unit is so many metres, pascals, seconds or degrees. The zero value is unknown.
type Unit struct {
	Dimension Dimension
	Size      float64
}

var known = func() map[string]Unit {
	all := map[string]Unit{}
	for names, unit := range map[string]Unit{
		"m meter metre gpm":                {Length, 1},
		"km kilometer kilometre":           {Length, 1e3},
		"cm centimeter centimetre":         {Length, 1e-2},
		"mm millimeter millimetre":         {Length, 1e-3},
		"um µm μm micron micrometer":       {Length, 1e-6},
		"nm nanometer nanometre":           {Length, 1e-9},
		"ft foot feet":                     {Length, 0.3048},
		"pa pascal":                        {Pressure, 1},
		"hpa hectopascal mb mbar millibar": {Pressure, 100},
		"kpa":                              {Pressure, 1e3},
		"dbar decibar":                     {Pressure, 1e4},
		"bar":                              {Pressure, 1e5},
		"fs":                               {Time, 1e-15},
		"ps":                               {Time, 1e-12},
		"ns nanosecond":                    {Time, 1e-9},
		"us µs μs microsecond":             {Time, 1e-6},
		"ms msec millisecond":              {Time, 1e-3},
		"s sec second":                     {Time, 1},
		"min minute":                       {Time, 60},
		"h hr hour":                        {Time, 3600},
		"d day":                            {Time, 86400},
		"week":                             {Time, 7 * 86400},
		"deg degree °":                     {Angle, 1},
		"rad radian":                       {Angle, 57.29577951308232},
	} {
		for name := range strings.FieldsSeq(names) {
			if all[name] = unit; len(name) > 2 || name == "hr" {
				all[name+"s"] = unit
			}
		}
	}
	return all
}()

// Parse returns the unit with this name, such as "km", "hPa" or "hours".
func Parse(name string) Unit {
	if name = strings.TrimSpace(name); name == "Mm" { // solar physics; case matters here alone
		return Unit{Length, 1e6}
	}
	return known[strings.ToLower(name)]
}

// A Rate is a unit per so many seconds. The zero value is unknown.
type Rate struct {
	Unit
	Seconds float64
}

var rateForms = []*regexp.Regexp{
	regexp.MustCompile(`^([a-zA-Zµμ]+)(?:\s*/\s*|[ _]+per[ _]+)([a-zA-Zµμ]+)$`),
	regexp.MustCompile(`^([a-zA-Zµμ]+)[\s.*·]+([a-zA-Zµμ]+)\s*(?:\^|\*\*)?[({]?(?:-1|⁻¹)[)}]?$`),
	regexp.MustCompile(`^([a-zA-Zµμ]+)(s)(?:\^|\*\*)?-1$`),
}

// ParseRate returns the rate with this name, such as "m/s", "cm s-1", "Pa s**-1" or "knots".
func ParseRate(name string) Rate {
	name = strings.TrimSpace(name)
	switch strings.ToLower(name) {
	case "knot", "knots", "kt", "kts", "kn":
		return Rate{Unit{Length, 1852}, 3600}
	case "mph":
		return Rate{Unit{Length, 1609.344}, 3600}
	}
	for _, form := range rateForms {
		if parts := form.FindStringSubmatch(name); parts != nil {
			if unit, per := Parse(parts[1]), Parse(parts[2]); unit.Dimension != Unknown && per.Dimension == Time {
				return Rate{unit, per.Size}
			}
		}
	}
	return Rate{}
}

var durationForm = regexp.MustCompile(`^([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*([a-zA-Zµμ]*)$`)

// ParseDuration reads a number that may have a unit of time, as in "90", "6h" or "4 days".
// Seconds is the size of that unit, or 0 if there is none.
func ParseDuration(text string) (number, seconds float64, ok bool) {
	parts := durationForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return 0, 0, false
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	unit := Parse(parts[2])
	return number, unit.Size, err == nil && (parts[2] == "" || unit.Dimension == Time)
}
