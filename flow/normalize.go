package flow

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

var (
	nan32       = float32(math.NaN())
	missingNode = Node{nan32, nan32, nan32, 1}
)

// The squares of float32 values neither overflow nor vanish in float64.
func length(u, v, w float64) float64 {
	return math.Sqrt(float64(u*u) + float64(v*v) + float64(w*w))
}

// A speedometer measures the part of a vector that counts as speed on some grid: its [Grid.Tangent].
type speedometer struct {
	rows [3]r3.Vector
	// whole says that all of a vector counts.
	whole bool
}

func (g Grid) speedometer() speedometer {
	rows := [3]r3.Vector{g.Tangent(r3.Vector{X: 1}), g.Tangent(r3.Vector{Y: 1}), g.Tangent(r3.Vector{Z: 1})}
	return speedometer{rows, rows == [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}}
}

func (s *speedometer) speed(v r3.Vector) float64 {
	return length(exact.Dot(s.rows[0], v), exact.Dot(s.rows[1], v), exact.Dot(s.rows[2], v))
}

// Prepare makes nodes that a Source delivered ready for tracing: a missing node gets NaN in all three
// components, and the others get a factor in element 3. With normalize, each vector is divided by
// the length of its [Grid.Tangent], and the factor is that length; a zero stays zero. Otherwise it is 1.
// On a Staggered grid nothing is normalized, and element 3 stays the volume. A cell is missing unless that is positive.
//
// [Load] calls Prepare. Only code that keeps nodes of its own, outside a Field, needs to.
func (g Grid) Prepare(nodes []Node, normalize bool) {
	if g.Staggered {
		prepareCells(nodes)
		return
	}
	meter := g.speedometer()
	if !normalize || !meter.whole {
		meter.prepare(nodes, normalize)
		return
	}
	for len(nodes) > 0 {
		nodes = nodes[normalizeLeading(nodes):]
		odd := min(len(nodes), 16)
		meter.prepare(nodes[:odd], true)
		nodes = nodes[odd:]
	}
}

func (s *speedometer) prepare(nodes []Node, normalize bool) {
	for i := range nodes {
		node := &nodes[i]
		v := r3.Vector{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])}
		node[3] = 1
		if !(math.Abs(v.X+v.Y+v.Z) <= math.MaxFloat64) {
			*node = missingNode
			continue
		}
		if !normalize {
			continue
		}
		speed := length(v.X, v.Y, v.Z)
		if !s.whole {
			counted := s.speed(v)
			if counted == 0 {
				continue
			}
			speed = max(counted, speed*0x1p-120) // keeps a dropped component finite where it dwarfs the others
		}
		if speed > 0 {
			scale := 1 / speed
			*node = Node{float32(v.X * scale), float32(v.Y * scale), float32(v.Z * scale), float32(speed)}
		}
	}
}
