package units

import (
	"math"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-14*math.Abs(b) }

func TestUnits(t *testing.T) {
	for want, names := range map[Unit][]string{
		{Length, 1}:            {"m", "M", "Meters", "metre", " m ", "[m]", "gpm", "geopotential metres", "m2/m"},
		{Length, 1e3}:          {"km", "KM", "Km", "kmeters", "kilometres", "1000 m", "1e3m", "10^3 m", "10**3*m"},
		{Length, 1e6}:          {"Mm", "megameter"},
		{Length, 1e-3}:         {"mm", "MM", "millimeters"},
		{Length, 1e-6}:         {"um", "µm", "microns", "micrometre"},
		{Length, 0.0254}:       {"in", "inches"},
		{Length, 1609.344}:     {"mi", "miles", "statute miles"},
		{Length, 1852}:         {"nmi", "nautical_miles", "nautical mile"},
		{Length, 695700e3}:     {"R_sun", "Rsun", "Rs", "solRad", "solar radii"},
		{Length, 149597870700}: {"au", "AU", "astronomical units"},
		{Pressure, 1}:          {"Pa", "pa", "PA", "Pascals"},
		{Pressure, 100}:        {"hPa", "HPA", "mb", "MB", "mbar", "millibars", "100 Pa"},
		{Pressure, 1e6}:        {"MPa"},
		{Pressure, 101325}:     {"atm"},
		{Time, 1e-3}:           {"ms", "msec", "milliseconds"},
		{Time, 864e5}:          {"kilodays", "kday"},
		{Time, 1e6}:            {"Ms"},
		{Time, 3600}:           {"h", "H", "hr", "hrs", "Hours", "60 min"},
		{Time, tropicalYear}:   {"a", "yr", "years", "12 months"},
		{Time, 365 * 86400}:    {"common_years", "common year", "365 days"},
		{Angle, 180 / math.Pi}: {"rad", "radians"},
		{}: {"", "1", "none", "furlongs", "T", "m2", "MPA", "NM", "level", "degrees_east", "degrees C", "m AGL", "0 m",
			"-1 m", "1e999 m", "(m", "m)", "m/", "m*100", "days since 2000-01-01"},
	} {
		for _, name := range names {
			if got := Parse(name); got.Dimension != want.Dimension || !near(got.Size, want.Size) {
				t.Errorf("%q: got %v, want %v", name, got, want)
			}
		}
	}
}

func TestRates(t *testing.T) {
	for want, names := range map[Rate][]string{
		{Unit{Length, 1}, 1}: {"m/s", "m s-1", "m s**-1", "m s^-1", "m.s-1", "m.s^-1", "ms-1", "ms^-1", "m-s-1",
			"meter second-1", "meters per second", "meters_per_second", "m per s", "M/S", "m/sec", "m s^{-1}", "m·s⁻¹",
			"m s$^{-1}$", "m / s", "s-1 m", "(m/s)", "m s -1", "METERS/SECOND"},
		{Unit{Length, 0.01}, 1}: {"cm/s", "centimeter/s", "cm/sec", "cms-1", "1e-2 m/s", "0.01 m s-1", "10-2 m/s",
			"0.01 ms-1", "m/s/100"},
		{Unit{Length, 1000}, 3600}:      {"km/h", "km hr-1", "kmh-1", "kph"},
		{Unit{Length, 1852}, 3600}:      {"knots", "kt"},
		{Unit{Length, 1e6}, 1}:          {"Mm/s"},
		{Unit{Length, 1}, 1e-3}:         {"m/ms", "m ms-1"},
		{Unit{Length, 1}, tropicalYear}: {"m/yr", "m a-1", "m year-1", "ma-1", "m/y"},
		{Unit{Pressure, 100}, 86400}:    {"hPa/day", "mb d-1"},
		{}: {"", "T", "m", "m/s2", "m/s/s", "m2 s-1", "kg/s", "s-1", "m/m", "foo/s",
			"m/foo"},
	} {
		for _, name := range names {
			if got := ParseRate(name); got != want {
				t.Errorf("%q: got %v, want %v", name, got, want)
			}
		}
	}
}

func TestRatios(t *testing.T) {
	const unlike = 0
	for _, c := range []struct {
		a, b string
		want float64
	}{
		{"nT", "gauss", 1e-5}, {"mV/m", "V m-1", 1e-3}, {"Sv", "m3 s-1", 1e6}, {"Furlongs/s", "furlong/min", 60},
		{"non-dimensional", "1", 1}, {"a b!", "a b!", 1}, {"foo", "baz", unlike}, {"K", "m/s", unlike},
	} {
		if got, ok := Read(c.a, "").In(Read(c.b, "")); ok != (c.want != unlike) || ok && !near(got, c.want) {
			t.Errorf("%q in %q: got %v and %v, want %v", c.a, c.b, got, ok, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range []string{"1e-2 (kg m^-2) per nautical mile", "cms⁻¹", "((km9)9)9", "px/frame", "4.5 months"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if ratio, ok := Read(text, "").In(Read(text, "")); !ok || ratio != 1 {
			t.Errorf("it is %v of itself", ratio)
		}
		rate := ParseRate(text)
		number, seconds, ok := ParseDuration(text)
		if sum := Parse(text).Size + rate.Size + rate.Seconds + seconds; !(sum >= 0 && sum <= math.MaxFloat64) ||
			ok && math.IsInf(number, 0) {
			t.Errorf("got %v, %v and %v × %v s", Parse(text), rate, number, seconds)
		}
	})
}
