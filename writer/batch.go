package writer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// checkBatch returns an error unless the arrays of lines fit each other and their schema, and that has the
// same arrays as the schema of the file's first batch, if there was one.
func checkBatch(lines *flow.Lines, first *flow.Schema, threads int) error {
	if lines == nil || lines.Schema == nil {
		return errors.New("it has no schema")
	}
	schema, count := lines.Schema, lines.Len()
	switch {
	case first != nil && !sameArrays(first, schema):
		return errors.New("its schema differs from that of the first")
	case first == nil && schema.Grid.Validate() != nil:
		return schema.Grid.Validate()
	case len(lines.Offsets) != count+1 || lines.Offsets[0] != 0 || len(lines.Ends) != count ||
		lines.Sources != nil && len(lines.Sources) != count || schema.Weighted && len(lines.Weights) != count:
		return fmt.Errorf("its offsets, ends, sources or weights do not fit %d lines", count)
	}
	if err := column.CheckSection(schema); err != nil {
		return err
	}
	// A GPU makes ends faster than one thread can look at them.
	err := parallel.For(context.Background(), threads, count, 1<<13, func(from, to int) error {
		return checkLines(lines, from, to)
	})
	if err != nil {
		return err
	}
	return checkPointArrays(lines, int(lines.Offsets[count]))
}

func checkLines(lines *flow.Lines, from, to int) error {
	meshes := len(lines.Schema.Meshes)
	for line := from; line < to; line++ {
		if lines.Count(line) < 1 {
			return fmt.Errorf("line %d has no points", line)
		}
		for half := range 2 {
			if end := &lines.Ends[line][half]; end.Stop == flow.StopSurface && int(end.Surface) >= meshes {
				return fmt.Errorf("line %d ends on a mesh that the schema lacks", line)
			}
		}
	}
	return nil
}

func checkPointArrays(lines *flow.Lines, points int) error {
	schema := lines.Schema
	if !holds(lines.Points, 3*points, schema.Wide) || schema.Timed && len(lines.T) != points ||
		schema.HasSteps() && len(lines.Steps) != points || len(lines.Values) != len(schema.Attributes) {
		return fmt.Errorf("its positions, times, steps or values do not fit %d points of its schema", points)
	}
	for a, attribute := range schema.Attributes {
		if attribute.Components != 1 && attribute.Components != 3 ||
			!holds(lines.Values[a], attribute.Components*points, attribute.Wide) {
			return fmt.Errorf("the attribute %q does not fit %d points of its schema", attribute.Name, points)
		}
	}
	return nil
}

func holds(values flow.Floats, count int, wide bool) bool {
	if wide {
		return len(values.F64) == count && values.Len() == count
	}
	return len(values.F32) == count && (values.F64 == nil || count == 0) && values.Len() == count
}

func sameArrays(a, b *flow.Schema) bool {
	return a.Direction == b.Direction && a.Last == b.Last && a.Timed == b.Timed &&
		(a.Section == nil) == (b.Section == nil) && a.HasSteps() == b.HasSteps() &&
		a.Wide == b.Wide && a.Faces == b.Faces && a.Weighted == b.Weighted &&
		len(a.Sources) == len(b.Sources) && len(a.Meshes) == len(b.Meshes) && slices.Equal(a.Attributes, b.Attributes)
}
