package csvfile

import (
	"strconv"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// A row is point i of a line, which has the number point in its batch.
type row struct {
	lines          *flow.Lines
	line, i, point int
	step           int
	// end is the zero End for a point that is none.
	end flow.End
	// id is the text of the id of the line idLine-1.
	id     []byte
	idLine int
}

// moveTo makes the row point i of a line. That is the row's next point, unless it is its first.
func (r *row) moveTo(line, i int, first bool) {
	if r.line, r.i = line, i; first || i < 2 || i == r.lines.Count(line)-1 || r.lines.Schema.HasSteps() {
		r.step, r.end = r.lines.StepAt(line, i), r.lines.EndAt(line, i)
		return
	}
	r.step += max(r.lines.Schema.Every, 1)
}

// A field is one column of the file.
type field struct {
	// vector, if set, names it together with the other components.
	name, vector string
	append       func(buf []byte, r *row) []byte
}

func fieldsOf(schema *flow.Schema) []field {
	fields := []field{{name: "id", append: appendID}, {name: "step", append: appendStep}, timeField(schema)}
	for c, name := range []string{"x", "y", "z"} {
		fields = append(fields, field{name, "points", func(buf []byte, r *row) []byte {
			return appendValue(buf, &r.lines.Points, 3*r.point+c)
		}})
	}
	fields = append(fields, field{name: "stop", append: appendStop})
	if len(schema.Sources) > 1 {
		fields = append(fields, field{name: "source", append: func(buf []byte, r *row) []byte {
			return strconv.AppendInt(buf, int64(column.Source(r.lines, r.line)), 10)
		}})
	}
	if len(schema.Meshes) > 0 {
		fields = append(fields, surfaceField(schema.Meshes))
	}
	if schema.Weighted {
		fields = append(fields, field{name: "weight", append: func(buf []byte, r *row) []byte {
			return appendDigits(buf, r.lines.Weights[r.line], 64)
		}})
	}
	fields = append(fields, attributeFields(schema)...)
	if schema.Faces {
		fields = append(fields, field{name: "face", append: func(buf []byte, r *row) []byte {
			return append(buf, r.end.Face.String()...)
		}})
	}
	return fields
}

func appendID(buf []byte, r *row) []byte {
	if r.idLine != r.line+1 {
		r.id, r.idLine = strconv.AppendInt(r.id[:0], r.lines.IDs[r.line], 10), r.line+1
	}
	return append(buf, r.id...)
}

func appendStep(buf []byte, r *row) []byte {
	if r.step >= 0 && r.step < 1e8 {
		return appendWhole(buf, uint64(r.step))
	}
	return strconv.AppendInt(buf, int64(r.step), 10)
}

func appendStop(buf []byte, r *row) []byte {
	if stop := r.end.Stop; stop != flow.NotTraced {
		return append(buf, stop.String()...)
	}
	return buf
}

// timeField spells the t of the first equal steps only once, since all lines share them.
func timeField(schema *flow.Schema) field {
	const spelled = 2048
	var texts []string
	for steps := 0; steps < spelled && !schema.Timed && !schema.Last; steps++ {
		texts = append(texts, string(appendDigits(nil, float64(steps)*schema.Step, 64)))
	}
	return field{name: "t", append: func(buf []byte, r *row) []byte {
		size := max(r.step, -r.step)
		if size >= len(texts) || r.end.Stop != flow.NotTraced || !(schema.Step > 0) {
			return appendDigits(buf, r.lines.TAt(r.line, r.i), 64)
		}
		if r.step < 0 {
			buf = append(buf, '-')
		}
		return append(buf, texts[size]...)
	}}
}

func surfaceField(meshes []*flow.Mesh) field {
	var names []string
	for _, mesh := range meshes {
		names = append(names, cell(mesh.Name))
	}
	return field{name: "surface", append: func(buf []byte, r *row) []byte {
		if end := r.end; end.Stop == flow.StopSurface {
			return append(buf, names[end.Surface]...)
		}
		return buf
	}}
}

func attributeFields(schema *flow.Schema) (fields []field) {
	taken := column.Reserve("id", "step", "t", "x", "y", "z", "stop", "source", "surface", "weight", "face")
	taken.ReserveSection(schema)
	for a, attribute := range schema.Attributes {
		for c := 0; c < attribute.Components && attribute.Name != "t"; c++ {
			f := field{name: attribute.Name, append: func(buf []byte, r *row) []byte {
				return appendValue(buf, &r.lines.Values[a], attribute.Components*r.point+c)
			}}
			if attribute.Components > 1 {
				f.name, f.vector = attribute.Name+"_"+"xyz"[c:c+1], attribute.Name
			}
			if a != column.CrossingIndex(schema) {
				f.name = taken.Claim(f.name)
			}
			fields = append(fields, f)
		}
	}
	return fields
}
