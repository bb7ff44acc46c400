package seed

import (
	"cmp"
	"errors"
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// Random has seeds anywhere, evenly by true volume.
type Random struct{ box *Box }

// Within implements Filler.
func (Random) Within(box *Box) Shape { return Random{box} }

func (r Random) fit(at site) (recipe, error) {
	if r.box == nil && at.plan.Header.Grid.Points != nil {
		made, err := inCells(at)
		return made, cmp.Or(at.checkCount(), err)
	}
	corner, edges, err := r.box.span(at)
	system := at.plan.Given
	for a, axis := range system.Axes {
		// The cell across an angle's seam counts, and a halo does not.
		period, isPhi := at.plan.Schema.Periods[a], system.Polar() && axis.Turn > 0
		if r.box == nil && period > 0 && (axis.Circle || isPhi) {
			edges[a] = exact.Scale(exact.Basis(a), period)
		}
	}
	scatter := system.Scatter(corner, corner.Add(edges[0]).Add(edges[1]).Add(edges[2]))
	if err = cmp.Or(at.checkCount(), err); err != nil || scatter == nil {
		return spanned(step.Scattered, [3]int64{}, corner, edges), err
	}
	fractions := at.expand(spanned(step.Scattered, [3]int64{}, r3.Vector{}, unitEdges).record)
	return each(func(number int64) r3.Vector { return scatter(fractions(number)) }), nil
}

// inCells is Random for a grid with Points, whose domain is no box.
func inCells(at site) (recipe, error) {
	grid, volumes := at.plan.Given.Grid, at.plan.Given.Volumes()
	if volumes.Empty() {
		return recipe{}, errors.New("every cell of the grid is folded or collapsed; are its points in the right order?")
	}
	point := func(number, first int64) r3.Vector { // the first draw is left for a map's level
		return volumes.Point(func(draw int64) float64 { return step.Random(at.stream, at.first+number, first+draw+1) })
	}
	if !grid.LonLat {
		return each(func(number int64) r3.Vector { return point(number, 0) }), nil
	}
	system := at.plan.Given
	middle, levels := float64(system.Bounds[0].Center()), system.Bounds[2]
	if grid.Axes[2].N == 1 {
		levels.Lo, levels.Hi = grid.Axes[2].At(0), grid.Axes[2].At(0)
	}
	inBox := func(number, first int64) r3.Vector {
		seed := curvilinear.LonLat(point(number, first))
		seed.X -= float64(360 * math.Round((seed.X-middle)/360))
		seed.Z = levels.Lo + float64(step.Random(at.stream, at.first+number, first)*levels.Length())
		return seed
	}
	if grid.Heights == nil {
		return each(func(number int64) r3.Vector { return inBox(number, 0) }), nil
	}
	return each(func(number int64) (seed r3.Vector) {
		// Drawing until a point lies in its column keeps them even. The last resort moves it there.
		const mostTries, drawsPerTry = 1000, 1 << 10
		var column r1.Interval
		for try := range int64(mostTries) {
			seed = inBox(number, try*drawsPerTry)
			if column = system.Column(seed); column.Contains(seed.Z) || grid.Axes[2].N == 1 {
				break
			}
		}
		seed.Z = column.ClampPoint(seed.Z)
		return seed
	}), nil
}
