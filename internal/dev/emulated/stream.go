package emulated

import (
	"fmt"
	"slices"
	"time"

	"github.com/flowtrace/flowtrace/internal/cuda"
)

// A stream puts all work off until Wait, so that a missing Wait shows.
type stream struct {
	gpu     *GPU
	pending []func() error
	err     error
	started time.Time
	timed   time.Duration
}

// NewStream implements cuda.Device.
func (g *GPU) NewStream() (cuda.Stream, error) {
	g.objects.Add(1)
	return &stream{gpu: g}, nil
}

func (s *stream) queue(operation string, do func() error) {
	s.pending = append(s.pending, func() error { return s.gpu.attempt(operation, do) })
}

func (s *stream) queueOn(operation string, pointer cuda.Pointer, size int, do func(memory []byte)) {
	if size == 0 {
		return
	}
	s.queue(operation, func() error {
		memory, err := s.gpu.span(pointer, size)
		do(memory)
		return err
	})
}

func (s *stream) Up(dst cuda.Pointer, src []byte) {
	s.queueOn("up", dst, len(src), func(memory []byte) { copy(memory, src) })
}

func (s *stream) Down(dst []byte, src cuda.Pointer) {
	s.queueOn("down", src, len(dst), func(memory []byte) { copy(dst, memory) })
}

func (s *stream) Zero(dst cuda.Pointer, bytes int64) {
	s.queueOn("zero", dst, int(bytes), func(memory []byte) { clear(memory) })
}

func (s *stream) Launch(_ cuda.Module, kernel string, threads int, words []uint64) {
	words = slices.Clone(words)
	s.queue(kernel, func() error {
		blocks := max((threads+cuda.BlockThreads-1)/cuda.BlockThreads, 1)
		if taken := s.gpu.launch(kernel, uint32(blocks), cuda.BlockThreads, &words[0]); taken != int64(len(words)) {
			return fmt.Errorf("the kernel %s takes %d words, and got %d", kernel, taken, len(words))
		}
		return nil
	})
}

// Follow has the other stream do its work at once.
func (s *stream) Follow(other cuda.Stream) {
	err := other.Wait()
	s.pending = append(s.pending, func() error { return err })
}

func (s *stream) StartTimer() {
	s.pending = append(s.pending, func() error { s.started = time.Now(); return nil })
}

func (s *stream) StopTimer() {
	s.pending = append(s.pending, func() error { s.timed += time.Since(s.started); return nil })
}

func (s *stream) Timed() (sum time.Duration) {
	sum, s.timed = s.timed, 0
	return sum
}

func (s *stream) Wait() error {
	for i := 0; i < len(s.pending) && s.err == nil; i++ {
		s.err = s.pending[i]()
	}
	s.pending = nil
	return s.err
}

func (s *stream) Close() {
	_ = s.Wait() // as the real one does
	s.gpu.objects.Add(-1)
}
