package testlines

import (
	"math/rand/v2"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// Sectioned gives a schema the section y = 4, and all that goes with one.
func Sectioned(s *flow.Schema) *flow.Schema {
	s.Section, s.Timed = &flow.Section{Point: r3.Vector{Y: 4}, Normal: r3.Vector{Y: 1}}, true
	s.Attributes = append(s.Attributes, flow.Attribute{Name: flow.CrossingAttribute, Components: 1})
	return s
}

// addCrossings adds the steps and the crossings of a line with these ends, and returns its number of points.
// It makes some of the ends crossings.
func addCrossings(random *rand.Rand, lines *flow.Lines, ends *[2]flow.End) int {
	schema := lines.Schema
	ways := &lines.Values[len(lines.Values)-1].F32
	way := func() float32 { return float32(2*random.IntN(2) - 1) }
	var steps []int32
	var endWays [2]float32
	for side, sign := range []int32{-1, 1} {
		end := &ends[side]
		if end.Steps > 0 && random.IntN(3) == 0 {
			*end, endWays[side] = flow.End{T: end.T, Steps: end.Steps, Stop: flow.StopCrossings}, way()
		}
		for n := random.Int32N(end.Steps + 1); n > 0 && !schema.Last; n-- {
			steps = append(steps, sign*(1+random.Int32N(end.Steps)))
		}
	}
	slices.Sort(steps)
	before := len(lines.Steps)
	add := func(step int32, way float32) { lines.Steps, *ways = append(lines.Steps, step), append(*ways, way) }
	hasSeed := !schema.Last && ends[0].Steps+ends[1].Steps > 0
	if schema.Direction != flow.Forward || hasSeed {
		add(-ends[0].Steps, endWays[0])
	}
	for _, step := range steps {
		add(step, way())
	}
	if schema.Direction != flow.Backward || hasSeed {
		add(ends[1].Steps, endWays[1])
	}
	return len(lines.Steps) - before
}
