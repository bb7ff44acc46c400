package engine

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// Corrupted is an Engine that flips a bit in every result, to show that Checked catches it.
type Corrupted struct {
	Engine
	// Points leaves the ends alone, and damages only recorded points, payloads and rows.
	Points bool
}

// Trace implements Engine.
func (c Corrupted) Trace(ctx context.Context, job *step.Job, batch Batch, ends EndsFunc) error {
	return c.Engine.Trace(ctx, job, batch, func(piece Piece) error {
		for i := 0; i < len(piece.Lines) && !c.Points; i++ {
			hostmem.Bytes(piece.Lines[i].State.At.Offset[:])[0] ^= 1
		}
		for i := range piece.Payloads {
			hostmem.Bytes(piece.Payloads[i].Integrals[:])[0] ^= 1
		}
		if rows := piece.Wholes.Rows; rows.Words != nil {
			corrupt(rows.Words[rows.Stride-1:], rows.Stride)
		}
		if batch.Tape != nil && piece.First == 0 {
			corrupt(batch.Tape.Words, batch.Tape.Stride)
		}
		return ends(piece)
	})
}

// Record implements Engine.
func (c Corrupted) Record(ctx context.Context, job *step.Job, batch Batch, layout *Layout, deliver PointsFunc) error {
	return c.Engine.Record(ctx, job, batch, layout, func(delivery Delivery, records []uint32) error {
		corrupt(records, layout.Stride)
		return deliver(delivery, records)
	})
}

func corrupt(records []uint32, stride int64) {
	for i := int64(0); i < int64(len(records)); i += stride {
		records[i] ^= 1
	}
}
