package engine

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/step"
)

// A Batch is lines to trace: those that Seeds start, or else Lines, which resume. An engine changes neither.
type Batch struct {
	Seeds *step.Seeds
	Lines []step.Line
	// Payloads has those of Lines, if the job has any.
	Payloads []step.Payload
	// Numbers has, for Lines, the number of each among the lines that Origin started.
	Numbers []int32
	Origin  *step.Seeds
	// Tape takes the points of a job that Keeps them while it is first traced.
	// Places is as in a Layout, with room for each line's most points.
	Tape   *step.Tape
	Places []int64
	// Row, if set, says that the caller needs only so much of the lines of Seeds, which go both ways.
	Row *step.Row
}

// Len returns the number of lines.
func (b Batch) Len(job *step.Job) int {
	if b.Seeds != nil {
		return int(b.Seeds.Count) * job.Halves()
	}
	return len(b.Lines)
}

// Line returns line i as it is before tracing.
func (b Batch) Line(job *step.Job, i int) step.Line {
	if b.Seeds != nil {
		return job.Start(b.Seeds, i)
	}
	return b.Lines[i]
}

// Payload returns that of line i, as it is before tracing.
func (b Batch) Payload(i int) step.Payload {
	if len(b.Payloads) == 0 {
		return step.Payload{}
	}
	return b.Payloads[i]
}

// A Delivery is the lines from From up to To, whose points are those from First up to End.
type Delivery struct {
	From, To   int
	First, End int64
}

// Points returns the number of points.
func (d Delivery) Points() int64 { return d.End - d.First }

// A Layout says where every point of a batch goes.
type Layout struct {
	// Places has the place of each line's seed, as step.Job.Keep takes it, counted over the whole batch.
	Places []int64
	// Slots has the slot in which each line ends, by which an engine verifies its count of points.
	Slots []int32
	// Deliveries cut the batch into the pieces that are delivered.
	Deliveries []Delivery
	// Stride is that of the tape.
	Stride int64
}

// An EndsFunc takes a piece of a batch's lines.
type EndsFunc func(Piece) error

// A PointsFunc takes the records of a delivery.
type PointsFunc func(delivery Delivery, records []uint32) error

// An Engine traces. It serves one call at a time.
type Engine interface {
	// Trace runs each line until it ends or waits, and passes all lines to ends, in order and in pieces
	// that keep the halves of a seed together. A piece is valid until ends returns.
	Trace(ctx context.Context, job *step.Job, batch Batch, ends EndsFunc) error
	// Record traces the batch again for a job that Keeps, and passes each delivery's points to deliver, in order.
	// They are valid until deliver returns; later deliveries are being made meanwhile.
	Record(ctx context.Context, job *step.Job, batch Batch, layout *Layout, deliver PointsFunc) error
	// Close frees the engine's buffers.
	Close()
}
