package scene

import "github.com/flowtrace/flowtrace/flow"

// A Tally counts the traced ends of lines by their reasons, as the summary of a trace does.
type Tally map[Reason]int64

// Add counts the ends of a batch, whether or not a Sampler would keep them.
func (t Tally) Add(batch *flow.Lines) {
	for _, ends := range batch.Ends {
		t.count([2]Reason{reasonOf(ends[0]), reasonOf(ends[1])})
	}
}

// Tally counts the ends of the lines that were kept.
func (s *Sample) Tally() Tally {
	t := Tally{}
	for _, line := range s.Lines {
		t.count(line.Reasons)
	}
	return t
}

func (t Tally) count(ends [2]Reason) {
	for _, reason := range ends {
		if reason != Reason(flow.NotTraced) {
			t[reason]++
		}
	}
}
