package step

import (
	"math"

	"github.com/flowtrace/flowtrace/flow"
)

// This file tells, on the host, whether the rounding of float32 offsets has spoiled a line that has ended.
// Each step can lose half an offset's last place. A line that creeps loses the same each time, so the losses add up.

const (
	// A line is spoiled if it may have lost spoiledShare of its way.
	spoiledShare = 0.005
	// Where the field is not normalized, it must also be spoiledCells: lines at rest creep by the data's own noise.
	spoiledCells = 1e-5
	// greatestLoss is the most that one step loses, as a fraction of its cell.
	greatestLoss = 0x1p-24
)

// RoundingCanSpoil reports whether any line of the job can be spoiled.
// Normalized lines all move at one pace, so it takes cells that are far wider than a step.
func (job *Job) RoundingCanSpoil() bool {
	switch {
	case job.Uses(Staggered | Diffuses): // each line has steps of its own size, or kicks that drown the loss
		return false
	case job.Uses(Probing) || !job.Uses(UnitSamples|UnitNodes):
		return !job.Uses(Probing)
	case job.Uses(Warped):
		return !job.Uses(Controlled)
	}
	for a, row := range job.Geometry.Scale {
		pace := row.largest()
		if pace > 0 && job.Axes[a].Weight > 0 && greatestLoss*job.WidestCell() > spoiledShare*pace {
			return true
		}
	}
	return false
}

// MayBeSpoiled is a cheap test, which needs no field. It holds wherever Spoiled does.
func (job *Job) MayBeSpoiled(line *Line) bool {
	if line.Steps == 0 || line.State.Stop == flow.StopStagnant && job.Uses(UnitSamples|UnitNodes) {
		return job.stalled(line)
	}
	way, most := job.displacement(line), 0.0
	for a := range 3 {
		most = max(most, float64(job.Width(a, line.State.At.Cell[a]))*job.weight(line, a))
	}
	return float64(line.Steps)*greatestLoss*most > spoiledShare*way
}

// Spoiled judges a line by the field round its end, where a sampler of true vectors stands.
func (job *Job) Spoiled(line *Line, s *Sampler) bool {
	at, steps, normalized := &line.State.At, float64(line.Steps), job.Uses(UnitSamples|UnitNodes)
	vector, gradient := s.Velocity(job, job.When(line.State.T), true), s.gradient(job, job.When(line.State.T), true)
	v := vector.widened()
	if normalized {
		vector = vector.times(1 / job.tangential(vector).length())
	}
	move := job.gridVelocity(vector, at.Cell, at.Offset)
	if job.Uses(Framed) {
		s.frame.begin(job, at)
		move = s.frame.inGridUnits(job, at, job.tangential(vector).times(job.Geometry.Pace))
	}
	if job.stalled(line) && job.inCells(at, move).largest() < StagnantMove {
		if normalized {
			return true
		}
		steps = float64(line.MaxSteps)
	} else {
		move = move.times(float32(math.Abs(line.State.T-job.Release(&line.State)) / (steps * job.Step)))
	}
	way := job.displacement(line)
	for a := range 3 {
		way = max(way, steps*float64(abs32(move[a]))*job.weight(line, a))
	}
	for a := range 3 {
		lost := steps * job.loss(line, a, move[a])
		width := float64(job.Width(a, at.Cell[a]))
		// A line that is settling on a zero of the field can lose no more than the way there.
		if slope := float64(gradient[a][a]); !job.Uses(Turned|Curvilinear) && slope != 0 {
			lost = min(lost, math.Abs(v[a]/slope)*width)
		}
		if lost*job.weight(line, a) > spoiledShare*way && (normalized || lost > spoiledCells*width) {
			return true
		}
	}
	return false
}

// stalled reports whether a line may have ended as stagnant only because its fixed step is too short to move it.
func (job *Job) stalled(line *Line) bool {
	return line.State.Stop == flow.StopStagnant && !job.Uses(Controlled|StopsSlow) &&
		(line.Steps == 0 || job.Uses(UnitSamples|UnitNodes))
}

// loss returns what a step with this move can lose along an axis, in grid units.
func (job *Job) loss(line *Line, a int, move float32) float64 {
	at := &line.State.At
	if line.Steps == 0 {
		return float64(abs32(move))
	}
	offset := math.Nextafter32(job.Width(a, at.Cell[a]), 0)
	if at.Cell[a] == line.Seed.Cell[a] {
		offset = min(offset, max(abs32(at.Offset[a]), abs32(line.Seed.Offset[a])))
	}
	return float64(min(abs32(move), (math.Nextafter32(offset, math.MaxFloat32)-offset)/2))
}

// displacement returns the longest way from a line's seed to its end along any axis, times the axis's weight.
func (job *Job) displacement(line *Line) (way float64) {
	from, to := job.GridPoint(&line.Seed), job.GridPoint(&line.State.At)
	for a := range 3 {
		way = max(way, math.Abs(to[a]-from[a])*job.weight(line, a))
	}
	return way
}

// weight returns the length of a grid unit where a line is, relative to the other axes. In a frame, cells stand for it.
func (job *Job) weight(line *Line, a int) float64 {
	if job.Uses(Framed) {
		return float64(min(job.Axes[a].Nodes-1, 1) / job.Width(a, line.State.At.Cell[a]))
	}
	return job.Axes[a].Weight
}
