package volume

import (
	"context"
	"slices"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A Series holds the two whole snapshots round a pathline's time, and loads a third meanwhile.
type Series struct {
	needs     *Needs
	snapshots []*snapshot
	// capacity is 3, or 2 where there is no room to load ahead.
	capacity int
}

type snapshot struct {
	layer    Layer
	contents contents
	wait     func() error
	cancel   context.CancelFunc
}

// NewSeries returns a series that holds at most capacity snapshots, which is at least 2.
func NewSeries(needs *Needs, capacity int) *Series { return &Series{needs: needs, capacity: capacity} }

// snapshotAt returns the snapshot for a time, and starts to load it if need be, in place of one that is not among keep.
func (s *Series) snapshotAt(ctx context.Context, at float64, keep [2]float64) *snapshot {
	if i := slices.IndexFunc(s.snapshots, func(shot *snapshot) bool { return shot.layer.Time == at }); i >= 0 {
		return s.snapshots[i]
	}
	var shot *snapshot
	if len(s.snapshots) < s.capacity {
		shot = &snapshot{}
		s.snapshots = append(s.snapshots, shot)
	} else {
		isSpare := func(other *snapshot) bool { return !slices.Contains(keep[:], other.layer.Time) }
		shot = s.snapshots[slices.IndexFunc(s.snapshots, isSpare)]
		shot.stop()
	}
	shot.layer.reuse(at)
	ctx, shot.cancel = context.WithCancel(ctx)
	shot.wait = parallel.Go(func() (err error) {
		shot.contents, err = shot.layer.fill(ctx, s.needs)
		return err
	})
	return shot
}

func (s *snapshot) stop() {
	s.cancel()
	_ = s.wait() // nothing needs this snapshot any more
}

// Visit implements Pager.
func (s *Series) Visit(
	ctx context.Context, job *step.Job, interval Interval, _ []step.Line, numbers []int32, advance Advance,
) error {
	view := s.needs.hostView()
	for layer, at := range interval.Times {
		shot := s.snapshotAt(ctx, at, interval.Times)
		if err := shot.wait(); err != nil {
			return err
		}
		shot.contents.bind(job, view, layer, at)
	}
	if interval.HasNext && s.capacity > 2 {
		s.snapshotAt(ctx, interval.Next, interval.Times)
	}
	return advance(ctx, view, numbers)
}

// Close implements Pager.
func (s *Series) Close() {
	for _, shot := range s.snapshots {
		shot.stop()
		shot.layer.Close()
	}
	s.snapshots = nil
}
