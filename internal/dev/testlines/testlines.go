package testlines

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// Plain returns the schema of whole forward lines with nothing but their points.
func Plain() *flow.Schema {
	grid := flow.UniformGrid([3]int{9, 9, 9}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1})
	return &flow.Schema{
		Grid: grid, Normalization: flow.NormalizeNodes, Step: 0.25, Every: 1, Sources: []string{"random"},
	}
}

// Full returns a schema with every option that adds an array, and names that need care.
func Full() *flow.Schema {
	s := Plain()
	s.Grid.Axes[2].Coords = []float64{0, 0.1, 1, 2, 3, 5, 6, 7, 8}
	s.Direction, s.Normalization, s.Timed = flow.Both, flow.NormalizeOff, true
	s.Wide, s.Faces, s.Weighted = true, true, true
	s.Sources = []string{"inlet.txt", "disk", "point"}
	s.Attributes = []flow.Attribute{
		{Name: "speed", Components: 1}, {Name: "t", Components: 1, Wide: true}, {Name: "velocity", Components: 3},
		{Name: "stop", Components: 1}, {Name: `=a<b> "é",100%`, Components: 1, Wide: true},
	}
	corners := []r3.Vector{{X: 1}, {X: 1, Y: 8}, {X: 1, Z: 8}, {X: 2, Y: 8, Z: 8}}
	s.Meshes = []*flow.Mesh{
		{Name: "wall.stl", Vertices: corners[:3], Triangles: [][3]int32{{0, 1, 2}}},
		{
			Name: `@<a> "long" name, of more than sixty-three bytes, for the outlet è.obj`, Vertices: corners,
			Triangles: [][3]int32{{0, 1, 2}, {3, 2, 1}},
		},
	}
	return s
}

// Schemas returns schemas that together take every path through a writer.
func Schemas() map[string]*flow.Schema {
	with := func(s *flow.Schema, change func(*flow.Schema)) *flow.Schema {
		change(s)
		return s
	}
	return map[string]*flow.Schema{
		"plain":     Plain(),
		"full":      Full(),
		"last":      with(Plain(), func(s *flow.Schema) { s.Last = true }),
		"last-both": with(Full(), func(s *flow.Schema) { s.Last = true }),
		"backward": with(Plain(), func(s *flow.Schema) {
			s.Direction, s.Attributes = flow.Backward, []flow.Attribute{{Name: "time", Components: 1, Wide: true}}
		}),
		"thinned": with(Plain(), func(s *flow.Schema) {
			s.Direction, s.Normalization, s.Every = flow.Both, flow.NormalizeOff, 3
		}),
		"wrapped": with(Plain(), func(s *flow.Schema) { s.Seam = [3]float64{8, 0, 8} }),

		"section":           Sectioned(Plain()),
		"section-backward":  with(Sectioned(Plain()), func(s *flow.Schema) { s.Direction = flow.Backward }),
		"section-both":      Sectioned(Full()),
		"last-section-both": with(Sectioned(Full()), func(s *flow.Schema) { s.Last = true }),
	}
}

// Make returns count lines of up to steps steps each way, always the same. Their points jump about a cube of side 8.
func Make(schema *flow.Schema, count, steps int) *flow.Lines {
	random := rand.New(rand.NewPCG(1, 2))
	lines := empty(schema)
	for line := range count {
		var ends [2]flow.End
		points := 0
		for side, untraced := range []flow.Direction{flow.Forward, flow.Backward} {
			if schema.Direction != untraced {
				ends[side] = makeEnd(random, schema, steps*min(line%5, 1), float64(2*side-1))
				points++
			}
		}
		if schema.Section != nil {
			points = addCrossings(random, lines, &ends)
		} else if !schema.Last {
			points = 1 + (int(ends[0].Steps)+schema.Every-1)/schema.Every +
				(int(ends[1].Steps)+schema.Every-1)/schema.Every
		}
		lines.Offsets, lines.Ends = append(lines.Offsets, lines.Offsets[line]+int64(points)), append(lines.Ends, ends)
		lines.IDs = append(lines.IDs, int64(line-2)*(1<<40+1))
		lines.Sources = append(lines.Sources, int32(line*len(schema.Sources)/count))
		if schema.Weighted {
			lines.Weights = append(lines.Weights, value(random))
		}
		for i := range points {
			addPoint(random, lines, line, i)
		}
	}
	return lines
}

func empty(schema *flow.Schema) *flow.Lines {
	return &flow.Lines{Schema: schema, Offsets: []int64{0}, Values: make([]flow.Floats, len(schema.Attributes))}
}

func makeEnd(random *rand.Rand, schema *flow.Schema, steps int, sign float64) flow.End {
	end := flow.End{
		Steps: int32(random.IntN(steps + 1)),
		Stop:  flow.StopSteps + flow.Stop(random.IntN(8+min(len(schema.Meshes), 1))),
	}
	end.T = sign * max(float64(end.Steps)-0.5, 0) * schema.Step
	switch end.Stop {
	case flow.StopBoundary:
		end.Face = flow.FaceXMin + flow.Face(random.IntN(6))
	case flow.StopSurface:
		end.Surface = uint16(random.IntN(len(schema.Meshes)))
	}
	return end
}

func addPoint(random *rand.Rand, lines *flow.Lines, line, i int) {
	schema := lines.Schema
	for range 3 {
		add(&lines.Points, schema.Wide, 8*random.Float64())
	}
	if end := lines.EndAt(line, i); schema.Timed && end.Stop != flow.NotTraced {
		lines.T = append(lines.T, end.T)
	} else if schema.Timed {
		lines.T = append(lines.T, float64(lines.StepAt(line, i))*schema.Step*0.99)
	}
	for a, attribute := range schema.Attributes {
		if schema.Section != nil && a == len(schema.Attributes)-1 {
			break // the crossings have been added
		}
		for range attribute.Components {
			if attribute.Name == "t" {
				add(&lines.Values[a], attribute.Wide, lines.TAt(line, i))
			} else {
				add(&lines.Values[a], attribute.Wide, value(random))
			}
		}
	}
}

func value(random *rand.Rand) float64 {
	if random.IntN(10) == 0 {
		return math.NaN()
	}
	return math.Ldexp(random.Float64(), random.IntN(120)-60)
}

func add(values *flow.Floats, wide bool, value float64) {
	if wide {
		values.F64 = append(values.F64, value)
	} else {
		values.F32 = append(values.F32, float32(value))
	}
}

// Pick returns the lines from one up to another, with a stride.
func Pick(lines *flow.Lines, from, to, stride int) *flow.Lines {
	picked := empty(lines.Schema)
	for line := from; line < min(to, lines.Len()); line += stride {
		appendLine(picked, lines, line)
	}
	return picked
}

// Join returns the lines of all batches as one.
func Join(batches []*flow.Lines) *flow.Lines {
	joined := empty(batches[0].Schema)
	for _, lines := range batches {
		for line := range lines.Len() {
			appendLine(joined, lines, line)
		}
	}
	return joined
}

func appendLine(dst, src *flow.Lines, line int) {
	from, to := int(src.Offsets[line]), int(src.Offsets[line+1])
	dst.Offsets = append(dst.Offsets, dst.Offsets[dst.Len()]+int64(to-from))
	dst.IDs, dst.Ends = append(dst.IDs, src.IDs[line]), append(dst.Ends, src.Ends[line])
	dst.Sources = append(dst.Sources, src.Sources[line])
	dst.Weights, dst.T = appendPart(dst.Weights, src.Weights, line, line+1), appendPart(dst.T, src.T, from, to)
	dst.Steps = appendPart(dst.Steps, src.Steps, from, to)
	appendValues := func(dst *flow.Floats, src flow.Floats, width int) {
		dst.F32 = appendPart(dst.F32, src.F32, width*from, width*to)
		dst.F64 = appendPart(dst.F64, src.F64, width*from, width*to)
	}
	appendValues(&dst.Points, src.Points, 3)
	for a, attribute := range src.Schema.Attributes {
		appendValues(&dst.Values[a], src.Values[a], attribute.Components)
	}
}

func appendPart[T any](dst, src []T, from, to int) []T {
	if src == nil {
		return nil
	}
	return append(dst, src[from:to]...)
}

// Cut returns the lines in batches of this size, with an empty one before and after.
func Cut(lines *flow.Lines, size int) []*flow.Lines {
	var batches []*flow.Lines
	for from := 0; from < lines.Len(); from += size {
		batches = append(batches, Pick(lines, from, from+size, 1))
	}
	none := []*flow.Lines{empty(lines.Schema)}
	return slices.Concat(none, batches, none)
}
