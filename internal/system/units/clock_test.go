package units

import "testing"

func TestCalendars(t *testing.T) {
	const day = secondsPerDay
	for _, c := range []struct {
		unit, calendar, date string
		seconds              float64
	}{
		{"days since 1582-10-04", "standard", "1582-10-15", day},
		{"days since 1582-10-04", "proleptic_gregorian", "1582-10-15", 11 * day},
		{"hours since 1-1-1 00:00:0.0", "", "1948-01-01", 17067072 * 3600},   // the start of the NCEP reanalysis
		{"days since -4713-01-01 12:00", "", "2000-01-01T12", 2451545 * day}, // Julian days
		{"days since 1900-01-01", "julian", "1901-01-01", 366 * day},
		{"days since 1900-01-01", "gregorian", "1901-01-01", 365 * day},
		{"days since 2000-01-01", "365_day", "2004-03-01", (4*365 + 59) * day},
		{"days since 2001-01-01", "all_leap", "2001-03-01", 60 * day},
		{"days since 2000-01-01", "360", "2001-02-30T12", 419.5 * day},
		{"days since 2000-01-01, calendar=360_day", "", "2000-03-01", 60 * day},
		{"s since 2016-12-31", "utc", "2017-01-01", day + 1},
		{"s since 2016-12-31", "utc", "2016-12-31 23:59:60", day},
		{"s since 2016-12-31", "TAI", "2017-01-01", day},
		{"s since 2016-12-31 UTC", "", "2017-01-01", day},
		{"s since 1972-01-01", "utc", "2022-01-01", 18263*day + 27},
	} {
		if got, err := ParseClock(c.unit, c.calendar).Since(c.date); err != nil || got != c.seconds {
			t.Errorf("%s in %s (%s): got %v and %v, want %v", c.date, c.unit, c.calendar, got, err, c.seconds)
		}
	}
	if got, err := ParseClock("s since 2020-01-01", "tai").Until(ParseClock("s since 2020-01-01", "utc")); got != 37 {
		t.Errorf("UTC is %v s behind TAI: %v", got, err)
	}
}

func TestEpochs(t *testing.T) {
	for _, unit := range []string{
		"d since 2000-1-1 0:0:0", "d since 20000101", "d since 20000101T000000", "d SINCE 20000101 0000Z",
		"d since 2000010100", "d since 2000-01", "d since 200001", "d since 2000", "d@2000-01-01", "d @ 2000/01/01",
		"d after 2000-01-01 00:00:00.0 +0:00", "d since 2000-01-01 00:00:00 0:00", "d since 2000-01-01T00:00:00 UTC",
		"d since 1999-12-31 18:00 -6", "d since 20000101T053000+0530", "d since 1999-12-31_24:00:00",
		"d since 01-JAN-2000 00:00:00", "d since 2000-01-01 01:00 UTC+1",
	} {
		clock := ParseClock(unit, "")
		if got, err := clock.Since("2000-01-02"); err != nil || got != clock.Seconds() {
			t.Errorf("%s: got %v and %v, want one day", unit, got, err)
		}
	}
	for _, epoch := range []string{
		"", "launch", "2000-13", "2000-02-30", "1582-10-10", "01-02-2000", "1-FOO-2000", "2000-01-01 24:30",
		"2000-01-01 12 30", "2000-01-01 12:00 PM", "2000-01-01 00:00 EST",
	} {
		if ParseClock("d since "+epoch, "").Dated() {
			t.Errorf("%q passes as a date", epoch)
		}
	}
	for text, want := range map[string]bool{"2000-02": true, "20000101T06": true, "2000": false, "20000101": false} {
		if IsDate(text) != want {
			t.Errorf("IsDate(%q) is not %v", text, want)
		}
	}
}

func TestMonthsAndYears(t *testing.T) {
	for _, c := range []struct {
		unit, calendar string
		days           float64
		uneven         bool
	}{
		{"months", "360_day", 30, false}, {"years", "360_day", 360, false}, {"years", "noleap", 365, false},
		{"kyr", "366_day", 366e3, false}, {"common_years", "", 365, false}, {"months", "noleap", 365.0 / 12, true},
		{"years", "standard", tropicalYear / secondsPerDay, true},
	} {
		clock := ParseClock(c.unit+" since 2000-01-01", c.calendar)
		if !near(clock.Seconds(), c.days*secondsPerDay) || clock.Uneven() != c.uneven {
			t.Errorf("%s (%s): got %v s, uneven %v", c.unit, c.calendar, clock.Seconds(), clock.Uneven())
		}
	}
}

func FuzzClock(f *testing.F) {
	f.Add("hours since 1996-01-05 06:00:00 +01:00", "noleap")
	f.Add("months @ 19960105T0600 360_day", "")
	f.Fuzz(func(t *testing.T, unit, calendar string) {
		clock := ParseClock(unit, calendar)
		if since, err := clock.Since(clock.Epoch); clock.Dated() && (err != nil || since != 0) || !clock.Agrees(clock) {
			t.Errorf("the epoch lies %v after itself: %v", since, err)
		}
	})
}
