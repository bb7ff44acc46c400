package engine

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// Ahead calls produce for 0 to count-1 on a goroutine of its own, and consume for each on this one, in order.
// Item i is not produced before item i-depth has been consumed, so the two can share a ring of depth buffers.
func Ahead(
	ctx context.Context, count, depth int, produce func(ctx context.Context, i int) error, consume func(i int) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	held, produced := make(chan struct{}, depth), make(chan error, depth+1)
	wait := parallel.Go(func() (err error) {
		defer close(produced)
		for i := 0; i < count && err == nil; i++ {
			select {
			case held <- struct{}{}:
				err = produce(ctx, i)
			case <-ctx.Done():
				err = ctx.Err()
			}
			produced <- err
		}
		return err
	})
	defer func() {
		cancel()
		for open := true; open; {
			_, open = <-produced
		}
		_ = wait() // its error has come through the channel
	}()
	for i := range count {
		if err, open := <-produced; err != nil || !open {
			return err
		}
		if err := consume(i); err != nil {
			return err
		}
		<-held
	}
	return nil
}
