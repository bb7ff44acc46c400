package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

func lengthAttribute(schema *flow.Schema) int {
	return slices.IndexFunc(schema.Attributes, func(a flow.Attribute) bool {
		return a.Name == "length" && a.Components == 1
	})
}

// RoughLengths reports whether lengths had to be summed over points that skip steps, which makes them too short.
func (s *Sample) RoughLengths() bool {
	return s.Schema.Every > 1 && lengthAttribute(s.Schema) < 0 && s.Schema.Normalization != flow.NormalizeSamples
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
	if schema.Last {
		return math.NaN()
	}
	length := 0.0
	for i := 1; i < count; i++ {
		length += distance(schema, batch.Point(line, i-1), batch.Point(line, i))
	}
	return length
}

// distance measures a short step in the unit of the attribute length, the short way across any seam.
func distance(schema *flow.Schema, from, to r3.Vector) float64 {
	grid, step := &schema.Grid, exact.Array(to.Sub(from))
	if grid.Turned() {
		return turnedDistance(schema, exact.Vector(step))
	}
	for a := range step {
		if period := schema.Seam[a]; period > 0 {
			step[a] = math.Remainder(step[a], period)
		}
		switch {
		case grid.Axes[a].NoLength:
			step[a] = 0
		case grid.LonLat && a < 2:
			step[a] *= flow.EarthRadius * math.Pi / 180
		default:
			step[a] *= cmp.Or(grid.Axes[a].Unit, 1)
		}
	}
	if grid.LonLat {
		step[0] *= math.Cos((from.Y + to.Y) / 2 * math.Pi / 180)
	}
	return exact.Vector(step).Norm() / grid.LengthUnit()
}

func turnedDistance(schema *flow.Schema, step r3.Vector) float64 {
	for a, period := range schema.Seam {
		if period > 0 {
			turns := math.Round(exact.Inverse(schema.Grid.Directions)[a].Dot(step) / period)
			step = step.Sub(schema.Grid.Directions[a].Mul(turns * period))
		}
	}
	return step.Norm()
}
