package curvilinear

import (
	"cmp"
	"math"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// surveyedCells bounds the cells that a Survey looks at along each axis.
const surveyedCells = 32

// A Survey is what some cells say of a grid. They are evenly spread, and include those at the faces.
type Survey struct {
	// Typical is the median of the cells' shortest edges, and Shortest the least. Collapsed cells are left out.
	Typical, Shortest float64
	// Finest has each coordinate where a change of it crosses the most cells.
	Finest r3.Vector
	// Hand is 1 if most cells are right-handed, and else -1. The third edge of a flat grid is its Normal.
	Hand float64
}

// Survey looks at the grid.
func (g Grid) Survey() Survey {
	s := Survey{Shortest: math.Inf(1)}
	var lengths []float64
	var finest, most [3]float64
	g.eachSurveyed(func(cell surveyed) {
		s.Hand += float64(cmp.Compare(cell.volume, 0))
		lengths, s.Shortest = append(lengths, cell.shortest), min(s.Shortest, cell.shortest)
		for _, row := range cell.inverse {
			for c, cells := range exact.Array(row.Abs()) {
				if cells > most[c] {
					most[c], finest[c] = cells, exact.Array(cell.corner)[c]
				}
			}
		}
	})
	s.Finest = exact.Vector(finest)
	if s.Hand = math.Copysign(1, s.Hand); lengths == nil {
		s.Typical, s.Shortest = 1, 1
		return s
	}
	slices.Sort(lengths)
	s.Typical = lengths[len(lengths)/2]
	return s
}

// WorstShift returns the most that a shift moves the corner of a surveyed cell, in parts of that cell.
func (g Grid) WorstShift(shift func(point r3.Vector) r3.Vector) (worst float64) {
	g.eachSurveyed(func(cell surveyed) {
		for _, row := range cell.inverse {
			worst = max(worst, math.Abs(exact.Dot(row, shift(cell.corner))))
		}
	})
	return worst
}

// A surveyed cell is measured through its middle.
type surveyed struct {
	corner           r3.Vector
	shortest, volume float64
	// inverse turns a way into cells. Its row of a flat axis is zero.
	inverse [3]r3.Vector
}

func (g Grid) eachSurveyed(visit func(surveyed)) {
	cells, flat, normal := g.Cells(), g.Flat(), g.Normal()
	counts := [3]int{min(cells[0], surveyedCells), min(cells[1], surveyedCells), min(cells[2], surveyedCells)}
	Each(counts, func(at [3]int) bool {
		for a := range at {
			at[a] = at[a] * (cells[a] - 1) / max(counts[a]-1, 1)
		}
		corners := g.Corners(at)
		_, edges := Blend(&corners, [3]float64{0.5, 0.5, 0.5})
		if flat >= 0 {
			edges[flat] = exact.Scale(normal, exact.Norm(edges[(flat+1)%3]))
		}
		cell := surveyed{corners[0], shortest(edges), g.Volume(edges, normal), exact.Inverse(edges)}
		if flat >= 0 {
			cell.inverse[flat] = r3.Vector{}
		}
		if cell.volume == 0 {
			cell.inverse = [3]r3.Vector{}
		}
		if cell.shortest > exact.Norm(corners[0])*0x1p-50 {
			visit(cell)
		}
		return true
	})
}
