package linemap

import (
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
	"github.com/flowtrace/flowtrace/trace/internal/attribute"
)

// A Plan says what a map will hold.
type Plan struct {
	// Field, Grid and Solids are as in the map.
	Field  flow.Grid
	Grid   *flow.Grid
	Solids []string
	Lines  int64
	// Values come from mapvalue.Resolve.
	Values     []string
	NoHeadings bool
	Threads    int
}

// A source says where lines have the numbers of a column.
type source struct {
	// attribute is empty for the points. A line has six numbers of those, and two of an attribute.
	attribute string
	offset    int
}

var sources = map[string]source{
	mapvalue.Q:      {attribute: attribute.Q},
	mapvalue.QPerp:  {attribute: attribute.QPerp},
	mapvalue.Twist:  {attribute: attribute.Twist},
	mapvalue.Length: {attribute: attribute.Length},
	mapvalue.Time:   {attribute: attribute.Time},
}

func sourceOf(column string) source {
	if scalar, ok := strings.CutPrefix(column, mapvalue.Integral); ok {
		return source{attribute: attribute.Integral + scalar}
	}
	if offset := slices.Index(mapvalue.EndColumns, column); offset >= 0 {
		return source{offset: offset}
	}
	return sources[column]
}

func (p *Plan) hasHeadings() bool {
	squashes := slices.Contains(p.Values, mapvalue.Q) || slices.Contains(p.Values, mapvalue.QPerp)
	return squashes && p.Grid != nil && !p.NoHeadings
}

// Attributes returns those that the lines need.
func (p *Plan) Attributes() (names []string) {
	for _, value := range p.Values {
		if name := sourceOf(value).attribute; name != "" {
			names = append(names, name)
		}
	}
	if p.Grid == nil {
		names = append(names, attribute.Seed)
	}
	if p.hasHeadings() {
		names = append(names, attribute.Heading)
	}
	return names
}

// Bytes returns what the map takes.
func (p *Plan) Bytes() int64 {
	line := 8 * len(mapvalue.Columns(p.Values))
	if slices.Contains(p.Values, mapvalue.Link) {
		line -= 4
	}
	if p.Grid == nil {
		line += 8 + 24
	}
	if p.hasHeadings() {
		line += 12
	}
	return int64(line) * p.Lines
}
