package picture

import (
	"math"

	"github.com/golang/geo/r2"
)

// A capsule is the points within a radius of a segment. Cell (x, y) of a raster has its centre at (x+½, y+½).
type capsule struct {
	x, y, alongX, alongY     float32 // the segment's start and direction
	length, radius           float32
	left, right, top, bottom float32
	// In a row, the segment's line moves by slope, and the capsule reaches halfRow from it.
	slope, halfRow float32
}

func newCapsule(x0, y0, x1, y1, radius float32) capsule {
	const tiny = 1e-4
	c := capsule{
		x: x0, y: y0, alongX: 1, length: tiny, radius: radius, halfRow: 1e9,
		left: min(x0, x1) - radius, right: max(x0, x1) + radius,
		top: min(y0, y1) - radius, bottom: max(y0, y1) + radius,
	}
	if length := sqrt((x1-x0)*(x1-x0) + (y1-y0)*(y1-y0)); length > tiny {
		c.length, c.alongX, c.alongY = length, (x1-x0)/length, (y1-y0)/length
	}
	if abs(c.alongY) > tiny {
		c.slope, c.halfRow = c.alongX/c.alongY, radius/abs(c.alongY)
	}
	return c
}

// rows returns the rows, among those from first up to end, that the capsule may cover.
func (c *capsule) rows(first, end int) (top, bottom int) {
	return max(int(c.top+0.5), first), min(int(c.bottom+0.5), end)
}

// columns returns the columns of row y, among those below width, that the capsule may cover.
func (c *capsule) columns(y, width int) (left, right int) {
	middle := c.x + (float32(y)+0.5-c.y)*c.slope
	left = max(int(middle-c.halfRow+0.5), int(c.left+0.5), 0)
	return left, max(min(int(middle+c.halfRow+0.5), int(c.right+0.5), width), 0)
}

// locate returns how far along the segment a cell lies, from 0 to 1, how far it is to the side
// of the segment's line, and the square of its distance from the segment.
func (c *capsule) locate(x, y int) (fraction, across, gap float32) {
	dx, dy := float32(x)+0.5-c.x, float32(y)+0.5-c.y
	along, across := dx*c.alongX+dy*c.alongY, dy*c.alongX-dx*c.alongY
	within := (abs(along) - abs(along-c.length) + c.length) / 2 // clamps, with no branch
	return within / c.length, across, across*across + (along-within)*(along-within)
}

// fillTriangle calls visit for each cell, within width and the rows from top up to bottom, whose centre lies in
// a triangle. It passes the weights of the three corners there.
func fillTriangle(corners [3]r2.Point, width, top, bottom int, visit func(x, y int, weights [3]float64)) {
	a, b, c := corners[0], corners[1], corners[2]
	area := b.Sub(a).Cross(c.Sub(a))
	if math.Abs(area) < 1e-9 {
		return
	}
	top, bottom = max(top, int(min(a.Y, b.Y, c.Y)+0.5)), min(bottom, int(max(a.Y, b.Y, c.Y)+0.5))
	for y := top; y < bottom; y++ {
		row := float64(y) + 0.5
		left, right := rowSpan(&corners, row)
		for x := max(int(left+0.5), 0); x < min(int(right+0.5), width); x++ {
			p := r2.Point{X: float64(x) + 0.5, Y: row}.Sub(a)
			second, third := p.Cross(c.Sub(a))/area, b.Sub(a).Cross(p)/area
			visit(x, y, [3]float64{1 - second - third, second, third})
		}
	}
}

// rowSpan returns where a row enters and leaves a triangle. Triangles that share an edge agree on it exactly.
func rowSpan(corners *[3]r2.Point, row float64) (left, right float64) {
	left, right = MaxSize*oversampling, 0
	for i, from := range corners {
		to := corners[(i+1)%3]
		if from.Y > to.Y {
			from, to = to, from
		}
		if from.Y <= row && row <= to.Y && from.Y < to.Y {
			x := from.X + (to.X-from.X)*(row-from.Y)/(to.Y-from.Y)
			left, right = min(left, x), max(right, x)
		}
	}
	return left, right
}
