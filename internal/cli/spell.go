package cli

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/golang/geo/r1"
)

// grouped spells a count with commas between its thousands.
func grouped(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// counted spells "1 seed" or "2,000 seeds".
func counted[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(int64(n)) + " " + noun
}

// scaled spells a rate as "1.5 k", "25 M" or "3 G", to be followed by its unit.
func scaled(x float64) string {
	prefixes := []string{"", " k", " M", " G", " T"}
	for x >= 999.5 && len(prefixes) > 1 {
		x, prefixes = x/1000, prefixes[1:]
	}
	return fmt.Sprintf("%.3g%s", x, prefixes[0])
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// list spells "a, b and c".
func list(items []string, conjunction string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
	}
	return strings.Join(items, "")
}

// abridged spells a list that may be long by its ends.
func abridged(items []string) string {
	if len(items) > 4 {
		items = []string{items[0], items[1], "...", items[len(items)-1]}
	}
	return strings.Join(items, ", ")
}

func spellDims(dims [3]int) string { return fmt.Sprintf("%d × %d × %d", dims[0], dims[1], dims[2]) }

// spellSpan uses as many digits as it takes to show the span's length well, even at an origin of 5e6.
func spellSpan(span r1.Interval) string {
	digits := 6
	for reach := max(span.Hi, -span.Lo); digits < 12 && reach > 100*span.Length(); reach /= 10 {
		digits++
	}
	if span.Lo == span.Hi {
		return fmt.Sprintf("%.*g", min(digits, 9), span.Lo)
	}
	return fmt.Sprintf("%.*g to %.*g", digits, span.Lo, digits, span.Hi)
}

func spellBox(box [3]r1.Interval) string {
	return fmt.Sprintf("x %s, y %s, z %s", spellSpan(box[0]), spellSpan(box[1]), spellSpan(box[2]))
}

// printable keeps names that came out of files from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// aligned returns a line for each row, with the columns lined up.
func aligned(rows [][]string) []string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	lines := make([]string, len(rows))
	for r, row := range rows {
		for i, cell := range row {
			lines[r] += fmt.Sprintf("%-*s  ", widths[i], cell)
		}
		lines[r] = strings.TrimRight(lines[r], " ")
	}
	return lines
}

// A sheet is labelled lines of text, as in the summary.
type sheet struct{ strings.Builder }

// add appends the lines, with the label before the first.
func (s *sheet) add(label string, lines ...string) {
	for _, line := range lines {
		fmt.Fprintf(s, "%-9s %s\n", label, printable(line))
		label = ""
	}
}

func (s *sheet) addf(label, format string, args ...any) { s.add(label, fmt.Sprintf(format, args...)) }
