package scene

import (
	"math"

	"github.com/golang/geo/r1"
)

// This file has the scales of the values of maps.

const (
	// ridgeShare is the share of the nodes whose Q may lie beyond the colour bar.
	ridgeShare = 0.004
	// The bar of log Q ends between these, unless all values lie lower.
	// Above the second, Q says more about the step than about the field.
	leastLogQ, mostLogQ = 3, 6
)

// NewSquashingScale returns a scale for log Q, which may carry a sign. Low Q is near the colour of the ground.
func NewSquashingScale(name string, levels []float32, signed, light bool) *Scale {
	whole, missing := extremes(levels)
	top := min(max(greatest(levels, ridgeShare), leastLogQ), mostLogQ, max(-whole.Lo, whole.Hi, 0.5))
	top = math.Ceil(2*top) / 2
	if signed {
		return spanScale(name, r1.Interval{Lo: -top, Hi: top}, whole, missing, divergingPalette(light))
	}
	return spanScale(name, r1.Interval{Hi: top}, whole, missing, glowingPalette(light))
}

// NewTwistScale returns a scale that is centred on 0.
func NewTwistScale(turns []float32, light bool) *Scale {
	const least = 0.1 // a finer scale would show the errors of interpolation in a field that has no twist
	whole, missing := extremes(turns)
	top := max(greatest(turns, outlierShare), least)
	if most := max(-whole.Lo, whole.Hi); most < 1.1*top {
		top = max(most, least)
	}
	return spanScale("twist (turns)", r1.Interval{Lo: -top, Hi: top}, whole, missing, divergingPalette(light))
}

// greatest returns the magnitude that only a share of the values exceed, or 0 if there are none.
func greatest(values []float32, share float64) float64 {
	some := sortedSample(values, func(value float32) float32 { return max(value, -value) })
	if len(some) == 0 {
		return 0
	}
	return float64(some[len(some)-1-int(share*float64(len(some)))])
}

// spanScale returns a linear scale over a span, for values that cover the whole.
func spanScale(name string, span, whole r1.Interval, missing bool, palette *Palette) *Scale {
	s := blankScale(name, palette, missing)
	if !whole.IsEmpty() {
		s.layBar(span, whole, 0, 10)
	}
	return s
}
