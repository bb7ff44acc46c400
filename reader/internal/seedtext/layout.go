package seedtext

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"unicode"

	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// A layout says how to read the rows of one file.
type layout struct {
	separator byte
	roles     []role
	names     [][]byte // of the columns; nil without a header
	origin    int      // the line that fixed the columns
}

func (l *layout) has(r role) bool { return slices.Contains(l.roles, r) }

// layout works out the columns from the header, or else from the first row.
func (p *preamble) layout(r *textblock.Reader) (*layout, error) {
	for i, title := range slices.Backward(p.titles) {
		l, err := p.headerLayout(title)
		if err != nil {
			return nil, r.Errorf(title.number, "%w", err)
		}
		if l != nil && (p.fits(l) || l.isPlainHeader()) {
			return l, p.checkAround(r, l, p.titles[:i], p.titles[i+1:])
		}
	}
	for _, remark := range slices.Backward(p.comments) {
		if l, err := p.headerLayout(remark); l != nil && p.fits(l) {
			if len(l.roles) == 3 && coordinates(l.roles) == 2 && l.has(roleOther) { // such as "# x z plane"
				err = errors.New("this comment may or may not name the columns; put a header without # above the seeds")
			}
			if err != nil {
				return nil, r.Errorf(remark.number, "%w", err)
			}
			return l, p.checkTitles(r, l)
		}
	}
	return p.bareLayout(r)
}

// headerLayout returns the layout that a line gives as a header, or nil. It prefers one that fits the first row.
func (p *preamble) headerLayout(header line) (best *layout, conflict error) {
	text := header.text
	if label, rest, found := bytes.Cut(text, []byte(": ")); found && labelPattern.Match(label) {
		text = rest
	}
	for _, text := range [][]byte{text, withoutRemark(text)} {
		for _, separator := range separators {
			names := headerNames(text, separator)
			if len(names) > maxColumns {
				continue
			}
			roles, err := namedRoles(names)
			if roles == nil {
				continue
			}
			l := &layout{separator: separator, roles: roles, names: names, origin: header.number}
			if p.fits(l) {
				return l, err
			}
			// People put commas in a header over numbers that blanks separate, and the other way round.
			other := *l
			other.separator, _ = splitNumbers(withoutRemark(p.firstRow.text))
			if other.separator != 0 && p.fits(&other) && !l.looksSplit(other.separator) {
				return &other, err
			}
			if best == nil {
				best = l
			}
		}
	}
	return best, nil
}

var labelPattern = regexp.MustCompile(`(?i)^\s*(columns?|cols|fields|format|variables)\s*$`)

// looksSplit reports whether rows with this separator might rather be single cells with a decimal comma.
func (l *layout) looksSplit(separator byte) bool { return separator == ',' && len(l.roles) == 2 }

// fits reports whether the first row has the columns of l.
func (p *preamble) fits(l *layout) bool {
	for _, text := range [][]byte{p.firstRow.text, withoutRemark(p.firstRow.text)} {
		cells, err := split(nil, text, l.separator)
		if err == nil && len(cells) >= len(l.roles) && len(filled(cells)) <= len(l.roles) {
			return true
		}
	}
	return false
}

// isPlainHeader tells a header that the rows fail to fit from a title that mentions x and y.
func (l *layout) isPlainHeader() bool {
	if l.separator != blanks {
		return true
	}
	others := 0
	for _, r := range l.roles {
		if r == roleOther {
			others++
		}
	}
	return 2*others < len(l.roles)
}

// checkAround makes sure that no row hides among the lines above a header, or between it and the first row.
func (p *preamble) checkAround(r *textblock.Reader, l *layout, above, below []line) error {
	for _, title := range above {
		cells, _ := split(nil, title.text, l.separator)
		numbers := 0
		for column, cell := range cells[:min(len(cells), len(l.roles))] {
			if l.roles[column] <= roleZ && isNumber(cell) {
				numbers++
			}
		}
		if numbers >= 2 && len(filled(cells)) == len(l.roles) {
			return r.Errorf(title.number, "this looks like a seed, but comes before the header on line %d", l.origin)
		}
	}
	for i, title := range below {
		if i > 0 || !isUnits(title.text) {
			_, err := newRows(l).parse(title.text, title.number)
			return r.Errorf(title.number, "%w", orNotARow(err, title.text))
		}
	}
	return nil
}

var unitsPattern = regexp.MustCompile(`(?i)^([\s,;|"-]|\[[^\]]*\]|\([^)]*\)` +
	`|\b([kcmun]?m|s|h|ft|in|au|k?pc|[hk]?pa|k|(milli|kilo)?met(er|re)s?|deg\w*|units?|m/s)\b|µm|°[NE]?)+$`)

func isUnits(text []byte) bool { return unitsPattern.Match(text) }

// bareLayout is the layout of a file without a header.
func (p *preamble) bareLayout(r *textblock.Reader) (*layout, error) {
	separator, cells := splitNumbers(withoutRemark(p.firstRow.text))
	if cells == nil {
		return nil, r.Errorf(p.firstRow.number, "%s", notARow(p.firstRow.text))
	}
	l := &layout{separator: separator, origin: p.firstRow.number}
	for ; len(cells[0]) == 0; cells = cells[1:] {
		l.roles = append(l.roles, roleEmpty)
	}
	l.roles = append(l.roles, []role{roleX, roleY, roleZ}[:min(len(cells), 3)]...)
	if len(cells) > 3 {
		return nil, r.Errorf(l.origin,
			"the line has %d numbers, and no header says which are x, y and z; add one, such as id,x,y,z", len(cells))
	}
	for _, prose := range slices.Concat(p.titles, p.comments) {
		if order := mentionedAxes(prose.text); len(order) == len(cells) && !slices.IsSorted(order) {
			return nil, r.Errorf(prose.number, "this line suggests that the columns are not in the order x, y, z; "+
				"put a header that names them above the seeds")
		}
	}
	return l, p.checkTitles(r, l)
}

// mentionedAxes returns the coordinates that prose names, in the order of their first mention.
func mentionedAxes(text []byte) (order []role) {
	isBreak := func(c rune) bool { return !unicode.IsLetter(c) }
	for word := range bytes.FieldsFuncSeq(text[:min(len(text), 200)], isBreak) {
		if r, _ := roleOf(word); r <= roleZ && !slices.Contains(order, r) {
			order = append(order, r)
		}
	}
	return order
}

// checkTitles makes sure that no line of text is a damaged row, or a header with names that mean nothing here.
func (p *preamble) checkTitles(r *textblock.Reader, l *layout) error {
	for i, title := range p.titles {
		switch {
		case i == len(p.titles)-1 && l.names == nil && l.looksLikeHeader(title.text):
			return r.Errorf(title.number, "the header %q does not say which columns are x, y and z; "+
				"name them so, or put # before the line", textblock.Clip(title.text))
		case l.looksLikeRow(title.text), !isTitle(title.text, coordinates(l.roles)) && !isUnits(title.text):
			return r.Errorf(title.number, "%s", notARow(title.text))
		}
	}
	return nil
}

// looksLikeRow reports whether a line fills every column, and one with a number. Words between blanks often do.
func (l *layout) looksLikeRow(text []byte) bool {
	cells, _ := split(nil, text, l.separator)
	return l.separator != blanks && len(filled(cells)) == len(l.roles) && slices.ContainsFunc(cells, isNumber)
}

// looksLikeHeader reports whether a line has a name for each column. Blanks also separate the words
// of a title, so between them one of the names must be a letter or a name that is known.
func (l *layout) looksLikeHeader(text []byte) bool {
	for _, separator := range separators {
		names := headerNames(text, separator)
		if len(names) != len(l.roles) || slices.ContainsFunc(names, isNumber) {
			continue
		}
		isName := func(name []byte) bool {
			r, _ := roleOf(name)
			return r != roleOther || len(name) == 1 && wordPattern.Match(bytes.Repeat(name, 3))
		}
		if separator != blanks && (separator == l.separator || separator == '\t') ||
			slices.ContainsFunc(names, isName) {
			return true
		}
	}
	return false
}
