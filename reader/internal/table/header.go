package table

import (
	"regexp"
	"slices"
	"strings"
)

// A header is one way to read a line as the names of columns.
type header struct {
	Line
	columns   []Column
	separator byte
}

var (
	label = regexp.MustCompile(`(?i)^\s*(columns?|cols|fields|format|variables)\s*: `)
	// spacedName is a name between blanks, with its unit and with COMSOL's "@ t=0.5".
	spacedName = regexp.MustCompile(
		`"[^"]*"|(\s*\[[^\]]*\]|\s*\([^)]*\)|\s+/\s+|\s+in\s+|\s+@\s+(\d+: )?(\S+=\S+, )*|\S)+`)
)

// readings returns the ways to read a line as two or more names.
func readings(line Line) (all []header) {
	add := func(separator byte, titles []string) {
		if len(titles) < 2 || len(titles) > maxColumns {
			return
		}
		h := header{line, make([]Column, len(titles)), separator}
		for i, title := range titles {
			h.columns[i] = ParseColumn(title)
		}
		UsePolar(h.columns, "")
		all = append(all, h)
	}
	whole := label.ReplaceAllString(line.Text, "") + " "
	for _, text := range slices.Compact([]string{whole, remark.Split(whole, 2)[0]}) {
		for _, separator := range separators[:len(separators)-1] {
			var titles []string
			for _, c := range filled(split(nil, []byte(text), separator)) {
				titles = append(titles, string(c.text))
			}
			add(separator, titles)
		}
		var words, joined []string // "x y m" may have a mass, and "x m y m" has none
		for _, word := range spacedName.FindAllString(text, maxColumns+1) {
			word = strings.Trim(word, " \t\"")
			if words = append(words, word); len(joined) > 0 && (isPlaceUnit(word) || isRate(word)) {
				joined[len(joined)-1] += " " + word
			} else {
				joined = append(joined, word)
			}
		}
		add(blanks, words)
		add(blanks, joined)
	}
	return all
}

// headers returns the readings of a line that name two coordinates.
func headers(line Line) []header {
	return slices.DeleteFunc(readings(line), func(h header) bool { return Coordinates(h.columns) < 2 })
}

// separatorOf returns the separator by which a line is a row under h, or 0.
// People put commas in a header over numbers that blanks separate, and the other way round.
func (h header) separatorOf(line []byte) byte {
	for _, separator := range append([]byte{h.separator}, separators...) {
		cells, fits := splitRow(nil, line, separator, len(h.columns))
		numbers := 0
		for role := range Z + 1 {
			if at, _ := Find(h.columns, role); fits && at >= 0 && isNumber(cells[at]) {
				numbers++
			}
		}
		if numbers == Coordinates(h.columns) || numbers > 0 && separator == h.separator {
			return separator
		}
	}
	return 0
}

// known returns how many of the names have a role, or are a single letter.
func (h header) known() (count int) {
	for _, c := range h.columns {
		if c.Role != Other || len(c.Name) == 1 && c.Name[0] >= 'A' {
			count++
		}
	}
	return count
}
