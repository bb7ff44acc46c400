package step

// Projected and rotated maps. Their axes are smooth, so lines step in the grid's own coordinates, and only the lengths
// of its cells come from the sphere. Vectors have components along the x axis and at right angles to it.

// A Chart describes a Mapped grid.
type Chart struct {
	// Nodes has one level, with Columns in a row. The last round a seam are the first again.
	Nodes []ChartNode
	// Longitudes come out within half a turn of Middle.
	Middle  float64
	Columns int64
}

// A ChartNode is what a map says at one node.
type ChartNode struct {
	// Up is its direction from the sphere's centre, and Along that of the x axis.
	Up    Point
	Along Vector
	// Scales has the scale factor of x, how far the y axis leans towards it, and the scale factor of y across it.
	Scales Vector
}

// chartCell has the nodes of a cell, x fastest, and where a place lies in it or near it.
type chartCell struct {
	first, above int32
	x, y         float32
}

func (job *Job) chartCellAt(cell, offset Vector) chartCell {
	columns := int32(job.Geometry.Chart.Columns)
	first := int32(cell[1])*columns + int32(cell[0])
	return chartCell{first, first + columns, offset[0] / job.Width(0, cell[0]), offset[1] / job.Width(1, cell[1])}
}

// chartCellNear is for a stage. One beside the line's cell takes that cell's factors further, which are smooth.
func (job *Job) chartCellNear(cell, offset Vector) chartCell {
	c := job.chartCellAt(cell, offset)
	c.x, c.y = clamp(c.x, -2, 3), clamp(c.y, -2, 3)
	return c
}

// scales returns the bilinear Scales round a cell.
func (job *Job) scales(c *chartCell) Trilinear {
	nodes := job.Geometry.Chart.Nodes
	return bilinear(nodes[c.first].Scales, nodes[c.first+1].Scales, nodes[c.above].Scales, nodes[c.above+1].Scales)
}

func bilinear(first, right, above, both Vector) Trilinear {
	var t Trilinear
	t[0], t[1], t[2] = first, right.minus(first), above.minus(first)
	t[3] = both.minus(above).minus(t[1])
	return t
}

func (c *chartCell) blend(t *Trilinear) Vector {
	return t[0].plusTimes(t[1], c.x).plusTimes(t[2].plusTimes(t[3], c.x), c.y)
}

// leastScale keeps a map's own poles finite.
const leastScale = 0x1p-16

// alongChart returns the rates of the coordinates for a vector, as lengths where their scale factors are 1.
func (job *Job) alongChart(v, cell, offset Vector) Vector {
	c := job.chartCellNear(cell, offset)
	all := job.scales(&c)
	scales := c.blend(&all)
	alongX := fma32(v[1], -scales[1], v[0])
	if job.Uses(Terrain) {
		v[2] /= job.stretch(&c, cell)
	}
	return Vector{alongX / greater(scales[0], leastScale), v[1] / greater(scales[2], leastScale), v[2]}
}

// fromChart is the inverse of alongChart.
func (job *Job) fromChart(v, cell, offset Vector) Vector {
	c := job.chartCellNear(cell, offset)
	all := job.scales(&c)
	scales := c.blend(&all)
	across := float32(v[1] * greater(scales[2], leastScale))
	if job.Uses(Terrain) {
		v[2] = float32(v[2] * job.stretch(&c, cell))
	}
	return Vector{fma32(across, scales[1], float32(v[0]*greater(scales[0], leastScale))), across, v[2]}
}

// up returns about the direction of a place from the sphere's centre.
func (job *Job) up(c *chartCell) Point {
	nodes, x := job.Geometry.Chart.Nodes, float64(c.x)
	low := nodes[c.first].Up.plusTimes(nodes[c.first+1].Up.minus(nodes[c.first].Up), x)
	high := nodes[c.above].Up.plusTimes(nodes[c.above+1].Up.minus(nodes[c.above].Up), x)
	return low.plusTimes(high.minus(low), float64(c.y))
}

// lonLatOf is World.
func (job *Job) lonLatOf(state *State) Point {
	c := job.chartCellAt(state.At.Cell, state.At.Offset)
	up := job.up(&c)
	fromAxis := sqrt64(float64(up[0]*up[0]) + float64(up[1]*up[1]))
	longitude := nearestAngle(degrees64(up[1], up[0]), job.Geometry.Chart.Middle, 360)
	z := job.coordinate(state, 2)
	if job.Uses(Terrain) {
		z = job.heightOf(&c, &state.At)
	}
	return Point{longitude, degrees64(up[2], fromAxis), z}
}

// eastAndNorth turns a vector of a map, whose second component lies to the left of its first.
func (job *Job) eastAndNorth(at *Position, v Point) Point {
	nodes, c := job.Geometry.Chart.Nodes, job.chartCellAt(at.Cell, at.Offset)
	alongs := bilinear(nodes[c.first].Along, nodes[c.first+1].Along, nodes[c.above].Along, nodes[c.above+1].Along)
	up, along := job.up(&c), c.blend(&alongs).widened()
	east := Point{-up[1], up[0], 0}
	if east.Largest() == 0 {
		east[1] = 1
	}
	cos, sin := float64(along.dot(east)*sqrt64(up.dot(up))), along.dot(up.cross(east))
	length := sqrt64(float64(cos*cos) + float64(sin*sin))
	cos, sin = cos/length, sin/length
	return Point{float64(v[0]*cos) - float64(v[1]*sin), float64(v[0]*sin) + float64(v[1]*cos), v[2]}
}

// rightHanded mirrors a vector of a map whose y axis lies to the right of x.
func (job *Job) rightHanded(v Vector) Vector { return v.scaled(Vector{1, job.Geometry.Hand, 1}) }

func (job *Job) chartCurl(at *Position, velocity Vector, gradient *Matrix) Point {
	c := job.chartCellAt(at.Cell, at.Offset)
	all, units, hand := job.scales(&c), &job.Geometry.Derivatives, float64(job.Geometry.Hand)
	scales, v := c.blend(&all).widened(), velocity.widened()
	perX, perY := units[0][0]/scales[0], units[1][1]/scales[2]
	rows := [3]Point{{perX, float64(float64(-scales[1]*perX) * hand), 0}, {0, float64(perY * hand), 0}, units[2]}
	mirrored := Matrix{job.rightHanded(gradient[0]), job.rightHanded(gradient[1]), job.rightHanded(gradient[2])}
	curl := job.flatCurl(at, &rows, &mirrored)
	// The cell's edges differ in length and lean, so even constant components circulate round it.
	byX := all[1].plusTimes(all[3], c.y).widened().times(perX / float64(job.Width(0, at.Cell[0])))
	byY := all[2].plusTimes(all[3], c.x).widened().times(perY / float64(job.Width(1, at.Cell[1])))
	spread := float64((v[1]+float64(v[0]*scales[1]))*byX[2]) / scales[2]
	curl[2] += float64(hand * (spread + float64(v[0]*(byX[1]-byY[0]/scales[0]))))
	return job.eastAndNorth(at, curl)
}
