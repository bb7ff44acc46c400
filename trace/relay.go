package trace

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A handFunc passes a batch of lines to the caller. It returns once the caller is done with the batch before,
// or if the batch is borrowed, with this one.
type handFunc func(lines *flow.Lines, borrowed bool) error

// relay runs produce on a goroutine of its own, and each on this one, so that tracing goes on while the caller works.
func relay(ctx context.Context, produce func(context.Context, handFunc) error, each func(*flow.Lines) error) error {
	ctx, cancel := context.WithCancel(ctx)
	batches := make(chan *flow.Lines)
	wait := parallel.Go(func() error {
		defer close(batches)
		return produce(ctx, func(lines *flow.Lines, borrowed bool) error {
			if batches <- lines; borrowed {
				batches <- nil
			}
			return ctx.Err()
		})
	})
	defer func() {
		cancel()
		for open := true; open; {
			_, open = <-batches
		}
	}()
	for lines := range batches {
		if err := ctx.Err(); err != nil {
			return err
		}
		if lines == nil {
			continue
		}
		if err := each(lines); err != nil {
			return err
		}
	}
	return wait()
}
