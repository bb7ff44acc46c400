package plan

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/step/defaults"
	"github.com/flowtrace/flowtrace/trace/internal/volume"
)

// planTime settles when lines start, and between which times they can go.
func (p *Plan) planTime() error {
	first, last := p.Series()
	var ok bool
	o := &p.Options
	if p.Start, ok = p.WithinSeries(defaults.StartTime(o.Time, p.Header, o.Pathlines, o.Direction)); !ok {
		return fmt.Errorf("the time %.12g lies outside the series, which runs from %.12g to %.12g%s",
			p.Start, first, last, p.sinceEpoch())
	}
	p.Schema.Start, p.Schema.Pathlines = p.Start, o.Pathlines
	p.Job.Window = [2]float64{-step.Unlimited, step.Unlimited}
	p.Job.Series = p.Job.Window
	if !o.Pathlines {
		p.warnOfFrozenField()
		return nil
	}
	if p.Header.Snapshots() < 2 {
		return errors.New("pathlines need at least two snapshots, and the field has one")
	}
	p.Job.Features |= step.Unsteady
	p.Job.Series = [2]float64{first - p.Start, last - p.Start}
	return nil
}

// sinceEpoch says what the numbers of dated times count, to one who may have given a date.
func (p *Plan) sinceEpoch() string {
	if epoch := p.Header.Units.Epoch; epoch != "" {
		return ", in seconds since " + epoch
	}
	return ""
}

// warnOfFrozenField notices a drift through one snapshot that lasts until another would be due.
func (p *Plan) warnOfFrozenField() {
	times, limit := p.Header.Times, p.Options.MaxTime
	if len(times) < 2 || p.Options.Probing {
		return
	}
	k := volume.IntervalAt(times, 0, p.Start, signs(p.Options.Direction)[0])
	if apart := times[k+1] - times[k]; limit >= apart*(1-1e-6) {
		unit := strings.TrimRight(" "+p.Header.Units.Time, " ")
		p.Warn("lines drift for %.12g%s through the field as it is at their start, "+
			"though it has a snapshot every %.12g%s; -pathlines follows it through time", limit, unit, apart, unit)
	}
}

// signs returns 1 if lines go forward, and -1 if they go backward.
func signs(direction flow.Direction) []float64 {
	return [...][]float64{flow.Forward: {1}, flow.Backward: {-1}, flow.Both: {1, -1}}[direction]
}

// Starts say how far through a series the lines can get.
type Starts struct {
	// Times spans the times at which they begin, and Steps is the greatest of their limits.
	Times r1.Interval
	Steps int32
}

// Admit takes note of the seeds, and warns if pathlines have no time in which to go.
func (p *Plan) Admit(starts Starts) {
	p.starts = starts
	first, last := p.Series()
	if o := &p.Options; !o.Pathlines || o.Probing || o.MaxTime > 0 {
		return // lines that fall short of a time limit are counted
	}
	if p.Options.Direction != flow.Backward && starts.Times.Lo == last {
		p.Warn("pathlines start at the last snapshot, so none can go forward; -time sets an earlier start")
	}
	if p.Options.Direction != flow.Forward && starts.Times.Hi == first {
		p.Warn("pathlines start at the first snapshot, so none can go backward; -time sets a later start")
	}
}

// visitReachable calls visit with the time of each snapshot that pathlines can use, from their starts outwards.
// visit returns how long a step can be, given all the snapshots so far.
func (p *Plan) visitReachable(visit func(time float64) (longest float64, err error)) error {
	times, seen, longest := p.Header.Times, map[int]bool{}, math.Inf(1)
	for _, sign := range signs(p.Options.Direction) {
		from, to := p.starts.Times.Lo, p.starts.Times.Hi
		k, next := volume.IntervalAt(times, 0, from, 1), 1
		if sign < 0 {
			from, to = to, from
			k, next = volume.IntervalAt(times, 0, from, -1)+1, -1
		}
		for steps := 0; k >= 0 && k < len(times); k += next {
			if !seen[k] {
				var err error
				if longest, err = visit(times[k]); err != nil {
					return err
				}
			}
			seen[k] = true
			past := sign * (times[k] - to)
			if past <= 0 {
				continue
			}
			// No step passes over a snapshot.
			if steps++; steps >= int(p.starts.Steps) ||
				past >= min(p.Job.Limits.Time*(1-1e-9), longest*float64(p.starts.Steps)) {
				break
			}
		}
	}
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
