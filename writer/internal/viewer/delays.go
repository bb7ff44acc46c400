package viewer

import (
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

const (
	delaySteps   = 1 << 13 // to a second
	longestDelay = 60      // seconds
	briskPace    = 0.2     // scene units a second, which a tenth of the particles exceed
)

// delays returns how long a particle on the page takes from a point to the next, in delaySteps.
func delays(sample *scene.Sample) func(point int) int64 {
	travelTime := travelTimes(sample)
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
func travelTimes(sample *scene.Sample) func(point int) float64 {
	clock, speeds := sample.Values("time"), []float32(nil)
	if clock == nil {
		clock = sample.Values("t")
		if sample.Schema.Normalization != flow.NormalizeOff {
			speeds = sample.Values("speed") // t is a length
		}
	}
	return func(point int) float64 {
		change := math.Abs(float64(clock[point+1] - clock[point]))
		if speeds != nil {
			return 2 * change / math.Abs(float64(speeds[point]+speeds[point+1]))
		}
		return change
	}
}
