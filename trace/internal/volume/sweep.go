package volume

import (
	"context"
	"math"
	"sort"

	"github.com/flowtrace/flowtrace/internal/step"
)

// Advance traces the lines with these numbers, which ascend, until each has ended or waits again.
type Advance func(ctx context.Context, view *HostView, numbers []int32) error

// An Interval is the time between two snapshots. For a steady field both are the same.
type Interval struct {
	Times [2]float64
	// Next is the snapshot that the following interval adds, if any line can get there.
	Next    float64
	HasNext bool
}

// A Pager brings parts of the field into memory in turn.
type Pager interface {
	// Visit takes the waiting lines with these numbers through an interval.
	Visit(
		ctx context.Context, job *step.Job, interval Interval, lines []step.Line, numbers []int32, advance Advance,
	) error
	Close()
}

// Sweep takes waiting lines to their ends. start is the job's time, and times are those of the snapshots.
// Pathlines go through the series once forward and once backward, all lines together.
func Sweep(
	ctx context.Context, pager Pager, job *step.Job, start float64, times []float64, lines []step.Line, advance Advance,
) error {
	if !job.Uses(step.Unsteady) {
		all := waiting(lines, func(*step.Line) bool { return true })
		return pager.Visit(ctx, job, Interval{Times: [2]float64{start, start}}, lines, all, advance)
	}
	for _, sign := range []float64{1, -1} {
		for {
			earliest, latest := math.Inf(1), math.Inf(-1)
			for i := range lines {
				if line := &lines[i]; line.State.Stop == step.Waiting && line.Sign() == sign {
					earliest = min(earliest, sign*line.State.T)
					latest = max(latest, float64(sign*line.State.Carried[step.Time])+job.Limits.Time)
				}
			}
			if math.IsInf(earliest, 1) {
				break
			}
			k := IntervalAt(times, start, sign*earliest, sign)
			interval, next := Interval{Times: [2]float64{times[k], times[k+1]}}, k+2
			job.Window = [2]float64{times[k] - start, times[k+1] - start}
			exit := job.Window[1]
			if sign < 0 {
				next, exit = k-1, -job.Window[0]
			}
			final := next < 0 || next >= len(times)
			if !final && latest > exit {
				interval.Next, interval.HasNext = times[next], true
			}
			due := waiting(lines, func(line *step.Line) bool {
				return line.Sign() == sign && (final || sign*line.State.T < exit)
			})
			if err := pager.Visit(ctx, job, interval, lines, due, advance); err != nil {
				return err
			}
		}
	}
	return nil
}

// IntervalAt returns the first of the two snapshots between which a line goes on from t, which counts from start.
func IntervalAt(times []float64, start, t, sign float64) int {
	return sort.Search(len(times)-2, func(k int) bool {
		end := times[k+1] - start
		return end > t || sign < 0 && end == t
	})
}

func waiting(lines []step.Line, due func(*step.Line) bool) (numbers []int32) {
	for i := range lines {
		if lines[i].State.Stop == step.Waiting && due(&lines[i]) {
			numbers = append(numbers, int32(i))
		}
	}
	return numbers
}
