package scene

import (
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// A segment joins two points of the world.
type segment [2]r3.Vector

// A shape is what is drawn of a domain.
type shape struct {
	edges []segment
	// guides lie on the faces of a curved domain, whose edges alone would not show its form. A sphere has no edge.
	guides []segment
	// core is the radius of a shell's inner sphere, or 0.
	core float64
}

// appendCurve appends the pieces of a curve that have a length.
func appendCurve(segments []segment, pieces int, point func(i int) r3.Vector) []segment {
	for i := range pieces {
		if from, to := point(i), point(i+1); to.Sub(from).Norm() > 1e-12*from.Norm() {
			segments = append(segments, segment{from, to})
		}
	}
	return segments
}

// Outline returns the edges of the domain, or nothing where they are those of the box.
func (f *Frame) Outline() [][2]Point {
	if !f.grown && f.Aligned {
		return nil
	}
	return f.placeAll(f.shape.edges, f.focused)
}

// Guides returns lines on the faces of a curved domain, to be drawn more faintly than its Outline.
func (f *Frame) Guides() [][2]Point {
	if f.azimuthal != nil {
		lines, _ := f.graticule()
		return lines
	}
	return f.placeAll(f.shape.guides, f.focused)
}

// placeAll places segments, or only their parts that lie in the box.
func (f *Frame) placeAll(segments []segment, clipped bool) (placed [][2]Point) {
	for _, s := range segments {
		ends := []vertex{{at: exact.Array(f.Place(s[0]))}, {at: exact.Array(f.Place(s[1]))}}
		if clipped {
			ends = f.clipSegment(ends)
		}
		if ends != nil {
			placed = append(placed, [2]Point{ends[0].point(), ends[1].point()})
		}
	}
	return placed
}

// clipSegment returns the ends of the part that lies in the box, or nil.
func (f *Frame) clipSegment(ends []vertex) []vertex {
	half := f.Half()
	for face := range 2 * f.Dimensions() {
		a, side := face/2, float64(face%2*2-1)
		limit := float64(half[a]) * boxMargin
		switch over, nextOver := side*ends[0].at[a]-limit, side*ends[1].at[a]-limit; {
		case over > 0 && nextOver > 0:
			return nil
		case over > 0:
			ends[0] = ends[0].towards(ends[1], over/(over-nextOver))
		case nextOver > 0:
			ends[1] = ends[0].towards(ends[1], over/(over-nextOver))
		}
	}
	return ends
}

// finestSpan is the least part of a scene that a box closes in on. float32 would not resolve less.
const finestSpan = 1e-5

func spansOf(points []Point) [3]r1.Interval {
	spans := [3]r1.Interval{r1.EmptyInterval(), r1.EmptyInterval(), r1.EmptyInterval()}
	for _, point := range points {
		for a, x := range point {
			if !spans[a].Contains(float64(x)) {
				spans[a] = spans[a].AddPoint(float64(x))
			}
		}
	}
	return spans
}

// part returns the part of the Range that a span of the scene covers.
func (a *Axis) part(span r1.Interval) r1.Interval {
	wanted := r1.IntervalFromPoint(a.coordinate(float32(span.Lo))).AddPoint(a.coordinate(float32(span.Hi)))
	return wanted.Intersection(a.Range)
}

// focus shrinks the box round points that fill a small part of it, as in a grid that reaches far from a body,
// and moves them to their places in the new box.
func (f *Frame) focus(points []Point) {
	const (
		small     = 0.35 // of the domain's longest side
		narrowest = 0.5  // of the points' longest side, as are the next
		margin    = 0.15
		nearCore  = 2
	)
	spans := spansOf(points)
	longest := max(spans[0].Length(), spans[1].Length(), spans[2].Length())
	if longest > small || longest < finestSpan {
		return
	}
	var ranges [3]r1.Interval
	for a, axis := range f.Axes {
		if ranges[a] = axis.Range; a >= f.Dimensions() {
			continue
		}
		span := spans[a]
		if core := f.shape.core * math.Abs(axis.Scale); core > 0 && core < nearCore*longest {
			span = span.Union(r1.IntervalFromPoint(axis.place(r3.Vector{})).Expanded(core))
		}
		span = span.Expanded(max(narrowest*longest-span.Length(), 0)/2 + margin*longest)
		ranges[a] = axis.part(span)
	}
	f.focused = true
	f.refit(ranges, points)
}
