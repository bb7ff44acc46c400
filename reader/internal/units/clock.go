package units

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const secondsPerDay = 86400

// A Clock gives meaning to a file's times. The zero value has neither unit nor epoch.
type Clock struct {
	// Seconds is the size of the unit, or 0 if it is not known.
	Seconds float64
	// Epoch is the date of time 0 as the file spells it, or empty.
	Epoch string
	// Calendar is the CF name of the calendar; synonyms are spelled alike.
	Calendar string
	epoch    date
}

// A date is a number of days in some calendar, and seconds into that day.
type date struct {
	day     int
	seconds float64
}

var calendarSynonyms = map[string]string{
	"": "standard", "gregorian": "standard", "365_day": "noleap", "366_day": "all_leap",
}

var sinceForm = regexp.MustCompile(`(?i)\s+(?:since|after|from)\s+`)

// ParseClock reads a unit such as "s" or "hours since 1996-01-05". What it does not understand stays unset:
// months and years, for one, have no fixed length.
func ParseClock(unit, calendar string) Clock {
	clock := Clock{Calendar: strings.ToLower(strings.TrimSpace(calendar))}
	if name, ok := calendarSynonyms[clock.Calendar]; ok {
		clock.Calendar = name
	}
	parts := sinceForm.Split(strings.TrimSpace(unit), 2)
	if step := Parse(parts[0]); step.Dimension == Time {
		clock.Seconds = step.Size
	}
	if len(parts) == 2 && clock.Seconds > 0 {
		if epoch, err := parseDate(parts[1], clock.Calendar); err == nil {
			clock.Epoch, clock.epoch = parts[1], epoch
		}
	}
	return clock
}

// Since returns the seconds from the clock's epoch to a date such as "1996-01-05T06:00Z".
func (c Clock) Since(text string) (float64, error) {
	at, err := parseDate(text, c.Calendar)
	return float64(float64(at.day-c.epoch.day)*secondsPerDay) + (at.seconds - c.epoch.seconds), err
}

var dateForm = regexp.MustCompile(`^(-?\d{1,5})-(\d\d?)-(\d\d?)(?:[T _]+(\d\d?)(?::(\d\d?)(?::(\d\d?(?:\.\d*)?))?)?)?` +
	`\s*(?:Z|UTC|GMT)?\s*(?:([-+ ])(\d\d?)(?::?(\d\d))?)?$`)

// IsDate reports whether text has the form of a date.
func IsDate(text string) bool { return dateForm.MatchString(strings.TrimSpace(text)) }

func parseDate(text, calendar string) (date, error) {
	parts := dateForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return date{}, fmt.Errorf("%q is not a date such as 2024-03-01T06:00", text)
	}
	whole := func(i int) int {
		n, _ := strconv.Atoi(parts[i]) // a part that is absent is 0
		return n
	}
	year, month, day, hour, minute := whole(1), whole(2), whole(3), whole(4), whole(5)
	second, _ := strconv.ParseFloat(parts[6], 64)
	zone := 60*whole(8) + whole(9)
	if parts[7] == "-" {
		zone = -zone
	}
	if calendar == "standard" {
		if calendar = "proleptic_gregorian"; year*10000+month*100+day < 15821015 {
			calendar = "julian"
		}
	}
	start, ok := monthStarts[calendar]
	if !ok {
		return date{}, fmt.Errorf("the calendar %q is not known", calendar)
	}
	if month < 1 || month > 12 || day < 1 || day > start(year+month/12, month%12+1)-start(year, month) ||
		hour > 24 || minute > 59 || second >= 61 {
		return date{}, fmt.Errorf("there is no date %q in the %s calendar", text, calendar)
	}
	return date{start(year, month) + day - 1, float64(60*(60*hour+minute-zone)) + second}, nil
}

// monthStarts number the first day of a month. The Julian and the Gregorian calendar share their numbering.
var monthStarts = map[string]func(year, month int) int{
	"proleptic_gregorian": gregorianStart,
	"julian": func(year, month int) int {
		// Its years repeat in fours, and from 1901 to 2099 it is 13 days behind.
		return (year>>2-500)*(4*365+1) + gregorianStart(2000+year&3, month) + 13
	},
	"noleap":   func(year, month int) int { return 365*year + gregorianStart(2001, month) },
	"all_leap": func(year, month int) int { return 366*year + gregorianStart(2000, month) },
	"360_day":  func(year, month int) int { return 360*year + 30*month },
}

func gregorianStart(year, month int) int {
	return int(time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}
