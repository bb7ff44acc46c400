package shard

import (
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// assemble turns the buffers into lines. Their checksums may be yet to come, so it refuses
// whatever could send a reader of the lines out of bounds.
func (m *merger) assemble(from int64) error {
	lines, schema := &m.lines, m.Schema
	lines.IDs, lines.Sources = hostmem.View[int64](m.buffers["id"]), hostmem.View[int32](m.buffers["source"])
	lines.Weights = hostmem.View[float64](m.buffers["weight"])
	lines.Points = floats(m.buffers["points"], schema.Wide)
	if schema.Timed {
		lines.T = hostmem.View[float64](m.buffers["t"])
	}
	lines.Values = lines.Values[:0]
	for a, name := range m.layout.Attributes {
		lines.Values = append(lines.Values, floats(m.buffers[name], schema.Attributes[a].Wide))
	}

	ends := endArrays{
		times: hostmem.View[float64](m.buffers["t_end"]),
		steps: hostmem.View[int32](m.buffers["steps"]), stops: hostmem.View[int32](m.buffers["stop"]),
		faces: hostmem.View[int32](m.buffers["face"]), surfaces: hostmem.View[int32](m.buffers["surface"]),
		meshes: len(schema.Meshes), reasons: len(flow.Stops()),
	}
	lines.Ends = slices.Grow(lines.Ends[:0], lines.Len())[:lines.Len()]
	for line := range lines.Len() {
		backward, backwardOK := ends.at(2 * line)
		forward, forwardOK := ends.at(2*line + 1)
		lines.Ends[line] = [2]flow.End{backward, forward}
		if !backwardOK || !forwardOK || !possible(lines, line) {
			c := m.cursorOf(from + int64(line))
			return fmt.Errorf("%s %w", c.path, damaged("its line %d is impossible", c.linesBefore(from+int64(line))))
		}
	}
	return nil
}

func floats(memory []byte, wide bool) flow.Floats {
	if wide {
		return flow.Floats{F64: hostmem.View[float64](memory)}
	}
	return flow.Floats{F32: hostmem.View[float32](memory)}
}

type endArrays struct {
	times                         []float64
	steps, stops, faces, surfaces []int32
	meshes, reasons               int
}

func (e *endArrays) at(i int) (end flow.End, ok bool) {
	end = flow.End{T: e.times[i], Steps: e.steps[i], Stop: flow.Stop(e.stops[i]), Face: flow.Face(e.faces[i])}
	if end.Stop == flow.StopSurface {
		if e.meshes == 0 || !below(e.surfaces[i], e.meshes) {
			return end, false
		}
		end.Surface = uint16(e.surfaces[i])
	}
	return end, end.Steps >= 0 && below(e.stops[i], e.reasons) && below(e.faces[i], int(flow.FaceZMax)+1)
}

func possible(lines *flow.Lines, line int) bool {
	schema, count := lines.Schema, lines.Count(line)
	return below(lines.Sources[line], max(len(schema.Sources), 1)) && lines.SeedPoint(line) < count &&
		(!schema.Last || count == column.EndsPerLine(schema))
}

func below(value int32, limit int) bool { return value >= 0 && int(value) < limit }
