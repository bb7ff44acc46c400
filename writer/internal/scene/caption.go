package scene

import (
	"fmt"
	"strings"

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
	if cut {
		caption += ", cut where they crowd"
	}
	if s.Schema.Last && s.total > 0 {
		caption += " (end points only)"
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
