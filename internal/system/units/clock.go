package units

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
)

// A Clock gives meaning to a file's times. Any part may be empty, or not understood.
type Clock struct {
	// Unit and Epoch are the words before and after "since".
	Unit, Epoch string
	// Calendar is the CF name of the calendar; synonyms are spelled alike. Empty means the standard one.
	Calendar string
}

var (
	sinceForm = regexp.MustCompile(`(?i)\s+(?:since|after|from|ref)\b:?\s*|\s*@\s*`)
	// calendarForm is a last word that may name a calendar.
	calendarForm = regexp.MustCompile(`(?i)[\s,;(]+(calendar\s*[=:]?\s*)?([\w-]+)(?: calendar)?\)?$`)
)

// ParseClock reads a unit such as "s" or "hours since 1996-01-05". The unit may end with the name of its calendar,
// as in "months since 2000-01-01 360_day".
func ParseClock(unit, calendar string) Clock {
	unit = strings.TrimSpace(unit)
	if last := calendarForm.FindStringSubmatch(unit); last != nil {
		name := calendarName(last[2])
		if _, known := calendars[name]; known && (name != "utc" || last[1] != "") { // a bare UTC is the zone
			unit, calendar = strings.TrimSuffix(unit, last[0]), cmp.Or(calendar, name)
		}
	}
	parts := append(sinceForm.Split(unit, 2), "")
	return Clock{Unit: parts[0], Epoch: parts[1], Calendar: calendarName(calendar)}
}

// Seconds returns the size of the unit, or 0 if it is not known.
func (c Clock) Seconds() float64 { return Read(c.Unit, c.Calendar).Seconds() }

// Uneven reports whether the unit is made of months or years whose lengths differ in the calendar.
// Seconds is then their mean.
func (c Clock) Uneven() bool {
	fixed := Read(c.Unit, "360_day").Seconds() == Read(c.Unit, "").Seconds()
	days := calendars[c.Calendar].days
	return !fixed && days != 360 && (days == 0 || c.CountsMonths())
}

// CountsMonths reports whether an uneven unit is no whole number of years.
func (c Clock) CountsMonths() bool {
	return math.Mod(Read(c.Unit, "360_day").Seconds(), yearIn("360_day")) != 0
}

// Or fills in from other what c leaves open, and a unit that has no sure length.
func (c Clock) Or(other Clock) Clock {
	c.Epoch, c.Calendar = cmp.Or(c.Epoch, other.Epoch), cmp.Or(c.Calendar, other.Calendar)
	if other.Unit != "" && (c.Seconds() == 0 || c.Uneven()) {
		c.Unit = other.Unit
	}
	return c
}

// Agrees reports whether c says all that other does.
func (c Clock) Agrees(other Clock) bool {
	other.Calendar = cmp.Or(other.Calendar, c.Calendar)
	other.Epoch = cmp.Or(other.Epoch, c.Epoch)
	shift, err := c.Until(other)
	return err == nil && shift == 0 && other.Seconds() == c.Seconds()
}

// Dated reports whether the clock has an epoch that is understood.
func (c Clock) Dated() bool {
	_, err := parseDate(c.Epoch, c.Calendar)
	return err == nil
}

// Since returns the seconds from the clock's epoch to a date in its calendar, such as "1996-01-05T06:00Z".
func (c Clock) Since(text string) (float64, error) {
	at, err := parseDate(text, c.Calendar)
	epoch, epochErr := parseDate(c.Epoch, c.Calendar)
	return at.since(epoch), cmp.Or(epochErr, err)
}

// Until returns the seconds from the clock's epoch to that of another, each read in its own calendar.
func (c Clock) Until(other Clock) (float64, error) {
	own, others := cmp.Or(c.Calendar, "standard"), cmp.Or(other.Calendar, "standard")
	switch {
	case c.Epoch == other.Epoch && (own == others || c.Epoch == ""):
		return 0, nil
	case c.Epoch == "" || other.Epoch == "":
		return 0, errors.New("only one has an epoch")
	case calendars[own].scale != calendars[others].scale:
		return 0, fmt.Errorf("the calendars are %s and %s", others, own)
	}
	from, err := parseDate(c.Epoch, own)
	to, otherErr := parseDate(other.Epoch, others)
	return to.since(from), cmp.Or(otherErr, err)
}
