package stream

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"testing"
)

func count(buf []byte, from, to int) []byte {
	for i := from; i < to; i++ {
		buf = append(buf, byte(i%251))
	}
	return buf
}

func TestWriteKeepsTheOrder(t *testing.T) {
	for _, threads := range []int{1, 2, 100} {
		for _, n := range []int{0, 1, 7, 8, 5000} {
			var got bytes.Buffer
			err := Write(t.Context(), &got, threads, n, 7, count)
			if err != nil || !bytes.Equal(got.Bytes(), count(nil, 0, n)) {
				t.Errorf("%d items on %d threads: wrong bytes, error %v", n, threads, err)
			}
		}
	}
}

func TestWriteStopsEarly(t *testing.T) {
	reader, closed := io.Pipe()
	reader.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, c := range []struct {
		w    io.Writer
		each func()
		want error
	}{{closed, func() {}, io.ErrClosedPipe}, {io.Discard, cancel, context.Canceled}} {
		var calls atomic.Int32
		err := Write(ctx, c.w, 4, 1000, 1, func(buf []byte, from, to int) []byte {
			calls.Add(1)
			c.each()
			return count(buf, from, to)
		})
		if !errors.Is(err, c.want) || calls.Load() > 10 {
			t.Errorf("got %v after %d chunks, want %v at once", err, calls.Load(), c.want)
		}
	}
}

func TestSpoolGivesBackWhatItGot(t *testing.T) {
	for _, size := range []int{0, spoolMemory, spoolMemory + 1, bytesPerCall + 5} {
		spool, want := NewSpool(t.TempDir()), count(nil, 0, size)
		_, errFirst := spool.Write(want[:size/9])
		_, errRest := spool.Write(want[size/9:])
		read, errRead := io.ReadAll(spool.Reader())
		var drained bytes.Buffer
		if err := errors.Join(errFirst, errRest, errRead, spool.Drain(t.Context(), &drained)); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(read, want) || !bytes.Equal(drained.Bytes(), want) {
			t.Errorf("%d bytes came back changed", size)
		}
	}
}
