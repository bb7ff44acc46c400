package step

import (
	"math"
	"sort"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/curvilinear"
)

// followTerrain adds the grid's Heights to the system of a map, whose chart has these nodes along x and y.
func (s *System) followTerrain(dims [3]int, coordinate func(a, i int) float64) {
	z, heights := s.Grid.Axes[2], s.closedHeights(dims)
	onMap, place, level := s.Locate, s.place, dims[0]*dims[1]
	// column returns the height of each level at some coordinates along x and y.
	column := func(coords [3]float64) func(k int) float64 {
		var cell [2]int
		var part [2]float64
		for a := range cell {
			rising := coordinate(a, 1) > coordinate(a, 0)
			cell[a] = sort.Search(dims[a]-2, func(i int) bool { return coordinate(a, i+1) > coords[a] == rising })
			from := coordinate(a, cell[a])
			part[a] = (coords[a] - from) / (coordinate(a, cell[a]+1) - from)
		}
		return func(k int) float64 {
			h := heights[k*level+cell[1]*dims[0]+cell[0]:]
			near := lerp64(float64(h[0]), float64(h[1]), part[0])
			return lerp64(near, lerp64(float64(h[dims[0]]), float64(h[dims[0]+1]), part[0]), part[1])
		}
	}
	s.features |= Terrain
	s.Axes[2].Extent = s.Bounds[2]
	s.Locate = func(point r3.Vector) ([3]float64, bool) {
		coords, inside := onMap(point)
		if inside && z.N > 1 {
			k, part := curvilinear.Level(point.Z, column(coords), z.N, z.Width(0) > 0)
			coords[2], inside = lerp64(z.At(k), z.At(k+1), part), !math.IsInf(part, 0)
		}
		return coords, inside
	}
	s.Column = func(point r3.Vector) r1.Interval {
		coords, inside := onMap(point)
		if !inside {
			return r1.EmptyInterval()
		}
		at, last := column(coords), z.N-1
		if last == 0 {
			return r1.IntervalFromPoint(at(0))
		}
		return r1.IntervalFromPoint(lerp64(at(0), at(1), -z.Margin[0]/math.Abs(z.Width(0)))).
			AddPoint(lerp64(at(last), at(last-1), -z.Margin[1]/math.Abs(z.Width(last-1))))
	}
	s.place = func(job *Job) {
		place(job)
		levels := Levels{Heights: heights, Nodes: int32(level), Flat: 1}
		if z.N > 1 {
			levels.Next, levels.PerUnit, levels.Flat = levels.Nodes, float32(1/job.Axes[2].Unit), 0
		}
		for a := range levels.Tilts {
			levels.Tilts[a] = float32(s.Axes[2].Length / (job.Axes[a].Unit * s.Axes[a].Length))
		}
		if job.Geometry.Levels = levels; s.Bounds[2].Length() > 0 {
			job.Geometry.Mesh.Scale[2] = float64(max(z.N-1, 1)) / s.Bounds[2].Length()
		}
	}
}

// closedHeights returns the grid's Heights at the nodes of a chart, whose last round a seam are the first again.
func (s *System) closedHeights(dims [3]int) []float32 {
	own := s.Grid.Dims()
	if dims[2] = own[2]; dims == own {
		return s.Grid.Heights
	}
	heights := make([]float32, 0, dims[0]*dims[1]*dims[2])
	curvilinear.Each(dims, func(at [3]int) bool {
		heights = append(heights, s.Grid.Heights[s.Grid.Box().Index(at[0]%own[0], at[1]%own[1], at[2])])
		return true
	})
	return heights
}
