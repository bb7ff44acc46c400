package engine

import "math"

const (
	// These bound the seeds of a sample.
	leastChecked, mostChecked = 16, 1024
	// Careful steps are some 30 times slower than a vector path, so this fraction costs a few percent.
	cpuSeedsPerChecked = 1000
	// One thread traces a seed while a GPU traces a third of this many, so the check ends first.
	gpuSeedsPerChecked = 200_000
	// These are the shortest stretches. Beside a GPU's start, a few thousand steps cost nothing.
	leastCPUStretch, leastGPUStretch = 32, 2048
	// A GPU takes about as long for few lines as for one, so it makes only this part of them again.
	gpuStretchShare = 1.0 / 32
)

// Ration picks a sample that costs a few percent of a call, whose lines are expected to take so many steps.
// A line that runs far longer than that is checked only so far. So are all, where few seeds leave less time.
func (c *Checked) Ration(seeds int64, steps float64, onGPU bool) {
	checked, stretch := seeds/cpuSeedsPerChecked, 4*steps
	if onGPU {
		checked = seeds * int64(c.Threads) / gpuSeedsPerChecked
	}
	if checked < leastChecked && onGPU {
		stretch = max(steps*gpuStretchShare, leastGPUStretch)
	} else if checked < leastChecked {
		stretch = max(steps*float64(seeds)/(cpuSeedsPerChecked*leastChecked), leastCPUStretch)
	}
	checked = min(max(checked, leastChecked), mostChecked)
	c.Every, c.Stretch = max((seeds+checked-1)/checked, 1), int32(min(stretch, math.MaxInt32))
}
