package units

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const secondsPerDay = 86400

// tropicalYear is the year of UDUNITS, in seconds.
const tropicalYear = 31556925.9747

// A calendar numbers the days.
type calendar struct {
	// scale is shared by the calendars whose instants can be compared.
	scale string
	// days is the length of every year, or 0 if years differ.
	days int
	// start numbers the first day of a month.
	start func(year, month int) int
}

// calendars has those of CF that have dates, which "none" has not.
var calendars = map[string]calendar{
	"standard":            {"civil", 0, gregorianStart}, // and Julian before the reform
	"proleptic_gregorian": {"civil", 0, gregorianStart},
	"julian":              {"civil", 0, julianStart},
	"utc":                 {"atomic", 0, gregorianStart},
	"tai":                 {"atomic", 0, gregorianStart},
	"noleap":              {"noleap", 365, func(y, month int) int { return 365*y + gregorianStart(2001, month) }},
	"all_leap":            {"all_leap", 366, func(y, month int) int { return 366*y + gregorianStart(2000, month) }},
	"360_day":             {"360_day", 360, func(y, month int) int { return 360*y + 30*month }},
}

var calendarSynonyms = map[string]string{
	"gregorian": "standard", "iso8601": "proleptic_gregorian", "360": "360_day", "360_days": "360_day",
	"365": "noleap", "365_day": "noleap", "365_days": "noleap", "no_leap": "noleap",
	"366": "all_leap", "366_day": "all_leap", "366_days": "all_leap",
}

// calendarName spells a calendar's synonyms alike.
func calendarName(text string) string {
	name := strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(strings.TrimSpace(text)))
	return cmp.Or(calendarSynonyms[name], name)
}

// yearIn returns the seconds in a year of this calendar.
func yearIn(calendar string) float64 {
	return cmp.Or(float64(calendars[calendar].days*secondsPerDay), tropicalYear)
}

func gregorianStart(year, month int) int {
	return int(time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// julianStart shares the Gregorian numbering. Its years repeat in fours, and from 1901 to 2099 it is 13 days behind.
func julianStart(year, month int) int {
	return (year>>2-500)*(4*365+1) + gregorianStart(2000+year&3, month) + 13
}

// leapMonths are the months, as YYYYMM, before which UTC had a leap second.
var leapMonths = []int{
	197207, 197301, 197401, 197501, 197601, 197701, 197801, 197901, 198001, 198107, 198207, 198307, 198507, 198801,
	199001, 199101, 199207, 199307, 199407, 199601, 199707, 199901, 200601, 200901, 201207, 201507, 201701,
}

// utcLag returns the seconds by which UTC is behind TAI in a month since 1972.
func utcLag(year, month int) int {
	leaps, _ := slices.BinarySearch(leapMonths, 100*year+month+1)
	return 10 + leaps
}
