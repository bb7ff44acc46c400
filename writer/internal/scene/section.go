package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// This file frames the crossings of a section.

// A cut takes crossings to where they are drawn.
type cut struct {
	schema *flow.Schema
	// axis is that of the grid along which the section is level, or -1.
	axis int
	// faced says that the frame is flat, and faces a section through a volume.
	faced bool
	// readings, if set, unroll a sphere or a cylinder.
	readings *[2]Reading
	// The periods, and the starts of the ones that points are wrapped into.
	periods, starts [3]float64
	toGrid          [3]r3.Vector // the rows that give coordinates along the grid's axes
}

// newCut returns the cut and the frame of a section. Unless faceOn is set, that is the frame which lines would have.
func newCut(schema *flow.Schema, faceOn bool) (*cut, Frame) {
	grid, section := schema.Grid, schema.Section
	c := &cut{schema: schema, axis: -1, toGrid: [3]r3.Vector{{X: 1}, {Y: 1}, {Z: 1}}}
	if grid.Turned() {
		c.toGrid = exact.Inverse(grid.Directions)
	}
	inSpace := grid.Coordinates == flow.Cartesian || section.Cartesian
	for a, row := range c.toGrid {
		if section.Normal.Normalize().Cross(row.Normalize()).Norm() < 1e-9 &&
			(grid.Coordinates == flow.Cartesian || !section.Cartesian) {
			c.axis = a
		}
		if grid.Points == nil {
			c.periods[a], c.starts[a] = math.Abs(schema.Periods[a]), grid.Axes[a].Bounds().Lo
		}
	}
	frame, phi := frameFor(schema), grid.Coordinates.Phi()
	switch {
	case !faceOn || frame.Flat || !inSpace && c.axis < 0:
	case inSpace:
		c.faced, frame = true, c.planeFrame()
	case c.axis == 0:
		c.faced, frame = true, c.unrolledFrame()
		return c, frame
	default:
		slab := *schema
		slab.Grid.Axes[c.axis] = flow.Axis{N: 1, Origin: c.level(), Unit: grid.Axes[c.axis].Unit}
		if slab.Seam = schema.Periods; c.axis == phi {
			slab.Periods[phi] = 0
		}
		frame = frameFor(&slab)
		c.faced = frame.Flat // a cone is not
		return c, frame
	}
	if phi >= 0 { // the frame repeats a wedge round the axis
		c.periods[phi] = 0
	}
	return c, frame
}

// level returns the coordinate of a section that has an axis, within the period of that.
func (c *cut) level() float64 {
	level := c.toGrid[c.axis].Dot(c.schema.Section.Point.Sub(c.schema.Grid.Offset))
	return level - c.periods[c.axis]*c.laps(c.axis, level)
}

// laps returns the periods by which a coordinate lies past the domain.
func (c *cut) laps(a int, coordinate float64) float64 {
	if c.periods[a] == 0 {
		return 0
	}
	return math.Floor((coordinate - c.starts[a]) / c.periods[a])
}

// span returns the coordinates that wrapped points can have along an axis of the grid.
func (c *cut) span(a int, extent r1.Interval) r1.Interval {
	if c.periods[a] == 0 {
		return extent
	}
	return r1.Interval{Lo: c.starts[a], Hi: c.starts[a] + c.periods[a]}
}

// unrolledFrame returns the chart of a sphere or a cylinder.
func (c *cut) unrolledFrame() Frame {
	spans := space.Extents(c.schema.Grid)
	phi := c.schema.Grid.Coordinates.Phi()
	if space.IsWhole(c.periods[phi]) && math.Abs(c.starts[phi]) < space.Turn/16 {
		c.starts[phi] = 0 // not at a ghost node
	}
	for a, extent := range spans {
		spans[a] = c.span(a, extent)
	}
	frame, readings := Unroll(c.schema.Grid, c.level(), spans)
	c.readings = &readings
	return frame
}

// planeFrame returns the frame that faces a plane, and holds its cut through the box round the domain.
func (c *cut) planeFrame() Frame {
	grid, section := c.schema.Grid, c.schema.Section
	f := Frame{grid: grid, Axes: worldAxes(grid), Aligned: true}
	if grid.LonLat {
		f.west = westOf(grid)
	}
	normal, origin, bounds := section.Normal.Normalize(), section.Point, space.Bounds(grid)
	isBox := space.Kind(grid) == "" && !grid.Turned()
	for a := range bounds {
		if isBox {
			bounds[a] = c.span(a, bounds[a])
		}
	}
	if c.axis >= 0 {
		origin = c.fold(origin)
	}
	if normal.Z < 0 {
		normal = normal.Mul(-1)
	}
	along := r3.Vector{Z: 1}.Cross(normal).Normalize() // level, so that the other direction leads upwards
	if along.Norm() == 0 {
		along = r3.Vector{X: 1}
	}
	if f.facePlane(normal, along, origin, ""); f.Axes[2].name == "" {
		f.Aligned = false
		for a := range 2 {
			if f.Axes[a].name != "z" {
				f.Axes[a].name = "along " + tuple(f.Axes[a].direction, 3)
			}
		}
	}
	corners := cutBox(bounds, origin, along, normal.Cross(along))
	for i := 0; isBox && i < len(corners); i++ {
		f.shape.edges = append(f.shape.edges, segment{corners[i], corners[(i+1)%len(corners)]})
	}
	if len(corners) == 0 {
		corners = []r3.Vector{origin}
	}
	f.fit(f.rangesOf(corners))
	return f
}

// cutBox returns the polygon in which a box meets the plane through a point that has two unit directions.
func cutBox(box [3]r1.Interval, point, along, across r3.Vector) (corners []r3.Vector) {
	center := r3.Vector{X: box[0].Center(), Y: box[1].Center(), Z: box[2].Center()}.Sub(point)
	center = point.Add(along.Mul(center.Dot(along))).Add(across.Mul(center.Dot(across)))
	reach := box[0].Length() + box[1].Length() + box[2].Length()
	var polygon []vertex
	for _, way := range []r3.Vector{along, across, along.Mul(-1), across.Mul(-1)} {
		polygon = append(polygon, vertex{at: exact.Array(center.Add(way.Mul(reach)))})
	}
	for a, span := range box {
		if exact.Array(along.Abs().Add(across.Abs()))[a] > 0 { // else rounding could lose a section that is a face
			polygon = clip(nil, clip(nil, polygon, a, 1, span.Hi), a, -1, -span.Lo)
		}
	}
	for _, v := range polygon {
		corners = append(corners, exact.Vector(v.at))
	}
	return corners
}

// direction returns that of an axis of the grid, in the world.
func (c *cut) direction(a int) r3.Vector {
	if grid := &c.schema.Grid; grid.Turned() {
		return grid.Directions[a]
	}
	return exact.Basis(a)
}

// fold brings a crossing into the first period of each axis, and right onto a section that has an axis.
func (c *cut) fold(point r3.Vector) r3.Vector {
	for a, row := range c.toGrid {
		coordinate := row.Dot(point.Sub(c.schema.Grid.Offset))
		if a == c.axis && (c.periods[a] > 0 || c.faced) {
			point = point.Add(c.direction(a).Mul(c.level() - coordinate))
		} else {
			point = point.Sub(c.direction(a).Mul(c.periods[a] * c.laps(a, coordinate)))
		}
	}
	if c.faced && c.axis < 0 {
		return c.ontoPlane(point)
	}
	return point
}

// ontoPlane moves a crossing by whole periods from an image of an oblique plane onto the plane itself.
// Several images pass through the domain, and would cover each other.
func (c *cut) ontoPlane(point r3.Vector) r3.Vector {
	const mostImages = 16 // that the tracer allows in a period
	section := c.schema.Section
	var periods []r3.Vector // those that leave the plane, from the flattest to the steepest
	normal := section.Normal.Normalize()
	for a, period := range c.periods {
		if along := c.direction(a); period > 0 && math.Abs(along.Dot(normal)) > 1e-9 {
			periods = append(periods, along.Mul(period))
		}
	}
	if periods == nil {
		return point
	}
	rise := func(period r3.Vector) float64 { return math.Abs(period.Dot(normal)) }
	slices.SortStableFunc(periods, func(a, b r3.Vector) int { return cmp.Compare(rise(a), rise(b)) })
	periods = append(periods, r3.Vector{}, r3.Vector{})
	for try := range mostImages * mostImages {
		moved := point.Add(periods[1].Mul(float64(try % mostImages))).Add(periods[2].Mul(float64(try / mostImages)))
		laps := c.schema.Grid.Coordinates.ToCartesian(moved).Sub(section.Point).Dot(normal) / periods[0].Dot(normal)
		if math.Abs(laps-math.Round(laps)) < 0.5/mostImages {
			return moved.Sub(periods[0].Mul(math.Round(laps)))
		}
	}
	return point
}

// locate is Frame.Locate for a crossing.
func (c *cut) locate(f *Frame, point r3.Vector) r3.Vector {
	point = c.fold(point)
	if r := c.readings; r != nil {
		coords := exact.Array(point)
		return r3.Vector{X: r[0].Of(coords[r[0].Axis]), Y: r[1].Of(coords[r[1].Axis])}
	}
	world, _ := f.Locate(point)
	return world
}

// String names the section.
func (c *cut) String() string {
	grid, section := c.schema.Grid, c.schema.Section
	if c.axis < 0 || grid.Turned() {
		return "the plane through " + tuple(section.Point, 6) + " with the normal " + tuple(section.Normal, 6)
	}
	names := spell.Axes(grid)
	if section.Cartesian {
		names = spell.Axes(flow.Grid{})
	}
	return names[c.axis] + " = " + Number(exact.Array(section.Point)[c.axis])
}

func tuple(v r3.Vector, digits int) string {
	text := fmt.Sprintf("(%.*g, %.*g, %.*g)", digits, v.X+0, digits, v.Y+0, digits, v.Z+0)
	return strings.NewReplacer("(-", "(−", " -", " −").Replace(text)
}

// closeIn shrinks a flat box round dots that leave much of it empty, and moves them to their places in the new box.
func (f *Frame) closeIn(points []Point) {
	const (
		full      = 0.6 // of the box's area
		narrowest = 0.3 // of the dots' longer side, as is the margin
		margin    = 0.04
	)
	spans, half := spansOf(points), f.Half()
	longest := max(spans[0].Length(), spans[1].Length())
	if longest < finestSpan || spans[0].Length()*spans[1].Length() > full*4*float64(half[0]*half[1]) {
		return
	}
	ranges := [3]r1.Interval{2: f.Axes[2].Range}
	for a, span := range spans[:2] {
		ranges[a] = f.Axes[a].part(span.Expanded(max(narrowest*longest-span.Length(), 0)/2 + margin*longest))
	}
	f.focused = true
	f.refit(ranges, points)
}
