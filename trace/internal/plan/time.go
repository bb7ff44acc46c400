package plan

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
)

// planTime settles when lines start, and between which times they can go.
func (p *Plan) planTime() error {
	first, last := p.Series()
	var ok bool
	if p.Start, ok = p.WithinSeries(defaults.StartTime(p.Options.Time, p.Header)); !ok {
		return fmt.Errorf("the time %g lies outside the series, which runs from %g to %g", p.Start, first, last)
	}
	p.Job.Window = [2]float64{-step.Unlimited, step.Unlimited}
	p.Job.Series = p.Job.Window
	if !p.Options.Pathlines {
		return nil
	}
	if p.Header.Snapshots() < 2 {
		return errors.New("pathlines need at least two snapshots, and the field has one")
	}
	p.Job.Features |= step.Unsteady
	p.Job.Series = [2]float64{first - p.Start, last - p.Start}
	return nil
}

// Series returns the times of the first and the last snapshot.
func (p *Plan) Series() (first, last float64) {
	return p.Header.Time(0), p.Header.Time(p.Header.Snapshots() - 1)
}

// WithinSeries reports whether a time lies in the series.
// One that misses a snapshot only as float32 does is put on it.
func (p *Plan) WithinSeries(time float64) (float64, bool) {
	first, last := p.Series()
	if time > first && time < last {
		// Just beside a snapshot, a line would gain a sliver of a step, and the missing nodes of a neighbour.
		next, _ := slices.BinarySearch(p.Header.Times, time)
		around := p.Header.Times[next-1 : next+1]
		for _, snapshot := range around {
			if math.Abs(snapshot-time) <= min(0x1p-23*math.Abs(time), 1e-5*(around[1]-around[0])) {
				return snapshot, true
			}
		}
	}
	nearest := min(max(time, first), last)
	miss := math.Abs(nearest - time)
	if !(miss <= 1e-7*max(last-first, math.Abs(last))) || first < last && miss > 1e-6*(last-first) {
		return time, false
	}
	return nearest, true
}

// ReportedT turns a line's t into the one in results, which for pathlines is the time itself.
func (p *Plan) ReportedT(t float64) float64 {
	if p.Options.Pathlines {
		return p.Start + t
	}
	return t
}

// Layers returns the number of snapshots that a line needs at once.
func (p *Plan) Layers() int {
	if p.Options.Pathlines {
		return 2
	}
	return 1
}
