package step

// nearSurface returns the slab of the triangles that a move might meet, or 0 if there are none,
// or -1 if it is too long to tell, or they have no slab.
func (job *Job) nearSurface(at *Position, move Vector) int32 {
	m := &job.Surfaces
	if job.Uses(Warped) {
		move = job.inCells(at, move) // a grid unit of a stretched radius says nothing of those of the angles
	}
	if move.largest() > m.Reach {
		return -1
	}
	row := int32(at.Cell[2])>>m.BinShift*m.BinDims[1] + int32(at.Cell[1])>>m.BinShift
	return m.Bins[row*m.BinDims[0]+int32(at.Cell[0])>>m.BinShift]
}

// MayCross reports whether a move that crosses no seam needs a careful look at the triangles.
// It is far cheaper than that look.
func (job *Job) MayCross(at *Position, move Vector) bool {
	index := job.nearSurface(at, move)
	crosses := index != 0
	if !job.Uses(Adaptive) && rarely(index > 0) {
		slab := &job.Surfaces.Slabs[index]
		point := at.Cell.plus(at.Offset)
		for a := range 3 {
			if job.Uses(UnevenX << a) {
				point[a] = float32(job.GridPoint(at)[a])
			}
		}
		from := slab.Normal.dot(point)
		to := from + slab.Normal.dot(move)
		crosses = greater(from, to) >= slab.Low && lesser(from, to) <= slab.High
	}
	return crosses
}

// MeshPeriod returns how far one period of a Warped grid's height leads in its MeshSpace, or 0.
// Meshes are repeated with that, and with no other period.
func (job *Job) MeshPeriod() float64 {
	if !job.Uses(Cylindrical | Mapped) {
		return 0
	}
	return float64(job.Axes[2].Span*job.Axes[2].Unit) * job.Geometry.Mesh.Scale[2]
}

// meet returns where a move first meets a surface. One that ends on a face also meets a mesh that lies on that face.
func (job *Job) meet(line *Line, move Vector, endsOnFace bool) Hit {
	m := &job.Surfaces
	landing := job.landWithin(&line.State.At, move)
	from, to := job.GridPoint(&line.State.At), job.GridPoint(&landing.At)
	leaving := from.minus(job.GridPoint(&line.Seed)).Largest() <= float64(2*m.Touch)
	if job.Uses(Warped) {
		from = job.meshPoint(line.State)
		to = job.chordEnd(line, &landing, from)
		landing.Turns = Vector{}
	}
	chord := to.minus(from)
	for a := range 3 {
		chord[a] += float64(float64(landing.Turns[a]) * job.Axes[a].Span)
	}
	hit := Hit{Part: noCrossing}
	if chord.Largest() == 0 {
		if endsOnFace && line.Steps > 0 {
			return Hit{Surface: m.touched(from, 0, float64(4*m.Touch)+onFace)}
		}
		return hit
	}
	// As at a face, a move that falls short only by rounding has arrived.
	beyond := lesser64(float64(4*m.Touch), onFace)
	if endsOnFace {
		beyond = float64(4 * m.Touch)
	}
	// Across a seam, each image of the chord is tried: bit a of image shifts it back along axis a.
	for image := int32(0); image < 8; image++ {
		start, exists := from, true
		for a := range 3 {
			if image>>a&1 == 1 {
				start[a] -= float64(float64(landing.Turns[a]) * job.Axes[a].Span)
				exists = exists && landing.Turns[a] != 0
			}
		}
		if exists {
			hit = m.firstHit(start, chord, beyond, leaving, hit)
		}
	}
	// From a solid's surface, the way up to the next surface lies either within the solid or outside it.
	if hit.Surface != 0 {
		to = from.plusTimes(chord, float64(hit.Part*0.5))
	}
	// A line that has so far only grazed that surface crosses no triangle as it sinks in.
	if own := line.State.Surface; own != 0 && (leaving || m.touched(from, int32(own), m.Touch) != 0) && m.encloses(to) {
		return Hit{Surface: line.State.Surface}
	}
	if job.Uses(Mapped) && hit.Surface != 0 && len(m.Spheres) > 0 {
		hit.Part = job.ontoSphere(line, move, from, chord, hit)
	}
	return hit
}

// chordEnd returns where a line on a Warped grid lands in the MeshSpace, with no jump from the chord's start.
func (job *Job) chordEnd(line *Line, landing *Landing, from Point) Point {
	end := line.State
	end.At = landing.At
	for a := range 3 {
		end.Turns[a] += int32(landing.Turns[a])
	}
	to := job.meshPoint(end)
	to[2] += float64(float64(landing.Turns[2]) * job.MeshPeriod())
	if job.Uses(Mapped) {
		to[0] = nearestAngle(to[0], from[0], float64(360*job.Geometry.Mesh.Scale[0]))
	}
	return to
}

// A MeshSpace is where the triangles of a Warped grid are held: at (p - Origin) × Scale, for a Cartesian or lon/lat p.
type MeshSpace struct{ Origin, Scale Point }

// MeshSpace returns where a Cartesian or lon/lat point lies among the triangles of a Warped grid.
func (job *Job) MeshSpace(point Point) Point {
	space := &job.Geometry.Mesh
	from := point.minus(space.Origin)
	for a := range 3 {
		from[a] = float64(from[a] * space.Scale[a])
	}
	return from
}

// meshPoint returns where a state lies among the triangles: in grid units, unless the grid is Warped.
//
// cuda:noinline
func (job *Job) meshPoint(state State) Point {
	if job.Uses(Cylindrical | Mapped) {
		state.Turns[2] = 0 // see MeshPeriod
	}
	switch {
	case job.Uses(Framed):
		return job.MeshSpace(job.inSpace(state))
	case job.Uses(Mapped):
		point := job.World(&state)
		if !job.Uses(Terrain) {
			point[2] = job.unwrapped(&state, 2)
		}
		return job.MeshSpace(point)
	}
	return job.GridPoint(&state.At)
}
