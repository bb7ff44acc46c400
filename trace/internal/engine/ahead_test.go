package engine_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/flowtrace/flowtrace/trace/internal/engine"
)

func TestAheadSharesARingOfBuffers(t *testing.T) {
	for _, depth := range []int{1, 2, 5} {
		ring, consumed := make([]atomic.Int64, depth), 0
		err := engine.Ahead(t.Context(), 200, depth, func(_ context.Context, i int) error {
			if !ring[i%depth].CompareAndSwap(0, int64(i+1)) {
				t.Errorf("item %d is produced into a buffer that is in use", i)
			}
			return nil
		}, func(i int) error {
			if consumed++; ring[i%depth].Swap(0) != int64(consumed) {
				t.Errorf("item %d is consumed out of turn", i)
			}
			return nil
		})
		if err != nil || consumed != 200 {
			t.Errorf("%d items were consumed; %v", consumed, err)
		}
	}
}

func TestAheadDeliversWhatCameBeforeAFailure(t *testing.T) {
	failure := errors.New("no more")
	var consumed []int
	produce := func(_ context.Context, i int) error { return map[int]error{3: failure}[i] }
	err := engine.Ahead(t.Context(), 9, 2, produce, func(i int) error {
		consumed = append(consumed, i)
		return nil
	})
	if !errors.Is(err, failure) || !slices.Equal(consumed, []int{0, 1, 2}) {
		t.Errorf("the items %v were consumed; %v", consumed, err)
	}
}

func TestAheadStopsTheProducerAndWaitsForIt(t *testing.T) {
	failure, begun, ended := errors.New("no more"), make(chan struct{}), false
	err := engine.Ahead(t.Context(), 9, 2, func(ctx context.Context, i int) error {
		if i == 1 {
			close(begun)
			<-ctx.Done()
			ended = true
		}
		return ctx.Err()
	}, func(int) error {
		<-begun
		return failure
	})
	if !errors.Is(err, failure) || !ended {
		t.Errorf("ended is %v; %v", ended, err)
	}
}
