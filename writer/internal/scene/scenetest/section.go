package scenetest

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// Crossings packs the lines of a section through a grid. Each starts at a seed that is no crossing, and has its
// index as its id and its speed.
func Crossings(grid flow.Grid, section flow.Section, seed r3.Vector, crossings ...[]r3.Vector) *flow.Lines {
	schema := Schema(r3.Vector{})
	schema.Grid, schema.Section = grid, &section
	schema.Attributes = append(schema.Attributes, flow.Attribute{Name: flow.CrossingAttribute, Components: 1})
	var lines []Line
	var marks []float32
	var steps []int32
	for id, points := range crossings {
		line := Line{ID: int64(id), Points: append([]r3.Vector{seed}, points...)}
		for i := range line.Points {
			line.Speeds = append(line.Speeds, float32(id))
			marks, steps = append(marks, float32(min(i, 1))), append(steps, int32(i))
		}
		lines = append(lines, line)
	}
	batch := Batch(schema, lines...)
	batch.Values, batch.Steps = append(batch.Values, flow.Floats{F32: marks}), steps
	return batch
}
