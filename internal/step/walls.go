package step

// With Walls, a missing node is at rest. With Slip, a face of a cell whose nodes are all missing also lets the flow
// slide: the components along it are divided by the fraction of the way from it. As they vanish on that face, this
// gives those of the opposite face, so the field is still trilinear, and only fetching a cell knows of walls.

// missing returns the set of the corners that are.
func (c *Corners) missing(job *Job) uint32 {
	var set uint32
	for corner := range 8 {
		if !finite(c[corner][0]) {
			set |= 1 << corner
		}
	}
	for a := range 3 {
		if job.Axes[a].Nodes == 1 { // what a GPU reads past a flat axis is no node
			set &= cornersOn(a, false)
			set |= set << (1 << a)
		}
	}
	return set
}

// cornersOn returns the set of the corners on a face of a cell.
func cornersOn(a int, upper bool) uint32 {
	set := uint32(0x0F3355) >> (8 * a) & 0xFF
	if upper {
		set ^= 0xFF
	}
	return set
}

// withWalls returns some corners with vectors for those that are missing.
//
// cuda:noinline
func (job *Job) withWalls(c Corners) Corners {
	missing := c.missing(job)
	for corner := range 8 {
		for i := range 3 {
			c[corner][i] = pick(missing>>corner&1 != 0, 0, c[corner][i])
		}
	}
	for a := range 3 {
		for corner := range 8 {
			wall := cornersOn(a, corner>>a&1 != 0)
			for i := range 3 {
				c[corner][i] = pick(job.Uses(Slip) && i != a && missing&wall == wall, c[corner^1<<a][i], c[corner][i])
			}
		}
	}
	return c
}

// fitWalls fits a layer of vectors again, if it has missing corners.
func (s *Sampler) fitWalls(job *Job, layer int) {
	if !finite(s.layers[layer][7][0]) {
		s.corners[layer] = job.withWalls(s.corners[layer])
		s.layers[layer].fit(&s.corners[layer])
	}
}

// missingAround returns the corners of a cell that have no vector between the layers, for a line in the cell home.
func (s *Sampler) missingAround(job *Job, home, cell Vector) uint32 {
	address := job.address(home, cell)
	if s.lacks(job, &address) {
		return 0
	}
	return job.missingAt(address)
}

// cuda:noinline
func (job *Job) missingAt(address Address) uint32 {
	var corners Corners
	job.fetch(0, &address, &corners)
	set := corners.missing(job)
	if job.Uses(Unsteady) {
		job.fetch(1, &address, &corners)
		if later := corners.missing(job); job.Uses(Staggered) {
			set |= later
		} else {
			set &= later
		}
	}
	return set
}

// mayBeAground is the cheap test for aground, given a line's first slope.
func (job *Job) mayBeAground(line *Line, first *Slope) bool {
	return job.Uses(Walls) && line.Steps == 0 && first.Move.largest() == 0
}

// aground reports whether all the nodes that a position needs are missing.
func (s *Sampler) aground(job *Job, at *Position) bool {
	needed, fractions := uint32(0xFF), job.fractions(at)
	for a := range 3 {
		if fractions[a] == 0 || fractions[a] == 1 {
			needed &= cornersOn(a, fractions[a] == 1)
		}
	}
	return s.missingAround(job, at.Cell, at.Cell)&needed == needed
}
