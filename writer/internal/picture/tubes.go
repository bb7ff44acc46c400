package picture

import (
	"context"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

const (
	pointsPerBundle = 1 << 16
	// A run of segments is drawn as one while it bends by less than this many samples,
	// and its tone changes by less than that many.
	straightEnough = 0.6
	toneEnough     = 6
)

// The lamp, and the direction halfway between it and the eye: x is right, y down and z away.
var (
	lamp    = r3.Vector{X: -0.35, Y: -0.55, Z: -0.76}.Normalize()
	halfway = lamp.Add(r3.Vector{Z: -1}).Normalize()
)

// A knot is a point of a line, in samples.
type knot struct {
	x, y, depth float32
	tone        scene.Tone
}

// A link is a tube from one knot to the next, or a ball if both are the same.
type link struct{ from, to int32 }

// A bundle is some neighbouring lines of the sample, ready to be drawn.
type bundle struct {
	knots []knot
	links bins[link]
}

// tubes are the lines of a sample, as seen by a camera.
type tubes struct {
	camera     camera
	flat       bool
	tube, ball float32 // radii at the scene's origin
	bundles    []bundle
}

func projectLines(ctx context.Context, view camera, sample *scene.Sample, tones []scene.Tone) (*tubes, error) {
	line, dot := sample.Thickness()
	radius := func(width float64) float32 { return float32(max(width*view.scale, 0.9) * oversampling / 2) }
	t := &tubes{camera: view, flat: sample.Frame.Flat, tube: radius(line), ball: radius(dot)}
	perBundle := 1 + pointsPerBundle*len(sample.Lines)/max(len(sample.Points), 1)
	t.bundles = make([]bundle, (len(sample.Lines)+perBundle-1)/perBundle)
	err := parallel.For(ctx, 0, len(sample.Lines), perBundle, func(from, to int) error {
		var run []knot
		for _, line := range sample.Lines[from:to] {
			for i := line.First; i < line.First+line.Count; i++ {
				at := view.project(sample.Points[i]).Mul(oversampling)
				if t.flat {
					at.Z = float64(line.Rank >> 48) // in a plane, lines cover each other whole
				}
				run = append(run, knot{float32(at.X), float32(at.Y), float32(at.Z), tones[i]})
				if !sample.Joined[i] {
					t.addRun(&t.bundles[from/perBundle], run)
					run = run[:0]
				}
			}
		}
		return nil
	})
	return t, err
}

// addRun links a run of knots, without those that make no visible difference.
func (t *tubes) addRun(b *bundle, run []knot) {
	b.knots = append(b.knots, run[0])
	if len(run) == 1 {
		at, reach := int32(len(b.knots)-1), 2*t.ball
		b.links.add(link{at, at}, run[0].y-reach, run[0].y+reach)
	}
	for from := 0; from < len(run)-1; {
		to := from + 1
		for to < len(run)-1 && straight(run[from:to+2]) {
			to++
		}
		at, reach := int32(len(b.knots)), 2*t.tube
		b.knots = append(b.knots, run[to])
		b.links.add(link{at - 1, at}, min(run[from].y, run[to].y)-reach, max(run[from].y, run[to].y)+reach)
		from = to
	}
}

// straight reports whether one segment can stand for a short run, judging by the run's middle.
func straight(run []knot) bool {
	const longestRun = 16
	first, middle, last := &run[0], &run[len(run)/2], &run[len(run)-1]
	share := float32(len(run)/2) / float32(len(run)-1)
	x, y := first.x+(last.x-first.x)*share-middle.x, first.y+(last.y-first.y)*share-middle.y
	change := int(last.tone) - int(first.tone)
	return len(run) <= longestRun && x*x+y*y < straightEnough*straightEnough &&
		change*change < toneEnough*toneEnough && (last.tone == scene.NoTone) == (first.tone == scene.NoTone)
}

func (t *tubes) draw(b *band) {
	for i := range t.bundles {
		knots := t.bundles[i].knots
		for _, l := range t.bundles[i].links.in(b) {
			from, to := &knots[l.from], &knots[l.to]
			size := float32(t.camera.magnification(float64(from.depth) / oversampling))
			if l.from == l.to {
				t.drawBall(b, from, t.ball*size)
			} else {
				t.drawTube(b, from, to, t.tube*size)
			}
		}
	}
}

func (t *tubes) drawTube(b *band, from, to *knot, radius float32) {
	c := newCapsule(from.x, from.y, to.x, to.y, radius)
	rise := to.depth - from.depth
	// The tube's normals lie between side, which is in the picture's plane, and front.
	slant := 1 / sqrt(c.length*c.length+rise*rise)
	sideX, sideY := -c.alongY, c.alongX
	frontX, frontY, frontZ := c.alongX*rise*slant, c.alongY*rise*slant, -c.length*slant
	sideLamp := sideX*float32(lamp.X) + sideY*float32(lamp.Y)
	frontLamp := frontX*float32(lamp.X) + frontY*float32(lamp.Y) + frontZ*float32(lamp.Z)
	sideHalf := sideX*float32(halfway.X) + sideY*float32(halfway.Y)
	frontHalf := frontX*float32(halfway.X) + frontY*float32(halfway.Y) + frontZ*float32(halfway.Z)
	nearest, perRadius := min(from.depth, to.depth)-radius, 1/radius

	top, bottom := c.rows(b.top, b.top+bandSamples)
	for y := top; y < bottom; y++ {
		left, right := c.columns(y, b.width)
		row := b.specks[(y-b.top)*b.width:][:right]
		for x := left; x < right; x++ {
			s := &row[x]
			if s.depth <= nearest {
				continue
			}
			share, across, gap := c.locate(x, y)
			if gap > radius*radius {
				continue
			}
			across *= perRadius
			bulge := sqrt(abs(1 - across*across))
			if depth := from.depth + rise*share - bulge*radius; depth < s.depth {
				s.depth, s.tone = depth, between(from.tone, to.tone, share)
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
			s := &b.specks[(y-b.top)*b.width+x]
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
		return uint8(fullLight * (0.7 + 0.36*bulge)), 0
	}
	shine := toHalfway * toHalfway
	for range 4 {
		shine *= shine
	}
	return uint8(fullLight * (0.3 + 0.22*bulge + 0.34*(toLamp+abs(toLamp)))), uint8(56 * shine)
}

func between(from, to scene.Tone, share float32) scene.Tone {
	if from == scene.NoTone || to == scene.NoTone {
		share = float32(int(share + 0.5))
	}
	return scene.Tone(float32(from) + (float32(to)-float32(from))*share + 0.5)
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
