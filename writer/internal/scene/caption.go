package scene

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/backdrop"
	"github.com/flowtrace/flowtrace/internal/system/spell"
)

// Thinned reports whether lines or points were left out to save room.
func (s *Sample) Thinned() bool { return s.dropped || s.stride > 1 }

// Caption says how many lines there are, when, and what was left out.
func (s *Sample) Caption() string { return s.CaptionOf(len(s.Lines), false) }

// CaptionOf is Caption for a picture that shows only so many of the lines, which it may have cut.
func (s *Sample) CaptionOf(shown int, cut bool) string {
	caption := spell.Counted(s.total, "line")
	switch {
	case s.total == 0:
		caption = "No lines"
	case s.IsSection():
		caption = s.sectionCaption()
	case int64(shown) < s.total:
		caption = "Thinned to " + spell.Grouped(int64(shown)) + " of " + caption
		if s.stride > 1 {
			caption += fmt.Sprintf(", and to 1 point in %d", s.stride)
		}
	case s.stride > 1:
		caption += fmt.Sprintf(", thinned to 1 point in %d", s.stride)
	}
	if s.Schema.Last && s.total > 0 {
		caption += " (end points only)"
	}
	if s.onOneLevel() {
		caption += ", at " + s.levelCaption()
	}
	if cut {
		caption += ", cut where they crowd"
	}
	if s.Frame.focused {
		caption += ", in a part of the domain"
	}
	if period := s.period(); period != "" {
		caption += "; " + period
	}
	var absent []string
	if s.outside > 0 {
		absent = append(absent, spell.Counted(s.outside, "seed")+" outside the domain")
	}
	if s.masked > 0 {
		absent = append(absent, spell.Counted(s.masked, "masked seed"))
	}
	if absent != nil {
		caption += "; not drawn: " + strings.Join(absent, ", ")
	}
	return s.preface + caption
}

// levelCaption says where lines lie that keep to one level, since a map does not show it.
func (s *Sample) levelCaption() string {
	grid, stated := &s.Schema.Grid, s.Schema.Units
	m, whole := measureOf("", stated.Axes[2]), s.Frame.Axes[2].Range.Length()
	digit := math.Pow10(exponent(max(-s.levels.Lo, s.levels.Hi, whole/1e4)) - 3)
	round := func(z float64) float64 { return math.Round(z/digit)*digit + 0 } // adding 0 turns −0 into 0
	least, most := round(s.levels.Lo), round(s.levels.Hi)
	if least == most {
		return PlaceOf(grid, stated, 2, least)
	}
	return PlaceOf(grid, stated, 2, least) + " to " + m.spell(most)
}

// PlaceOf spells the value of a coordinate, with the name and the unit that its axis has.
func PlaceOf(grid *flow.Grid, stated flow.Units, a int, value float64) string {
	name := spell.Axes(*grid)[a]
	switch polar := grid.Coordinates != flow.Cartesian; {
	case grid.LonLat && a < 2:
		return spell.Coordinates(*grid)[a] + " = " + Number(value) + "°"
	case polar && (a == 1 || a == grid.Coordinates.Phi()):
		return name + " = " + Number(value/degree) + "°"
	case !polar && a == 2:
		name = verticalName(grid, stated)
	}
	const digits = 7 // of a float32, and enough for the metres of a projected map
	m := measureOf("", stated.Axes[a]).over(math.Abs(value))
	return strings.TrimSpace(name + " = " + strconv.FormatFloat(value/m.Size, 'g', digits, 64) + " " + m.Unit)
}

// period says when the lines are: the times that pathlines span, or the snapshot's. It may be empty.
func (s *Sample) period() string {
	if s.Schema.Pathlines {
		return spellPeriod(s.Schema.Units, s.times, true)
	}
	return spellPeriod(s.Schema.Units, r1.IntervalFromPoint(s.Schema.Start), false)
}

// PeriodOf is period for values on nodes.
func PeriodOf(behind *backdrop.Backdrop) string {
	when := behind.When
	if when == nil {
		return ""
	}
	text := spellPeriod(behind.Units, r1.IntervalFromPoint(when.Start).AddPoint(when.Start+when.Lasts), when.Pathlines)
	if when.Pathlines && when.Lasts == 0 && text != "" {
		return "pathlines that start at " + text
	}
	return text
}

func spellPeriod(stated flow.Units, times r1.Interval, pathlines bool) string {
	clock := measureOf("", stated.Time)
	if stated.Vectors == "" && !pathlines {
		clock = measureOf("", "") // on a lon/lat grid the seconds may be assumed, and only pathlines rest on that
	}
	if clock.dates = calendarOf(stated, times.Lo); times.IsEmpty() || clock.dates == nil && times == (r1.Interval{}) {
		return ""
	}
	text := clock.spell(times.Lo)
	if times.Length() > 0 {
		text += " to " + clock.spell(times.Hi)
	}
	if clock.dates == nil {
		return "time " + text
	}
	return text
}
