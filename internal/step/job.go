package step

import "github.com/flowtrace/flowtrace/flow"

// A Job is all that lines have in common.
type Job struct {
	Features Features

	Axes     [3]Axis
	Geometry Geometry
	Volume   Volume
	Surfaces Surfaces
	Section  Section
	Limits   Limits
	Control  Control

	Staggering Staggering
	Diffusion  Diffusion
	Density    Density

	// Step is what a step of size 1 adds to t. CarriedScales has what a rate of 1 adds to each carried value meanwhile.
	Step          float64
	CarriedScales Carried
	// Window holds the times of the two layers, and Series those of the first and last snapshot.
	// Like every time here, they count from the job's start.
	Window, Series [2]float64

	// Interval and Every thin the points that are kept, by time and by steps.
	Interval float64
	Every    int32
	// Direction is the way in which lines go. With Both, each seed has two, and the backward one comes first.
	Direction flow.Direction
	// Wraps says that points of periodic axes come out within the domain.
	Wraps bool
}

// Halves returns the number of lines that each seed starts.
func (job *Job) Halves() int {
	if job.Direction == flow.Both {
		return 2
	}
	return 1
}
