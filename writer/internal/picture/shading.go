package picture

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// The lamp, and the direction halfway between it and the eye: x is right, y down and z away.
var (
	lamp    = r3.Vector{X: -0.25, Y: -0.45, Z: -0.86}.Normalize()
	halfway = lamp.Add(r3.Vector{Z: -1}).Normalize()
)

func (t *tubes) drawTube(b *band, from, to *knot, radius float32) {
	c := newCapsule(from.x, from.y, to.x, to.y, radius)
	nearest := min(from.depth, to.depth) - radius
	if b.hides(&c, nearest) {
		return
	}
	rise := to.depth - from.depth
	// The tube's normals lie between side, which is in the picture's plane, and front.
	slant := 1 / sqrt(c.length*c.length+rise*rise)
	sideX, sideY := -c.alongY, c.alongX
	frontX, frontY, frontZ := c.alongX*rise*slant, c.alongY*rise*slant, -c.length*slant
	sideLamp := sideX*float32(lamp.X) + sideY*float32(lamp.Y)
	frontLamp := frontX*float32(lamp.X) + frontY*float32(lamp.Y) + frontZ*float32(lamp.Z)
	sideHalf := sideX*float32(halfway.X) + sideY*float32(halfway.Y)
	frontHalf := frontX*float32(halfway.X) + frontY*float32(halfway.Y) + frontZ*float32(halfway.Z)
	perRadius := 1 / radius

	top, bottom := c.rows(b.top, b.top+bandSamples)
	for y := top; y < bottom; y++ {
		left, right := c.columns(y, b.width)
		row := b.fragments[(y-b.top)*b.width:][:right]
		for x := left; x < right; x++ {
			s := &row[x]
			if s.depth <= nearest {
				continue
			}
			fraction, across, gap := c.locate(x, y)
			if gap > radius*radius {
				continue
			}
			across *= perRadius
			bulge := sqrt(abs(1 - across*across))
			if depth := from.depth + rise*fraction - bulge*radius; depth < s.depth {
				s.depth, s.tone = depth, between(from.tone, to.tone, fraction)
				s.light, s.gloss = t.light(across*sideLamp+bulge*frontLamp, across*sideHalf+bulge*frontHalf, bulge)
			}
		}
	}
}

func (t *tubes) drawBall(b *band, center *knot, radius float32) {
	c := newCapsule(center.x, center.y, center.x, center.y, radius)
	top, bottom := c.rows(b.top, b.top+bandSamples)
	for y := top; y < bottom; y++ {
		left, right := c.columns(y, b.width)
		for x := left; x < right; x++ {
			s := &b.fragments[(y-b.top)*b.width+x]
			if s.depth <= center.depth-radius {
				continue
			}
			dx, dy := (float32(x)+0.5-center.x)/radius, (float32(y)+0.5-center.y)/radius
			bulge := sqrt(1 - dx*dx - dy*dy)
			if depth := center.depth - bulge*radius; depth < s.depth { // false for NaN, outside the ball
				normal := r3.Vector{X: float64(dx), Y: float64(dy), Z: float64(-bulge)}
				s.depth, s.tone = depth, center.tone
				s.light, s.gloss = t.light(float32(normal.Dot(lamp)), float32(normal.Dot(halfway)), bulge)
			}
		}
	}
}

// light is Blinn and Phong's model, for a normal with these cosines towards the lamp and the halfway direction.
// In a plane, only the rims are darkened, which keeps neighbours apart and colours true.
func (t *tubes) light(toLamp, toHalfway, bulge float32) (light, gloss uint8) {
	if t.flat {
		return uint8(fullLight * (0.55 + 0.55*bulge)), 0
	}
	shine := toHalfway * toHalfway
	for range 4 {
		shine *= shine
	}
	return uint8(fullLight * (0.24 + 0.5*bulge + 0.21*(toLamp+abs(toLamp)))), uint8(64 * shine)
}

func between(from, to scene.Tone, fraction float32) scene.Tone {
	if from == scene.NoTone || to == scene.NoTone {
		fraction = float32(int(fraction + 0.5))
	}
	return scene.Tone(float32(from) + (float32(to)-float32(from))*fraction + 0.5)
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
