package simd

import (
	"math/bits"
	"sync/atomic"
	"testing"
)

// CountSteps counts the steps that the vector paths take by themselves, until the test ends.
func CountSteps(t testing.TB) *atomic.Int64 {
	var steps atomic.Int64
	for _, path := range available() {
		commit := path.commit
		path.commit = func(b *block, moved, judged laneSet) {
			steps.Add(int64(bits.OnesCount64(moved)))
			commit(b, moved, judged)
		}
		t.Cleanup(func() { path.commit = commit })
	}
	return &steps
}
