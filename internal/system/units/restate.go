package units

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
)

// mostYears bounds the dates that are spelled, as dateForms does those that are read.
const mostYears = 9_999_999

// Restate returns a clock in seconds that any reader of CF takes alike, and what turns c's seconds into its own.
// Its epoch is the midnight before the time near, so that times stay small enough to be decoded exactly.
// They are rounded to the microsecond, or to what a float64 resolves at near: a file's 1/24 day becomes one hour.
//
// xarray knows neither "utc" nor "tai", so they become the proleptic Gregorian calendar, with the same dates.
func (c Clock) Restate(near float64) (plain Clock, convert func(seconds float64) float64, ok bool) {
	epoch, err := parseDate(c.Epoch, c.Calendar)
	if err != nil || !(math.Abs(near) < mostYears*360*secondsPerDay/2) {
		return Clock{}, nil, false
	}
	plain = Clock{Unit: "seconds", Calendar: cmp.Or(c.Calendar, "standard")}
	midnight := date{day: epoch.day + int(math.Floor((epoch.seconds+near)/secondsPerDay))}
	var leaps []float64 // when each leap second ends, on c
	if plain.Calendar == "utc" {
		midnight.seconds = float64(utcLag(0, 0))
		for _, packed := range leapMonths {
			year, month := packed/100, packed%100
			leaps = append(leaps, date{gregorianStart(year, month), float64(utcLag(year, month))}.since(epoch))
		}
	}
	if calendars[plain.Calendar].scale == "atomic" {
		plain.Calendar = "proleptic_gregorian"
	}
	plain.Epoch = spellDay(midnight.day, plain.Calendar) + " 00:00:00"
	shift, ticks := midnight.since(epoch), 1e6
	for ticks > 1 && math.Abs(near)*ticks > 1<<50 {
		ticks /= 10
	}
	return plain, func(seconds float64) float64 {
		passed, on := slices.BinarySearch(leaps, seconds)
		if on {
			passed++
		}
		return math.RoundToEven((seconds-shift-float64(passed))*ticks) / ticks
	}, true
}

// spellDay is the inverse of parseDate, for whole days.
func spellDay(day int, calendar string) string {
	start := calendars[calendar].start
	julian := calendar == "julian" || calendar == "standard" && day < gregorianStart(1582, 10)+14
	if julian {
		start = julianStart
	}
	year := sort.Search(2*mostYears, func(i int) bool { return start(i+1-mostYears, 1) > day }) - mostYears
	month := 1 + sort.Search(11, func(i int) bool { return start(year, i+2) > day })
	day -= start(year, month) - 1
	if julian && year <= 0 {
		year-- // there is no year 0
	}
	return fmt.Sprintf("%.4d-%02d-%02d", year, month, day)
}
