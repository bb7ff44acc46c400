// Package spell puts counts, lists, boxes and tables into words, for summaries and messages.
package spell

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/golang/geo/r1"
	"github.com/xrash/smetrics"

	"github.com/flowtrace/flowtrace/flow"
)

// Grouped spells a count with commas between its thousands.
func Grouped(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Counted spells "1 seed" or "2,000 seeds".
func Counted[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Grouped(int64(n)) + " " + noun
}

// WithLines ends a warning with the number of lines that it is about.
func WithLines(warning string, lines int64) string {
	return warning + " (" + Counted(lines, "line") + ")"
}

var withLines = regexp.MustCompile(`^(.*) \(([\d,]+) lines?\)$`)

// CutLines undoes WithLines. Any other warning is about 0 lines.
func CutLines(text string) (warning string, lines int64) {
	parts := withLines.FindStringSubmatch(text)
	if parts == nil {
		return text, 0
	}
	lines, _ = strconv.ParseInt(strings.ReplaceAll(parts[2], ",", ""), 10, 64)
	return parts[1], lines
}

// Scaled spells a rate as "1.5 k", "25 M" or "3 G", to be followed by its unit.
func Scaled(x float64) string {
	prefixes := []string{"", " k", " M", " G", " T"}
	for x >= 999.5 && len(prefixes) > 1 {
		x, prefixes = x/1000, prefixes[1:]
	}
	return fmt.Sprintf("%.3g%s", x, prefixes[0])
}

// Percent spells a share of 1.
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// List spells "a, b and c".
func List(items []string, conjunction string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
	}
	return strings.Join(items, "")
}

// Abridged spells a list that may be long by its ends.
func Abridged(items []string) string {
	if len(items) > 4 {
		items = []string{items[0], items[1], "...", items[len(items)-1]}
	}
	return strings.Join(items, ", ")
}

// Dims spells "4 × 5 × 6".
func Dims(dims [3]int) string { return fmt.Sprintf("%d × %d × %d", dims[0], dims[1], dims[2]) }

// Span uses as many digits as it takes to show the span's length well, even at an origin of 5e6.
func Span(span r1.Interval) string {
	digits := 6
	for reach := max(span.Hi, -span.Lo); digits < 12 && reach > 100*span.Length(); reach /= 10 {
		digits++
	}
	if span.Lo == span.Hi {
		return fmt.Sprintf("%.*g", min(digits, 9), span.Lo)
	}
	return fmt.Sprintf("%.*g to %.*g", digits, span.Lo, digits, span.Hi)
}

// Box spells the span along each axis.
func Box(box [3]r1.Interval) string {
	return fmt.Sprintf("x %s, y %s, z %s", Span(box[0]), Span(box[1]), Span(box[2]))
}

// Printable keeps names that came out of files from steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Nearest returns the name of which word may be a misspelling, or "".
func Nearest(word string, names []string) string {
	best, likeness := "", 0.78
	for _, name := range names {
		if score := smetrics.JaroWinkler(strings.ToLower(word), name, 0.7, 4); score > likeness {
			best, likeness = name, score
		}
	}
	return best
}

// Grid spells the size and the kind of a grid, whose nodes may be the centres of cells.
func Grid(grid flow.Grid, cells bool) string {
	words := []string{Dims(grid.Dims()) + " nodes"}
	if cells {
		words[0] = Dims(grid.Dims()) + " cells"
	}
	if dims := grid.Dims(); grid.Staggered {
		words = []string{Dims([3]int{max(dims[0]-1, 1), max(dims[1]-1, 1), max(dims[2]-1, 1)}) + " cells", "staggered"}
	}
	axes := grid.Axes
	if axes[0].Coords != nil || axes[1].Coords != nil || axes[2].Coords != nil {
		words = append(words, "uneven")
	}
	if grid.Turned() {
		words = append(words, "turned")
	}
	if grid.Points != nil {
		words = append(words, "curvilinear")
	}
	if grid.LonLat {
		words = append(words, "lon/lat")
	}
	if grid.Heights != nil {
		words = append(words, "terrain-following")
	}
	if names := Axes(grid); grid.Coordinates != flow.Cartesian {
		words = append(words, fmt.Sprintf("%v (%s)", grid.Coordinates, strings.Join(names[:], ", ")))
	}
	return strings.Join(words, ", ")
}

// Axes names what x, y and z stand for.
func Axes(grid flow.Grid) [3]string {
	switch grid.Coordinates {
	case flow.Spherical:
		return [3]string{"r", "θ", "φ"}
	case flow.Cylindrical:
		return [3]string{"R", "φ", "Z"}
	}
	return [3]string{"x", "y", "z"}
}
