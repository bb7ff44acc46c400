package step

import (
	"math"
	"slices"
	"sync"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// curvilinearSystem describes a grid whose nodes have Cartesian places. What takes long is left until it is needed.
func curvilinearSystem(grid flow.Grid) *System {
	s, cells := cartesianSystem(grid), curvilinear.Grid{Dims: grid.Dims(), Points: grid.Points}
	s.features, s.Aligned, s.Warped = Curvilinear, false, true
	closed := s.findSeams(cells, 2)
	survey := cells.Survey()
	s.Cell, s.Finest = survey.Typical, survey.Shortest
	locator := sync.OnceValue(func() *curvilinear.Locator { return curvilinear.NewLocator(closed) })
	s.Locate = func(point r3.Vector) ([3]float64, bool) { return locator().Locate(point) }
	s.Volumes = sync.OnceValue(closed.Volumes)
	if closed.Dims[0] > cells.Dims[0] || closed.Dims[1] > cells.Dims[1] || closed.Dims[2] > cells.Dims[2] {
		s.Volumes = sync.OnceValue(cells.Volumes) // a gap is no part of the domain, unless a job asks
	}
	places := sync.OnceValue(func() Places { return s.places(closed, survey) })
	s.place = func(job *Job) {
		g := &job.Geometry
		g.Places, g.Hand = places(), float32(survey.Hand)
		g.Unit = g.Places.Scale * grid.LengthUnit()
		g.Mesh = MeshSpace{g.Places.Origin, Point{1, 1, 1}.times(1 / g.Places.Scale)}
	}
	return s
}

// places rounds the points to float32, about an origin that spares the thinnest cells.
func (s *System) places(cells curvilinear.Grid, survey curvilinear.Survey) Places {
	_, exponent := math.Frexp(survey.Typical)
	p := Places{Scale: math.Ldexp(1, exponent), Origin: exact.Array(survey.Finest)}
	for a := range p.Origin {
		if !slices.ContainsFunc(cells.Points, func(point r3.Vector) bool {
			x := exact.Array(point)[a]
			return float64(float32(x)) != x
		}) {
			p.Origin[a] = 0 // shifting would only round them
		}
	}
	var dims [3]int
	for a, n := range cells.Dims {
		dims[a] = max(n, 2)
		p.Dims[a], p.Spans[a] = int32(dims[a]), float32(min(n-1, 1))
	}
	p.Nodes = make([]Node, flow.Box{Max: dims}.Len())
	placeOf := func(point r3.Vector) Point { return Point(exact.Array(point)).minus(p.Origin).times(1 / p.Scale) }
	thickness := exact.Scale(cells.Normal(), 1024*p.Scale)
	parallel.Each(0, dims[1]*dims[2], 1<<14/dims[0]+1, func(from, to int) {
		for i := from * dims[0]; i < to*dims[0]; i++ {
			at, lift := [3]int{i % dims[0], i / dims[0] % dims[1], i / dims[0] / dims[1]}, r3.Vector{}
			for a, axis := range &s.Axes {
				if last := at[a] == dims[a]-1; last && cells.Dims[a] == 1 {
					at[a], lift = 0, thickness
				} else if last && axis.Seam {
					at[a] = 0
				}
			}
			place := placeOf(cells.Node(at).Add(lift)).narrowed()
			p.Nodes[i] = Node{place[0], place[1], place[2]}
		}
	})
	p.Rounding = cells.WorstShift(func(point r3.Vector) r3.Vector {
		place := placeOf(point)
		return exact.Vector(place.narrowed().widened().minus(place).times(p.Scale))
	})
	return p
}
