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
				s.depth, s.tone = depth, between(from.tone, to.tone, fraction, t.graded)
				s.light, s.gloss = light(across*sideLamp+bulge*frontLamp, across*sideHalf+bulge*frontHalf, bulge)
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
				s.light, s.gloss = light(float32(normal.Dot(lamp)), float32(normal.Dot(halfway)), bulge)
			}
		}
	}
}

// light is Blinn and Phong's model, for a normal with these cosines towards the lamp and the halfway direction.
func light(toLamp, toHalfway, bulge float32) (diffuse, gloss uint8) {
	shine := toHalfway * toHalfway
	for range 4 {
		shine *= shine
	}
	return uint8(fullLight * (0.32 + 0.44*bulge + 0.21*(toLamp+abs(toLamp)))), uint8(64 * shine)
}

// drawPlain draws a line or a dot of a flat picture, in its true colour and with its casing.
func (t *tubes) drawPlain(b *band, from, to *knot, radius float32) {
	c := newCapsule(from.x, from.y, to.x, to.y, radius+t.casing)
	top, bottom := c.rows(b.top, b.top+bandSamples)
	for y := top; y < bottom; y++ {
		left, right := c.columns(y, b.width)
		row := b.fragments[(y-b.top)*b.width:][:right]
		for x := left; x < right; x++ {
			fraction, _, gap := c.locate(x, y)
			depth := from.depth + (to.depth-from.depth)*fraction
			switch s := &row[x]; {
			case gap <= radius*radius && depth-radius < s.depth:
				tone := between(from.tone, to.tone, fraction, t.graded)
				*s = fragment{depth: depth - radius, tone: tone, light: fullLight}
			case gap <= c.radius*c.radius && t.casingAt(depth).depth < s.depth:
				*s = t.casingAt(depth)
			}
		}
	}
}

// casingAt returns a sample of the rim round what lies at a depth.
func (t *tubes) casingAt(depth float32) fragment {
	return fragment{depth: depth + t.sunk, gloss: t.ground}
}

// between returns the tone part of the way from one to another. Unless they are graded, that is the nearer one.
func between(from, to scene.Tone, fraction float32, graded bool) scene.Tone {
	if !graded || from == scene.NoTone || to == scene.NoTone {
		fraction = float32(int(fraction + 0.5))
	}
	return scene.Tone(float32(from) + (float32(to)-float32(from))*fraction + 0.5)
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
