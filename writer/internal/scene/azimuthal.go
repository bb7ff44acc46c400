package scene

import (
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// This file shows a map from above its pole, where longitudes and latitudes as axes would tear it apart.

const (
	degree = math.Pi / 180
	// arcDegrees is ArcStep.
	arcDegrees = ArcStep / degree
)

// An azimuthal is a polar stereographic projection, which keeps shapes.
type azimuthal struct {
	pole float64 // 1 for north, and -1 for south
	turn float64 // in radians, anticlockwise
}

// azimuthalFor returns the projection of a map that holds a pole or comes near one, and else nil.
func azimuthalFor(grid flow.Grid) *azimuthal {
	const (
		nearest   = 15  // degrees from the pole, which the map must come within
		farthest  = 120 // and stay within, as the corners of a square round a hemisphere do
		narrowest = 60  // degrees of longitude; fewer meridians than that are all but parallel
	)
	if !grid.LonLat || grid.Points == nil {
		return nil
	}
	bounds := grid.Bounds()
	p := &azimuthal{pole: math.Copysign(1, bounds[1].Center())}
	if away := p.fromPole(bounds[1]); away.Lo > nearest || away.Hi > farthest || bounds[0].Length() < narrowest {
		return nil
	}
	// The map's x axis points to the right, in its middle.
	nx, j := grid.Axes[0].N, grid.Axes[1].N/2
	along := p.project(grid.Position(nx-nx/2, j, 0)).Sub(p.project(grid.Position(nx/2-1, j, 0)))
	along = along.Mul(math.Copysign(1, grid.Axes[0].Width(0)))
	p.turn = -math.Atan2(along.Y, along.X)
	return p
}

// fromPole returns how many degrees some latitudes lie from the pole.
func (p *azimuthal) fromPole(latitudes r1.Interval) r1.Interval {
	return r1.IntervalFromPoint(90 - p.pole*latitudes.Lo).AddPoint(90 - p.pole*latitudes.Hi)
}

// project returns the place of a longitude and a latitude. It keeps z.
func (p *azimuthal) project(point r3.Vector) r3.Vector {
	radius := math.Tan((90 - p.pole*point.Y) * degree / 2)
	sin, cos := math.Sincos(p.pole*point.X*degree + p.turn)
	return r3.Vector{X: radius * cos, Y: radius * sin, Z: point.Z}
}

// latitude returns that of a projected place.
func (p *azimuthal) latitude(x, y float64) float64 {
	return p.pole * (90 - 2*math.Atan(math.Hypot(x, y))/degree)
}

// A Label names a meridian or a parallel.
type Label struct {
	Text string `json:"text"`
	At   Point  `json:"at"`
	// Beside is a point close by, on the side where the text belongs.
	Beside Point `json:"beside"`
}

// Labels returns those of the Guides, the most needed first. Only a map that is seen from above its pole has any.
func (f *Frame) Labels() []Label {
	if f.azimuthal == nil {
		return nil
	}
	_, labels := f.graticule()
	return labels
}

// graticule returns the meridians and the parallels on the floor of the box.
// A meridian is labelled where it leaves the box, and the parallels midway between two meridians.
func (f *Frame) graticule() (lines [][2]Point, labels []Label) {
	const meridians, parallels, nudge = 12, 6, 0.01
	p, x, y := f.azimuthal, f.Axes[0].Range, f.Axes[1].Range
	nearest := p.latitude(x.ClampPoint(0), y.ClampPoint(0))
	farthest := p.latitude(max(-x.Lo, x.Hi), max(-y.Lo, y.Hi))
	half := f.Half()
	floor := f.Axes[2].coordinate(-half[2])
	at := func(longitude, latitude float64) r3.Vector {
		return p.project(r3.Vector{X: longitude, Y: latitude, Z: floor})
	}
	label := func(text string, at Point, a int, side float32) {
		beside := at
		beside[a] += side * nudge
		labels = append(labels, Label{text, at, beside})
	}

	var longest [][2]Point // of the rays between the meridians
	var between float64
	for _, tick := range degreeRuler("", "WE", r1.Interval{Lo: -179, Hi: 180}, meridians).Ticks {
		ray := func(longitude float64) [][2]Point {
			return f.placeAll([]segment{{at(longitude, 90*p.pole), at(longitude, farthest)}}, true)
		}
		for _, ends := range ray(tick.At) {
			end, a := ends[1], 0
			if half[1]-max(end[1], -end[1]) < half[0]-max(end[0], -end[0]) {
				a = 1
			}
			if lines = append(lines, ends); span(ends) > nudge {
				label(tick.Label, end, a, float32(math.Copysign(1, float64(end[a]))))
			}
		}
		longitude := tick.At + 180.0/meridians
		if next := ray(longitude); next != nil && (longest == nil || span(next[0]) > 1.01*span(longest[0])) {
			longest, between = next, longitude
		}
	}
	for _, tick := range degreeRuler("", "SN", r1.IntervalFromPoint(nearest).AddPoint(farthest), parallels).Ticks {
		circle := appendCurve(nil, 360, func(i int) r3.Vector { return at(float64(i), tick.At) })
		if math.Abs(tick.At) < 90 {
			lines = append(lines, f.placeAll(circle, true)...)
			for _, ends := range f.placeAll([]segment{{at(between, tick.At), at(between, tick.At)}}, true) {
				label(tick.Label, ends[0], 1, 1)
			}
		}
	}
	return lines, labels
}

// wedges cuts a convex polygon of longitudes and latitudes at meridians, into parts whose sides stay all but straight
// when they are projected. It leaves out what lies round the other pole, or many turns away.
func (p *azimuthal) wedges(polygon []vertex) (parts [][]vertex) {
	polygon = clip(nil, clip(nil, polygon, 1, p.pole, 90), 1, -p.pole, 80)
	longitudes := r1.EmptyInterval()
	for _, v := range polygon {
		longitudes = longitudes.AddPoint(v.at[0])
	}
	longitudes = longitudes.Intersection(r1.Interval{Lo: -720, Hi: 720})
	for west, more := longitudes.Lo, !longitudes.IsEmpty(); more; west += arcDegrees {
		part := clip(nil, clip(nil, polygon, 0, -1, -west), 0, 1, west+arcDegrees)
		for i := range part {
			part[i].at = exact.Array(p.project(exact.Vector(part[i].at)))
		}
		parts, more = append(parts, part), west+arcDegrees < longitudes.Hi
	}
	return parts
}
