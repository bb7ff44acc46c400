package picture

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

const (
	pointsPerBundle = 1 << 18
	// Links are drawn in slabs from the front to the back, so that hidden ones cost little.
	slabs = 10
	// A run of segments is drawn as one while it bends by less than this many samples,
	// and its tone changes by less than that many.
	straightEnough = 0.8
	toneEnough     = 10
)

// A knot is a point of a line, in samples.
type knot struct {
	x, y, depth float32
	tone        scene.Tone
}

func (c *camera) knot(p scene.Point, tone scene.Tone) knot {
	at := c.project(p).Mul(oversampling)
	return knot{float32(at.X), float32(at.Y), float32(at.Z), tone}
}

// distance is measured in the picture's plane.
func (k *knot) distance(to *knot) float32 { return sqrt((to.x-k.x)*(to.x-k.x) + (to.y-k.y)*(to.y-k.y)) }

func (k *knot) towards(to *knot, fraction float32, graded bool) knot {
	return knot{
		k.x + (to.x-k.x)*fraction, k.y + (to.y-k.y)*fraction, k.depth + (to.depth-k.depth)*fraction,
		between(k.tone, to.tone, fraction, graded),
	}
}

// A link is a tube from one knot to the next, or a ball if both are the same.
type link struct{ from, to int32 }

// A bundle is some neighbouring lines of the sample, ready to be drawn.
type bundle struct {
	knots []knot
	links [slabs]bins[link]
}

// tubes are the lines of a sample, as seen by a camera.
type tubes struct {
	camera     camera
	flat       bool    // they are not lit
	graded     bool    // the tones are a scale, so those between two have a meaning
	casing     float32 // the width of the rim round a flat line
	sunk       float32 // how far behind its line the rim lies
	ground     uint8   // the grey of that rim
	tube, ball float32 // radii at the scene's origin
	reach      float32 // no depth is further from 0 than about this
	bundles    []bundle
}

func newTubes(f *figure, sample *scene.Sample, flat bool) *tubes {
	line, dot := sample.Thickness(flat)
	radius := func(width float64) float32 { return float32(max(width*f.camera.scale, 0.9) * oversampling / 2) }
	return &tubes{
		camera: f.camera, flat: flat, graded: f.legend.Bar,
		tube: radius(line), ball: radius(dot), reach: f.camera.reach(),
	}
}

// projectLines returns lit tubes, unless the lines are seen flat.
func projectLines(ctx context.Context, f *figure, sample *scene.Sample, tones []scene.Tone, flat bool) (shape, error) {
	if flat {
		return projectFlat(ctx, f, sample, tones)
	}
	t := newTubes(f, sample, false)
	perBundle := 1 + pointsPerBundle*len(sample.Lines)/max(len(sample.Points), 1)
	t.bundles = make([]bundle, (len(sample.Lines)+perBundle-1)/perBundle)
	err := parallel.For(ctx, 0, len(sample.Lines), perBundle, func(from, to int) error {
		var run []knot
		for _, line := range sample.Lines[from:to] {
			for i := line.First; i < line.First+line.Count; i++ {
				run = append(run, t.camera.knot(sample.Points[i], tones[i]))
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
		at, reach := int32(len(b.knots)-1), 2*t.ball+t.casing
		b.links[t.slab(run[0])].add(link{at, at}, run[0].y-reach, run[0].y+reach)
	}
	for from := 0; from < len(run)-1; {
		to := from + 1
		for to < len(run)-1 && t.straight(run[from:to+2]) {
			to++
		}
		at, reach := int32(len(b.knots)), 2*t.tube+t.casing
		b.knots = append(b.knots, run[to])
		b.links[t.slab(run[to])].add(link{at - 1, at},
			min(run[from].y, run[to].y)-reach, max(run[from].y, run[to].y)+reach)
		from = to
	}
}

// straight reports whether one segment can stand for a short run, judging by the run's middle.
func (t *tubes) straight(run []knot) bool {
	const longestRun = 24
	first, middle, last := &run[0], &run[len(run)/2], &run[len(run)-1]
	fraction := float32(len(run)/2) / float32(len(run)-1)
	x, y := first.x+(last.x-first.x)*fraction-middle.x, first.y+(last.y-first.y)*fraction-middle.y
	change := int(last.tone) - int(first.tone)
	return len(run) <= longestRun && x*x+y*y < straightEnough*straightEnough &&
		(change == 0 || t.graded && change*change < toneEnough*toneEnough && max(first.tone, last.tone) != scene.NoTone)
}

func (t *tubes) slab(k knot) int { return slabAt(k.depth, t.reach) }

func slabAt(depth, reach float32) int { return min(max(int((depth/reach+1)*slabs/2), 0), slabs-1) }

func (t *tubes) draw(b *band) {
	for slab := range slabs {
		if slab > 0 && t.count(b, slab) > b.width/tileSize {
			b.tiles.survey(b, b.deepest)
		}
		for i := range t.bundles {
			t.drawLinks(b, t.bundles[i].knots, t.bundles[i].links[slab].in(b))
		}
	}
}

func (t *tubes) count(b *band, slab int) (links int) {
	for i := range t.bundles {
		links += len(t.bundles[i].links[slab].in(b))
	}
	return links
}

func (t *tubes) drawLinks(b *band, knots []knot, links []link) {
	for _, l := range links {
		from, to := &knots[l.from], &knots[l.to]
		size := float32(t.camera.magnification(float64(from.depth) / oversampling))
		switch {
		case t.flat && l.from == l.to:
			t.drawPlain(b, from, to, t.ball)
		case t.flat:
			t.drawPlain(b, from, to, t.tube)
		case l.from == l.to:
			t.drawBall(b, from, t.ball*size)
		default:
			t.drawTube(b, from, to, t.tube*size)
		}
	}
}
