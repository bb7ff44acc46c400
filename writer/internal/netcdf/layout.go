package netcdf

import (
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/npz"
)

// The dimensions along which there is a row for each point, each line, each of its ends, and each part of a vector.
const perPoint, perLine, perEnd, perComponent = "obs", "trajectory", "end", "component"

// endLabels is the variable end, whose labels are endWidth bytes each.
const endLabels, endWidth = "backwardforward\x00", 8

// A variable is a declaration and its values.
type variable struct {
	declaration
	values column.Column
	// alias is its name in an .npz, if it has one there.
	alias string
}

func newVariable(values column.Column, attributes []attribute, dims ...string) variable {
	return variable{declaration{name: values.Name, of: values.Type, dims: dims, attributes: attributes}, values, ""}
}

// A layout is the variables of one file, in its order. The last has the ids.
type layout struct {
	variables  []variable
	attributes []attribute
	// fixed has the dimensions other than perPoint and perLine.
	fixed []dimension
}

// newLayout lists what is kept. What makes the lines trajectories always is: the coordinates, rowSize and the ids.
func newLayout(schema *flow.Schema, keep column.Selection) (*layout, error) {
	l := &layout{
		attributes: []attribute{{"Conventions", "CF-1.11"}, {"featureType", "trajectory"}, {"source", "flowtrace"}},
		fixed:      []dimension{{perEnd, 2}, {perComponent, 3}, {charsOf(perEnd), endWidth}},
	}
	arrays, coordinates := npz.NewLayout(schema, schema.Faces), coordinatesOf(schema)
	lineData := l.lineData(schema, arrays)
	structure := []variable{
		newVariable(column.PerLine("rowSize", func(l *flow.Lines, line int) int32 { return int32(l.Count(line)) }),
			[]attribute{{"long_name", "number of points in the line"}, {"sample_dimension", perPoint}}, perLine),
		newVariable(column.Stored(perLine, 1, func(lines *flow.Lines) []int64 { return lines.IDs }),
			[]attribute{{"long_name", "id of the seed"}, {"cf_role", "trajectory_id"}}, perLine),
	}
	taken := column.Reserve(namesOf(slices.Concat(coordinates, lineData, structure))...)
	for _, dim := range append(l.fixed, dimension{name: perPoint}) {
		taken[dim.name] = true
	}
	pointData := pointDataOf(schema, arrays, taken)

	all := slices.Concat(coordinates, pointData, lineData, structure)
	offered := append(namesOf(all), "points", "x", "y", "z", "id", "offsets")
	for _, v := range pointData {
		offered = append(offered, v.alias)
	}
	if err := keep.Check(".nc", column.Select(strings.Join(offered, ","))); err != nil {
		return nil, err
	}
	unwanted := func(v variable) bool { return !keep.Has(v.name) && !keep.Has(v.alias) }
	pointData, lineData = slices.DeleteFunc(pointData, unwanted), slices.DeleteFunc(lineData, unwanted)

	places := attribute{"coordinates", strings.Join(namesOf(coordinates), " ")}
	for i := range pointData {
		pointData[i].attributes = append(pointData[i].attributes, places)
	}
	if len(pointData) == 0 {
		l.attributes = append(l.attributes, places) // where xarray looks for those that nothing refers to
	}
	l.variables = slices.Concat(coordinates, pointData, lineData, structure)
	return l, nil
}

func namesOf(variables []variable) (names []string) {
	for _, v := range variables {
		names = append(names, v.name)
	}
	return names
}

// charsOf names the dimension of the characters in a variable's texts.
func charsOf(name string) string { return name + "_strlen" }

// coordinatesOf returns those in space, and the date, if t is a time in a field that has dates.
func coordinatesOf(schema *flow.Schema) (coordinates []variable) {
	for a := range 3 {
		name, attributes := coordinate(schema, a)
		coordinates = append(coordinates, newVariable(column.Coordinate(name, schema, a), attributes, perPoint))
	}
	own := units.ParseClock("s since "+schema.Units.Epoch, schema.Units.Calendar)
	clock, restate, dated := own.Restate(schema.Start)
	if !dated || schema.Normalization != flow.NormalizeOff {
		return coordinates
	}
	start := schema.Start
	if schema.Pathlines {
		start = 0 // their t has it
	}
	dates := column.PerPoint("time", func(dst []float64, lines *flow.Lines, from int) {
		column.Times(dst, lines, from)
		for i, t := range dst {
			dst[i] = restate(start + t)
		}
	})
	return append(coordinates, newVariable(dates, []attribute{
		{"long_name", "time"}, {"units", clock.Unit + " since " + clock.Epoch}, {"calendar", clock.Calendar},
		{"standard_name", "time"}, {"axis", "T"},
	}, perPoint))
}

// pointDataOf returns step, t and the attributes.
func pointDataOf(schema *flow.Schema, arrays npz.Layout, taken column.Names) []variable {
	data := []variable{
		newVariable(column.PerPoint(taken.Claim("step"), column.StepsAt), described("step", ""), perPoint),
		newVariable(column.PerPoint(taken.Claim("t"), column.Times), describeT(schema, ""), perPoint),
	}
	taken.ReserveSection(schema)
	for a, name := range claimNames(taken, arrays.Attributes) {
		attribute := schema.Attributes[a]
		v := newVariable(column.Attribute(name, schema, a), describeAttribute(schema, attribute.Name), perPoint)
		v.alias, v.gaps = arrays.Attributes[a], true
		switch {
		case attribute == flow.Attribute{Name: "t", Components: 1, Wide: true}:
			continue
		case a == column.CrossingIndex(schema):
			v = newVariable(column.Crossings[int32](), described("way across the section, or 0", ""), perPoint)
		case attribute.Components == 3:
			v.dims = append(v.dims, perComponent)
		}
		data = append(data, v)
	}
	return data
}

// lineData returns the arrays that an .npz has for each line, less the ids, and with texts for numbers that have them.
func (l *layout) lineData(schema *flow.Schema, arrays npz.Layout) (data []variable) {
	legends := column.Legends(schema, schema.Faces)
	for _, values := range arrays.PerLine {
		v := newVariable(values, described(lineMeanings[values.Name], ""), []string{perLine, perEnd}[:values.Width]...)
		legend := slices.IndexFunc(legends, func(legend column.Legend) bool { return legend.Name == v.name+"_names" })
		switch {
		case v.name == "id":
			continue
		case v.name == "weight":
			v.gaps = true
		case v.name == "t_end":
			v.attributes = describeT(schema, ", at the end")
		case legend >= 0:
			v = l.spelled(v, legends[legend].Texts)
		}
		data = append(data, v)
	}
	return data
}

// utf8 has xarray decode characters as texts, and not as bytes.
var utf8 = attribute{"_Encoding", "utf-8"}

func (l *layout) spelled(v variable, texts []string) variable {
	width := 2 // even, so that two ends fill whole words
	for i, text := range texts {
		texts[i] = asText(text)
		width = max(width, len(texts[i])+len(texts[i])%2)
	}
	l.fixed = append(l.fixed, dimension{charsOf(v.name), int64(width)})
	return newVariable(column.Spelled(v.values, texts, width), append(v.attributes, utf8),
		perLine, perEnd, charsOf(v.name))
}

// header describes a file with so many points and lines. It starts with the variable end.
func (l *layout) header(points, lines int64) *header {
	h := &header{attributes: l.attributes, variables: []declaration{
		{name: perEnd, of: chars, dims: []string{perEnd, charsOf(perEnd)}, attributes: []attribute{utf8}},
	}}
	for _, v := range l.variables {
		h.variables = append(h.variables, v.declaration)
	}
	for _, dim := range append([]dimension{{perLine, lines}, {perPoint, points}}, l.fixed...) {
		if slices.ContainsFunc(h.variables, func(v declaration) bool { return slices.Contains(v.dims, dim.name) }) {
			h.dims = append(h.dims, dim)
		}
	}
	h.start = int64(len(h.encode(true))) // so that the values have one place in either format
	return h
}
