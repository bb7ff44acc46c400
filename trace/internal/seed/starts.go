package seed

import (
	"slices"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/trace/internal/plan"
)

// Starts returns when the lines of the whole job begin, and the most steps that any may take.
// It is the same in every shard.
func (s *Set) Starts() plan.Starts {
	starts := plan.Starts{Times: r1.EmptyInterval()}
	for _, made := range s.recipes {
		first, last, steps := s.plan.Start, s.plan.Start, s.plan.Job.Limits.Steps
		if list := made.list; list != nil && list.Release != nil && s.released {
			first, _ = s.plan.WithinSeries(slices.Min(list.Release))
			last, _ = s.plan.WithinSeries(slices.Max(list.Release))
		}
		if list := made.list; list != nil && list.Steps != nil {
			steps = slices.Max(list.Steps)
		}
		starts.Times, starts.Steps = starts.Times.AddPoint(first).AddPoint(last), max(starts.Steps, steps)
	}
	return starts
}
