package picture

import (
	"image"
	"math"

	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// A meshImage is the triangles of a surface, as seen by a camera.
type meshImage struct {
	vertices  []r3.Vector // in samples
	triangles [slabs]bins[[3]int32]
	flat      bool
	opacity   float32 // as a share of the usual
}

func projectSurface(view camera, surface *scene.Surface, flat bool) *meshImage {
	m := &meshImage{vertices: make([]r3.Vector, len(surface.Vertices)), flat: flat, opacity: 1}
	for i, vertex := range surface.Vertices {
		m.vertices[i] = view.project(vertex).Mul(oversampling)
	}
	reach := view.reach()
	for _, t := range surface.Triangles {
		a, b, c := m.vertices[t[0]], m.vertices[t[1]], m.vertices[t[2]]
		slab := 0
		if !flat {
			slab = slabAt(float32(a.Z), reach)
		}
		m.triangles[slab].add(t, float32(min(a.Y, b.Y, c.Y)), float32(max(a.Y, b.Y, c.Y)))
	}
	return m
}

// draw goes from the front to the back, since only the nearest piece shows, and a porous block has dozens behind it.
func (m *meshImage) draw(b *band) {
	var veiled tiles
	for slab := range slabs {
		triangles := m.triangles[slab].in(b)
		if b.meshFragments != nil && len(triangles) > b.width/(4*tileSize) {
			if veiled == nil {
				veiled = newTiles(b.width)
			}
			veiled.survey(b, b.deepestVeil)
		}
		m.drawTriangles(b, triangles, veiled)
	}
}

func (m *meshImage) drawTriangles(b *band, triangles [][3]int32, veiled tiles) {
	const behindFlatLines = 1e9
	for _, t := range triangles {
		p, q, r := m.vertices[t[0]], m.vertices[t[1]], m.vertices[t[2]]
		if veiled != nil && !m.flat && veiled.hide(b, boundsOf(p, q, r), float32(min(p.Z, q.Z, r.Z))) {
			continue
		}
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

// boundsOf returns the samples that a triangle may cover.
func boundsOf(p, q, r r3.Vector) image.Rectangle {
	return image.Rect(int(min(p.X, q.X, r.X)), int(min(p.Y, q.Y, r.Y)),
		int(max(p.X, q.X, r.X))+2, int(max(p.Y, q.Y, r.Y))+2)
}

// deepestVeil is deepest for the pieces of meshes.
func (b *band) deepestVeil(corner int) float32 {
	deepest := float32(-farthest)
	for y := range tileSize {
		for _, s := range b.meshFragments[corner+y*b.width:][:tileSize] {
			if s.opacity == 0 {
				return farthest
			} else if s.depth > deepest {
				deepest = s.depth
			}
		}
	}
	return deepest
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
