package textblock

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// Map parses the remaining blocks of r in parallel, and returns the results in the order of the text.
// Of several errors it returns the first in that order. The text of a block is valid only during its call.
func Map[T any](ctx context.Context, r *Reader, parse func(Block) (T, error)) ([]T, error) {
	type outcome struct {
		value T
		err   error
	}
	var (
		lock     sync.Mutex
		outcomes []*outcome
		stopped  bool
	)
	// take hands out the next block, with the place for its outcome, which is nil when there is no more to do.
	take := func(buffer []byte, failed bool) (Block, *outcome) {
		lock.Lock()
		defer lock.Unlock()
		if stopped = stopped || failed; stopped {
			return Block{}, nil
		}
		block, err := r.Next(buffer)
		if stopped = err != nil; !errors.Is(err, io.EOF) {
			outcomes = append(outcomes, &outcome{err: err})
		}
		if stopped {
			return Block{}, nil
		}
		return block, outcomes[len(outcomes)-1]
	}
	err := parallel.Workers(ctx, parallel.Threads(0), func(ctx context.Context) error {
		for block, result := take(nil, false); result != nil; block, result = take(block.Text, result.err != nil) {
			if err := ctx.Err(); err != nil {
				return err
			}
			result.value, result.err = parse(block)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	values := make([]T, len(outcomes))
	for i, result := range outcomes {
		if result.err != nil {
			return nil, result.err
		}
		values[i] = result.value
	}
	return values, nil
}

// Join returns the slices that column picks from each part as one, and takes them out of the parts,
// so that their memory can be used again. It returns nil if all are empty.
func Join[P, T any](parts []P, column func(P) *[]T) ([]T, error) {
	starts := make([]int, len(parts)+1)
	for i, part := range parts {
		starts[i+1] = starts[i] + len(*column(part))
	}
	if starts[len(parts)] == 0 {
		return nil, nil
	}
	joined, err := hostmem.Make[T](int64(starts[len(parts)]))
	if err != nil {
		return nil, err
	}
	parallel.Each(0, len(parts), 1, func(i, _ int) {
		copy(joined[starts[i]:], *column(parts[i]))
		*column(parts[i]) = nil
	})
	return joined, nil
}

// Clip returns the start of text, short enough to quote in a message.
func Clip(text []byte) string {
	const limit = 40
	if len(text) > limit {
		return string(text[:limit]) + "..."
	}
	return string(text)
}
