package scene

import (
	"math"
	"strings"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
)

// This file has the scales of the values of maps, and of densities.

const (
	// ridgeShare is the share of the nodes whose Q may lie beyond the colour bar.
	ridgeShare = 0.004
	// The bar of log Q ends between these, unless all values lie lower.
	// Above the second, Q says more about the step than about the field.
	leastLogQ, mostLogQ = 3, 6
	// densityRange is the most that the ends of a density's bar are apart, as a factor.
	densityRange = 1e4
)

// NewNodeScale is NewScale for an FTLE or the value of a map, with its unit in a field that has these.
func NewNodeScale(name string, values []float32, stated flow.Units) *Scale {
	unit := map[string]string{mapvalue.Length: stated.Length, mapvalue.Time: stated.Time}[name]
	if name == "ftle" {
		if name = "FTLE"; stated.Time != "" && !strings.Contains(stated.Time, " ") {
			unit = stated.Time + "-1"
		}
	}
	m := measureOf(name, unit)
	if m.Unit == "1/s" && greatest(values, outlierShare) < 1e-3 { // as in an ocean or an atmosphere
		m = Measure{Name: name, Unit: "1/day", Size: 1.0 / day}
	}
	return newScale(m, values, 0, true)
}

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

// NewDensityScale returns a scale for values that are positive, or NaN where no line came. Over more than a power of
// ten it is logarithmic. It reaches the greatest, since the few places where lines gather are the point.
func NewDensityScale(name, unit string, values []float32) *Scale {
	whole, missing := extremes(values)
	m := measureOf(name, unit)
	s := newScale(m, values, 0, true)
	if some := sortedSample(values, func(value float32) float32 { return value }); len(some) > 0 {
		least := max(float64(some[int(outlierShare*float64(len(some)))]), whole.Hi/densityRange)
		if whole.Hi > 10*least {
			s = blankScale(name, ramp(viridis), missing)
			s.measure, s.log = m, true
			s.layBar(r1.Interval{Lo: least, Hi: whole.Hi}, whole, 0, barParts)
		}
	}
	if missing {
		s.LightPalette = new(*s.Palette)
		s.Palette[NoTone], s.LightPalette[NoTone] = rgb(0x1a1f2b), rgb(0xf6f7fa) // it is most of the picture
		s.Keys[len(s.Keys)-1].Label = "no line came"
	}
	return s
}
