package units

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRestatedClocks(t *testing.T) {
	const day = secondsPerDay
	for _, c := range []struct {
		epoch, calendar string
		near, time      float64
		want            string
		seconds         float64
	}{
		{"01-Jan-2000 06:00 +02:00", "", 0, 60, "2000-01-01 standard", 4*3600 + 60},
		{"2020-02-28", "noleap", 1.5 * day, 0, "2020-03-01 noleap", -day},
		{"2021-02-28", "366_day", day, day, "2021-02-29 all_leap", 0},
		{"2021-02-28", "360", 2 * day, 2 * day, "2021-02-30 360_day", 0},
		{"1582-10-04", "gregorian", day, day, "1582-10-15 standard", 0},
		{"1582-10-04", "julian", day, day, "1582-10-05 julian", 0},
		{"1-1-1", "", -1, -1, "-0001-12-31 standard", day - 1},
		{"1-1-1", "proleptic_gregorian", -1, -1, "0000-12-31 proleptic_gregorian", day - 1},
		{"1-1-1", "", 737426 * day, math.Nextafter(737426*day+3600, 0), "2020-01-01 standard", 3600},
		{"2016-12-31", "tai", 0, day + 1, "2016-12-31 proleptic_gregorian", day + 1},
		{"2016-12-31", "utc", 0, day - 1, "2016-12-31 proleptic_gregorian", day - 1},
		{"2016-12-31", "utc", 0, day + 1, "2016-12-31 proleptic_gregorian", day},
	} {
		plain, convert, ok := ParseClock("s since "+c.epoch, c.calendar).Restate(c.near)
		if !ok || strings.TrimSuffix(plain.Epoch, "00:00:00")+plain.Calendar != c.want || convert(c.time) != c.seconds {
			t.Errorf("%+v: got %+v, %v", c, plain, ok)
		}
	}
	for clock, near := range map[Clock]float64{{}: 0, {Epoch: "2000", Calendar: "none"}: 0, {Epoch: "2000"}: 1e30} {
		if _, _, ok := clock.Restate(near); ok {
			t.Errorf("%+v has a date at %g", clock, near)
		}
	}
}

func TestSpelledDaysAreReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 8))
	for calendar := range calendars {
		for range 200 {
			day := random.IntN(4_000_000) - 2_000_000
			if got, err := parseDate(spellDay(day, calendar), calendar); err != nil || got.day != day {
				t.Fatalf("%s: day %d is read back as %d (%v)", calendar, day, got.day, err)
			}
		}
	}
}
