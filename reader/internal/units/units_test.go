package units

import (
	"math"
	"testing"
)

func TestRates(t *testing.T) {
	for want, names := range map[Rate][]string{
		{Unit{Length, 1}, 1}: {"m/s", "m s-1", "m s**-1", "m s^-1", "m.s-1", "ms-1", "meter second-1",
			"meters per second", "M/S", "m/sec", "m s^{-1}"},
		{Unit{Length, 0.01}, 1}:      {"cm/s", "centimeter/s", "cm s-1"},
		{Unit{Length, 1000}, 3600}:   {"km/h", "km hr-1"},
		{Unit{Length, 1e6}, 1}:       {"Mm/s"},
		{Unit{Pressure, 100}, 86400}: {"hPa/day", "mb d-1"},
		{}:                           {"", "T", "m", "m/s2", "m2 s-1", "kg/s", "s-1", "m/m"},
	} {
		for _, name := range names {
			if got := ParseRate(name); got != want {
				t.Errorf("%q: got %v, want %v", name, got, want)
			}
		}
	}
}

func TestCalendars(t *testing.T) {
	for _, c := range []struct {
		unit, calendar, date string
		days                 float64
	}{
		{"days since 1582-10-04", "standard", "1582-10-15", 1},
		{"days since 1582-10-04", "proleptic_gregorian", "1582-10-15", 11},
		{"hours since 1-1-1 00:00:0.0", "", "1948-01-01", 17067072.0 / 24}, // the start of the NCEP reanalysis
		{"days since 1900-01-01", "julian", "1901-01-01", 366},
		{"days since 1900-01-01", "gregorian", "1901-01-01", 365},
		{"days since 2000-01-01", "365_day", "2004-03-01", 4*365 + 59},
		{"days since 2001-01-01", "all_leap", "2001-03-01", 60},
		{"days since 2000-01-01", "360_day", "2001-02-30T12", 419.5},
		{"seconds since 1992-10-8 18:00:00 -6:00", "", "1992-10-09T00:00:00Z", 0},
	} {
		if got, err := ParseClock(c.unit, c.calendar).Since(c.date); err != nil || got != c.days*secondsPerDay {
			t.Errorf("%s in %s (%s): got %v days and %v, want %v",
				c.date, c.unit, c.calendar, got/secondsPerDay, err, c.days)
		}
	}
	if clock := ParseClock("months since 2000-01-01", ""); clock.Seconds != 0 {
		t.Errorf("a month has %v seconds", clock.Seconds)
	}
}

func FuzzClock(f *testing.F) {
	f.Add("hours since 1996-01-05 06:00:00 +01:00", "noleap")
	f.Fuzz(func(t *testing.T, unit, calendar string) {
		clock := ParseClock(unit, calendar)
		if since, err := clock.Since(clock.Epoch); clock.Epoch != "" && (err != nil || since != 0) {
			t.Errorf("the epoch lies %v after itself: %v", since, err)
		}
		if number, _, ok := ParseDuration(unit); ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
			t.Errorf("got the duration %v", number)
		}
	})
}
