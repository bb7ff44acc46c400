package units

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A date is a number of days in some calendar, and seconds into that day.
type date struct {
	day     int
	seconds float64
}

func (d date) since(earlier date) float64 {
	return float64(float64(d.day-earlier.day)*secondsPerDay) + (d.seconds - earlier.seconds)
}

// timeForm may follow a whole date: the time of day, with colons or without, and the zone.
const timeForm = `(?:(?:[T _:]+|, *)(?:(?P<h>\d\d?)(?::(?P<m>\d\d?)(?::(?P<s>\d\d?(?:\.\d*)?))?)?|` +
	packedTime + `))?` +
	`\s*(?:Z|UTC?|GMT)?\s*(?:(?P<sign>[-+ ])(?P<zh>\d\d?)(?::?(?P<zm>\d\d))?)?\s*(?:UTC|GMT)?`

const packedTime = `(?P<h>\d\d)(?:(?P<m>\d\d)(?P<s>\d\d(?:\.\d*)?)?)?`

var dateForms = sync.OnceValue(func() (forms []*regexp.Regexp) {
	for _, form := range []string{
		`(?P<Y>[-+]?\d{1,7})-(?P<M>\d\d?)-(?P<D>\d\d?)` + timeForm,
		`(?P<Y>\d{4})/(?P<M>\d\d?)/(?P<D>\d\d?)` + timeForm,
		`(?P<D>\d\d?)[- ](?P<name>[a-z]{3})[- ](?P<Y>\d{4})` + timeForm,
		`(?P<Y>\d{4})(?P<M>\d\d)(?P<D>\d\d)(?:` + packedTime + `)?` + timeForm,
		`(?P<Y>\d{4})-(?P<M>\d\d?)`,
		`(?P<Y>\d{4})(?P<M>\d\d)`,
		`(?P<Y>-?\d{1,4})`,
	} {
		forms = append(forms, regexp.MustCompile(`(?i)^`+form+`$`))
	}
	return forms
})

// dateParts returns the parts of a date by their names in dateForms, or nil.
func dateParts(text string) map[string]string {
	for _, form := range dateForms() {
		if found := form.FindStringSubmatch(strings.TrimSpace(text)); found != nil {
			parts := map[string]string{"M": "1", "D": "1"}
			for i, name := range form.SubexpNames() {
				parts[name] = cmp.Or(found[i], parts[name])
			}
			return parts
		}
	}
	return nil
}

// IsDate reports whether text has the form of a date, and is no number as "2000" and "20000101" are.
func IsDate(text string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return err != nil && dateParts(text) != nil
}

func parseDate(text, calendar string) (date, error) {
	parts := dateParts(text)
	if parts == nil {
		return date{}, fmt.Errorf("%q is not a date such as 2024-03-01T06:00", text)
	}
	whole := func(name string) int {
		n, _ := strconv.Atoi(parts[name]) // a part that is absent is 0
		return n
	}
	year, month, day, hour, minute := whole("Y"), whole("M"), whole("D"), whole("h"), whole("m")
	second, _ := strconv.ParseFloat(parts["s"], 64)
	if name := parts["name"]; name != "" {
		if named, err := time.Parse("Jan", name); err == nil {
			month = int(named.Month())
		} else {
			month = 0
		}
	}
	zone := 60*whole("zh") + whole("zm")
	if parts["sign"] == "-" {
		zone = -zone
	}
	name, skipped := cmp.Or(calendar, "standard"), false
	start := calendars[name].start
	if start == nil {
		return date{}, fmt.Errorf("no dates are known in the calendar %q", name)
	}
	if packed := year*10000 + month*100 + day; name == "julian" || name == "standard" && packed < 15821015 {
		if start, skipped = julianStart, name == "standard" && packed > 15821004; year < 0 {
			year++ // 1 BC is -1
		}
	}
	if skipped || month < 1 || month > 12 || day < 1 || day > start(year+month/12, month%12+1)-start(year, month) ||
		60*hour+minute > 24*60 || minute > 59 || second >= 61 || max(zone, -zone) > 14*60 {
		return date{}, fmt.Errorf("there is no date %q in the %s calendar", text, name)
	}
	if name == "utc" {
		second += float64(utcLag(year, month))
	}
	return date{start(year, month) + day - 1, float64(60*(60*hour+minute-zone)) + second}, nil
}
