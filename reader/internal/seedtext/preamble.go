package seedtext

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

const (
	maxTitles     = 200 // lines of text before the first row; beyond this the file is no list of seeds
	maxCandidates = 20  // comments before the first row that are looked at for a header
	maxColumns    = 4096
)

// A line is one line of the preamble, or the first row.
type line struct {
	text   []byte
	number int
}

// A preamble is all that comes before the first row.
type preamble struct {
	titles    []line // the header is among them, unless it is a comment
	comments  []line // the last few, without their marks
	count     int
	countLine int // 0 without a count
	firstRow  line
}

var (
	countPattern = regexp.MustCompile(`^[\s,;|"]*(\d{1,18})[\s,;|"]*$`)
	rulePattern  = regexp.MustCompile(`^[-=_+~:|,;"\s]*(---|===|___|~~~)[-=_+~:|,;"\s]*$|^\s*\*+\s*$`)
	datePattern  = regexp.MustCompile(`^"?\d{1,4}[-./]\d\d?[-./]\d{1,4}([ T]\d\d?:[\d:.]+Z?)?[\s,;"]*$`)
	wordPattern  = regexp.MustCompile(`\pL[\pL/]{2,}|[^\x00-\x7f\x{2212}\x{a0}]`)
	nullPattern  = regexp.MustCompile(`(?i)\b(nan|inf|infinity|null|none|n/a|value|div/0|ref|num)\b|#name`)
)

// readPreamble reads up to the first row, which it leaves unread.
func readPreamble(ctx context.Context, r *textblock.Reader) (*preamble, error) {
	p := &preamble{}
	for last := 1; ; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		block, err := r.Next(nil)
		if errors.Is(err, io.EOF) {
			return nil, p.noRows(r, last)
		} else if err != nil {
			return nil, err
		}
		for len(block.Text) > 0 {
			before := block
			l := cutRecord(&block)
			last = l.number
			if bytes.IndexByte(l.text, 0) >= 0 {
				return nil, r.Errorf(l.number,
					"this is not text; seeds are read from text, CSV, .npy, .vtp and .vtk files")
			}
			if !p.add(l) {
				p.firstRow = l
				r.Unread(before)
				return p, nil
			}
			if len(p.titles) > maxTitles {
				return nil, p.noRows(r, last)
			}
		}
	}
}

// cutRecord removes a line from block. Where a quoted cell has line breaks, as a header's may, it takes them too.
func cutRecord(block *textblock.Block) line {
	text, number := block.Cut()
	if _, isComment := comment(text); isComment || bytes.Count(text, []byte{'"'})%2 == 0 {
		return line{text, number}
	}
	joined, rest := text, *block
	for range 20 {
		if !slices.ContainsFunc(separators, func(s byte) bool { _, err := split(nil, joined, s); return err != nil }) {
			*block = rest
			return line{joined, number}
		}
		next, _ := rest.Cut()
		if _, cells := splitNumbers(next); cells != nil {
			break
		}
		joined = slices.Concat(joined, []byte{' '}, next)
	}
	return line{text, number}
}

// add takes a line into the preamble, unless it is a row.
func (p *preamble) add(l line) bool {
	if text, ok := comment(l.text); ok {
		p.comments = append(p.comments[max(len(p.comments)-maxCandidates, 0):], line{text, l.number})
		return true
	}
	if isFiller(l.text) || rulePattern.Match(l.text) {
		return true
	}
	text := withoutRemark(l.text)
	if match := countPattern.FindSubmatch(text); match != nil && p.countLine == 0 {
		p.count, _ = strconv.Atoi(string(match[1])) // the pattern admits only what fits
		p.countLine = l.number
		return true
	}
	if _, cells := splitNumbers(text); cells != nil || p.followsHeader(text) {
		return false
	}
	p.titles = append(p.titles, l)
	return true
}

// followsHeader reports whether a line is the first row below a header: one with a number as a coordinate.
// Such a row may have cells of text as well.
func (p *preamble) followsHeader(text []byte) bool {
	if !bytes.ContainsAny(text, "0123456789") {
		return false
	}
	for _, header := range slices.Concat(lastOf(p.titles, 3), lastOf(p.comments, 3)) {
		for _, separator := range separators {
			cells, _ := split(nil, text, separator)
			if len(cells) < 2 || len(cells) > maxColumns || !slices.ContainsFunc(cells, isNumber) {
				continue
			}
			names := headerNames(header.text, separator)
			if len(names) > len(cells) || len(names) < len(filled(cells)) {
				continue
			}
			roles, _ := namedRoles(names)
			for column, r := range roles {
				if r <= roleZ && isNumber(cells[column]) {
					return true
				}
			}
		}
	}
	return false
}

func lastOf(lines []line, count int) []line { return lines[max(len(lines)-count, 0):] }

// splitNumbers returns the separator that makes two or more numbers of a line, and nothing else, and its cells.
// Empty cells may come first. Tabs count as blanks here, since people line up numbers with them.
func splitNumbers(text []byte) (separator byte, cells [][]byte) {
	for _, separator := range separators {
		cells, err := split(nil, text, separator)
		cells = filled(cells)
		numbers := cells
		for len(numbers) > 0 && len(numbers[0]) == 0 {
			numbers = numbers[1:]
		}
		if err == nil && separator != '\t' && len(numbers) >= 2 &&
			!slices.ContainsFunc(numbers, func(c []byte) bool { return !isNumber(c) }) {
			return separator, cells
		}
	}
	return 0, nil
}

// noRows explains a file in which no row was found up to the line last.
func (p *preamble) noRows(r *textblock.Reader, last int) error {
	for _, title := range p.titles {
		if bytes.ContainsAny(title.text, "0123456789") && !isTitle(title.text, 3) {
			return r.Errorf(title.number, "%s", notARow(title.text))
		}
	}
	if p.countLine != 0 && p.count > 0 {
		return r.Errorf(p.countLine, "the count says %d seeds, but none follow", p.count)
	}
	return r.Errorf(last, "the file has no seeds; each needs a line with x y z")
}

func notARow(text []byte) string {
	return strconv.Quote(textblock.Clip(text)) +
		" is not two or three numbers; mend it, or put # before it if it is a title"
}

// isTitle reports whether a line above rows of this many columns is surely prose, and no damaged row.
func isTitle(text []byte, columns int) bool {
	if datePattern.Match(text) {
		return true
	}
	pieces := bytes.FieldsFunc(text, func(c rune) bool { return bytes.ContainsRune([]byte(" \t,;|\""), c) })
	numbers := 0
	for _, piece := range pieces {
		if isNumber(piece) {
			numbers++
		}
	}
	switch hasWord := wordPattern.Match(nullPattern.ReplaceAll(text, nil)); {
	case !hasWord:
		return false
	case len(pieces) == columns && isNumber(pieces[0]):
		return false
	}
	others := len(pieces) - numbers
	return numbers < others || numbers == 1 && columns != 2 || numbers == others && len(pieces) > columns+1
}
