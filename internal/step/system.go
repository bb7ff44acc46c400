package step

import (
	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// A System describes a grid's coordinates to the host: to planning, seeds, attributes and the FTLE.
// Any number of jobs may share one.
type System struct {
	Grid flow.Grid
	// Bounds are those of the Grid.
	Bounds [3]r1.Interval

	features Features
	radius   float64 // of the sphere, for LonLat and Mapped
	// place fills in the system's own part of the Geometry of a job that has its Axes. It may be nil.
	place func(job *Job)

	// Aligned says that each of the world's coordinates is that of one axis.
	Aligned bool
	// Curved says that the way between two points depends on where they are, so that it takes Separation.
	Curved bool
	// Warped says that cells differ in size from place to place. Cell is then the shortest edge of a typical one, in
	// Grid.LengthUnit. Finest is the least that the world's coordinates must resolve, if they are not Aligned.
	Warped       bool
	Cell, Finest float64
	// Locate, for a grid with Points, returns the coordinates of a point of the world, or reports that it is outside.
	Locate func(point r3.Vector) ([3]float64, bool)
	// Volumes, for a grid with Points, returns what spreads points through its cells.
	Volumes func() *curvilinear.Volumes
	// Column, for a grid with Heights, returns the z that it covers at a longitude and latitude, which may be none.
	Column func(point r3.Vector) r1.Interval
	// Scales, for a map, returns the [ChartNode.Scales] of a node.
	Scales func(i, j int) Vector
	// Axes describes each coordinate.
	Axes [3]SystemAxis
}

// A SystemAxis is what a System says of one coordinate.
type SystemAxis struct {
	// Direction is the way in which the axis runs in the world, and Inverse the row that finds a point's coordinate.
	// Gradient is that row for a vector of the field, of which only the part that counts as speed moves a line.
	Direction, Inverse, Gradient r3.Vector
	// Length is that of one unit of the coordinate, in the vectors' unit of length, where its scale factor is 1.
	Length float64
	// Spans says that the axis has a length, and more than one node.
	Spans bool
	// Angular says that the coordinate is an angle.
	Angular bool
	// Extent is the domain along the axis, without coordinates that name no point, or name one a second time.
	Extent r1.Interval
	// Turn is the change of the coordinate that comes back to the same point, or 0.
	Turn float64
	// Circle says that the grid covers that turn. Such an axis wraps by itself.
	Circle bool
	// Seam says that the last Points along the axis are the first again, and Joins that one more cell would lead there.
	// Such an axis wraps if it is asked to, or JoinsUnasked.
	Seam, Joins, JoinsUnasked bool
	// Staggered says that the nodes are faces, so that no cell lies past the last, even where the axis wraps.
	Staggered bool
	// Halo counts the nodes that follow a Seam, and repeat those after the first.
	Halo int
	// poles are the coordinates at which other axes meet, and which lines pass through.
	poles []float64
	// SetsStep says that a normalized step is a fraction of this axis's cells, if they are the shortest.
	SetsStep bool
	// MeasuredBy is the axis in whose cells the true velocity along this one is measured, to find a step in time.
	MeasuredBy int
}

// HasPoints reports whether a grid's Points place the nodes along an axis.
func HasPoints(grid flow.Grid, a int) bool { return grid.Points != nil && (a < 2 || !grid.LonLat) }

// SystemOf returns the coordinate system of a grid.
func SystemOf(grid flow.Grid) *System {
	switch {
	case grid.LonLat && grid.Points != nil:
		return chartSystem(grid)
	case grid.Points != nil:
		return curvilinearSystem(grid)
	case grid.Coordinates != flow.Cartesian:
		return polarSystem(grid)
	case grid.LonLat:
		return lonLatSystem(grid)
	case grid.Turned():
		return turnedSystem(grid)
	}
	return cartesianSystem(grid)
}

// Place gives a job that has its Axes the system's features, and all of its Geometry but the Scale.
func (s *System) Place(job *Job) {
	grid := s.Grid
	job.Features |= s.features
	for column := range 3 {
		for row, x := range exact.Array(grid.Tangent(exact.Basis(column))) {
			job.Geometry.Metric[row][column] = float32(x)
		}
	}
	if job.Geometry.Metric != (Matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
		job.Features |= Projected
	}
	for a, axis := range s.Axes {
		if axis.openPoles(grid.Axes[a], &job.Axes[a]); axis.Spans {
			job.Geometry.Derivatives[a] = exact.Array(exact.Scale(axis.Gradient, 1/(job.Axes[a].Unit*axis.Length)))
		}
	}
	if s.place != nil {
		s.place(job)
	}
}

// findSeams looks for axes whose Points go round, or would but for a gap of so many cells.
// It returns one closed period of those.
func (s *System) findSeams(cells curvilinear.Grid, gap float64) curvilinear.Grid {
	var periods [3]int
	for a, n := range cells.Dims {
		axis := &s.Axes[a]
		if periods[a] = cells.Period(a); periods[a] > 0 {
			axis.Seam, axis.Halo = true, n-1-periods[a]
		} else if axis.Joins = !axis.Staggered && cells.NearlyMeets(a, gap); axis.Joins {
			periods[a] = n
		}
	}
	return cells.Closed(periods)
}

// Bytes returns about what the grid's Points take on the host, with all that is made of them.
func (s *System) Bytes() int64 {
	const given, places, chart, index = 24, 16, 72, 20
	if s.features&Mapped != 0 {
		return (given+chart+index)*int64(len(s.Grid.Points)) + 4*int64(len(s.Grid.Heights))
	}
	return (given + places + index) * int64(len(s.Grid.Points))
}
