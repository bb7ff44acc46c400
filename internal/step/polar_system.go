package step

import (
	"math"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
)

// polarSystem describes a spherical or a cylindrical grid.
func polarSystem(grid flow.Grid) *System {
	s := cartesianSystem(grid)
	s.features, s.Curved, s.Warped = Cylindrical, true, true
	if grid.Coordinates == flow.Spherical {
		s.features = Spherical
	}
	phi := grid.Coordinates.Phi()
	for a := 1; a <= phi; a++ {
		s.Axes[a].Length, s.Axes[a].Angular = 1, true
	}
	round := &s.Axes[phi]
	round.Turn, round.Circle = 2*math.Pi, grid.Axes[phi].GoesRound(2*math.Pi)
	round.Extent.Hi = min(round.Extent.Hi, round.Extent.Lo+round.Turn)
	surrounds := round.Circle || !round.Spans
	if s.Axes[0].reachPole(grid.Axes[0], 0, phi == 1 && surrounds && startsAtHalfACell(grid.Axes[0])); phi == 2 {
		s.Axes[1].reachPoles(grid.Axes[1], 0, math.Pi, surrounds)
	}

	radii := s.Axes[0].Extent
	leastRadius := radii.Hi
	if grid.Axes[0].N > 1 {
		leastRadius = leastArm(grid.Axes[0].MinWidth(), radii.Hi)
	}
	cell := radii.Hi
	for a, axis := range grid.Axes {
		if width := axis.MinWidth(); s.Axes[a].Angular && axis.N > 1 {
			cell = min(cell, max(radii.Lo, leastRadius)*min(width, widestAngle))
		} else {
			cell = min(cell, width)
		}
	}
	s.Cell = cell
	s.place = func(job *Job) {
		job.Geometry.Unit, job.Geometry.Arms = cell*grid.LengthUnit(), s.arms(job)
		job.Geometry.Arms.LeastRadius = float32(leastRadius / cell)
		job.Geometry.Mesh.Scale = Point{1 / cell, 1 / cell, 1 / cell}
	}
	return s
}

// leastArm is the distance from an axis within which cells round it count as no narrower.
func leastArm(cell, outermost float64) float64 { return min(8*cell, outermost/4) }

func (s *System) arms(job *Job) (arms Arms) {
	for a, axis := range job.Axes {
		unit := axis.Unit
		if !s.Axes[a].Angular {
			unit /= s.Cell
		}
		if arms.Units[a] = 1; axis.Nodes > 1 {
			arms.Units[a], arms.PerUnit[a] = float32(unit), float32(1/unit)
		}
	}
	for cell := range int(job.Axes[0].Last) + 1 {
		arms.Radii = append(arms.Radii, float32(s.Grid.Axes[0].At(cell)/s.Cell))
	}
	if thetas := s.Grid.Axes[1]; s.features == Spherical {
		arms.LeastSine = float32(leastArm(thetas.MinWidth(), 1))
		for cell := range int(job.Axes[1].Last) + 1 {
			node := Colatitude{float32(thetas.At(cell)), 1}
			if thetas.At(cell)+thetas.At(min(cell+1, thetas.N-1)) > math.Pi {
				node = Colatitude{float32(math.Pi - thetas.At(cell)), -1}
			}
			arms.Colatitudes = append(arms.Colatitudes, node)
		}
	}
	return arms
}

// startsAtHalfACell reports whether radii are the centres of cells that begin on the axis, and no annulus.
func startsAtHalfACell(radii flow.Axis) bool {
	const leastNodes = 4
	return radii.N >= leastNodes && math.Abs(cellsShort(radii, 0)-0.5) < 0.05
}

// cellsShort returns how many of its last cell an axis's nodes stop short of a coordinate, on the nearer side.
func cellsShort(axis flow.Axis, coordinate float64) float64 {
	if last := axis.N - 1; math.Abs(axis.At(last)-coordinate) < math.Abs(axis.At(0)-coordinate) {
		return (coordinate - axis.At(last)) / axis.Width(last-1)
	}
	return (axis.At(0) - coordinate) / axis.Width(0)
}

// reachPoles is reachPole for both ends of a meridian. Nodes that surround a pole cover it if they stop less than a
// cell short, or as far as the centres of cells of equal area do.
func (a *SystemAxis) reachPoles(axis flow.Axis, low, high float64, surrounds bool) {
	const leastNodes, ofEqualAreas = 6, 1.366
	for _, pole := range [2]float64{low, high} {
		a.reachPole(axis, pole, surrounds && axis.N >= leastNodes &&
			(cellsShort(axis, pole) < 0.9 || math.Abs(cellsShort(axis, pole)-ofEqualAreas) < 0.06))
	}
	a.Extent = a.Extent.Intersection(r1.Interval{Lo: low, Hi: high})
}

// reachPole makes a coordinate at which the grid's axes meet no boundary, if the domain gets there or covers it.
func (a *SystemAxis) reachPole(axis flow.Axis, pole float64, covers bool) {
	if axis.N == 1 || !covers && !a.Extent.Expanded(axis.MinWidth()/100).Contains(pole) {
		return
	}
	if a.poles = append(a.poles, pole); pole < a.Extent.Center() {
		a.Extent.Lo = pole
	} else {
		a.Extent.Hi = pole
	}
}

// openPoles moves the faces at an axis's poles past them, where no step in a frame can get, even by rounding.
// A step in degrees that is longer than a cap can, and ends there.
func (a *SystemAxis) openPoles(from flow.Axis, axis *Axis) {
	const beyond = 8 * onFace
	for _, pole := range a.poles {
		short := float32(max(cellsShort(from, pole), 0))
		if math.Abs(from.At(from.N-1)-pole) < math.Abs(from.At(0)-pole) {
			axis.After, axis.High = short, 1+beyond+short
		} else {
			axis.Before, axis.Low = short, -beyond-short
		}
	}
}
