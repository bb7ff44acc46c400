package column

import (
	"errors"

	"github.com/flowtrace/flowtrace/flow"
)

// CrossingIndex returns the place of a section's own attribute among those of a schema, or -1 if it has none.
// A file's scalar may have the same name.
func CrossingIndex(schema *flow.Schema) int {
	last := len(schema.Attributes) - 1
	if schema.Section == nil || last < 0 ||
		schema.Attributes[last] != (flow.Attribute{Name: flow.CrossingAttribute, Components: 1}) {
		return -1
	}
	return last
}

// CheckSection returns an error if a schema has a section or an interval, but not what goes with one.
func CheckSection(schema *flow.Schema) error {
	if schema.Section != nil && (!schema.Timed || CrossingIndex(schema) < 0) {
		return errors.New("the lines of a section must be timed, and have the attribute crossing last")
	}
	if schema.Interval != 0 && (!schema.Timed || schema.Section != nil || !(schema.Interval > 0)) {
		return errors.New("lines with an interval must be timed, and have no section, and it must be positive")
	}
	return nil
}

// Crossings returns the column of that attribute, as whole numbers.
func Crossings[T Number]() Column {
	return Mapped(flow.CrossingAttribute, 1,
		func(lines *flow.Lines) []float32 { return lines.Values[CrossingIndex(lines.Schema)].F32 },
		func(_ *flow.Lines, way *float32) T { return T(*way) })
}

// Steps returns the column of each point's step, for a schema that HasSteps.
func Steps() Column { return Stored("step", 1, func(lines *flow.Lines) []int32 { return lines.Steps }) }

// ReserveSection takes the names of Crossings and Steps, where the schema has those.
func (n Names) ReserveSection(schema *flow.Schema) {
	if schema.Section != nil {
		n[flow.CrossingAttribute] = true
	}
	if schema.HasSteps() {
		n["step"] = true
	}
}
