package step

import "github.com/flowtrace/flowtrace/flow"

// A line that Diffuses gets a kick after each step of time h, uniform within ±√(6 K h) along each axis, and so with
// the variance 2 K h. It takes the kick along one axis after the other, cell by cell, and is mirrored at each wall.
// A walk along one axis is as likely as its way back, so what is mixed stays mixed, and none slips between two corners.

// A Diffusion describes the random walk.
type Diffusion struct {
	// Spread has, for each component, the velocity that makes the longest kick of a step of size 1.
	Spread Vector
	// Stream picks the random numbers.
	Stream uint32
	// Mirrors has 1 for each axis whose first face of the domain reflects, and then the same for the last.
	Mirrors [2]Vector
}

// StreamOf returns the Stream of a Diffusion for that of some Seeds.
func StreamOf(stream uint64) uint32 { return uint32(mix(stream+golden) >> 32) }

// noise returns three numbers that are uniform in [-1, 1], for a line's next step. It stirs the seed's number, the step
// and the stream as the hash PCG3D of Jarzynski and Olano does, which needs only what vector registers have.
// A third round makes up for inputs that differ only in high bits.
func (job *Job) noise(line *Line) Vector {
	words := [3]uint32{line.Number, uint32(line.Steps)<<1 | toBits(line.Size)>>31, job.Diffusion.Stream}
	for a := range 3 {
		words[a] = words[a]*1664525 + 1013904223
	}
	for round := range 3 {
		for a := range 3 {
			words[a] += words[(a+1)%3] * words[(a+2)%3]
		}
		for a := range 3 {
			if round < 2 {
				words[a] ^= words[a] >> 16
			}
		}
	}
	return Vector{float32(int32(words[0])), float32(int32(words[1])), float32(int32(words[2]))}.times(0x1p-31)
}

// clocksKicks reports whether steps depend on where a line is. Kicks must not, or they would unmix the lines, most of
// all where steps end on faces. They then come once in each Job.Step, and at the other times to which steps are fitted.
func (job *Job) clocksKicks() bool { return job.Uses(Diffuses) && job.Uses(Controlled) }

// tick returns the t of the last tick of that clock that a line has reached, or of one that many later.
func (job *Job) tick(line *Line, later float64) float64 {
	const slack = 0x1p-20
	release := job.Release(&line.State)
	ticks := floor64(float64(abs64(line.State.T-release)*(1/job.Step))+slack) + later
	return release + float64(float64(ticks*job.Step)*line.Sign())
}

// lastKick returns the t at which a line had it.
func (job *Job) lastKick(line *Line) float64 {
	back := -line.Sign()
	snapshot := sooner(job.Window[0], job.Window[1], -back)
	return sooner(sooner(job.tick(line, 0), job.multiple(line, line.Crossings), back), snapshot, back)
}

// kickSize returns the size for which the kick after a step stands.
func (job *Job) kickSize(plan Plan, taken *Trial) float32 {
	if job.clocksKicks() {
		return pick(taken.Size == plan.Size, plan.Kick, 0)
	}
	return abs32(taken.Size)
}

// A walk is a kick under way. Its offset lies outside its cell while it has further to go.
type walk struct {
	Landing Landing
	// chord is the move from where it began.
	chord Vector
}

// kick returns that of some size for a line whose step has ended at a position, in grid units.
func (job *Job) kick(line *Line, size float32, at *Position) Vector {
	v := job.noise(line).scaled(job.Diffusion.Spread).times(sqrt32(size))
	move := job.gridVelocity(v, at.Cell, at.Offset)
	if job.Uses(Mapped) { // or lines would gather where cells are large
		move = job.gridVelocity(v, at.Cell, at.Offset.plusTimes(move, 0.5))
	}
	return move
}

// bound returns the least or the greatest offset within a cell along an axis.
func (job *Job) bound(a int, cell float32, upper bool) float32 {
	fraction := pick(upper, 1, 0)
	if job.endsAt(a, cell, upper) {
		fraction = pick(upper, job.Axes[a].High, job.Axes[a].Low)
	}
	return float32(fraction * job.Width(a, cell))
}

func (job *Job) pastCell(at *Position, a int) bool {
	return at.Offset[a] > job.bound(a, at.Cell[a], true)
}

func (job *Job) withinCell(at *Position, a int) bool {
	return both(at.Offset[a] >= job.bound(a, at.Cell[a], false), !job.pastCell(at, a))
}

// stride takes a walk through the face that it has passed along an axis, or back from it. A line in the cell home
// makes it. At a face of the domain that is no mirror it stops, and is no longer Inside.
func (w *walk) stride(job *Job, s *Sampler, home Vector, a int) {
	at := &w.Landing.At
	cell, upper, passes := at.Cell, job.pastCell(at, a), !job.withinCell(at, a)
	side, face, ends := pick(upper, 1, -1), job.bound(a, cell[a], upper), job.endsAt(a, cell[a], upper)
	excess := at.Offset[a] - face
	mirror := pick(ends, pick(upper, job.Diffusion.Mirrors[1][a], job.Diffusion.Mirrors[0][a]), 0)
	if job.Uses(Walls | Staggered) {
		beyond := w.Landing
		job.passFace(&beyond, a, pick(passes && !ends && (upper || job.Uses(Staggered)), side, 0), 0)
		node := beyond.At.Cell
		node[a] += pick(passes && ends && upper && job.Uses(Walls), 1, 0)
		if passes {
			mirror += s.wall(job, home, cell, node, a, upper)
		}
	}
	reflects, goesOn := passes && mirror > 0, passes && mirror == 0 && !ends
	w.Landing.Inside = w.Landing.Inside && (!passes || reflects || goesOn)
	at.Offset[a] = pick(reflects, face-excess, at.Offset[a])
	left := pick(reflects, -excess, excess)
	if a == 2 && job.Uses(Terrain) {
		next := Vector{cell[0], cell[1], cell[2] + pick(goesOn, side, 0)}
		up := Vector{0, 0, 1}
		left = float32(left * (job.alongChart(up, next, at.Offset)[2] / job.alongChart(up, cell, at.Offset)[2]))
	}
	job.passFace(&w.Landing, a, pick(goesOn, side, 0), abs32(left))
	w.chord[a] += pick(passes, left-excess, 0)
}

// wall returns 1 if a face of a cell is one, and else 0. node is on that face, or on a Staggered grid is the cell
// beyond. The vector paths look only at that node, and give NaN if it is missing, as this does for an absent brick.
func (s *Sampler) wall(job *Job, home, cell, node Vector, a int, upper bool) float32 {
	corners := cornersOn(a, upper)
	if job.Uses(Staggered) {
		cell, corners = node, 1
	}
	missing := s.missingAround(job, home, cell)
	return pick(s.absent != 0, fromBits(nanBits), pick(missing&corners == corners, 1, 0))
}

// kicked returns where a common step that lands here ends, after a kick of this size. That is not Inside unless the
// kick passes at most one face along each axis, and meets nothing.
func (s *Sampler) kicked(job *Job, line *Line, size float32, landing *Landing) Landing {
	w := walk{*landing, job.kick(line, size, &landing.At)}
	for a := range 3 {
		w.Landing.At.Offset[a] += w.chord[a]
		w.stride(job, s, line.State.At.Cell, a)
		w.Landing.Inside = w.Landing.Inside && job.withinCell(&w.Landing.At, a)
	}
	if job.Uses(StopsAtMeshes) && (job.crossesSeam(&w.Landing) || job.MayCross(&landing.At, w.chord)) {
		w.Landing.Inside = false
	}
	return w.Landing
}

// kickCarefully gives a line a kick of this size, after the step that it has taken since it was as before.
func (s *Sampler) kickCarefully(job *Job, before, line *Line, size float32) {
	w, face := walk{Landing: Landing{At: line.State.At, Inside: true}}, Event{}
	kick := job.kick(before, size, &line.State.At)
	for a := range 3 {
		if at := &w.Landing.At; w.Landing.Inside {
			w.chord[a] = clamp(kick[a], -FarthestWrap, FarthestWrap)
			at.Offset[a] += w.chord[a]
			for w.Landing.Inside && !job.withinCell(at, a) {
				w.stride(job, s, before.State.At.Cell, a)
			}
			if !w.Landing.Inside {
				face = Event{Axis: int32(a), Upper: job.pastCell(at, a), Stop: flow.StopBoundary}
				w.chord[a] -= at.Offset[a] - job.bound(a, at.Cell[a], face.Upper)
			}
		}
	}
	if job.Uses(StopsAtMeshes) {
		if hit := job.meet(line, w.chord, !w.Landing.Inside); hit.Surface != 0 {
			w.Landing = job.landWithin(&line.State.At, w.chord.times(saturate(float32(hit.Part))))
			face = Event{Stop: flow.StopSurface, Surface: hit.Surface}
		}
	}
	line.State = job.landed(line.State, &w.Landing)
	job.arrive(line, face, true)
}
