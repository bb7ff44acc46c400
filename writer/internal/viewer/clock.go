package viewer

import (
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

const (
	timeSteps    = 1 << 24 // to the whole span of pathlines
	delaySteps   = 1 << 13 // to a second
	longestDelay = 60      // seconds
	briskPace    = 0.2     // scene units a second, which a tenth of the particles exceed
)

// addClock adds when a particle passes each point. Pathlines have the field's time. Other lines have none in common,
// so their clock counts the seconds of play, as if one particle ran through them all.
func (c *content) addClock(out *columns, sample *scene.Sample, order []int32) {
	if timeline := sample.Timeline(); timeline != nil {
		c.Moments, c.ClockSteps = timeline.Moments, timeSteps
		out.add(len(order), 2, func(i int) int64 { return int64(timeline.At(int(order[i]))*timeSteps + 0.5) })
		return
	}
	travelTime, isTrue := travelTimes(sample)
	c.ClockSteps, c.Motion = delaySteps, "Particles show the direction only: the lines carry no speed."
	if isTrue {
		c.Motion = "Particles move in proportion to the speed, in a field held still."
	}
	delay, now := delays(sample, travelTime), int64(0)
	out.add(len(order), 2, func(i int) int64 {
		if i > 0 {
			now += delay(int(order[i-1]))
		}
		return now
	})
}

// delays returns how long a particle on the page takes from a point to the next, in delaySteps.
func delays(sample *scene.Sample, travelTime func(int) float64) func(point int) int64 {
	var paces []float64
	for i := 0; i < len(sample.Points); i += 1 + len(sample.Points)/10_000 {
		if sample.Joined[i] {
			if pace := sample.Span(i) / travelTime(i); pace > 0 && !math.IsInf(pace, 0) {
				paces = append(paces, pace)
			}
		}
	}
	slowing := 1.0
	if slices.Sort(paces); len(paces) > 0 {
		slowing = paces[len(paces)*9/10] / briskPace
	}
	return func(point int) int64 {
		if !sample.Joined[point] {
			return 0
		}
		seconds := travelTime(point) * slowing
		if math.IsNaN(seconds) {
			seconds = sample.Span(point) / briskPace
		}
		return int64(min(seconds, longestDelay)*delaySteps + 0.5)
	}
}

// travelTimes returns the true time from a point to the next, or the change in t where the lines do not tell it.
func travelTimes(sample *scene.Sample) (travelTime func(point int) float64, isTrue bool) {
	clock, speeds := sample.Values("time"), []float32(nil)
	isTrue = true
	if clock == nil {
		clock = sample.Values("t")
		if sample.Schema.Normalization != flow.NormalizeOff {
			speeds = sample.Values("speed") // t is a length
			isTrue = speeds != nil
		}
	}
	return func(point int) float64 {
		change := math.Abs(float64(clock[point+1] - clock[point]))
		if speeds != nil {
			return 2 * change / math.Abs(float64(speeds[point]+speeds[point+1]))
		}
		return change
	}, isTrue
}
