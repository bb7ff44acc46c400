package simd

import (
	"sync/atomic"
	"testing"
)

// CountSteps counts the steps that the vector paths take by themselves, until the test ends.
func CountSteps(t testing.TB) *atomic.Int64 {
	var steps atomic.Int64
	sum := func(b *block) (sum int64) {
		for _, taken := range b.line.Steps[:b.lanes] {
			sum += int64(taken)
		}
		return sum
	}
	for _, path := range paths {
		perform := path.perform
		path.perform = func(b *block, s script) {
			before := sum(b)
			perform(b, s)
			steps.Add(sum(b) - before)
		}
		t.Cleanup(func() { path.perform = perform })
	}
	return &steps
}
