package volume

import (
	"context"
	"slices"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A Series holds the two whole snapshots round a pathline's time, and loads a third meanwhile.
type Series struct {
	needs  *Needs
	frames []*frame
	// capacity is 3, or 2 where there is no room to load ahead.
	capacity int
}

type frame struct {
	layer    Layer
	contents contents
	wait     func() error
	cancel   context.CancelFunc
}

// NewSeries returns a series that holds at most capacity snapshots, which is at least 2.
func NewSeries(needs *Needs, capacity int) *Series { return &Series{needs: needs, capacity: capacity} }

// frameAt returns the frame for a time, and starts to load it if need be, in place of one that is not among keep.
func (s *Series) frameAt(ctx context.Context, at float64, keep [2]float64) *frame {
	if i := slices.IndexFunc(s.frames, func(f *frame) bool { return f.layer.Time == at }); i >= 0 {
		return s.frames[i]
	}
	var f *frame
	if len(s.frames) < s.capacity {
		f = &frame{}
		s.frames = append(s.frames, f)
	} else {
		f = s.frames[slices.IndexFunc(s.frames, func(f *frame) bool { return !slices.Contains(keep[:], f.layer.Time) })]
		f.stop()
	}
	f.layer.reuse(at)
	ctx, f.cancel = context.WithCancel(ctx)
	f.wait = parallel.Go(func() (err error) {
		f.contents, err = f.layer.fill(ctx, s.needs)
		return err
	})
	return f
}

func (f *frame) stop() {
	f.cancel()
	_ = f.wait() // nothing needs this snapshot any more
}

// Visit implements Stage.
func (s *Series) Visit(ctx context.Context, job *step.Job, epoch Epoch, _ []step.Line, numbers []int32, advance Advance) error {
	held := s.needs.held()
	for layer, at := range epoch.Times {
		f := s.frameAt(ctx, at, epoch.Times)
		if err := f.wait(); err != nil {
			return err
		}
		f.contents.bind(job, held, layer, at)
	}
	if epoch.HasNext && s.capacity > 2 {
		s.frameAt(ctx, epoch.Next, epoch.Times)
	}
	return advance(ctx, held, numbers)
}

// Close implements Stage.
func (s *Series) Close() {
	for _, f := range s.frames {
		f.stop()
		f.layer.Close()
	}
	s.frames = nil
}
