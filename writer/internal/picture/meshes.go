package picture

import (
	"math"

	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// A meshImage is the triangles of a surface, as seen by a camera.
type meshImage struct {
	vertices  []r3.Vector // in samples
	triangles bins[[3]int32]
	flat      bool
	opacity   float32 // as a share of the usual
}

func projectSurface(view camera, surface *scene.Surface, flat bool) *meshImage {
	m := &meshImage{vertices: make([]r3.Vector, len(surface.Vertices)), flat: flat, opacity: 1}
	for i, vertex := range surface.Vertices {
		m.vertices[i] = view.project(vertex).Mul(oversampling)
	}
	for _, t := range surface.Triangles {
		a, b, c := m.vertices[t[0]].Y, m.vertices[t[1]].Y, m.vertices[t[2]].Y
		m.triangles.add(t, float32(min(a, b, c)), float32(max(a, b, c)))
	}
	return m
}

func (m *meshImage) draw(b *band) {
	const behindFlatLines = 1e9
	for _, t := range m.triangles.in(b) {
		p, q, r := m.vertices[t[0]], m.vertices[t[1]], m.vertices[t[2]]
		next := shadeMesh(q.Sub(p).Cross(r.Sub(p)).Normalize())
		next.opacity = uint8(float32(next.opacity) * m.opacity)
		corners := [3]r2.Point{{X: p.X, Y: p.Y}, {X: q.X, Y: q.Y}, {X: r.X, Y: r.Y}}
		fillTriangle(corners, b.width, b.top, b.top+bandSamples, func(x, y int, weights [3]float64) {
			next.depth = float32(weights[0]*p.Z + weights[1]*q.Z + weights[2]*r.Z)
			if m.flat {
				next.depth = behindFlatLines
			}
			b.veil((y-b.top)*b.width+x, next)
		})
	}
}

// veil lays a piece of a mesh over a sample, unless a nearer one is there.
func (b *band) veil(at int, next meshFragment) {
	if b.meshFragments == nil {
		b.meshFragments = make([]meshFragment, len(b.fragments))
	}
	if old := &b.meshFragments[at]; old.opacity == 0 || next.depth < old.depth {
		*old = next
	}
}

// shadeMesh lights either side of a triangle. Like glass it is more opaque when seen aslant, which shows outlines.
func shadeMesh(normal r3.Vector) meshFragment {
	if normal.Z > 0 {
		normal = normal.Mul(-1)
	}
	aslant := 1 + normal.Z
	light := 0.4 + 0.6*math.Max(normal.Dot(lamp), 0)
	return meshFragment{light: uint8(fullLight * light), opacity: uint8(255 * (0.42 + 0.45*aslant*aslant))}
}
