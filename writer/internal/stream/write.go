package stream

import (
	"context"
	"io"
	"math/bits"
	"os"
	"slices"
	"sync"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// maxThreads bounds the buffers in use. This many threads format text faster than one can write it.
const maxThreads = 32

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Write sends items 0 to n-1 to w, in order. Several threads each call fill to append a range of at most
// chunk items to an empty buffer, while the caller's goroutine writes. No call of fill outlasts Write.
func Write(ctx context.Context, w io.Writer, threads, n, chunk int, fill func(buf []byte, from, to int) []byte) error {
	chunks := (n + chunk - 1) / chunk
	threads = min(parallel.Threads(threads), maxThreads, chunks)
	ahead := threads + min(threads-1, 1) // one more, to have work while a chunk is written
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
		for ; next < n && len(running) < ahead; next += chunk {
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

// A Target is a new file whose header can be filled in once the sizes are known.
type Target interface {
	io.Writer
	io.WriterAt
}

// Reserve takes the room for the first bytes of a target, if it is a file that can.
func Reserve(target Target, bytes int64) error {
	if file, ok := target.(interface{ Reserve(bytes int64) error }); ok {
		return file.Reserve(bytes)
	}
	return nil
}

// bytesPerCall is the most that one system call moves, so that the end of a context is noticed on a slow disk too.
const bytesPerCall = 8 << 20

// WriteBytes writes data to w, piece by piece, until ctx ends.
func WriteBytes(ctx context.Context, w io.Writer, data []byte) error {
	for piece := range slices.Chunk(data, bytesPerCall) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

// Copy writes the first size bytes of file to w, until ctx ends. From file to file, the kernel does the copying.
func Copy(ctx context.Context, w io.Writer, file *os.File, size int64) error {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	for ; size > 0; size -= bytesPerCall {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := io.CopyN(w, file, min(size, bytesPerCall)); err != nil {
			return err
		}
	}
	return nil
}

// Extend lengthens buf by n values of type T, and returns them too, to be filled in.
func Extend[T any](buf []byte, n int) ([]byte, []T) {
	var value T
	start, size := len(buf), n*int(unsafe.Sizeof(value))
	buf = slices.Grow(buf, max(size, 8))[:start+size] // a smaller allocation might not be aligned
	return buf, hostmem.View[T](buf[start:])
}

// Swap appends src to buf, with the bytes of each value reversed. A value has 4 or 8 bytes.
// To swap in place, pass src[:0] as buf.
func Swap(buf, src []byte, size int) []byte {
	if size == 8 {
		buf, dst := Extend[uint64](buf, len(src)/8)
		for i, value := range hostmem.View[uint64](src)[:len(dst)] {
			dst[i] = bits.ReverseBytes64(value)
		}
		return buf
	}
	buf, dst := Extend[uint32](buf, len(src)/4)
	for i, value := range hostmem.View[uint32](src)[:len(dst)] {
		dst[i] = bits.ReverseBytes32(value)
	}
	return buf
}
