package seedtext

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/decimal"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// A seed is the values of one row.
type seed struct {
	point   [3]float64
	id      int64
	steps   int64
	release float64
}

// rows collects the seeds of one block.
type rows struct {
	*layout
	seeds flow.SeedList
	marks marks
	cells [][]byte // scratch
	// onlyPoints says that a row is nothing but coordinates, which has a quicker way to be read.
	onlyPoints bool
}

func newRows(l *layout) *rows {
	return &rows{layout: l, onlyPoints: coordinates(l.roles) == len(l.roles)}
}

// parseBlock reads the rows of a block.
func (l *layout) parseBlock(r *textblock.Reader, block textblock.Block) (*rows, error) {
	p := newRows(l)
	p.reserve(min(bytes.Count(block.Text, []byte{'\n'}), len(block.Text)/len("0 0\n")) + 1)
	for len(block.Text) > 0 {
		text, line := block.Cut()
		s, ok := p.parsePoint(text, line)
		if !ok {
			if isFiller(text) {
				continue
			}
			var err error
			if s, err = p.parse(text, line); err != nil && p.repeatsHeader(text) {
				continue
			} else if err != nil {
				return nil, r.Errorf(line, "%w", err)
			}
		}
		p.add(s)
	}
	p.cells = nil
	if len(p.seeds.Points) == 0 {
		p.seeds = flow.SeedList{}
	}
	return p, nil
}

func (p *rows) reserve(count int) {
	p.seeds.Points = make([]r3.Vector, 0, count)
	if p.has(roleID) {
		p.seeds.IDs = make([]int64, 0, count)
	}
	if p.has(roleSteps) {
		p.seeds.Steps = make([]int32, 0, count)
	}
	if p.has(roleRelease) {
		p.seeds.Release = make([]float64, 0, count)
	}
}

func (p *rows) add(s seed) {
	p.seeds.Points = append(p.seeds.Points, r3.Vector{X: s.point[0], Y: s.point[1], Z: s.point[2]})
	if p.seeds.IDs != nil {
		p.seeds.IDs = append(p.seeds.IDs, s.id)
	}
	if p.seeds.Steps != nil {
		p.seeds.Steps = append(p.seeds.Steps, int32(s.steps))
	}
	if p.seeds.Release != nil {
		p.seeds.Release = append(p.seeds.Release, s.release)
	}
}

// parsePoint reads the commonest kind of row in one pass: bare, finite coordinates. It leaves all else to parse.
func (p *rows) parsePoint(text []byte, line int) (s seed, ok bool) {
	if !p.onlyPoints {
		return s, false
	}
	rest := skipBlanks(text, p.separator)
	for column, r := range p.roles {
		value, length := decimal.Prefix[float64](rest)
		if length == 0 || math.IsInf(value, 0) {
			return s, false
		}
		s.point[r] = value
		next := skipBlanks(rest[length:], p.separator)
		switch {
		case column == len(p.roles)-1:
		case p.separator == blanks && len(next) < len(rest)-length:
		case len(next) > 0 && next[0] == p.separator:
			next = skipBlanks(next[1:], p.separator)
		default:
			return s, false
		}
		rest = next
	}
	if len(rest) == 0 && p.marks[pointMark] == 0 && bytes.IndexByte(text, '.') >= 0 {
		p.marks[pointMark] = line
	}
	return s, len(rest) == 0
}

// parse reads any row.
func (p *rows) parse(text []byte, line int) (seed, error) {
	text = bytes.TrimPrefix(text, []byte(textblock.ByteOrderMark))
	s, err := p.parseCells(text, line)
	if err != nil {
		if bare := withoutRemark(text); len(bare) < len(text) {
			return p.parseCells(bare, line)
		}
	}
	return s, err
}

func (p *rows) parseCells(text []byte, line int) (s seed, err error) {
	if p.cells, err = split(p.cells[:0], text, p.separator); err != nil {
		return s, err
	}
	if len(p.cells) < len(p.roles) || len(filled(p.cells)) > len(p.roles) {
		return s, fmt.Errorf("expected %d columns as on line %d, but %q has %d",
			len(p.roles), p.origin, textblock.Clip(text), len(filled(p.cells)))
	}
	for column, r := range p.roles {
		switch cell := p.cells[column]; r {
		case roleX, roleY, roleZ:
			s.point[r], err = p.finite(cell, line)
		case roleRelease:
			s.release, err = p.finite(cell, line)
		case roleID:
			s.id, err = p.whole(cell, line)
		case roleSteps:
			if s.steps, err = p.whole(cell, line); err == nil && (s.steps < 0 || s.steps > math.MaxInt32) {
				err = fmt.Errorf("is %d, which is not between 0 and %d", s.steps, math.MaxInt32)
			}
		case roleOther:
			if column == 0 && isSummary(cell) {
				return s, fmt.Errorf("%q marks a summary, not a seed; remove the row, or put # before it", cell)
			}
		case roleEmpty:
			if len(cell) > 0 {
				return s, fmt.Errorf("column %d is filled here, but empty on line %d", column+1, p.origin)
			}
		}
		if err != nil {
			return s, fmt.Errorf("%s %w", roleNames[r], err)
		}
	}
	return s, nil
}

// isSummary knows the labels of the rows that spreadsheets add below a table.
func isSummary(label []byte) bool {
	for _, word := range []string{"total", "totals", "grand total", "sum", "average"} {
		if len(label) == len(word) && bytes.EqualFold(label, []byte(word)) {
			return true
		}
	}
	return false
}

func (p *rows) finite(cell []byte, line int) (float64, error) {
	value, kind, ok := number(cell)
	switch {
	case len(cell) == 0:
		return 0, errors.New("is empty")
	case !ok:
		return 0, fmt.Errorf("is %q, which is not a number", textblock.Clip(cell))
	case math.IsNaN(value) || math.IsInf(value, 0):
		return 0, fmt.Errorf("is %s, which is not finite", textblock.Clip(cell))
	}
	if p.marks[kind] == 0 {
		p.marks[kind] = line
	}
	return value, nil
}

// whole reads an integer. It may be spelled 7.0 or 7e+00, as NumPy does, where a float64 holds it exactly.
func (p *rows) whole(cell []byte, line int) (int64, error) {
	if bytes.IndexByte(cell, '.') < 0 { // a failure would allocate
		if value, err := strconv.ParseInt(string(cell), 10, 64); err == nil {
			return value, nil
		}
	}
	value, err := p.finite(cell, line)
	if len(cell) > 0 && (err != nil || value != math.Floor(value) || math.Abs(value) >= 1<<53) {
		err = fmt.Errorf("is %q, which is not an exact whole number of at most 64 bits", textblock.Clip(cell))
	}
	return int64(value), err
}

// repeatsHeader reports whether a line is the header again, as where files were joined.
func (p *rows) repeatsHeader(text []byte) bool {
	names := headerNames(bytes.TrimPrefix(text, []byte(textblock.ByteOrderMark)), p.separator)
	return p.names != nil && slices.EqualFunc(names, p.names, bytes.Equal)
}

func orNotARow(err error, text []byte) error {
	if err == nil {
		return errors.New(notARow(text))
	}
	return err
}
