package column

import (
	"unsafe"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// A Number is a type that arrays can hold.
type Number interface {
	int8 | int32 | int64 | float32 | float64
}

// A Type says which Number an array holds.
type Type struct {
	Float bool
	Size  int // in bytes
}

// TypeOf returns the Type for T.
func TypeOf[T Number]() Type {
	var one T = 1
	return Type{Float: one/2 != 0, Size: int(unsafe.Sizeof(one))}
}

// A Column is one array of a file.
type Column struct {
	Name string
	Type Type
	// Width is the number of values in a row.
	Width int
	// part is called once for each batch, in order.
	part func(*flow.Lines) part
}

// RowSize returns the number of bytes in a row.
func (c Column) RowSize() int { return c.Width * c.Type.Size }

// A part is a batch's share of a column: memory that can be written as it is, or values to be computed.
type part struct {
	memory []byte
	count  int
	fill   func(buf []byte, from, to int) []byte
}

// Next takes the next batch. It returns the size of its values, and a function that puts those from one byte
// up to another into the same place of dst. That may run on several threads.
func (c Column) Next(lines *flow.Lines) (bytes int, fill func(dst []byte, from, to int)) {
	part, size := c.part(lines), c.Type.Size
	if part.fill == nil {
		return len(part.memory), func(dst []byte, from, to int) { copy(dst[from:to], part.memory[from:]) }
	}
	return part.count * size, func(dst []byte, from, to int) {
		// The values may be made elsewhere, where they are very few.
		if made := part.fill(dst[from:from:to], from/size, to/size); &made[0] != &dst[from] {
			copy(dst[from:], made)
		}
	}
}

// Stored returns a column of values that a batch holds as they are.
func Stored[T Number](name string, width int, values func(*flow.Lines) []T) Column {
	return Column{
		name, TypeOf[T](), width, func(lines *flow.Lines) part { return part{memory: hostmem.Bytes(values(lines))} },
	}
}

// Floats is Stored for values that are float64 if wide, else float32.
func Floats(name string, width int, wide bool, values func(*flow.Lines) flow.Floats) Column {
	if wide {
		return Stored(name, width, func(lines *flow.Lines) []float64 { return values(lines).F64 })
	}
	return Stored(name, width, func(lines *flow.Lines) []float32 { return values(lines).F32 })
}

// Computed returns a column whose values are made as they are written. For each batch in turn, begin returns
// their number, and a function that fills dst with those from a given one on. That may run on several threads.
func Computed[T Number](name string, width int, begin func(*flow.Lines) (int, func(dst []T, from int))) Column {
	return Column{name, TypeOf[T](), width, func(lines *flow.Lines) part {
		count, fill := begin(lines)
		return part{count: count, fill: func(buf []byte, from, to int) []byte {
			buf, dst := stream.Extend[T](buf, to-from)
			fill(dst, from)
			return buf
		}}
	}}
}

// Mapped returns a column with one value for each of a batch's items.
func Mapped[S any, T Number](
	name string, width int, items func(*flow.Lines) []S, value func(*flow.Lines, *S) T,
) Column {
	return Computed(name, width, func(lines *flow.Lines) (int, func([]T, int)) {
		all := items(lines)
		return len(all), func(dst []T, from int) {
			for i := range dst {
				dst[i] = value(lines, &all[from+i])
			}
		}
	})
}

// PerLine returns a column with one value for each line.
func PerLine(name string, value func(lines *flow.Lines, line int) int32) Column {
	return Computed(name, 1, func(lines *flow.Lines) (int, func([]int32, int)) {
		return lines.Len(), func(dst []int32, from int) {
			for i := range dst {
				dst[i] = value(lines, from+i)
			}
		}
	})
}

// PerPoint returns a column with one value for each point. Like [Times], fill gives those from one point on.
func PerPoint[T Number](name string, fill func(dst []T, lines *flow.Lines, from int)) Column {
	return Computed(name, 1, func(lines *flow.Lines) (int, func([]T, int)) {
		return Points(lines), func(dst []T, from int) { fill(dst, lines, from) }
	})
}

// Coordinate returns the column of the points' x, y or z.
func Coordinate(name string, schema *flow.Schema, axis int) Column {
	if schema.Wide {
		return PerPoint(name, func(dst []float64, l *flow.Lines, from int) { thirds(dst, l.Points.F64[3*from+axis:]) })
	}
	return PerPoint(name, func(dst []float32, l *flow.Lines, from int) { thirds(dst, l.Points.F32[3*from+axis:]) })
}

func thirds[T Number](dst, src []T) {
	for i := range dst {
		dst[i] = src[3*i]
	}
}

// Positions returns the column of points.
func Positions(name string, schema *flow.Schema) Column {
	return Floats(name, 3, schema.Wide, func(lines *flow.Lines) flow.Floats { return lines.Points })
}

// Attribute returns the column of one of the schema's attributes.
func Attribute(name string, schema *flow.Schema, index int) Column {
	attribute := schema.Attributes[index]
	return Floats(name, attribute.Components, attribute.Wide, func(lines *flow.Lines) flow.Floats {
		return lines.Values[index]
	})
}

// Ends returns the columns that describe ends: steps, t_end, stop, face if asked for, and surface if there are meshes.
// The last is -1 at an end that met none.
func Ends(schema *flow.Schema, faces bool, width int, ends func(*flow.Lines) []flow.End) []Column {
	columns := []Column{
		Mapped("steps", width, ends, func(_ *flow.Lines, end *flow.End) int32 { return end.Steps }),
		Mapped("t_end", width, ends, func(_ *flow.Lines, end *flow.End) float64 { return end.T }),
		Mapped("stop", width, ends, func(_ *flow.Lines, end *flow.End) int32 { return int32(end.Stop) }),
	}
	if faces {
		columns = append(columns,
			Mapped("face", width, ends, func(_ *flow.Lines, end *flow.End) int32 { return int32(end.Face) }))
	}
	if len(schema.Meshes) > 0 {
		columns = append(columns, Mapped("surface", width, ends, func(_ *flow.Lines, end *flow.End) int32 {
			if end.Stop != flow.StopSurface {
				return -1
			}
			return int32(end.Surface)
		}))
	}
	return columns
}

// A Legend names the numbers in one of the columns of Ends.
type Legend struct {
	Name  string
	Texts []string
}

// Legends returns stop_names, and face_names and surface_names where Ends has those columns.
func Legends(schema *flow.Schema, faces bool) []Legend {
	stops, sides, surfaces := Legend{Name: "stop_names"}, Legend{Name: "face_names"}, Legend{Name: "surface_names"}
	for _, stop := range flow.Stops() {
		stops.Texts = append(stops.Texts, stop.String())
	}
	for face := flow.NoFace; face <= flow.FaceZMax; face++ {
		sides.Texts = append(sides.Texts, face.String())
	}
	for _, mesh := range schema.Meshes {
		surfaces.Texts = append(surfaces.Texts, mesh.Name)
	}
	legends := []Legend{stops}
	if faces {
		legends = append(legends, sides)
	}
	if len(schema.Meshes) > 0 {
		legends = append(legends, surfaces)
	}
	return legends
}

// Links returns the legend of a map's codes.
func Links(m *flow.Map) Legend { return Legend{Name: "link_names", Texts: mapvalue.LinkNames(m)} }
