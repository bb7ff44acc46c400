package simd

import (
	"fmt"
	"testing"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/scalar"
)

// The path for processors with no vector instructions is tested here, where the random jobs are.
func TestTheScalarPathGivesTheBitsOfCarefulSteps(t *testing.T) {
	var all, common int32
	for seed := range *jobs {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			job, lines := randomJob(t, seed)
			want, got, run := carefully(job, lines), newWork(job, lines), scalar.Runner(job)
			for i := range got.Lines {
				line := &got.Lines[i]
				for line.State.Stop == step.Running {
					before := line.Steps
					left := run(line, got.Payload(int32(i)), got.Tape, got.Place(i), 25)
					if common += line.Steps - before; left > 0 {
						job.RunCareful(line, got.Payload(int32(i)), got.Tape, got.Place(i))
					}
				}
				all += line.Steps
			}
			sameWork(t, fmt.Sprintf("features %#x:", job.Features), got, want)
		})
	}
	if common < all/2 {
		t.Errorf("only %d of %d steps were common ones", common, all)
	}
}
