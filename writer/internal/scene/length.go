package scene

import (
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
)

func lengthAttribute(schema *flow.Schema) int {
	return slices.IndexFunc(schema.Attributes, func(a flow.Attribute) bool {
		return a.Name == "length" && a.Components == 1
	})
}

// RoughLengths reports whether lengths had to be summed over points that skip steps, which makes them too short.
func (s *Sample) RoughLengths() bool {
	thinned := s.Schema.Every > 1 || s.Schema.Interval != 0
	return thinned && lengthAttribute(s.Schema) < 0 && s.Schema.Normalization != flow.NormalizeSamples
}

// lengthOf returns the length of a line, from the best evidence that the batch has, or NaN.
func lengthOf(batch *flow.Lines, line int) float64 {
	schema, count := batch.Schema, batch.Count(line)
	if a := lengthAttribute(schema); a >= 0 {
		first := int(batch.Offsets[line])
		length := math.Abs(batch.Values[a].At(first))
		if count > 1 {
			length += math.Abs(batch.Values[a].At(first + count - 1))
		}
		return length
	}
	if schema.Normalization == flow.NormalizeSamples {
		return math.Abs(batch.Ends[line][0].T) + math.Abs(batch.Ends[line][1].T)
	}
	if schema.Last || schema.Section != nil {
		return math.NaN()
	}
	length := 0.0
	for i := 1; i < count; i++ {
		length += distance(schema, batch.Point(line, i-1), batch.Point(line, i))
	}
	return length
}
