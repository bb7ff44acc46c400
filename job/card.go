package job

import (
	"context"
	"errors"

	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/internal/held"
	"github.com/flowtrace/flowtrace/trace"
)

// holdVectors settles where the jobs on a dataset take its vectors from: a copy, if they are to be captured,
// on the GPU if that has them.
func (f *Field) holdVectors(ctx context.Context, capture bool) (err error) {
	if onCard := card.FieldOf(ctx, f.volume); onCard != nil && f.spec.Backend != "cpu" {
		if capture {
			err = onCard.Capture(ctx)
		}
		if !errors.Is(err, card.ErrNeedsHost) {
			f.source, f.onCard = onCard, onCard
			return err
		}
	}
	if capture {
		f.source, err = held.Load(ctx, f.volume)
	}
	return err
}

// stayOnCard keeps a job where its field is, unless the Spec says otherwise.
// The check would bring all of the field to the host.
func (r *runner) stayOnCard() {
	field := r.field.onCard
	if field == nil || r.config.Backend == trace.CPU {
		return
	}
	if r.spec.Device == nil {
		r.config.Device = field.GPU.Number
	}
	if r.spec.Check == "" && r.config.Device == field.GPU.Number {
		r.tracing.options.Check = trace.CheckOff
	}
}
