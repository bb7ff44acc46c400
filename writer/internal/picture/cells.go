package picture

import "github.com/golang/geo/r2"

// A raster has a value for each square cell of a tracery's box.
type raster[T any] struct {
	cells         []T
	columns, rows int
	left, top     float32
	perSample     float32
}

// rasterMargin is the cells round the box, so that those near any knot exist.
const rasterMargin = 16

func newRaster[T any](box r2.Rect, side float32) raster[T] {
	r := raster[T]{
		columns: int(float32(box.X.Length())/side) + 2*rasterMargin + 1,
		rows:    int(float32(box.Y.Length())/side) + 2*rasterMargin + 1,
		left:    float32(box.X.Lo), top: float32(box.Y.Lo), perSample: 1 / side,
	}
	r.cells = make([]T, r.columns*r.rows)
	return r
}

// index returns that of the cell in the box which is nearest to a knot.
func (r *raster[T]) index(k *knot) int {
	column := min(max(int((k.x-r.left)*r.perSample), 0), r.columns-2*rasterMargin-1)
	row := min(max(int((k.y-r.top)*r.perSample), 0), r.rows-2*rasterMargin-1)
	return (row+rasterMargin)*r.columns + column + rasterMargin
}

// disc returns what to add to an index to reach the cells nearer than a radius, which is at most rasterMargin.
func (r *raster[T]) disc(radius int) (offsets []int) {
	for y := -radius; y <= radius; y++ {
		for x := -radius; x <= radius; x++ {
			if x*x+y*y < radius*radius {
				offsets = append(offsets, y*r.columns+x)
			}
		}
	}
	return offsets
}
