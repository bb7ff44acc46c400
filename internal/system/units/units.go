package units

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A Dimension is what a unit measures.
type Dimension int

// The dimensions that matter to tracing.
const (
	Unknown Dimension = iota
	Length
	Pressure
	Time
	Angle
)

var dimensions = map[string]Dimension{"m": Length, "Pa": Pressure, "s": Time, "degree": Angle}

// A Unit is so many metres, pascals, seconds or degrees. The zero value is unknown.
type Unit struct {
	Dimension Dimension
	Size      float64
}

// Unit returns p as a Unit, which is zero if p measures something else.
func (p Product) Unit() Unit {
	if dimension := dimensions[p.base()]; dimension != Unknown {
		return Unit{dimension, p.size()}
	}
	return Unit{}
}

// Parse returns the unit with this name, such as "km", "hPa", "100 Pa" or "hours".
func Parse(name string) Unit { return Read(name, "").Unit() }

// A Rate is a unit per so many seconds. The zero value is unknown.
type Rate struct {
	Unit
	Seconds float64
}

// ParseRate returns the rate with this name, such as "m/s", "cm s-1", "Pa s**-1" or "knots".
func ParseRate(name string) Rate {
	if of, per := Read(name, "").Rate(); of.Unit().Dimension != Unknown && per.Seconds() > 0 {
		return Rate{of.Unit(), per.Seconds()}
	}
	return Rate{}
}

// Same reports whether two units do not contradict each other.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	first, second := Read(a, ""), Read(b, "")
	ratio, alike := first.In(second)
	return first == nil || second == nil || alike && ratio == 1
}

var quantityForm = regexp.MustCompile(`^([-+]?` + numberForm + `)\s*([\pL_°]*)$`)

// SplitQuantity takes a number from the name of its unit, which may be empty.
func SplitQuantity(text string) (number float64, unit string, ok bool) {
	parts := quantityForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return 0, "", false
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	return number, parts[2], err == nil
}

// ParseLength reads a number that has a unit of length, as in "1km" or "3 miles", and returns its metres.
func ParseLength(text string) (metres float64, ok bool) {
	number, name, ok := SplitQuantity(text)
	unit := Parse(name)
	return number * unit.Size, ok && unit.Dimension == Length && !math.IsInf(number*unit.Size, 0)
}

// ParseDuration reads a number that may have a unit of time, as in "90", "6h" or "4 days".
// Seconds is the size of that unit, or 0 if there is none.
func ParseDuration(text string) (number, seconds float64, ok bool) {
	return Clock{}.ParseDuration(text)
}

// ParseDuration is the function of that name, with the months and years of the clock's calendar.
func (c Clock) ParseDuration(text string) (number, seconds float64, ok bool) {
	number, name, ok := SplitQuantity(text)
	seconds = Read(name, c.Calendar).Seconds()
	return number, seconds, ok && (name == "" || seconds > 0)
}
