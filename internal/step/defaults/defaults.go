package defaults

import (
	"cmp"

	"github.com/flowtrace/flowtrace/flow"
)

const (
	// StepCells is the size of a step, in cells.
	StepCells = 0.25
	// MapStepCells is that in a map. No one sees its points, and the error of its values is still the grid's.
	MapStepCells = 0.5
	// Tolerance is the error that RK45 allows in one step, in cells.
	Tolerance = 1e-5
	// Steps is the most steps each way.
	Steps = 1000
	// LimitedSteps is that for maps, and for lines which have another limit.
	LimitedSteps = 1_000_000
)

// StepLimit returns the limit that was given, or else the default.
func StepLimit(given int, maxTime, maxLength float64, crossings int) int {
	if maxTime > 0 || maxLength > 0 || crossings > 0 {
		return cmp.Or(given, LimitedSteps)
	}
	return cmp.Or(given, Steps)
}

// StartTime returns the time that was given, or else that of the first snapshot; for backward pathlines, of the last.
func StartTime(given *float64, header flow.Header, pathlines bool, direction flow.Direction) float64 {
	switch {
	case given != nil:
		return *given
	case pathlines && direction == flow.Backward:
		return header.Time(header.Snapshots() - 1)
	}
	return header.Time(0)
}

// CountsTime reports whether t must be a time, even though lines have no limit in it.
func CountsTime(interval float64, density bool) bool { return interval > 0 || density }

// NeedsTrueVelocity reports whether steps must be times, so that nothing can be normalized.
func NeedsTrueVelocity(maxTime float64, pathlines bool) bool { return maxTime > 0 || pathlines }
