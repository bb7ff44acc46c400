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
		generated := path.generated
		for i, pass := range generated {
			path.generated[i] = func(b *block) {
				before := sum(b)
				pass(b)
				steps.Add(sum(b) - before)
			}
		}
		t.Cleanup(func() { path.generated = generated })
	}
	return &steps
}
