package stream

import (
	"context"
	"io"
	"sync"

	"github.com/flowtrace/flowtrace/internal/parallel"
)

// maxThreads bounds the buffers in use. This many threads format text faster than one can write it.
const maxThreads = 32

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Write sends items 0 to n-1 to w, in order. Several threads each call fill to append a range of at most
// chunk items to an empty buffer, while the caller's goroutine writes. No call of fill outlasts Write.
func Write(ctx context.Context, w io.Writer, threads, n, chunk int, fill func(buf []byte, from, to int) []byte) error {
	chunks := (n + chunk - 1) / chunk
	threads = min(parallel.Threads(threads), maxThreads, chunks)
	var running []chan *[]byte
	defer func() {
		for _, result := range running {
			buffers.Put(<-result)
		}
	}()
	for next := 0; next < n || len(running) > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		for ; next < n && len(running) < 2*threads-1; next += chunk {
			result, from := make(chan *[]byte, 1), next
			running = append(running, result)
			work := func() {
				buf := buffers.Get().(*[]byte)
				*buf = fill((*buf)[:0], from, min(from+chunk, n))
				result <- buf
			}
			if threads == 1 {
				work()
			} else {
				go work()
			}
		}
		buf := <-running[0]
		running = running[1:]
		_, err := w.Write(*buf)
		buffers.Put(buf)
		if err != nil {
			return err
		}
	}
	return nil
}
