package scene

import (
	"math"
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// This file has the shape of a spherical or a cylindrical domain.

const (
	// ArcStep is the angle of the straight pieces in which arcs are drawn.
	ArcStep = space.Turn / 144
	// coreShare keeps the core under what is drawn on its surface.
	coreShare = 0.997
	// mostWedges is the most copies of a wedge that are told apart.
	mostWedges = 36
)

// shapeRound gives the frame the shape of its grid, and returns the coordinates that this covers in the scene's axes.
// A wedge that has a period is repeated round the axis, unless the lines were wrapped into it.
func (f *Frame) shapeRound(period float64, wrapped bool) [3]r1.Interval {
	grid, extents, phi := f.grid, space.Extents(f.grid), f.grid.Coordinates.Phi()
	switch span := &extents[phi]; {
	case period > 0 && !wrapped:
		span.Hi = span.Lo + space.Turn
	case period > 0 && grid.Axes[phi].Width(0) < 0:
		span.Lo = span.Hi - period
	case period > 0:
		span.Hi = span.Lo + period
	}
	f.shape = roundShape(grid, extents, period)
	spherical := grid.Coordinates == flow.Spherical
	switch {
	case grid.Axes[phi].N == 1 && grid.Axes[0].N > 1:
		basis := flow.Cylindrical.Basis(r3.Vector{Y: extents[phi].Lo})
		f.Flat = true
		f.Axes = [3]Axis{{name: "R", direction: basis[0], unit: 1}, f.Axes[2], {direction: basis[1].Mul(-1), unit: 1}}
		f.Axes[1].name = "Z"
		extents[phi] = r1.Interval{}
		bounds := space.BoundsOf(grid, extents)
		return [3]r1.Interval{bounds[0], bounds[2], {}}
	case spherical && grid.Axes[1].N == 1 && math.Abs(extents[1].Lo-math.Pi/2) < 0.01,
		!spherical && grid.Axes[2].N == 1:
		f.Flat, f.shape.guides = true, nil
	case spherical && extents[1].Length() > 0.8*math.Pi && space.IsWhole(extents[phi].Length()):
		f.shape.core = coreShare * extents[0].Lo
	}
	return space.BoundsOf(grid, extents)
}

func roundShape(grid flow.Grid, extents [3]r1.Interval, period float64) (s shape) {
	phi := grid.Coordinates.Phi()
	// sweep returns the curves along an axis, at each pair of these coordinates along the others.
	sweep := func(a int, at [3][]float64) (segments []segment) {
		b, c, pieces := (a+1)%3, (a+2)%3, 1
		if a == 1 || a == phi {
			pieces = int(math.Ceil(extents[a].Length() / ArcStep))
		}
		for n := range len(at[b]) * len(at[c]) {
			var coords [3]float64
			coords[b], coords[c] = at[b][n%len(at[b])], at[c][n/len(at[b])]
			segments = appendCurve(segments, pieces, func(i int) r3.Vector {
				coords[a] = extents[a].Lo + extents[a].Length()*float64(i)/float64(pieces)
				return grid.Coordinates.ToCartesian(exact.Vector(coords))
			})
		}
		return segments
	}
	var ends [3][]float64
	for a, span := range extents {
		ends[a] = slices.Compact([]float64{span.Lo, span.Hi})
	}
	if space.IsWhole(extents[phi].Length()) {
		ends[phi] = nil
	}
	for a := range 3 {
		s.edges = append(s.edges, sweep(a, ends)...)
	}

	// Guides are meridians and parallels, or the sections through a ring at which its wedges meet.
	marks, spacing := ends, space.Turn/4
	if grid.Coordinates == flow.Spherical {
		spacing = space.Turn / 12
		marks[1] = between(r1.Interval{Hi: math.Pi}, spacing, extents[1])
		s.guides = sweep(2, marks)
		marks[1] = slices.DeleteFunc(ends[1], func(theta float64) bool { return math.Abs(math.Sin(theta)) < 1e-6 })
	}
	if period >= space.Turn/mostWedges && period < 0.99*space.Turn {
		spacing = period
	}
	if marks[phi] = between(extents[phi], spacing, extents[phi]); space.IsWhole(extents[phi].Length()) {
		marks[phi] = append(marks[phi], extents[phi].Lo)
	}
	s.guides = slices.Concat(s.guides, sweep(0, marks), sweep(3-phi, marks))
	return s
}

// between returns the angles so far apart, from the start of a span, that lie well within some limits.
func between(span r1.Interval, spacing float64, limits r1.Interval) (angles []float64) {
	for angle := span.Lo; angle < span.Hi; angle += spacing {
		if limits.Expanded(-spacing / 4).Contains(angle) {
			angles = append(angles, angle)
		}
	}
	return angles
}

// A Core is the inner sphere of a shell, in scene coordinates. It hides what lies behind it.
type Core struct {
	Center Point   `json:"center"`
	Radius float32 `json:"radius"`
}

// Core returns the core, or nil if there is none within the box.
func (f *Frame) Core() *Core {
	radius := f.shape.core
	for _, axis := range f.Axes {
		if radius == 0 || axis.stretch > 1 || !axis.Range.ContainsInterval(r1.Interval{Lo: -radius, Hi: radius}) {
			return nil
		}
	}
	return &Core{Narrow(f.Place(r3.Vector{})), float32(radius * f.Axes[0].Scale)}
}
