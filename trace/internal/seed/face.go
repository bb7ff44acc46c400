package seed

import (
	"fmt"
	"math"
	"sort"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// A Face has seeds spread over a face of the domain, evenly by true area, which are weighted by flux.
type Face struct{ Face flow.Face }

func (f Face) fit(at site) (recipe, error) {
	if err := at.checkCount(); err != nil {
		return recipe{}, err
	}
	if f.Face.String() == "" {
		return recipe{}, badoption.Errorf("the face must be one of flow.FaceXMin to flow.FaceZMax")
	}
	tiles, err := tileFace(at.plan, f.Face)
	if err != nil {
		return recipe{}, err
	}
	areas := measure(tiles, at.threads)
	if total := areas.total(); !(total > 0 && total <= math.MaxFloat64) {
		return recipe{}, fmt.Errorf("the face %v has no area: it is a pole, an axis or a centre", f.Face)
	}
	// Each seed has a strip of the area to itself, and their places along the strips follow the golden ratio.
	// A flux then errs by about 1/N, where independent seeds would give 1/√N.
	const goldenTurn = 0x9E3779B97F4A7C15
	shift := uint64(step.Random(at.stream, at.first, 1)*0x1p53) << 11
	locate := func(number int64) (spot, float64) {
		across := (float64(number) + step.Random(at.stream, at.first+number, 0)) / float64(at.count)
		return areas.at(across, float64(float64((shift+uint64(number)*goldenTurn)>>11)*0x1p-53))
	}
	made := each(func(number int64) r3.Vector {
		found, _ := locate(number)
		return tiles.point(found)
	})
	made.patch = func(number int64) r3.Vector {
		found, share := locate(number)
		return exact.Scale(tiles.patch(found), tiles.taper(found)/(share*float64(at.count)))
	}
	return made, nil
}

// tileAreas spreads points over the tiles of a face by their areas.
type tileAreas struct {
	// rows has the area of the rows up to and including each, and tiles the same within each row.
	rows  []float64
	tiles [][]float64
}

func measure(t *tiling, threads int) tileAreas {
	rows, columns := t.size()
	areas := tileAreas{make([]float64, rows), make([][]float64, rows)}
	parallel.Each(threads, rows, 1<<10/columns+1, func(from, to int) {
		for row := from; row < to; row++ {
			sums, sum := make([]float64, columns), 0.0
			for column := range sums {
				sum += exact.Norm(t.patch(spot{tile: [2]int{row, column}, fraction: [2]float64{0.5, 0.5}}))
				sums[column] = sum
			}
			areas.tiles[row] = sums
		}
	})
	var sum float64
	for row, sums := range areas.tiles {
		sum += sums[columns-1]
		areas.rows[row] = sum
	}
	return areas
}

func (a tileAreas) total() float64 { return a.rows[len(a.rows)-1] }

// at returns the spot that lies some fractions of the area across the rows and along its own,
// and the share of all spots that its tile gets.
func (a tileAreas) at(across, along float64) (found spot, share float64) {
	var shares [2]float64
	found.tile[0], found.fraction[0], shares[0] = pick(a.rows, across)
	found.tile[1], found.fraction[1], shares[1] = pick(a.tiles[found.tile[0]], along)
	return found, shares[0] * shares[1]
}

// pick returns the term in which running sums pass a fraction of their total, how far into it, and its share of that.
func pick(sums []float64, fraction float64) (term int, into, share float64) {
	total := sums[len(sums)-1]
	wanted, before := min(float64(fraction*total), math.Nextafter(total, 0)), 0.0
	if term = sort.Search(len(sums), func(i int) bool { return sums[i] > wanted }); term > 0 {
		before = sums[term-1]
	}
	return term, (wanted - before) / (sums[term] - before), (sums[term] - before) / total
}
