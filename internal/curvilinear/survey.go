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
	// Typical is the median of the cells' shortest edges. Shortest is the least, of the cell at Finest.
	// Cells that have collapsed are left out.
	Typical, Shortest float64
	Finest            r3.Vector
	// Hand is 1 if most cells are right-handed, and else -1. The third edge of a flat grid is its Normal.
	Hand float64
}

// Survey looks at the grid.
func (g Grid) Survey() Survey {
	normal := g.Normal()
	s := Survey{Shortest: math.Inf(1), Finest: g.Points[0]}
	var lengths []float64
	g.eachSurveyed(func(corner r3.Vector, edges [3]r3.Vector, shortest float64) {
		s.Hand += float64(cmp.Compare(g.Volume(edges, normal), 0))
		if lengths = append(lengths, shortest); shortest < s.Shortest {
			s.Shortest, s.Finest = shortest, corner
		}
	})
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
	normal, flat := g.Normal(), g.Flat()
	g.eachSurveyed(func(corner r3.Vector, edges [3]r3.Vector, _ float64) {
		if flat >= 0 {
			edges[flat] = normal
		}
		for a, row := range exact.Inverse(edges) {
			if part := math.Abs(exact.Dot(row, shift(corner))); a != flat && part > worst && !math.IsInf(part, 1) {
				worst = part
			}
		}
	})
	return worst
}

// eachSurveyed gives the first corner of each cell, the edges through its middle, and the shortest of those.
func (g Grid) eachSurveyed(visit func(corner r3.Vector, edges [3]r3.Vector, shortest float64)) {
	cells, flat := g.Cells(), g.Flat()
	counts := [3]int{min(cells[0], surveyedCells), min(cells[1], surveyedCells), min(cells[2], surveyedCells)}
	Each(counts, func(cell [3]int) bool {
		for a := range cell {
			cell[a] = cell[a] * (cells[a] - 1) / max(counts[a]-1, 1)
		}
		corners := g.Corners(cell)
		_, edges := Blend(&corners, [3]float64{0.5, 0.5, 0.5})
		if flat >= 0 {
			edges[flat] = edges[(flat+1)%3]
		}
		if length := shortest(edges); length > exact.Norm(corners[0])*0x1p-50 {
			visit(corners[0], edges, length)
		}
		return true
	})
}
