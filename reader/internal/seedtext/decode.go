package seedtext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// Decode reads the seeds in a text, which errors call name.
func Decode(ctx context.Context, name string, text io.Reader) (*flow.SeedList, error) {
	r := textblock.NewReader(name, text)
	head, err := readPreamble(ctx, r)
	if err != nil {
		return nil, err
	}
	l, err := head.layout(r)
	if err != nil {
		return nil, err
	}
	parts, err := textblock.Map(ctx, r, func(block textblock.Block) (*rows, error) { return l.parseBlock(r, block) })
	if err != nil {
		return nil, err
	}
	if err := checkMarks(r, parts, l.separator); err != nil {
		return nil, err
	}
	seeds, err := join(parts)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: the seeds do not fit: %w", name, err)
	case len(seeds.Points) == 0:
		return nil, head.noRows(r, head.firstRow.number)
	case head.countLine != 0 && head.count != len(seeds.Points):
		return nil, r.Errorf(head.countLine, "the count says %d seeds, but %d follow", head.count, len(seeds.Points))
	}
	seeds.Planar = l.has(roleX) && l.has(roleY) && !l.has(roleZ)
	return seeds, nil
}

// checkMarks refuses a file in which a comma or a point might set thousands apart.
// Between semicolons a comma is the decimal mark by custom.
func checkMarks(r *textblock.Reader, parts []*rows, separator byte) error {
	var first marks
	for _, part := range parts {
		first.merge(part.marks)
	}
	point, comma := first[pointMark], cmp.Or(first[commaMark], first[doubtfulComma])
	switch {
	case point != 0 && comma != 0:
		return r.Errorf(max(point, comma),
			"line %d has a decimal point and line %d a decimal comma, so one may set thousands apart; "+
				"use one decimal mark, and no other", point, comma)
	case comma != 0 && first[commaMark] == 0 && separator != ';':
		return r.Errorf(comma, "a comma before three digits may be a decimal mark or set thousands apart; "+
			"use decimal points, or semicolons between the columns")
	}
	return nil
}

func join(parts []*rows) (*flow.SeedList, error) {
	var seeds flow.SeedList
	var errs [4]error
	seeds.Points, errs[0] = textblock.Join(parts, func(p *rows) *[]r3.Vector { return &p.seeds.Points })
	seeds.IDs, errs[1] = textblock.Join(parts, func(p *rows) *[]int64 { return &p.seeds.IDs })
	seeds.Steps, errs[2] = textblock.Join(parts, func(p *rows) *[]int32 { return &p.seeds.Steps })
	seeds.Release, errs[3] = textblock.Join(parts, func(p *rows) *[]float64 { return &p.seeds.Release })
	return &seeds, errors.Join(errs[:]...)
}
