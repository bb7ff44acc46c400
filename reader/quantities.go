package reader

import (
	"fmt"

	"github.com/flowtrace/flowtrace/internal/system/units"
)

// ParseTime reads an instant: a number on the scale of the volume's times or, where those have a unit,
// a time since their epoch such as "6h" or "4d", or a date in their calendar such as "1996-01-05T06:00".
func (v *Volume) ParseTime(text string) (float64, error) {
	if !v.opened() {
		return 0, errNotOpened
	}
	clock := v.line.clock
	number, seconds, ok := clock.ParseDuration(text)
	switch isDate := units.IsDate(text); {
	case !ok && !isDate:
		return 0, fmt.Errorf("%q is not a number, a time such as 6h, or a date such as 2024-03-01T06:00", text)
	case isDate && clock.Epoch == "":
		return 0, fmt.Errorf(`%q is a date, but the volume's times have none; `+
			`-time-unit "hours since DATE" supplies one`, text)
	case isDate && !clock.Dated():
		_, err := clock.Since(text)
		return 0, fmt.Errorf("%q is a date, but the volume's epoch is not understood (%w); "+
			"give the time since the epoch, such as 6h", text, err)
	case isDate && v.line.seconds != 1 && clock.Uneven() && clock.CountsMonths():
		return 0, fmt.Errorf("%q is a date, but the volume's times count months, which differ in length; "+
			"give the number of months, or take them at their mean length with -time-unit months", text)
	case !isDate && seconds == 0:
		return number, nil
	case v.line.seconds == 0:
		return 0, fmt.Errorf("%q has a unit, but the volume's times have none; -time-unit supplies one", text)
	case isDate:
		since, err := clock.Since(text)
		return since / v.line.seconds, err
	}
	return number * seconds / v.line.seconds, nil
}

// ParseDuration reads a span of time, and returns it in the volume's unit of time. It is a plain number or,
// where the times or the velocities have a unit, also such as "90min", "6h" or "4d".
func (v *Volume) ParseDuration(text string) (float64, error) {
	if !v.opened() {
		return 0, errNotOpened
	}
	number, seconds, ok := v.line.clock.ParseDuration(text)
	switch {
	case !ok:
		return 0, fmt.Errorf("%q is not a number, or a time such as 6h", text)
	case seconds == 0:
		return number, nil
	case v.secondsPerUnit == 0:
		return 0, fmt.Errorf("%q has a unit, but the volume has no unit of time; -time-unit supplies one", text)
	}
	return number * seconds / v.secondsPerUnit, nil
}

// ParseLength reads a length, and returns it in the unit of steps and of lines' lengths. It is a plain number or,
// where the axes or the velocities have a unit, also such as "1km" or "30cm".
func (v *Volume) ParseLength(text string) (float64, error) {
	if !v.opened() {
		return 0, errNotOpened
	}
	if number, seconds, ok := units.ParseDuration(text); ok && seconds == 0 {
		return number, nil
	}
	switch metres, ok := units.ParseLength(text); {
	case !ok:
		return 0, fmt.Errorf("%q is not a number, or a length such as 1km", text)
	case v.metresPerUnit == 0:
		return 0, fmt.Errorf("%q has a unit, but the volume has no unit of length; give a bare number", text)
	default:
		return metres / (v.metresPerUnit * v.info.Grid.LengthUnit()), nil
	}
}
