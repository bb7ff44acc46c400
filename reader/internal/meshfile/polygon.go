package meshfile

import (
	"context"
	"math"
	"slices"

	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// A polygonCutter cuts polygons into triangles by clipping ears: corners whose triangle lies inside.
// It keeps the sense of turning, and every edge, so a closed surface stays closed.
type polygonCutter struct {
	vertices []r3.Vector
	ring     []corner // what is left of the polygon
}

// A corner is a vertex, seen from the side on which the polygon runs anticlockwise.
type corner struct {
	r2.Point
	index int32
}

// cut appends the len(polygon)-2 triangles of a polygon.
func (c *polygonCutter) cut(ctx context.Context, triangles [][3]int32, polygon []int32) ([][3]int32, error) {
	if len(polygon) == 3 {
		return append(triangles, [3]int32(polygon)), nil
	}
	c.flatten(polygon)
	convex := c.isConvex()
	// A whole round without an ear means that the rest has no area, or crosses itself.
	for at, misses := 1, 0; !convex && len(c.ring) > 3 && misses < len(c.ring); at %= len(c.ring) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if before, tip, after := c.around(at); c.isEar(before, tip, after) {
			triangles = append(triangles, [3]int32{before.index, tip.index, after.index})
			c.ring, misses = slices.Delete(c.ring, at, at+1), 0
		} else {
			at, misses = at+1, misses+1
		}
	}
	for i := 2; i < len(c.ring); i++ {
		triangles = append(triangles, [3]int32{c.ring[0].index, c.ring[i-1].index, c.ring[i].index})
	}
	return triangles, nil
}

// flatten fills the ring by dropping the coordinate along which the polygon's normal is longest.
func (c *polygonCutter) flatten(polygon []int32) {
	first := c.vertices[polygon[0]]
	var sum r3.Vector
	for i := 2; i < len(polygon); i++ {
		sum = sum.Add(exact.Cross(c.vertices[polygon[i-1]].Sub(first), c.vertices[polygon[i]].Sub(first)))
	}
	normal, along := exact.Array(sum), 0
	for a := range normal {
		if math.Abs(normal[a]) > math.Abs(normal[along]) {
			along = a
		}
	}
	u, v := (along+1)%3, (along+2)%3
	if normal[along] < 0 {
		u, v = v, u
	}
	c.ring = c.ring[:0]
	for _, index := range polygon {
		position := exact.Array(c.vertices[index])
		c.ring = append(c.ring, corner{r2.Point{X: position[u], Y: position[v]}, index})
	}
}

func (c *polygonCutter) around(at int) (before, tip, after corner) {
	n := len(c.ring)
	return c.ring[(at+n-1)%n], c.ring[at], c.ring[(at+1)%n]
}

// turn is positive where the way from a through b to c bends left.
func turn(a, b, c corner) float64 {
	return float64((b.X-a.X)*(c.Y-a.Y)) - float64((b.Y-a.Y)*(c.X-a.X))
}

func (c *polygonCutter) isConvex() bool {
	for at := range c.ring {
		if turn(c.around(at)) <= 0 {
			return false
		}
	}
	return true
}

// isEar reports whether a corner is convex, with no other corner in its triangle or on its edges.
// Corners in the same place, as on the bridge to a hole, do not count.
func (c *polygonCutter) isEar(before, tip, after corner) bool {
	if turn(before, tip, after) <= 0 {
		return false
	}
	for _, other := range c.ring {
		if turn(after, before, other) >= 0 && turn(before, tip, other) >= 0 && turn(tip, after, other) >= 0 &&
			other.Point != before.Point && other.Point != tip.Point && other.Point != after.Point {
			return false
		}
	}
	return true
}
