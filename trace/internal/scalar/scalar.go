// Package scalar is the fast path of the main jobs on processors that have no vector path.
//
// Go keeps arrays in memory and plain numbers in registers, so [step.Job.CommonStep] runs several times as fast once
// it is generated again without them. Only the sampler is written by hand.
package scalar

import "github.com/flowtrace/flowtrace/internal/step"

// A Run is [step.Job.RunCommon].
type Run func(line *step.Line, payload *step.Payload, tape *step.Tape, place int64, tries int32) int32

// Runner returns the job's RunCommon, or a faster function that gives the same bits, for one goroutine.
func Runner(job *step.Job) Run {
	if job.Uses(^(step.UnitNodes | step.UnitSamples | step.Projected | step.Keeps)) {
		return job.RunCommon
	}
	try := commonStep
	if job.Uses(step.UnitSamples) {
		try = commonStepOfUnitSamples
	} else if job.Uses(step.UnitNodes) {
		try = commonStepOfUnitNodes
	}
	s := new(sampler)
	return func(line *step.Line, _ *step.Payload, tape *step.Tape, place int64, tries int32) int32 {
		*s = newSampler(job)
		for ; tries > 0; tries-- {
			if !try(job, line, s) {
				break
			}
			if job.Uses(step.Keeps) {
				job.KeepIfDue(line, tape, place)
			}
		}
		return tries
	}
}

func pick[T any](truth bool, yes, no T) T {
	if truth {
		return yes
	}
	return no
}
