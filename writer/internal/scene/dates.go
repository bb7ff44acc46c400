package scene

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
)

// A calendar gives dates to the times of a field, which are in seconds.
type calendar struct{ clock units.Clock }

// calendarOf returns nil for a field that has no dates.
func calendarOf(stated flow.Units, start float64) *calendar {
	clock := units.ParseClock("s since "+stated.Epoch, stated.Calendar)
	if _, _, dated := clock.Restate(start); !dated {
		return nil
	}
	return &calendar{clock}
}

// split returns the day of a time, as in "2024-03-01", and the whole seconds since its midnight.
func (c *calendar) split(time float64) (date string, seconds int) {
	plain, restate, ok := c.clock.Restate(time + 0.5)
	if !ok {
		return Number(time) + " s", 0
	}
	date, _, _ = strings.Cut(plain.Epoch, " ")
	return date, max(int(restate(time+0.5)), 0)
}

// spell returns a date, with as much of the time of day as is not 0.
func (c *calendar) spell(time float64) string {
	date, seconds := c.split(time)
	if seconds == 0 {
		return date
	}
	return date + " " + timeOfDay(seconds)
}

func timeOfDay(seconds int) string {
	text := fmt.Sprintf("%02d:%02d", seconds/3600, seconds/60%60)
	if seconds%60 != 0 {
		text += fmt.Sprintf(":%02d", seconds%60)
	}
	return text
}

// month returns when the month of a time begins, and its number since the year 0.
func (c *calendar) month(time float64) (start float64, number int) {
	date, seconds := c.split(time)
	part := func(from, to int) int {
		n, _ := strconv.Atoi(date[max(from, 0):max(to, 0)]) // a time beyond all dates has none
		return n
	}
	end := len(date)
	return time - float64(seconds+(part(end-2, end)-1)*day), 12*part(0, end-6) + part(end-5, end-3) - 1
}

// dateSteps are the round times between ticks, up to where months take over.
var dateSteps = []int{
	1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 2 * 3600, 3 * 3600, 6 * 3600, 12 * 3600,
	day, 2 * day, 3 * day, 7 * day, 14 * day,
}

// ruler returns ticks at round dates, whose At is their time. It has none for under two seconds or over a century.
func (c *calendar) ruler(span r1.Interval, parts int) Ruler {
	ruler := Ruler{Title: "date"}
	if span.Length() < 2 || span.Length() > 36525*day {
		return ruler
	}
	least := span.Length() / float64(parts)
	for _, step := range dateSteps {
		if float64(step) >= least {
			_, seconds := c.split(span.Lo)
			midnight := span.Lo - float64(seconds)
			for _, since := range multiples(float64(step), r1.Interval{Lo: float64(seconds), Hi: span.Hi - midnight}) {
				date, seconds := c.split(midnight + since)
				if step < day {
					date += " " + timeOfDay(seconds)
				}
				ruler.Ticks = append(ruler.Ticks, Tick{midnight + since, date})
			}
			return ruler
		}
	}
	months := 12 * int(roundUp(max(least/(365*day), 1)))
	for _, step := range []int{6, 3, 2, 1} {
		if float64(step*31*day) >= least {
			months = step
		}
	}
	start, number := c.month(span.Lo)
	for range int(span.Length()/(28*day)) + 2 {
		if span.Contains(start) && number%months == 0 {
			ruler.Ticks = append(ruler.Ticks, Tick{start, c.spell(start)})
		}
		start, number = c.month(start + 32*day)
	}
	return ruler
}
