package step

import "math"

// This file has the values that are integrated along with a line's position, by the same stages.
// A new one needs a number, a feature in the same order, a rate and a scale.

// The numbers of the carried values.
const (
	// Length is the way that a line has come. It is never negative.
	Length = iota
	// Time is the travel time, where t is a length. A pathline's t is a time, so it keeps its release here instead.
	Time
	carriedValues
)

// The features that turn them on.
const (
	CarriesLength Features = firstCarriedFeature << iota
	CarriesTime

	// ratesNeedSpeed are those whose rates need Sample.Speed.
	ratesNeedSpeed = CarriesTime
)

// Carried has one sum for each carried value.
type Carried [carriedValues]float64

// Rates has what a step adds to each, before the job's CarriedScales.
type Rates [carriedValues]float32

// maxSlowness keeps sums of the rate of Time finite.
const maxSlowness = 0x1p125

func (job *Job) rates(sample *Sample) Rates {
	var rates Rates
	if job.Uses(CarriesLength) {
		rates[Length] = sample.Norm
	}
	if job.Uses(CarriesTime) && sample.Speed != 0 {
		rates[Time] = lesser(maxSlowness, sample.Norm/sample.Speed)
	}
	return rates
}

// ScaleCarried sets the job's CarriedScales from its Step. lengthUnit is the grid's, and timed says that t is a time.
func (job *Job) ScaleCarried(lengthUnit float64, timed bool) {
	job.CarriedScales = Carried{Length: job.Step, Time: job.Step * lengthUnit}
	if timed {
		job.CarriedScales[Length] = job.Step / lengthUnit
	}
}

func (job *Job) carries(i int) bool { return job.Uses(firstCarriedFeature << i) }

// carriedAfter returns a carried value at the end of a trial.
func (job *Job) carriedAfter(line *Line, trial *Trial, i int) float64 {
	gain := trial.Gains[i]
	if i == Length {
		gain = abs32(gain)
	}
	return line.State.Carried[i] + float64(float64(gain)*job.CarriedScales[i])
}

// finiteGains reports whether nothing that a trial carries has overflowed.
func (job *Job) finiteGains(trial *Trial) bool {
	all := job.finiteChange(&trial.Change)
	for i := range carriedValues {
		if job.carries(i) {
			all = both(all, abs32(trial.Gains[i]) <= math.MaxFloat32)
		}
	}
	return all
}

// Release returns the t at which a line began.
func (job *Job) Release(state *State) float64 {
	if job.Uses(Unsteady) {
		return state.Carried[Time]
	}
	return 0
}

// TravelTime returns the time since the seed at a state with this t. It is never negative.
func (job *Job) TravelTime(state *State, t float64) float64 {
	if !job.Uses(CarriesTime) {
		return abs64(t - job.Release(state))
	}
	if time := abs64(state.Carried[Time]); !(time >= maxSlowness/8*job.CarriedScales[Time]) {
		return time
	}
	return float64(fromBits(nanBits)) // a step was slower than float32 can say, so the sum is too short
}
