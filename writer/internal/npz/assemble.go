package npz

import (
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// Assemble gives lines, which have their schema and offsets, the arrays of the layout, each of the right size.
// It returns the first line that could send a reader of them out of bounds, or -1.
func (l Layout) Assemble(lines *flow.Lines, arrays map[string][]byte) (impossible int) {
	schema := lines.Schema
	lines.IDs, lines.Sources = hostmem.View[int64](arrays["id"]), hostmem.View[int32](arrays["source"])
	lines.Weights, lines.Times = hostmem.View[float64](arrays["weight"]), hostmem.View[[2]float64](arrays[TimesArray])
	lines.Points = floats(arrays["points"], schema.Wide)
	if schema.Timed {
		lines.T = hostmem.View[float64](arrays["t"])
	}
	if schema.HasSteps() {
		lines.Steps = hostmem.View[int32](arrays["step"])
	}
	lines.Values = lines.Values[:0]
	for a, name := range l.Attributes {
		if a == column.CrossingIndex(schema) {
			lines.Values = append(lines.Values, widened(hostmem.View[int8](arrays[name])))
		} else {
			lines.Values = append(lines.Values, floats(arrays[name], schema.Attributes[a].Wide))
		}
	}

	ends := endArrays{
		times: hostmem.View[float64](arrays["t_end"]),
		steps: hostmem.View[int32](arrays["steps"]), stops: hostmem.View[int32](arrays["stop"]),
		faces: hostmem.View[int32](arrays["face"]), surfaces: hostmem.View[int32](arrays["surface"]),
		meshes: len(schema.Meshes), reasons: len(flow.Stops()),
	}
	lines.Ends = slices.Grow(lines.Ends[:0], lines.Len())[:lines.Len()]
	for line := range lines.Len() {
		backward, backwardOK := ends.at(2 * line)
		forward, forwardOK := ends.at(2*line + 1)
		lines.Ends[line] = [2]flow.End{backward, forward}
		if !backwardOK || !forwardOK || !possible(lines, line) {
			return line
		}
	}
	return -1
}

func floats(memory []byte, wide bool) flow.Floats {
	if wide {
		return flow.Floats{F64: hostmem.View[float64](memory)}
	}
	return flow.Floats{F32: hostmem.View[float32](memory)}
}

func widened(numbers []int8) flow.Floats {
	values := make([]float32, len(numbers))
	for i, number := range numbers {
		values[i] = float32(number)
	}
	return flow.Floats{F32: values}
}

type endArrays struct {
	times                         []float64
	steps, stops, faces, surfaces []int32
	meshes, reasons               int
}

func (e *endArrays) at(i int) (end flow.End, ok bool) {
	var face int32
	if e.faces != nil {
		face = e.faces[i]
	}
	end = flow.End{T: e.times[i], Steps: e.steps[i], Stop: flow.Stop(e.stops[i]), Face: flow.Face(face)}
	if end.Stop == flow.StopSurface {
		if e.meshes == 0 || !below(e.surfaces[i], e.meshes) {
			return end, false
		}
		end.Surface = uint16(e.surfaces[i])
	}
	return end, end.Steps >= 0 && below(e.stops[i], e.reasons) && below(face, int(flow.FaceZMax)+1)
}

func possible(lines *flow.Lines, line int) bool {
	schema, count := lines.Schema, lines.Count(line)
	return below(lines.Sources[line], max(len(schema.Sources), 1)) && fitsSteps(lines, line) &&
		lines.SeedPoint(line) < count && (!schema.Last || count == column.EndsPerLine(schema)) &&
		fitsSection(lines, line)
}

// fitsSteps reports whether the steps that a line stores run from one end to the other.
func fitsSteps(lines *flow.Lines, line int) bool {
	ends, from, to := lines.Ends[line], lines.Offsets[line], lines.Offsets[line+1]
	if !lines.Schema.HasSteps() {
		return true
	}
	if from < 0 || to <= from || to > int64(len(lines.Steps)) {
		return false
	}
	steps := lines.Steps[from:to]
	return steps[0] >= -ends[0].Steps && steps[len(steps)-1] <= ends[1].Steps && slices.IsSorted(steps)
}

// fitsSection reports whether a line has its ends, and its crossings are 1, -1 or 0.
// Without a section, no line stops at one.
func fitsSection(lines *flow.Lines, line int) bool {
	ends, crossing := lines.Ends[line], column.CrossingIndex(lines.Schema)
	if crossing < 0 {
		return ends[0].Stop != flow.StopCrossings && ends[1].Stop != flow.StopCrossings
	}
	from, to, ways := lines.Offsets[line], lines.Offsets[line+1], lines.Values[crossing].F32
	return to-from >= int64(column.EndsPerLine(lines.Schema)) && to <= int64(len(ways)) &&
		!slices.ContainsFunc(ways[from:to], func(way float32) bool { return way < -1 || way > 1 })
}

func below(value int32, limit int) bool { return value >= 0 && int(value) < limit }
