package engine

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// Corrupted is an Engine that flips a bit in every result, to show that Checked catches it.
type Corrupted struct {
	Engine
	// Points leaves the ends alone, and damages only recorded points and payloads.
	Points bool
}

// Trace implements Engine.
func (c Corrupted) Trace(ctx context.Context, job *step.Job, batch Batch, ends EndsFunc) error {
	return c.Engine.Trace(ctx, job, batch, func(first int, lines []step.Line, payloads []step.Payload) error {
		for i := 0; i < len(lines) && !c.Points; i++ {
			hostmem.Bytes(lines[i].State.At.Offset[:])[0] ^= 1
		}
		for i := range payloads {
			hostmem.Bytes(payloads[i].Integrals[:])[0] ^= 1
		}
		if batch.Tape != nil && first == 0 {
			corrupt(batch.Tape.Words, batch.Tape.Stride)
		}
		return ends(first, lines, payloads)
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
