package step

import "github.com/flowtrace/flowtrace/flow"

// This file cuts a step on a Staggered grid where it leaves its cell. Every few steps does, so that takes no further
// trials, as other events do. The step is taken as the cubic that has its ends and its first and last slope.

// An Exit is the part of a trial that stays in the cell.
type Exit struct {
	// Part is 1 if all does.
	Part  float32
	Move  Vector
	Gains Rates
	// Sides has 1 or -1 for the axis along which it leaves, towards the next cell or the one before, and else 0.
	Sides Vector
}

// snap lets a step that ends on a face but for rounding pass it, as four quarters of a cell do in a uniform flow.
const snap = 1 + 0x1p-18

// A cubic is what a step has changed after a part p of it: p × (first + p × (second + p × third)).
type cubic struct{ first, second, third float32 }

// hermite returns the cubic of a whole change, given what that would be at the first slope and at the last.
func hermite(whole, first, last float32) cubic {
	third := (first - whole) + (last - whole)
	return cubic{first, (whole - first) - third, third}
}

func (c *cubic) times(s float32) cubic {
	return cubic{float32(c.first * s), float32(c.second * s), float32(c.third * s)}
}

func (c *cubic) at(part float32) float32 {
	return float32(fma32(fma32(c.third, part, c.second), part, c.first) * part)
}

// reaches returns the part after which a cubic that rises beyond a gap has closed it. Of a parabola's two roots it
// takes the one on the way out, and the cubic's own term then needs one step of Newton's method.
func (c *cubic) reaches(gap float32) float32 {
	bend := c.second + c.third
	square := greater(fma32(float32(4*bend), gap, float32(c.first*c.first)), 0x1p-100)
	perSlope := inverseRoot(square)
	slope, outward := float32(square*perSlope), c.first > 0
	part := saturate(pick(outward, float32(2*gap), slope-c.first) / pick(outward, slope+c.first, float32(2*bend)))
	return saturate(part + clamp(float32((gap-c.at(part))*perSlope), -0x1p-4, 0x1p-4))
}

// peeps reports whether a cubic with this whole change sets out across a gap, clear of rounding, and turns back.
func (c *cubic) peeps(whole, gap float32) bool {
	out := abs32(c.first)
	back := float32(2 * (out - pick(c.first > 0, whole, -whole)))
	return both(back > out, float32(out*out) > float32(float32(2*back)*(gap+onFace)))
}

// exitOf returns that of a trial with these slopes at its ends. No line leaves through a face that lets nothing out.
func (s *Sampler) exitOf(job *Job, at *Position, trial *Trial, first, last *Slope) Exit {
	var paths [3]cubic
	exit, axis, sign := Exit{Part: 2}, float32(-1), pick(trial.Size < 0, -1, 1)
	for a := range 3 {
		move := trial.Move[a]
		paths[a] = hermite(move, float32(first.Move[a]*trial.Size), float32(last.Move[a]*trial.Size))
		gaps := [2]float32{at.Offset[a], job.Width(a, at.Cell[a]) - at.Offset[a]}
		// In a steady flow, a line never turns back along an axis.
		peeps := job.Uses(Unsteady|UnitSamples) && paths[a].peeps(move, pick(paths[a].first > 0, gaps[1], gaps[0]))
		upper := pick(peeps, paths[a].first, move) > 0
		side, gap := pick(upper, 1, -1), pick(upper, gaps[1], gaps[0])
		outward := paths[a].times(side)
		part := outward.reaches(gap)
		leaves := both(both(peeps || float32(abs32(move)*snap) > gap, part < exit.Part), s.letsOut(job, a, upper, sign))
		exit.Part, exit.Sides[a], axis = pick(leaves, part, exit.Part), side, pick(leaves, float32(a), axis)
	}
	exit.Part = lesser(exit.Part, 1)
	for a := range 3 {
		exit.Sides[a] = pick(axis == float32(a), exit.Sides[a], 0)
		exit.Move[a] = pick(axis < 0, trial.Move[a], paths[a].at(exit.Part))
	}
	for i := range carriedValues {
		if job.carries(i) {
			gain := hermite(trial.Gains[i], float32(first.Rates[i]*trial.Size), float32(last.Rates[i]*trial.Size))
			exit.Gains[i] = pick(axis < 0, trial.Gains[i], gain.at(exit.Part))
		}
	}
	return exit
}

// outruns reports whether a try is so absurdly fast that careful slopes might differ, which its cut would hide.
func (job *Job) outruns(try *Try) bool {
	const fastest = 0x1p40
	move, first := try.Trial.Move, try.First.Move
	return job.Uses(Staggered) && !both(move.dot(move) < fastest, first.dot(first) < fastest*fastest)
}

// cutAtExit shortens a trial to its Exit.
func (trial *Trial) cutAtExit() {
	exit := &trial.Exit
	trial.Size, trial.Move, trial.Gains, trial.Sides = float32(trial.Size*exit.Part), exit.Move, exit.Gains, exit.Sides
}

// landInCell returns where a trial that has been cut ends: in the line's cell, or on the face of the next.
// At a face of the domain it stays in its own, and is not Inside.
func (job *Job) landInCell(from *Position, trial *Trial) Landing {
	landing := Landing{At: *from, Inside: true}
	for a := range 3 {
		side, width := trial.Sides[a], job.Width(a, from.Cell[a])
		ends := side != 0 && job.endsAt(a, from.Cell[a], side > 0)
		landing.At.Offset[a] = clamp(from.Offset[a]+trial.Move[a], 0, width)
		landing.Inside = landing.Inside && !ends
		job.passFace(&landing, a, pick(ends, 0, side), 0)
	}
	return landing
}

// endsAt reports whether a face of a cell is one of the domain.
func (job *Job) endsAt(a int, cell float32, upper bool) bool {
	return !job.Uses(PeriodicX<<a) && cell == pick(upper, job.Axes[a].Last, 0)
}

// passFace takes a landing so far into the next cell along an axis, or for a side of -1 into the one before.
// For a side of 0 it does nothing.
func (job *Job) passFace(landing *Landing, a int, side, depth float32) {
	cell := landing.At.Cell[a] + side
	if last := job.Axes[a].Last; job.Uses(PeriodicX << a) {
		turns := pick(cell > last, 1, pick(cell < 0, -1, 0))
		cell, landing.Turns[a] = fma32(turns, -(last+1), cell), landing.Turns[a]+turns
	}
	landing.At.Cell[a] = cell
	landing.At.Offset[a] = pick(side > 0, depth, pick(side < 0, job.Width(a, cell)-depth, landing.At.Offset[a]))
	landing.Moved[a] = pick(side == 0, landing.Moved[a], fromBits(nanBits))
}

// exitEvent is faceEvent for a trial that has been cut.
func (job *Job) exitEvent(at *Position, trial *Trial) Event {
	var event Event
	for a := range 3 {
		if side := trial.Sides[a]; side != 0 && job.endsAt(a, at.Cell[a], side > 0) {
			event = Event{Part: 1, Axis: int32(a), Upper: side > 0, Stop: flow.StopBoundary}
		}
	}
	return event
}

// hops reports whether a trial only takes a seed that lies on a face into the cell before, which is no step.
func (job *Job) hops(line *Line, trial *Trial) bool {
	return job.Uses(Staggered) && line.Steps == 0 && trial.Size == 0 && trial.Sides[0]+trial.Sides[1]+trial.Sides[2] < 0
}
