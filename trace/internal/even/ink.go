package even

import (
	"iter"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// A dot is a place on a line.
type dot struct {
	place r3.Vector
	line  int32
	// arc is the length from the line's seed, negative on the way backward.
	arc float32
}

// ink has the dots of the lines so far, by the cube of side 1 that they lie in.
type ink map[uint64][]dot

// cube returns a key. Cubes that are two million apart share one, which only costs time.
func cube(x, y, z int64) uint64 {
	const bits, mask = 21, 1<<21 - 1
	return uint64(x&mask | y&mask<<bits | z&mask<<(2*bits))
}

func floor(x float64) int64 { return int64(math.Floor(x)) }

func (k ink) add(d dot) {
	key := cube(floor(d.place.X), floor(d.place.Y), floor(d.place.Z))
	k[key] = append(k[key], d)
}

// within yields the dots that are less than a radius, of at most 1, from a place.
// Its own cube comes first, since that settles most questions.
func (k ink) within(place r3.Vector, radius float64) iter.Seq[*dot] {
	return func(yield func(*dot) bool) {
		var sides [3][3]int64
		for _, z := range reached(&sides[2], place.Z, radius) {
			for _, y := range reached(&sides[1], place.Y, radius) {
				for _, x := range reached(&sides[0], place.X, radius) {
					dots := k[cube(x, y, z)]
					for i := range dots {
						apart := dots[i].place.Sub(place)
						if exact.Dot(apart, apart) < radius*radius && !yield(&dots[i]) {
							return
						}
					}
				}
			}
		}
	}
}

// reached returns the cubes along one axis that a radius reaches from x.
func reached(room *[3]int64, x, radius float64) []int64 {
	own := floor(x)
	cubes := append(room[:0], own)
	if floor(x-radius) < own {
		cubes = append(cubes, own-1)
	}
	if floor(x+radius) > own {
		cubes = append(cubes, own+1)
	}
	return cubes
}
