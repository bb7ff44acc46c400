package mesh

import (
	"math"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// Steps keep a line within one period, however often it has gone round. So a mesh is put into that period as often as
// it reaches into it, and steps need know nothing of that.

// A Fit says how a mesh lies to the domain.
type Fit uint8

// The fits.
const (
	Inside   Fit = iota // it reaches into the domain, or an image does
	Outside             // neither does
	Far                 // an image does, from more than a period away
	TooLong             // it has no images along an axis for its length, and does not cover the period either
	OneWedge            // it covers one period of a φ that wraps, along which it has no images
)

// A tiling is where a job's meshes have images. All is in grid units, or on a Warped grid in mesh space.
type tiling struct {
	axes [3]repetition
	// window is the domain, and as far beyond as a step across a seam looks.
	domain, window step.Box
	touch          float64
	// planes are those in which a flat grid lies.
	planes []plane
}

func newTiling(job *step.Job, system *step.System, reach float32) *tiling {
	if system.Warped {
		return warpedTiling(job, system)
	}
	t := &tiling{domain: domainBox(job), touch: touch(job)}
	for a, axis := range job.Axes {
		if axis.Nodes == 1 {
			near := t.touch + min(float64(0x1p-23*math.Abs(axis.Origin/axis.Unit)), 1e-3)
			t.planes = append(t.planes, plane{normal: exact.Array(exact.Basis(a)), near: near})
		}
		t.axes[a] = repetition{period: axis.Span, turn: system.Axes[a].Turn / math.Abs(axis.Unit)}
		beyond := min(float64(reach), t.axes[a].step())
		t.window.Low[a], t.window.High[a] = t.domain.Low[a]-beyond, t.domain.High[a]+beyond
	}
	return t
}

func along(box *step.Box, a int) r1.Interval { return r1.Interval{Lo: box.Low[a], Hi: box.High[a]} }

func shifted(span r1.Interval, shift float64) r1.Interval {
	return r1.Interval{Lo: span.Lo + shift, Hi: span.Hi + shift}
}

// fit takes the box of a mesh.
func (t *tiling) fit(box *step.Box) Fit {
	fit := Inside
	for a, axis := range t.axes {
		span, domain := along(box, a), along(&t.domain, a)
		repeats := axis.repeats(span)
		switch {
		case !repeats && !span.Intersects(domain) || len(axis.shifts(span, domain)) == 0:
			return Outside
		case !repeats && axis.step() > 0 && !span.ContainsInterval(domain):
			fit = TooLong
		case axis.turn == 0 && !span.Intersects(domain.Expanded(axis.period)):
			fit = max(fit, Far)
		}
	}
	return fit
}

// misses reports whether the triangles of a plane, which has no other images, pass the domain by.
func (t *tiling) misses(triangles []step.Triangle) bool {
	if len(triangles) == 0 {
		return true
	}
	normal := triangles[0].Normal()
	for a, axis := range t.axes {
		if axis.period > 0 && normal[a] != 0 {
			return false
		}
	}
	return clearOfPlane(&t.domain, 0, normal, dot(normal, triangles[0].Corners[0]))
}

// overlapEnds lengthens a solid that is just one period long. Otherwise its inside would be surface where images join.
func (t *tiling) overlapEnds(triangles []step.Triangle, box *step.Box) {
	for a, axis := range t.axes {
		if axis.step() > 0 && math.Abs(along(box, a).Length()-axis.step()) <= 2*t.touch {
			end := box.Low[a] - float64(6*t.touch)
			plane{exact.Array(exact.Basis(a)), box.Low[a], t.touch}.moveCorners(triangles, end)
			box.Low[a] = end
		}
	}
}

// layerShift puts a layer's number above the 16 bits of a triangle's Surface that name its mesh.
const layerShift = 16

// appendImages adds the triangles of a mesh's images that can matter. Images that may overlap go into different
// layers, each of which is a solid of its own, since two insides would cancel where crossings are only counted.
func (t *tiling) appendImages(all, own []step.Triangle, box *step.Box, solid bool) (_ []step.Triangle, layers int) {
	var shifts [3][]float64
	depths := [3]int{1, 1, 1}
	for a, axis := range t.axes {
		span := along(box, a)
		if shifts[a] = axis.shifts(span, along(&t.window, a)); solid && axis.repeats(span) {
			depths[a] += int(span.Length() / axis.step())
		}
	}
	window := t.window
	if solid {
		window.High[2] = math.Inf(1) // the inside is told by what lies above
	}
	var images [3][]int
	for i := range own {
		box := boxOf(own[i : i+1])
		for a := range images {
			images[a] = images[a][:0]
			for image, shift := range shifts[a] {
				if t.axes[a].step() == 0 || shifted(along(&box, a), shift).Intersects(along(&window, a)) {
					images[a] = append(images[a], image)
				}
			}
		}
		for _, z := range images[2] {
			for _, y := range images[1] {
				for _, x := range images[0] {
					layer := (z%depths[2]*depths[1]+y%depths[1])*depths[0] + x%depths[0]
					all = append(all, imageOf(own[i], step.Point{shifts[0][x], shifts[1][y], shifts[2][z]}, layer))
				}
			}
		}
	}
	return all, depths[0] * depths[1] * depths[2]
}

func imageOf(triangle step.Triangle, shift step.Point, layer int) step.Triangle {
	for c := range triangle.Corners {
		for a := range shift {
			triangle.Corners[c][a] += shift[a]
		}
	}
	triangle.Surface |= int32(layer) << layerShift
	return triangle
}
