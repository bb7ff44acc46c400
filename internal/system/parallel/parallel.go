package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Threads returns n, or the number of usable processors when n is not positive.
func Threads(n int) int {
	if n > 0 {
		return n
	}
	return runtime.GOMAXPROCS(0)
}

// For calls body for consecutive ranges of at most chunk indices that together cover [0, n).
// Each of the threads takes the next range as it becomes free, like OpenMP's dynamic schedule.
// The first error, or the end of ctx, keeps further ranges from starting.
func For(ctx context.Context, threads, n, chunk int, body func(from, to int) error) error {
	chunk = max(chunk, 1)
	var next atomic.Int64
	return Workers(ctx, min(Threads(threads), (n+chunk-1)/chunk), func(ctx context.Context) error {
		for {
			from := int(next.Add(int64(chunk))) - chunk
			if from >= n {
				return nil
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := body(from, min(from+chunk, n)); err != nil {
				return err
			}
		}
	})
}

// Each is For, for work that cannot fail and is too short to be worth cancelling.
func Each(threads, n, chunk int, body func(from, to int)) {
	_ = For(context.Background(), threads, n, chunk, func(from, to int) error {
		body(from, to)
		return nil
	})
}

// Workers runs count copies of work and returns the first error, which also cancels the others.
func Workers(ctx context.Context, count int, work func(context.Context) error) error {
	if count <= 1 {
		return work(ctx)
	}
	group, ctx := NewGroup(ctx)
	for range count {
		group.Go(func() error { return work(ctx) })
	}
	return group.Wait()
}

// Go starts work on a goroutine, and returns a function that waits for its error, as often as it is called.
func Go(work func() error) (wait func() error) {
	group, _ := NewGroup(context.Background())
	group.Go(work)
	return sync.OnceValue(group.Wait)
}
