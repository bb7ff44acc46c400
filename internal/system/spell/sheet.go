package spell

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/golang/geo/r1"
)

// Aligned returns a line for each row, with the columns lined up.
func Aligned(rows [][]string) []string {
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

// A Sheet is labelled lines of text, as in the summary.
type Sheet struct{ strings.Builder }

// Add appends the lines, with the label before the first.
func (s *Sheet) Add(label string, lines ...string) {
	for _, line := range lines {
		fmt.Fprintf(s, "%-9s %s\n", label, Printable(line))
		label = ""
	}
}

// Addf appends one formatted line.
func (s *Sheet) Addf(label, format string, args ...any) { s.Add(label, fmt.Sprintf(format, args...)) }

// JSON writes a value as all JSON for users is written: indented, and with a final newline.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Intervals returns a box as JSON shows it: the two ends along each axis.
func Intervals(box [3]r1.Interval) (ends [3][2]float64) {
	for a, span := range box {
		ends[a] = [2]float64{span.Lo, span.Hi}
	}
	return ends
}
