package backdrop

import (
	"errors"
	"math"
	"slices"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// The samples along a side. Sheets have about one for each pixel of a picture at most, and no fewer than smooth
// values and round solids need.
const (
	mostSamples   = 1536
	valueSamples  = 384
	solidSamples  = 1024
	volumeSamples = 80
	// mostVolumeSamples keeps a damaged text from asking for gigabytes.
	mostVolumeSamples = 128
)

// A Lattice is a sheet or a box of samples. Along each side they are spread evenly over the intervals between knots,
// each in the middle of its own part. Knots lie on the grid's nodes and an interval has an even number of samples,
// where there is room, so the parts end just where cells and half cells do, and a coast is exact.
type Lattice struct {
	// Knots has rising coordinates along each axis of the grid, or of the Plane. The axis across a sheet has one.
	Knots [3][]float64
	// Level says that the knot along z is the world's z, where the grid's levels follow the terrain.
	Level bool `json:",omitempty"`
	// Plane is set for a sheet that does not follow the grid.
	Plane *Plane `json:",omitempty"`
	// Dims counts the samples, and Causes has one for each, x fastest.
	Dims   [3]int
	Causes Runs
}

// A Plane has coordinates along two Directions from its Origin.
type Plane struct {
	Origin     r3.Vector
	Directions [2]r3.Vector
	// Cartesian is as in a flow.Section.
	Cartesian bool
}

// Sides returns the two axes along which a sheet extends.
func (l *Lattice) Sides() [2]int {
	across := slices.IndexFunc(l.Knots[:], func(knots []float64) bool { return len(knots) == 1 })
	return [3][2]int{{1, 2}, {0, 2}, {0, 1}}[across]
}

// Coordinate returns the one at a share of an axis, from 0 to 1.
func (l *Lattice) Coordinate(a int, share float64) float64 {
	knots := l.Knots[a]
	if len(knots) == 1 {
		return knots[0]
	}
	at := float64(share * float64(len(knots)-1))
	i := min(int(at), len(knots)-2)
	return exact.Lerp(knots[i], knots[i+1], at-float64(i))
}

// Point returns the point of the world that has these of the lattice's coordinates.
func (l *Lattice) Point(grid *flow.Grid, coords [3]float64) r3.Vector {
	if p := l.Plane; p != nil {
		point := p.Origin.Add(exact.Scale(p.Directions[0], coords[0])).Add(exact.Scale(p.Directions[1], coords[1]))
		if p.Cartesian {
			return grid.Coordinates.FromCartesian(point)
		}
		return point
	}
	for a, axis := range grid.Axes {
		if last := float64(axis.N - 1); grid.Points != nil && !grid.LonLat && coords[a] > last {
			from, to := coords, coords // in the cell that closes a block
			from[a], to[a] = last, 0
			start := l.Point(grid, from)
			return start.Add(exact.Scale(l.Point(grid, to).Sub(start), coords[a]-last))
		}
	}
	point := grid.World(coords)
	if l.Level {
		point.Z = coords[2]
	}
	return point
}

// Len returns the number of samples.
func (l *Lattice) Len() int { return l.Dims[0] * l.Dims[1] * l.Dims[2] }

// check reports what is wrong with a lattice that is to have so many sides, if there is one.
func (l *Lattice) check(sides int) error {
	if l == nil {
		return nil
	}
	most := mostSamples
	if sides == 3 {
		most = mostVolumeSamples
	}
	for a, knots := range l.Knots {
		if len(knots) > 1 {
			sides--
		}
		if len(knots) == 0 || len(knots) > mostSamples+1 || len(knots) == 1 && l.Dims[a] != 1 {
			return errors.New("a side does not fit its knots")
		}
	}
	if sides != 0 {
		return errors.New("a lattice has the wrong number of sides")
	}
	return l.Causes.check(l.Dims, most)
}

// spread gives each side at least so many samples, and at most so many.
func (l *Lattice) spread(least, most int) *Lattice {
	for a, knots := range l.Knots {
		intervals := len(knots) - 1
		switch {
		case intervals == 0:
			l.Dims[a] = 1
		case 2*intervals <= most:
			l.Dims[a] = 2 * intervals * min(max((least-1)/(2*intervals)+1, 1), most/(2*intervals))
		default:
			l.Dims[a] = most
		}
		if intervals > most {
			fewer := make([]float64, most+1)
			for i := range fewer {
				fewer[i] = l.Coordinate(a, float64(i)/float64(most))
			}
			l.Knots[a] = fewer
		}
	}
	return l
}

// alongGrid returns a lattice that fills the domain, with the cells that close its periods. It has no samples yet.
func alongGrid(system *step.System, periods [3]float64) *Lattice {
	l, grid := &Lattice{}, &system.Grid
	for a, axis := range grid.Axes {
		span := system.Axes[a].Extent
		switch {
		case axis.N == 1:
			l.Knots[a] = []float64{axis.At(0)}
			continue
		case a == 2 && grid.Heights != nil:
			span = axis.Bounds() // of the levels, where the Extent is the world's
		case periods[a] != 0 && (grid.Points == nil || !grid.LonLat):
			span.Hi = span.Lo + math.Abs(periods[a])
		}
		slack := 1e-6 * axis.MinWidth()
		knots := []float64{span.Lo, span.Hi}
		for i := range axis.N {
			if x := axis.At(i); x > span.Lo+slack && x < span.Hi-slack {
				knots = append(knots, x)
			}
		}
		slices.Sort(knots)
		l.Knots[a] = knots
	}
	return l
}

// AxisOf returns the axis of the world's coordinates that a section is level along, or -1.
func AxisOf(section flow.Section, grid flow.Grid) int {
	a := int(section.Normal.LargestComponent())
	if section.Cartesian && grid.Coordinates != flow.Cartesian || section.Normal.Cross(exact.Basis(a)).Norm() != 0 {
		return -1
	}
	return a
}

// onSection returns a sheet that covers a section through a volume. It has no samples yet.
func onSection(system *step.System, periods [3]float64, section flow.Section) *Lattice {
	grid := system.Grid
	if a := AxisOf(section, grid); a >= 0 && !grid.Turned() && (grid.Points == nil || grid.LonLat && a == 2) {
		l := alongGrid(system, periods)
		l.Knots[a], l.Level = []float64{exact.Array(section.Point)[a]}, grid.Heights != nil
		return l
	}
	normal, bounds := exact.Unit(section.Normal), system.Bounds
	along := r3.Vector{X: 1}
	if level := (r3.Vector{X: -normal.Y, Y: normal.X}); level != (r3.Vector{}) {
		along = exact.Unit(level)
	}
	plane := &Plane{section.Point, [2]r3.Vector{along, exact.Cross(normal, along)}, section.Cartesian}
	if section.Cartesian && grid.Coordinates != flow.Cartesian {
		round := r1.Interval{Lo: -bounds[0].Hi, Hi: bounds[0].Hi}
		if bounds[0], bounds[1] = round, round; grid.Coordinates == flow.Spherical {
			bounds[2] = round
		}
	}
	l := &Lattice{Plane: plane, Knots: [3][]float64{2: {0}}}
	for side, direction := range plane.Directions {
		var span r1.Interval
		for a, part := range exact.Array(direction) {
			from := exact.Array(plane.Origin)[a]
			ends := []float64{float64(part * (bounds[a].Lo - from)), float64(part * (bounds[a].Hi - from))}
			span = r1.Interval{Lo: span.Lo + slices.Min(ends), Hi: span.Hi + slices.Max(ends)}
		}
		l.Knots[side] = []float64{span.Lo, span.Hi}
	}
	return l
}
