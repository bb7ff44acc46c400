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

// noise returns three numbers that are uniform within ±2^31, for a line's next step. It stirs the seed's number, the
// step and the stream as the hash PCG3D of Jarzynski and Olano does, which needs only what vector registers have.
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
	return Vector{float32(int32(words[0])), float32(int32(words[1])), float32(int32(words[2]))}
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
	spread := job.Diffusion.Spread.times(sqrt32(size))
	move := job.gridVelocity(job.noise(line).scaled(spread.times(0x1p-31)), at.Cell, at.Offset)
	if job.Uses(LonLat | Mapped) {
		longest := spread.scaled(job.Geometry.Scale.diagonal())
		if job.Uses(Mapped) {
			longest = longest.scaled(job.perScale(at.Cell, at.Offset))
		}
		widening := job.widening(at)
		for a := range 2 {
			// Beside a pole it would outgrow the kick.
			move[a] = fma32(clamp(float32(float32(widening[a]*longest[a])*(1.0/6)), -1, 1), longest[a], move[a])
		}
	}
	return move
}

// widening returns ∂ ln(J / h²) along x and y in grid units, where J is the product of the scale factors h.
// A walk in coordinates that has the variance σ² must drift by σ² / 2 times that, or it would gather in small cells.
func (job *Job) widening(at *Position) Vector {
	var slopes Vector
	if job.Uses(LonLat) {
		latitude := job.latitude(at.Cell, at.Offset)
		tangent := sine(float32(latitude*radiansPerDegree)) / CosLatitude(latitude)
		slopes[1] = float32(tangent * float32(job.Geometry.Degrees*-radiansPerDegree))
		return slopes
	}
	for a := range 2 {
		first, last, width := at.Offset, at.Offset, job.Width(a, at.Cell[a])
		first[a], last[a] = 0, width
		from, to := job.perScale(at.Cell, first), job.perScale(at.Cell, last)
		// These are J / h² on the cell's two faces, but for a common factor.
		low, high := float32(from[a]*float32(to[1-a]*to[2])), float32(to[a]*float32(from[1-a]*from[2]))
		slopes[a] = (high - low) / float32((high+low)*float32(width*0.5))
	}
	return slopes
}

// perScale returns the inverses of a map's scale factors.
func (job *Job) perScale(cell, offset Vector) Vector {
	across := job.alongChart(Vector{0, 1, 1}, cell, offset)
	return Vector{job.alongChart(Vector{1, 0, 0}, cell, offset)[0], across[1], across[2]}
}

// bound returns the least or the greatest offset within a cell along an axis.
func (job *Job) bound(a int, cell float32, upper bool) float32 {
	fraction := pick(upper, 1, 0)
	if job.endsAt(a, cell, upper) {
		fraction = pick(upper, job.Axes[a].High, job.Axes[a].Low)
	}
	return float32(fraction * job.Width(a, cell))
}

// settled reports whether a walk that has made a stride surely needs no other along that axis.
func (w *walk) settled(job *Job, a int) bool {
	cell, offset := w.Landing.At.Cell[a], w.Landing.At.Offset[a]
	within := both(offset >= 0, offset <= job.Width(a, cell))
	if rarely(!within) && !job.Uses(Walls) { // a margin may lie behind a wall
		within = both(offset >= job.bound(a, cell, false), offset <= job.bound(a, cell, true))
	}
	return within
}

// stride takes a walk through the face that it has passed along an axis, or back from it, and reports whether there
// was one. A line in the cell home makes it. At a face of the domain that is no mirror it is no longer Inside.
func (w *walk) stride(job *Job, s *Sampler, home Vector, a int) bool {
	at := &w.Landing.At
	cell, offset, width := at.Cell, at.Offset[a], job.Width(a, at.Cell[a])
	upper := offset > float32(width*0.5)
	side, face, ends := pick(upper, 1, -1), pick(upper, width, 0), job.endsAt(a, cell[a], upper)
	passes := float32((offset-face)*side) > 0
	var mirror float32
	if job.Uses(Walls | Staggered) {
		beyond := w.Landing
		job.passFace(&beyond, a, pick(passes && !ends && (upper || job.Uses(Staggered)), side, 0), 0)
		node := beyond.At.Cell
		if node[a] += pick(passes && ends && upper && job.Uses(Walls), 1, 0); passes {
			mirror = s.wall(job, home, cell, node, a, upper)
		}
	}
	if rarely(ends) && mirror == 0 {
		face, mirror = job.bound(a, cell[a], upper), pick(upper,
			job.Diffusion.Mirrors[1][a], job.Diffusion.Mirrors[0][a])
		passes = float32((offset-face)*side) > 0
	}
	excess := offset - face
	reflects, goesOn := both(passes, mirror > 0), both(passes, both(mirror == 0, !ends))
	w.Landing.Inside = both(w.Landing.Inside, either(!passes, either(reflects, goesOn)))
	at.Offset[a] = pick(reflects, face-excess, offset)
	left := pick(reflects, -excess, excess)
	if a == 2 && job.Uses(Terrain) {
		next := Vector{cell[0], cell[1], cell[2] + pick(goesOn, side, 0)}
		left = float32(left * (job.perScale(next, at.Offset)[2] / job.perScale(cell, at.Offset)[2]))
	}
	job.passFace(&w.Landing, a, pick(goesOn, side, 0), abs32(left))
	w.chord[a] += pick(passes, left-excess, 0)
	return passes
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

// jumps reports whether a kick that ends inside the domain has met nothing, so that it need not be walked.
func (job *Job) jumps() bool { return !job.Uses(Walls | Staggered | Terrain) }

// kicked returns where a common step with this move and landing ends, after a kick of some size. That is not Inside if
// the kick may meet something, or has to walk through more than one face along an axis.
func (s *Sampler) kicked(job *Job, line *Line, move Vector, landing *Landing, size float32) Landing {
	kick := job.kick(line, size, &landing.At)
	w := walk{*landing, kick}
	if job.jumps() {
		w.Landing = job.land(&line.State.At, move.plus(kick))
	}
	if !job.jumps() || rarely(!w.Landing.Inside) {
		w.Landing = *landing
		for a := range 3 {
			w.Landing.At.Offset[a] += kick[a]
			passes := w.stride(job, s, line.State.At.Cell, a)
			w.Landing.Inside = both(w.Landing.Inside, either(!passes, w.settled(job, a)))
		}
		// The vector paths also refuse to land what goes round a whole period.
		w.Landing.Inside = w.Landing.Inside && kick.finite() && (!job.jumps() || w.chord.minus(kick).largest() != 0)
	}
	if job.Uses(StopsAtMeshes) && (job.crossesSeam(&w.Landing) || job.MayCross(&landing.At, w.chord)) {
		w.Landing.Inside = false
	}
	return w.Landing
}

// kickCarefully gives a line a kick of some size, after the move that it has made since it was as before.
func (s *Sampler) kickCarefully(job *Job, before, line *Line, move Vector, size float32) {
	kick := job.kick(before, size, &line.State.At)
	w, face := walk{job.land(&before.State.At, move.plus(kick)), kick}, Event{}
	for a := range 3 {
		w.Landing.Turns[a] -= float32(line.State.Turns[a] - before.State.Turns[a])
	}
	if !job.jumps() || !w.Landing.Inside {
		w = walk{Landing: Landing{At: line.State.At, Inside: true}}
		face = w.take(job, s, before.State.At.Cell, kick)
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

// take walks all of a kick, or up to the face of the domain that it returns.
func (w *walk) take(job *Job, s *Sampler, home, kick Vector) Event {
	at := &w.Landing.At
	for a := range 3 {
		w.chord[a] = clamp(kick[a], -FarthestWrap, FarthestWrap)
		at.Offset[a] += w.chord[a]
		for goesOn := true; goesOn; {
			goesOn = w.stride(job, s, home, a) && w.Landing.Inside && !w.settled(job, a)
		}
		if !w.Landing.Inside {
			upper := at.Offset[a] > job.bound(a, at.Cell[a], true)
			w.chord[a] -= at.Offset[a] - job.bound(a, at.Cell[a], upper)
			return Event{Axis: int32(a), Upper: upper, Stop: flow.StopBoundary}
		}
	}
	return Event{}
}
