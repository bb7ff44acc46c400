package units

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// year is the base of units whose length depends on the calendar. Reading turns it into seconds.
const year = "year"

// A row is one unit: so many of its base. Symbols keep their case. Names take any case, and a plural in s.
type row struct {
	symbols, names string
	size           float64
	base           string
}

// metric lists the units that take SI prefixes.
var metric = []row{
	{"m", "meter metre", 1, "m"},
	{"pc", "parsec", 3.085677581491367e16, "m"},
	{"s sec", "second sec", 1, "s"},
	{"Pa", "pascal", 1, "Pa"},
	{"bar", "bar", 1e5, "Pa"},
	{"rad", "radian rad", 57.29577951308232, "degree"},
	{"T", "tesla", 1, "T"},
	{"G", "gauss", 1e-4, "T"},
	{"g", "gram", 1e-3, "kg"},
	{"A", "ampere", 1, "A"},
	{"V", "volt", 1, "V"},
	{"N", "newton", 1, "N"},
	{"W", "watt", 1, "W"},
	{"J", "joule", 1, "J"},
	{"K", "kelvin", 1, "K"},
	{"Wb", "weber", 1, "Wb"},
}

// plain lists the other units. Where UDUNITS and geophysicists differ (a, mb, nmi), it sides with the latter.
var plain = []row{
	{"", "gpm geopotential_meter geopotential_metre", 1, "m"},
	{"", "micron", 1e-6, "m"},
	{"Å", "angstrom", 1e-10, "m"},
	{"in", "inch inches", 0.0254, "m"},
	{"ft", "foot feet", 0.3048, "m"},
	{"kft", "", 304.8, "m"},
	{"yd", "yard", 0.9144, "m"},
	{"", "fathom", 1.8288, "m"},
	{"mi", "mile statute_mile", 1609.344, "m"},
	{"nmi", "nautical_mile nmile", 1852, "m"},
	{"", "r_earth rearth earthrad earth_radius earth_radii", 6378.1e3, "m"},
	{"Rs R☉", "r_sun rsun solrad solar_radius solar_radii", 695700e3, "m"},
	{"au", "astronomical_unit", 149597870700, "m"},
	{"ly", "light_year lightyear lyr", 9460730472580800, "m"},

	{"", "minute min", 60, "s"},
	{"h", "hour hr", 3600, "s"},
	{"d", "day", secondsPerDay, "s"},
	{"", "week", 7 * secondsPerDay, "s"},
	{"", "fortnight", 14 * secondsPerDay, "s"},
	{"", "common_year", 365 * secondsPerDay, "s"},
	{"", "leap_year", 366 * secondsPerDay, "s"},
	{"", "julian_year", 365.25 * secondsPerDay, "s"},
	{"", "gregorian_year", 365.2425 * secondsPerDay, "s"},
	{"mo", "month mon", 1.0 / 12, year},
	{"a y", "year yr annum", 1, year},
	{"ka", "kyr kiloyear", 1e3, year},
	{"Ma Myr", "megayear", 1e6, year},
	{"Ga Gyr", "gigayear", 1e9, year},

	{"PA", "", 1, "Pa"}, // and not peta-ampere
	{"mb", "mbars", 100, "Pa"},
	{"atm", "atmosphere", 101325, "Pa"},
	{"mmHg", "torr", 133.322387415, "Pa"},
	{"psi", "", 6894.75729316836, "Pa"},
	{"°", "degree deg arc_degree", 1, "degree"},
	{"Oe", "oersted", 1, "Oe"},
	{"degC °C", "celsius degree_celsius degrees_celsius degree_c degrees_c", 1, "°C"},
	{"", "dimensionless nondimensional unitless normalized normalised", 1, ""},
	{"px", "pixel pix", 1, unknown + "pixel"},
}

// compounds are the words, in lower case, that stand for a product.
var compounds = map[string]string{
	"knot": "nmi/h", "knots": "nmi/h", "kt": "nmi/h", "kts": "nmi/h", "kn": "nmi/h",
	"mph": "mi/h", "kph": "km/h", "kmh": "km/h", "mps": "m/s", "sv": "1e6 m3/s", "sverdrup": "1e6 m3/s",
}

// caseless lists the symbols that old files write in any case, as in "M/S", and that mean nothing else then.
var caseless = strings.Fields("m km cm mm um ft au s ms msec us ns h d Pa hPa kPa mb mbar dbar")

// prefixes are those of the SI.
var prefixes = []row{
	{"Y", "yotta", 1e24, ""}, {"y", "yocto", 1e-24, ""},
	{"Z", "zetta", 1e21, ""}, {"z", "zepto", 1e-21, ""},
	{"E", "exa", 1e18, ""}, {"a", "atto", 1e-18, ""},
	{"P", "peta", 1e15, ""}, {"f", "femto", 1e-15, ""},
	{"T", "tera", 1e12, ""}, {"p", "pico", 1e-12, ""},
	{"G", "giga", 1e9, ""}, {"n", "nano", 1e-9, ""},
	{"M", "mega", 1e6, ""}, {"u µ μ", "micro", 1e-6, ""},
	{"k", "kilo", 1e3, ""}, {"m", "milli", 1e-3, ""},
	{"h", "hecto", 1e2, ""}, {"c", "centi", 1e-2, ""},
	{"da", "deka deca", 1e1, ""}, {"d", "deci", 1e-1, ""},
}

// bySymbol and byName index the units, with all their prefixes. They are made on first use.
var (
	bySymbol = sync.OnceValue(func() map[string]factor { return index(func(r row) string { return r.symbols }) })
	byName   = sync.OnceValue(func() map[string]factor { return index(func(r row) string { return r.names }) })
)

func index(spellings func(row) string) map[string]factor {
	all := map[string]factor{}
	add := func(rows []row, prefix string, scale float64) {
		for _, r := range rows {
			for word := range strings.FieldsSeq(spellings(r)) {
				all[prefix+word] = factor{r.base, scale * r.size, 1}
			}
		}
	}
	for _, prefix := range prefixes {
		for word := range strings.FieldsSeq(spellings(prefix)) {
			add(metric, word, prefix.size)
		}
	}
	add(slices.Concat(metric, plain), "", 1)
	return all
}

// lookUp returns the unit that a word stands for.
func lookUp(word string) (unit factor, ok bool) {
	lower := strings.ToLower(word)
	unit = cmp.Or(bySymbol()[word], byName()[lower], byName()[strings.TrimSuffix(lower, "s")])
	if at := slices.IndexFunc(caseless, func(s string) bool { return strings.EqualFold(s, word) }); at >= 0 {
		unit = cmp.Or(unit, bySymbol()[caseless[at]])
	}
	unit = cmp.Or(unit, prefixed(word))
	return unit, unit != factor{}
}

// prefixed reads any prefix before any name, as in "kmeters" and "kilodays".
func prefixed(word string) factor {
	for _, prefix := range prefixes {
		for start := range strings.FieldsSeq(prefix.names + " " + prefix.symbols) {
			name, found := strings.CutPrefix(word, start)
			if unit := cmp.Or(byName()[name], byName()[strings.TrimSuffix(name, "s")]); found && unit.base != "" {
				unit.size *= prefix.size
				return unit
			}
		}
	}
	return factor{}
}
