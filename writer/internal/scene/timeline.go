package scene

import (
	"math"
	"slices"
	"strings"

	"github.com/golang/geo/r1"
)

// timelineParts is the most parts into which a Timeline's moments cut it.
const timelineParts = 1000

// A Timeline is the span of the field's time that pathlines cover.
type Timeline struct {
	// Moments are its ends and round times between them, which lie from 0 to 1.
	Moments []Tick

	times []float32
	span  r1.Interval
}

// Timeline returns nil, unless the sample holds pathlines, their t, and more than one time.
func (s *Sample) Timeline() *Timeline {
	t := s.channel("t")
	if !s.Schema.Pathlines || t == nil {
		return nil
	}
	span, _ := extremes(t.values)
	if !(span.Length() > 0) {
		return nil
	}
	line := &Timeline{times: t.values, span: span}
	first, last := t.base+span.Lo, t.base+span.Hi
	step, zero, spell := clockFace(timeMeasure(s.Schema), first, span.Length())
	line.Moments = []Tick{{0, spell(first)}}
	// A round time that only rounding tells from an end is left to that end.
	for n := range timelineParts + 1 {
		at := zero + (math.Ceil((first-zero)/step+0.01)+float64(n))*step
		if at < last-0.01*step {
			line.Moments = append(line.Moments, Tick{(at - first) / span.Length(), spell(at)})
		}
	}
	line.Moments = append(line.Moments, Tick{1, spell(last)})
	return line
}

// At returns the time of a point, from 0 to 1.
func (t *Timeline) At(point int) float64 {
	return (float64(t.times[point]) - t.span.Lo) / t.span.Length()
}

// clockFace returns the step between the moments of a span of time, a time from which to count such steps,
// and how to spell them all alike.
func clockFace(m Measure, first, length float64) (step, zero float64, spell func(float64) string) {
	least := length / timelineParts * (1 - 1e-6) // float32 may have lengthened a round span
	if m.dates == nil || length < 10 {
		m = m.over(length)
		round := roundUp(least / m.Size)
		return round * m.Size, 0, func(t float64) string {
			value := math.Round(t/m.Size/round*1e3)*round/1e3 + 0 // adding 0 turns −0 into 0
			return strings.TrimSpace("t = " + decimal(value, round) + " " + m.Unit)
		}
	}
	step = day * roundUp(least/day)
	if i := slices.IndexFunc(dateSteps, func(step int) bool { return float64(step) >= least }); i >= 0 {
		step = float64(dateSteps[i])
	}
	_, sinceMidnight := m.dates.split(first)
	return step, first - float64(sinceMidnight), func(t float64) string {
		date, seconds := m.dates.split(t)
		if step < 60 && seconds%60 == 0 {
			return date + " " + timeOfDay(seconds) + ":00"
		}
		return date + " " + timeOfDay(seconds)
	}
}
