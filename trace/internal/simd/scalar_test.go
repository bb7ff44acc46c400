package simd

import (
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/scalar"
)

// byScalarPath returns the work as processors with no vector instructions do it, with the number of its steps,
// and of the common ones among them. That path is tested here, where the random jobs are.
func byScalarPath(job *step.Job, lines []step.Line) (work *Work, all, common int64) {
	work = newWork(job, lines)
	run := scalar.Runner(job)
	for i := range work.Lines {
		line := &work.Lines[i]
		for line.State.Stop == step.Running {
			before := line.Steps
			left := run(line, work.Payload(int32(i)), work.Tape, work.Place(i), 25)
			if common += int64(line.Steps - before); left > 0 {
				job.RunCareful(line, work.Payload(int32(i)), work.Tape, work.Place(i))
			}
		}
		all += int64(line.Steps)
	}
	return work, all, common
}
