package step

// A map's levels may follow the terrain. Lines still step in the grid's own coordinates, in which a level is flat and
// has its typical z. The third component of a vector is the flow through the levels, and only results get the true z.

// Terrain says that each node of a Mapped grid has a z of its own. It is never without Mapped.
const Terrain = PeriodicZ << 1

// Levels describes the Terrain.
type Levels struct {
	// Heights has the z of each node, with the Chart's nodes in a level.
	Heights []float32
	// Nodes counts those of a level. Next leads to the same node of the next level, and is 0 if there is only one.
	Nodes, Next int32
	// PerUnit is the inverse of z's grid unit. Flat is 1 if there is only one level, and else 0.
	PerUnit, Flat float32
	// Tilts turns the rise of z in a grid unit of x or y into a slope, where their scale factors are 1.
	Tilts [2]float32
}

// A sheet has a value at each corner of a chartCell, x fastest.
type sheet [4]float32

// floorAndCeiling returns the z of a cell's corners on its first level, and on its last.
func (job *Job) floorAndCeiling(c *chartCell, cell Vector) [2]sheet {
	levels := &job.Geometry.Levels
	var sheets [2]sheet
	first, above := c.first+int32(cell[2])*levels.Nodes, c.above+int32(cell[2])*levels.Nodes
	for side := range 2 {
		heights := levels.Heights
		sheets[side] = sheet{heights[first], heights[first+1], heights[above], heights[above+1]}
		first, above = first+levels.Next, above+levels.Next
	}
	return sheets
}

func lerp64(from, to, part float64) float64 { return from + float64(part*(to-from)) }

func (s *sheet) at(c *chartCell) float64 {
	x := float64(c.x)
	near, far := lerp64(float64(s[0]), float64(s[1]), x), lerp64(float64(s[2]), float64(s[3]), x)
	return lerp64(near, far, float64(c.y))
}

// heightOf returns the z of the world at a position.
func (job *Job) heightOf(c *chartCell, at *Position) float64 {
	sheets := job.floorAndCeiling(c, at.Cell)
	return lerp64(sheets[0].at(c), sheets[1].at(c), float64(at.Offset[2]/job.Width(2, at.Cell[2])))
}

// stretch returns the thickness of a cell at a place over that of a typical one. It is the scale factor of z.
func (job *Job) stretch(c *chartCell, cell Vector) float32 {
	levels, sheets := &job.Geometry.Levels, job.floorAndCeiling(c, cell)
	var s sheet
	for corner := range 4 {
		s[corner] = float32((sheets[1][corner] - sheets[0][corner]) * levels.PerUnit)
	}
	// A stage beside the cell takes its slope further, and must not run out of water there.
	least := float32(lesser(lesser(s[0], s[1]), lesser(s[2], s[3])) * 0.5)
	thickness := greater(lerp(lerp(s[0], s[1], c.x), lerp(s[2], s[3], c.x), c.y), least)
	return greater(thickness/job.Width(2, cell[2])+levels.Flat, leastScale)
}

// withClimb returns a vector of the field with its true vertical component.
func (job *Job) withClimb(at *Position, v Vector) Vector {
	if job.Uses(Mapped) && job.Uses(Terrain) {
		v[2] += job.climb(at, v)
	}
	return v
}

// climb returns the vertical velocity that a line has from following its level.
func (job *Job) climb(at *Position, v Vector) float32 {
	c := job.chartCellAt(at.Cell, at.Offset)
	levels, sheets := &job.Geometry.Levels, job.floorAndCeiling(&c, at.Cell)
	part := at.Offset[2] / job.Width(2, at.Cell[2])
	var s sheet
	for corner := range 4 {
		s[corner] = lerp(sheets[0][corner], sheets[1][corner], part)
	}
	byX := float32(lerp(s[1]-s[0], s[3]-s[2], c.y)*levels.Tilts[0]) / job.Width(0, at.Cell[0])
	byY := float32(lerp(s[2]-s[0], s[3]-s[1], c.x)*levels.Tilts[1]) / job.Width(1, at.Cell[1])
	rates := job.alongChart(v, at.Cell, at.Offset)
	return fma32(rates[0], byX, float32(rates[1]*byY))
}
