package parallel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachVisitsEveryIndexOnce(t *testing.T) {
	for _, threads := range []int{0, 1, 7} {
		for _, n := range []int{0, 1, 64, 1001} {
			for _, chunk := range []int{-1, 0, 1, 64, math.MaxInt} {
				visits := make([]atomic.Int32, n)
				Each(threads, n, chunk, func(from, to int) {
					if from >= to || to-from > max(chunk, 1) {
						t.Errorf("the range %d:%d for chunks of %d", from, to, chunk)
						return
					}
					for i := from; i < to; i++ {
						visits[i].Add(1)
					}
				})
				for i := range visits {
					if got := visits[i].Load(); got != 1 {
						t.Fatalf("%d threads, chunks of %d: index %d of %d had %d visits", threads, chunk, i, n, got)
					}
				}
			}
		}
	}
}

func TestForRunsItsThreadsAtOnce(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(4)
	err := For(t.Context(), 4, 4, 1, func(int, int) error {
		arrived.Done()
		arrived.Wait()
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestForEndsAtAnErrorOrWhenCancelled(t *testing.T) {
	const endless = math.MaxInt / 2
	broken := errors.New("broken")
	for _, threads := range []int{1, 4} {
		err := For(t.Context(), threads, endless, 1, func(from, _ int) error { return map[int]error{10: broken}[from] })
		if !errors.Is(err, broken) {
			t.Errorf("%d threads: got %v, want the body's error", threads, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		err = For(ctx, threads, endless, 1, func(int, int) error {
			cancel()
			return nil
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%d threads: got %v after cancelling", threads, err)
		}
	}
}

func TestWorkersReturnTheFirstErrorAndWaitForTheRest(t *testing.T) {
	broken := errors.New("broken")
	var started, ended atomic.Int32
	err := Workers(t.Context(), 5, func(ctx context.Context) error {
		defer ended.Add(1)
		if started.Add(1) == 5 {
			return broken
		}
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, broken) || ended.Load() != 5 {
		t.Errorf("got %v after %d workers had ended", err, ended.Load())
	}
}

func TestThreads(t *testing.T) {
	if Threads(3) != 3 || Threads(0) != runtime.GOMAXPROCS(0) || Threads(-1) != Threads(0) {
		t.Errorf("got %d, %d and %d", Threads(3), Threads(0), Threads(-1))
	}
}

func TestAPanicReachesTheGoroutineThatWaits(t *testing.T) {
	for name, wait := range map[string]func(){
		"Each": func() { Each(4, 4, 1, func(int, int) { panic("lost") }) },
		"Go":   func() { _ = Go(func() error { panic("lost") })() },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if cause := recover(); !strings.HasPrefix(fmt.Sprint(cause), "lost") {
					t.Errorf("recovered %v", cause)
				}
			}()
			wait()
		})
	}
}
