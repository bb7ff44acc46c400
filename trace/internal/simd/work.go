package simd

import (
	"sync/atomic"

	"github.com/flowtrace/flowtrace/internal/step"
)

// Work is lines that several goroutines trace together.
type Work struct {
	Job   *step.Job
	Lines []step.Line
	// Payloads has one for each line, if the job has any.
	Payloads []step.Payload
	// Order has the numbers of the running lines, which are handed out Chunk at a time.
	Order []int32
	Chunk int
	// Tape takes the points, if the job keeps any. Its first is point First of those that Places count.
	Tape   *step.Tape
	Places []int64
	First  int64
	// Finished counts the lines that have been taken, which is close enough for a progress bar.
	Finished *atomic.Int64

	taken atomic.Int64
}

// Take returns the next chunk of line numbers, which is empty once all are taken.
func (w *Work) Take() []int32 {
	end := int(w.taken.Add(int64(w.Chunk)))
	chunk := w.Order[min(end-w.Chunk, len(w.Order)):min(end, len(w.Order))]
	w.Finished.Add(int64(len(chunk)))
	return chunk
}

// Payload returns that of a line, or nil.
func (w *Work) Payload(number int32) *step.Payload {
	if len(w.Payloads) == 0 {
		return nil
	}
	return &w.Payloads[number]
}

// Place returns where on the tape the seed of a line lies.
func (w *Work) Place(number int) int64 {
	if w.Places == nil {
		return 0
	}
	return w.Places[number] - w.First
}
