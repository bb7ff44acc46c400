package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

var (
	vagueUnit  = regexp.MustCompile(`(?i)^(-|in|s|h|k|units?)$`) // a unit only in a row of them
	lengthUnit = regexp.MustCompile(`(?i)^\W*(?:length )?units?\s*[:=,;][\s,"]*([^\s,;"]+)\W*$`)
)

// settle makes sense of the lines above the first row, and makes sure that no row hides among them.
// Of the headers that are no comments, none but the table's own may come last.
func (t *Table) settle(bare []header) error {
	for _, h := range bare {
		// Words between blanks may well be a title that mentions x and y.
		if (h.Number > t.Header.Number || t.Header.Comment) && (h.separator != blanks || 2*h.known() > len(h.columns)) {
			return t.Errorf(t.First.Line, "expected %d columns as on line %d, but the row has %d",
				len(h.columns), h.Number, len(t.Columns))
		}
	}
	for _, line := range slices.Backward(t.Above) {
		if t.Header.Number == 0 && !line.Comment {
			t.takeUnknownNames(line)
		}
	}
	for _, line := range t.Above {
		if stated := lengthUnit.FindStringSubmatch(line.Text); stated != nil && isPlaceUnit(stated[1]) {
			t.Unit = stated[1]
		}
		words := strings.Fields(date.ReplaceAllString(line.Text, "date"))
		switch below, headed := line.Number > t.Header.Number, t.Header.Number != 0 && !t.Header.Comment; {
		case line == t.Header, below && t.takeUnits(line), line.Comment:
		case headed && below, !headed && t.couldBeRow(line.Text):
			return t.notARow(line)
		case headed && Coordinates(t.Columns) > 1 && (header{columns: t.Columns}).separatorOf([]byte(line.Text)) != 0:
			return t.Errorf(line.Number, "this looks like a row, but is before the header on line %d", t.Header.Number)
		case !headed && below && len(words) == len(t.Columns) && slices.ContainsFunc(words, numeral.MatchString) &&
			!strings.ContainsAny(line.Text, ":="):
			t.Doubtful = append(t.Doubtful, line)
		}
	}
	return nil
}

// takeUnknownNames takes a title for the header if it has a name for each column, though no coordinates.
func (t *Table) takeUnknownNames(title Line) {
	noName := func(c Column) bool { return numeral.MatchString(c.Title) || isPlaceUnit(c.Title) || c.Name == "" }
	for _, h := range readings(title) {
		if len(h.columns) == len(t.Columns) && !slices.ContainsFunc(h.columns, noName) &&
			(h.known() > 0 || h.separator != blanks && (h.separator == t.separator || h.separator == '\t')) {
			t.Header, t.Columns = title, h.columns
			return
		}
	}
}

// StatedUnits returns a unit for each column, from the nearest line above that has as many names and any unit.
// It serves a caller that names the columns itself.
func (t *Table) StatedUnits() []string {
	for _, line := range slices.Backward(t.Above) {
		for _, h := range readings(line) {
			var stated []string
			for _, c := range h.columns {
				stated = append(stated, c.Unit)
			}
			if len(stated) == len(t.Columns) && slices.ContainsFunc(stated, isRate) {
				return stated
			}
		}
	}
	return make([]string, len(t.Columns))
}

// takeUnits gives the columns the units in a line, if that is a row of units.
func (t *Table) takeUnits(line Line) bool {
	for _, separator := range append([]byte{t.separator}, separators...) {
		cells, fits := splitRow(nil, []byte(line.Text), separator, len(t.Columns))
		columns, found := slices.Clone(t.Columns), false
		for i := 0; fits && i < len(columns); i++ {
			c, text := &columns[i], string(cells[i].text)
			unit := ParseColumn(text)
			if unit.Name != "" {
				unit.Unit = strings.Trim(text, "-")
			}
			if text != "" && (c.Role <= Z || t.Header.Number == 0) {
				fits, found = unit.Name == "" || isPlaceUnit(text) || isRate(text) || vagueUnit.MatchString(text), true
			}
			*c = named(c.Title, c.Name, cmp.Or(unit.Unit, c.Unit))
		}
		if fits && found {
			t.Columns, t.units = columns, line
			return true
		}
	}
	return false
}

var (
	date = regexp.MustCompile(`\d{1,4}([-/]\d\d?[-/]\d{1,4}|\.\d\d?\.(19|20)\d\d)([ T]\d\d?:[\d:.]+Z?)?`)
	// numeral starts like a number, if need be with a letter for a digit, or stands for a missing one.
	numeral = regexp.MustCompile(`^[-+−]?[OolI]?\.*\d([^dD]|[dD].|$)|(?i)^(nan|-?inf|infinity|null|none|n/a|#.*)$`)
	word    = regexp.MustCompile(`^\PL?(\pL{3}|[^\PL\x00-\x7f])|=`)
)

// couldBeRow reports whether a line above the rows might be a mistyped one, and no title.
func (t *Table) couldBeRow(line string) bool {
	pieces := strings.FieldsFunc(date.ReplaceAllString(line, "date"), func(c rune) bool {
		return strings.ContainsRune(" \t,;|\"", c)
	})
	numerals, leading, words := 0, 0, 0
	for i, piece := range pieces {
		if numeral.MatchString(piece) {
			if numerals++; numerals == i+1 {
				leading++
			}
		} else if word.MatchString(piece) {
			words++
		}
	}
	cells := filled(split(nil, []byte(line), t.separator))
	full := len(cells) == len(t.Columns)
	endsInFraction := len(cells) == 2 && isNumber(cells[1]) && strings.ContainsAny(line, ".-") // unlike "Run 7"
	return words == 0 || 2*numerals > len(pieces) || leading > 1 ||
		full && numerals > 0 && (leading > 0 || t.separator != blanks || endsInFraction)
}

func (t *Table) notARow(line Line) error {
	return t.Errorf(line.Number, "%q is not a row of numbers; mend it, or put # before it if it is a title",
		textblock.Clip([]byte(line.Text)))
}

// noRows explains a text that has no row up to its last line.
func (t *Table) noRows(last int) error {
	for _, title := range t.Above {
		if !title.Comment && t.couldBeRow(title.Text) && strings.ContainsAny(title.Text, "0123456789") {
			return t.notARow(title)
		}
	}
	return cmp.Or(t.checkCount(0), t.Errorf(last, "the file has no rows of two or more numbers"))
}
