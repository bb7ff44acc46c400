package engine

import "math"

const (
	// A sample has at most so many seeds. On a GPU it has at least those few.
	mostChecked, leastOnGPU = 1024, 16
	// Careful steps are some 30 times slower than a vector path, so this fraction costs a few percent.
	cpuSeedsPerChecked = 1000
	// One thread traces a seed while a GPU traces a third of this many, so the check ends first.
	gpuSeedsPerChecked = 200_000
	// firstStretch takes a millisecond or two, and lets most lines be checked to their ends. That is little beside
	// loading a field, but more than a small call takes once it is loaded.
	firstStretch, laterStretch = 2048, 16
	// A GPU takes about as long for few lines as for one, so it makes only this part of them again.
	gpuStretchShare = 1.0 / 32
)

// Ration picks a sample that costs a few percent of a call, whose lines are expected to take so many steps.
// A line that runs far longer than that is checked only so far. So are all, where few seeds leave less time.
// first says that the call is its tracer's first.
func (c *Checked) Ration(seeds int64, steps float64, onGPU, first bool) {
	checked, stretch, leastStretch := seeds/cpuSeedsPerChecked, max(4*steps, firstStretch), float64(firstStretch)
	if !first && !onGPU {
		leastStretch = laterStretch
	}
	if onGPU {
		if checked = seeds * int64(c.Threads) / gpuSeedsPerChecked; checked < leastOnGPU {
			checked, stretch = leastOnGPU, steps*gpuStretchShare
		}
	} else if checked == 0 {
		checked, stretch = 1, steps*float64(seeds)/cpuSeedsPerChecked
	}
	checked = min(checked, mostChecked)
	c.Every, c.Stretch = max((seeds+checked-1)/checked, 1), int32(min(max(stretch, leastStretch), math.MaxInt32))
}
