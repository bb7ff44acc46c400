package picture

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/golang/geo/r2"

	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// This file draws lines that are seen flat: in plain colours, thinned until they can be told apart, and with
// arrowheads. Its lengths are pixels of the default size.

const (
	// Lines that had to be thinned are drawn this wide.
	thinnedWidth = 2.6
	// casingWidth is the rim in the ground's colour that sets a line off from whatever lies behind it.
	casingWidth = 1.1
)

// seenFlat reports whether a view shows no depth in the lines: they lie in a plane that it faces,
// or on a map that is seen from above.
func seenFlat(sample *scene.Sample, view scene.View) bool {
	if sample.Frame.Flat {
		return true
	}
	eye := newCamera(view, sample.Frame.Half())
	if !view.Parallel || sample.IsSection() || len(sample.Points) == 0 {
		return false
	}
	return sample.Schema.Grid.LonLat && math.Abs(view.Elevation) == 90 || inOnePlane(sample, eye)
}

// inOnePlane reports whether all points are equally far from the eye.
func inOnePlane(sample *scene.Sample, eye camera) bool {
	return sample.Frame.Flat || !slices.ContainsFunc(sample.Points, func(p scene.Point) bool {
		return math.Abs(widen(p).Sub(widen(sample.Points[0])).Dot(eye.toEye)) > 1e-4
	})
}

// A strand is a run of joined knots, in the direction of the flow, or a lone one.
type strand struct {
	line  int // in the order of ranks
	knots []knot
}

// A tracery is the lines of a sample in a flat picture, in the order of their ranks.
type tracery struct {
	camera camera
	sample *scene.Sample
	tones  []scene.Tone
	lines  []scene.Line
	graded bool    // as in tubes
	box    r2.Rect // in samples
	pixel  float32 // the samples in a pixel of the default size
}

func newTracery(f *figure, sample *scene.Sample, tones []scene.Tone) *tracery {
	box := f.boxBounds()
	return &tracery{
		camera: f.camera, sample: sample, tones: tones, lines: sample.ByRank(),
		box:    r2.RectFromPoints(box.Lo().Mul(oversampling), box.Hi().Mul(oversampling)),
		graded: f.legend.Bar, pixel: float32(max(f.unit, 0.5) * oversampling),
	}
}

// strands yields those of the lines. Their knots are valid until the next.
func (t *tracery) strands() iter.Seq[strand] {
	return func(yield func(strand) bool) {
		var run []knot
		for l, line := range t.lines {
			for i := line.First; i < line.First+line.Count; i++ {
				k := t.camera.knot(t.sample.Points[i], t.tones[i])
				if t.sample.Frame.Flat {
					k.depth = t.camera.reach() * (float32(l)/float32(len(t.lines)) - 1) // lines cover each other whole
				}
				if run = append(run, k); !t.sample.Joined[i] {
					if !yield(strand{l, run}) {
						return
					}
					run = run[:0]
				}
			}
		}
	}
}

// paced yields strands whose knots are a pace apart along the line, but for the last.
func (t *tracery) paced(pace float32) iter.Seq[strand] {
	return func(yield func(strand) bool) {
		var knots []knot
		for s := range t.strands() {
			if knots = t.appendPaced(knots[:0], s.knots, pace); !yield(strand{s.line, knots}) {
				return
			}
		}
	}
}

// appendPaced walks along a run. It gives up on one that has crossed the picture a thousand times.
func (t *tracery) appendPaced(paced, run []knot, pace float32) []knot {
	most := int(2000*t.camera.reach()/pace) + 2
	paced = append(paced, run[0])
	ahead := pace // of the start of the segment
	for i := 1; i < len(run) && len(paced) < most; i++ {
		from, to := &run[i-1], &run[i]
		length := from.distance(to)
		for ; ahead < length; ahead += pace {
			paced = append(paced, from.towards(to, ahead/length, t.graded))
		}
		ahead -= length
	}
	if len(run) > 1 && len(paced) < most {
		paced = append(paced, run[len(run)-1])
	}
	return paced
}

// flatLines are the shapes of a flat picture.
type flatLines struct {
	tubes  *tubes
	arrows *arrows
}

func (l flatLines) draw(b *band) {
	l.tubes.draw(b)
	l.arrows.draw(b)
}

// projectFlat also tells in the figure's caption what it left out.
func projectFlat(ctx context.Context, f *figure, sample *scene.Sample, tones []scene.Tone) (shape, error) {
	t, tubes := newTracery(f, sample, tones), newTubes(f, sample, true)
	tubes.casing, tubes.ground, tubes.bundles = casingWidth*t.pixel, f.theme.pane.G, make([]bundle, 1)
	if sample.Frame.Flat {
		tubes.sunk = tubes.reach // behind all lines
	}
	drawn, paced := t.strands(), t.paced(arrowPace*t.pixel)
	switch crowd := t.survey(); {
	case crowd.apart == len(t.lines):
	case crowd.crossing:
		t.lines = t.lines[:crowd.apart]
		tubes.tube = min(max(tubes.tube, 0.4*thinnedWidth*t.pixel), thinnedWidth*t.pixel/2)
		f.recaption(sample.CaptionOf(crowd.apart, false))
	default:
		kept, err := t.space(ctx)
		if err != nil {
			return nil, err
		}
		drawn, tubes.tube = slices.Values(kept.strands), thinnedWidth*t.pixel/2
		paced = drawn
		f.recaption(sample.CaptionOf(kept.lines, kept.cut))
	}
	for s := range drawn {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		tubes.addRun(&tubes.bundles[0], s.knots)
	}
	return flatLines{tubes, t.placeArrows(paced, tubes)}, nil
}
