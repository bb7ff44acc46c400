package npz

import (
	"io/fs"
	"slices"
	"strings"
	"unsafe"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// A Layout lists the arrays of one file of lines. Shards depend on it, so what it has must never change.
type Layout struct {
	// PerPoint starts with "points".
	PerPoint []column.Column
	// Offsets has one row more than there are lines.
	Offsets column.Column
	// PerLine has one row for each line.
	PerLine []column.Column
	// Attributes names the array in PerPoint that holds each of the schema's attributes.
	Attributes []string
}

// ownNames are never given to an attribute, whether a file has those arrays or not.
var ownNames = []string{
	"points", "offsets", "id", "source", "seed_point", "weight", "steps", "t_end", "stop", "face", "surface",
	"stop_names", "face_names", "surface_names", "shard", "shard_vertices", "shard_triangles", TimesArray,
}

// TimesArray has the travel times of weighted lines, in a shard.
const TimesArray = "shard_times"

// NewLayout returns the layout for a schema, with or without the array of faces.
func NewLayout(schema *flow.Schema, faces bool) Layout {
	layout := Layout{
		PerPoint: []column.Column{column.Positions("points", schema)},
		Offsets:  offsets(),
		PerLine: []column.Column{
			column.Stored("id", 1, func(lines *flow.Lines) []int64 { return lines.IDs }),
			column.PerLine("source", column.Source),
			column.PerLine("seed_point", func(l *flow.Lines, line int) int32 { return int32(l.SeedPoint(line)) }),
		},
	}
	if schema.Weighted {
		layout.PerLine = append(layout.PerLine,
			column.Stored("weight", 1, func(lines *flow.Lines) []float64 { return lines.Weights }))
	}
	layout.PerLine = append(layout.PerLine, column.Ends(schema, faces, 2, allEnds)...)

	taken := column.Reserve(ownNames...)
	if schema.Timed {
		layout.PerPoint = append(layout.PerPoint,
			column.Stored(taken.Claim("t"), 1, func(lines *flow.Lines) []float64 { return lines.T }))
	}
	if taken.ReserveSection(schema); schema.Interval != 0 {
		layout.PerPoint = append(layout.PerPoint, column.Steps())
	}
	for a, attribute := range schema.Attributes {
		name := attribute.Name
		if a == column.CrossingIndex(schema) {
			layout.PerPoint = append(layout.PerPoint, column.Steps(), column.Crossings[int8]())
		} else if !schema.Timed || attribute != (flow.Attribute{Name: "t", Components: 1, Wide: true}) {
			name = taken.Claim(memberName(name))
			layout.PerPoint = append(layout.PerPoint, column.Attribute(name, schema, a))
		}
		layout.Attributes = append(layout.Attributes, name)
	}
	return layout
}

// WithTimes returns the layout with the TimesArray.
func (l Layout) WithTimes() Layout {
	l.PerLine = append(slices.Clip(l.PerLine), column.Stored(TimesArray, 2, func(lines *flow.Lines) []float64 {
		return hostmem.View[float64](hostmem.Bytes(lines.Times))
	}))
	return l
}

// Columns returns all arrays, in the order of the file.
func (l Layout) Columns() []column.Column {
	return slices.Concat(l.PerPoint, []column.Column{l.Offsets}, l.PerLine)
}

// memberName returns a name that is safe in an archive, also when it is unpacked,
// and that NumPy cannot mistake for another.
func memberName(name string) string {
	const longest = 1000
	name = strings.ToValidUTF8(name[:min(len(name), longest)], "_")
	name = strings.NewReplacer("\x00", "_", `\`, "_", ".npy", "_npy").Replace(name)
	if !fs.ValidPath(name) {
		return strings.ReplaceAll(name, "/", "_")
	}
	return name
}

func allEnds(lines *flow.Lines) []flow.End {
	if len(lines.Ends) == 0 {
		return nil
	}
	return unsafe.Slice(&lines.Ends[0][0], 2*len(lines.Ends))
}

// offsets counts points from the start of the file, not of the batch.
func offsets() column.Column {
	var points int64
	skip := 0 // only the first batch gives its leading zero
	return column.Computed("offsets", 1, func(lines *flow.Lines) (int, func([]int64, int)) {
		own, base := lines.Offsets[skip:], points
		points, skip = points+int64(column.Points(lines)), 1
		return len(own), func(dst []int64, from int) {
			for i := range dst {
				dst[i] = base + own[from+i]
			}
		}
	})
}
