package scene

import (
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// A Point is a position in scene coordinates.
type Point [3]float32

const (
	thinnest        = 1.0 / 16 // a side shorter than this share of the longest is stretched
	stretchedTo     = 1.0 / 4  // to at most this share
	flatStretchedTo = 0.6      // or in a plane, where it hides nothing
	foreignShare    = 0.4      // the length of an axis whose unit cannot be compared with the others'
)

// An Axis is one of the three directions of a scene.
type Axis struct {
	// Range is the coordinates that the frame's box covers.
	Range r1.Interval
	// Scale is the scene length of one coordinate unit. It is negative where coordinates grow downwards.
	Scale float64

	name      string    // or none, for an axis that has no ruler
	direction r3.Vector // in the world
	degrees   bool
	compass   string  // for degrees, if set: the letters of the negative and the positive side
	unit      float64 // the true length of a coordinate unit, or 0 if it is foreign to the other axes
	downwards bool
	stretch   float64
	stated    string  // the unit of its coordinates, as the field spells it
	reach     float64 // the extent that settles the unit which is shown, so that axes of one scale share it
}

// A Frame places a domain in a scene, inside a box with labelled axes.
type Frame struct {
	// Flat says that the domain is a plane, which lies at z = 0 in the scene.
	Flat bool
	// Axes are the scene's x, y and z.
	Axes [3]Axis
	// Aligned says that the grid's axes run along the world's.
	Aligned bool
	// Curved says that the grid is spherical, cylindrical or curvilinear.
	Curved bool

	grid    flow.Grid
	origin  r3.Vector  // the world point whose coordinates are all 0
	west    float64    // on a lon/lat grid, the map reaches from here to 360° further east
	seam    [3]float64 // the periods of a box whose lines are wrapped, which fill the cell that closes each
	grown   bool       // the box was enlarged to hold lines that left the domain
	shape   shape
	nodes   [3]int
	focused bool // the box was shrunk round lines that fill a small part of the domain

	azimuthal *azimuthal // for a map that is seen from above its pole
}

// NewFrame returns the frame whose box just holds the domain.
func NewFrame(grid flow.Grid) Frame { return frameFor(&flow.Schema{Grid: grid}) }

// shapeBox gives the frame the shape of a grid with straight axes, and returns the coordinates that this covers.
func (f *Frame) shapeBox() [3]r1.Interval {
	for a := 2; a >= 0 && !f.Flat; a-- {
		if f.grid.Axes[a].N == 1 {
			f.layFlat(a)
		}
	}
	corners := f.domainCorners()
	for corner, from := range corners {
		for a := range 3 {
			if to := corners[corner|1<<a]; to != from {
				f.shape.edges = append(f.shape.edges, segment{from, to})
			}
		}
	}
	return f.rangesOf(corners[:])
}

// rangesOf returns the coordinates that points of the world cover.
func (f *Frame) rangesOf(points []r3.Vector) [3]r1.Interval {
	ranges := [3]r1.Interval{r1.EmptyInterval(), r1.EmptyInterval(), r1.EmptyInterval()}
	for _, point := range points {
		for a := range f.Axes {
			ranges[a] = ranges[a].AddPoint(f.Axes[a].direction.Dot(point.Sub(f.origin)))
		}
	}
	return ranges
}

// otherAxes has the two axes beside each.
var otherAxes = [3][2]int{{1, 2}, {0, 2}, {0, 1}}

// layFlat turns the scene so that it faces the plane across the grid's axis flat.
func (f *Frame) layFlat(flat int) {
	first, second := otherAxes[flat][0], otherAxes[flat][1]
	along, normal := exact.Basis(first), exact.Basis(flat)
	if !f.Aligned {
		along = f.grid.Directions[first].Normalize()
		normal = along.Cross(f.grid.Directions[second]).Normalize()
	}
	f.facePlane(normal, along, f.grid.Offset, "the grid's "+f.Axes[first].name)
}

// facePlane turns the scene so that it faces a plane. No two of the world's axes span a tilted one,
// so that is measured from an origin, along and across a direction which has a name.
func (f *Frame) facePlane(normal, along, origin r3.Vector, name string) {
	f.Flat = true
	if flat := int(normal.LargestComponent()); math.Abs(normal.Dot(f.Axes[flat].direction)) >= 1-1e-9 {
		f.Axes = [3]Axis{f.Axes[otherAxes[flat][0]], f.Axes[otherAxes[flat][1]], f.Axes[flat]}
		return
	}
	across := Axis{name: "across " + name, direction: normal.Cross(along), unit: 1}
	across.downwards = f.Axes[2].downwards && across.direction.Z > 0
	if f.origin = origin; math.Abs(across.direction.Z) >= 1-1e-9 { // an upright plane keeps the vertical as it is
		across, f.origin.Z = f.Axes[2], 0
	}
	f.Axes = [3]Axis{{name: "along " + name, direction: along, unit: 1}, across, {direction: normal, unit: 1}}
}

// Dimensions returns 2 for a flat frame, else 3.
func (f *Frame) Dimensions() int {
	if f.Flat {
		return 2
	}
	return 3
}

// fit makes the box cover the ranges, in their true proportions as far as those can be seen.
func (f *Frame) fit(ranges [3]r1.Interval) {
	longest := 0.0
	for a := range f.Dimensions() {
		longest = max(longest, ranges[a].Length()*f.Axes[a].unit)
	}
	for a := range f.Dimensions() {
		axis := &f.Axes[a]
		axis.Range, axis.stretch = ranges[a], 1
		side := axis.Range.Length() * axis.unit / longest
		switch {
		case axis.Range.Length() == 0:
			axis.Range, side = axis.Range.Expanded(max(math.Abs(axis.Range.Lo)/100, 0.5)), stretchedTo
		case axis.unit == 0:
			side = foreignShare
		case side < thinnest && f.Flat:
			axis.stretch = roundDown(flatStretchedTo / side)
			side *= axis.stretch
		case side < thinnest:
			axis.stretch = roundDown(stretchedTo / side)
			side *= axis.stretch
		}
		if longest == 0 {
			side = 1
		}
		axis.Scale, axis.reach = side/axis.Range.Length(), axis.Range.Length()
		if axis.unit != 0 && axis.stretch == 1 {
			axis.reach /= side
		}
		if axis.downwards {
			axis.Scale = -axis.Scale
		}
	}
	if f.Flat {
		f.Axes[2].Range, f.Axes[2].Scale = r1.IntervalFromPoint(ranges[2].Center()), math.Abs(f.Axes[0].Scale)
	}
}

// Place returns where a point of the world lies in the scene.
func (f *Frame) Place(world r3.Vector) r3.Vector {
	from := world.Sub(f.origin)
	return r3.Vector{X: f.Axes[0].place(from), Y: f.Axes[1].place(from), Z: f.Axes[2].place(from)}
}

func (a *Axis) place(from r3.Vector) float64 {
	return (a.direction.Dot(from) - a.Range.Center()) * a.Scale
}

// Narrow rounds scene coordinates to a Point.
func Narrow(v r3.Vector) Point { return Point{float32(v.X), float32(v.Y), float32(v.Z)} }

// Half returns the corner of the box whose coordinates are all positive. The opposite one is its negative.
func (f *Frame) Half() (half Point) {
	for a, axis := range f.Axes {
		half[a] = float32(math.Abs(axis.Range.Length() * axis.Scale / 2))
	}
	return half
}

// hold enlarges the box for points that lie outside it, as unwrapped periodic lines do,
// and moves the points to their places in the new box.
func (f *Frame) hold(points []Point) {
	half := f.Half()
	var least, most Point
	for _, point := range points {
		for a, x := range point {
			if x < least[a] {
				least[a] = x
			} else if x > most[a] {
				most[a] = x
			}
		}
	}
	var ranges [3]r1.Interval
	for a, axis := range f.Axes {
		ranges[a] = axis.Range
		if a < f.Dimensions() && max(-least[a], most[a]) > half[a]*1.002 {
			f.grown = true
			ranges[a] = ranges[a].AddPoint(axis.coordinate(least[a])).AddPoint(axis.coordinate(most[a]))
		}
	}
	if f.grown {
		f.refit(ranges, points)
	}
}

// refit is fit for a frame that has points in it.
func (f *Frame) refit(ranges [3]r1.Interval, points []Point) {
	old := f.Axes
	f.fit(ranges)
	for i, point := range points {
		for a, x := range point {
			points[i][a] = float32((old[a].coordinate(x) - f.Axes[a].Range.Center()) * f.Axes[a].Scale)
		}
	}
}

func (a *Axis) coordinate(x float32) float64 { return float64(x)/a.Scale + a.Range.Center() }

// domainCorners returns the domain's corners in the world. Bit a of an index picks the end of axis a.
func (f *Frame) domainCorners() (corners [8]r3.Vector) {
	for corner := range corners {
		var coords [3]float64
		for a := range coords {
			span := f.extent(a)
			coords[a] = [2]float64{span.Lo, span.Hi}[corner>>a&1]
		}
		corners[corner] = f.grid.World(coords)
	}
	return corners
}

// View returns the view that was asked for, or else one that shows the box's broad sides.
// A flat frame is always seen head on.
func (f *Frame) View(asked *View) View {
	if f.Flat {
		return namedViews["z"]
	}
	if asked != nil {
		return *asked
	}
	if f.grid.LonLat {
		return View{Azimuth: -72, Elevation: 42} // from the south and high up, so that it reads as a map
	}
	half := f.Half()
	view := View{Azimuth: -58, Elevation: 22}
	if half[1] > 1.3*half[0] {
		view.Azimuth = -28
	}
	if half[2] < 0.6*min(half[0], half[1]) {
		view.Elevation = 34
	}
	return view
}
