package engine

import "context"

// Ahead calls produce for 0 to count-1 on a goroutine of its own, and consume for each on this one, in order.
// Item i is not produced before item i-depth has been consumed, so the two can share a ring of depth buffers.
func Ahead(
	ctx context.Context, count, depth int, produce func(ctx context.Context, i int) error, consume func(i int) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	held, produced := make(chan struct{}, depth), make(chan error, depth+1)
	defer func() {
		cancel()
		for open := true; open; {
			_, open = <-produced
		}
	}()
	go func() {
		defer close(produced)
		var err error
		for i := 0; i < count && err == nil; i++ {
			select {
			case held <- struct{}{}:
				err = produce(ctx, i)
			case <-ctx.Done():
				err = ctx.Err()
			}
			produced <- err
		}
	}()
	for i := range count {
		if err := <-produced; err != nil {
			return err
		}
		if err := consume(i); err != nil {
			return err
		}
		<-held
	}
	return nil
}
