package mesh

import (
	"cmp"
	"math"

	"github.com/golang/geo/r1"
)

// mostPeriods is the length of the longest thing that has images. One that is longer stands for an endless one.
const mostPeriods = 16

// A repetition says how a coordinate repeats. The zero value does not.
type repetition struct {
	// period is that of the field, and turn the change that names the same point again. Either may be 0.
	period, turn float64
}

// step returns the distance between images, or 0.
func (a repetition) step() float64 { return cmp.Or(a.period, a.turn) }

// repeats reports whether a thing that covers span has images.
func (a repetition) repeats(span r1.Interval) bool {
	return a.step() > 0 && span.Length() <= mostPeriods*a.step()
}

// shifts returns, in ascending order, what to add to a thing that covers span to get each image that meets window.
// A thing that has no images stays where it is, even outside the window.
func (a repetition) shifts(span, window r1.Interval) (shifts []float64) {
	if !a.repeats(span) {
		return []float64{0}
	}
	// Like a seed, it first goes by whole turns to the domain, whose period may be a sector's.
	var turns float64
	if a.turn > 0 {
		turns = float64(a.turn * math.Round((float64(window.Center())-float64(span.Center()))/a.turn))
	}
	first := math.Ceil((window.Lo - span.Hi - turns) / a.step())
	last := math.Floor((window.Hi - span.Lo - turns) / a.step())
	if !(math.Abs(first) < 1<<40) { // so far away, rounding has left nothing of its shape
		return nil
	}
	for image := first; image <= last; image++ {
		shifts = append(shifts, turns+float64(image*a.step()))
	}
	return shifts
}
