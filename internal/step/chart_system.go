package step

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// chartSystem describes a projected or rotated grid. The Length of x and y is that at typical scale factors.
func chartSystem(grid flow.Grid) *System {
	s := cartesianSystem(grid)
	s.features, s.Aligned, s.Curved, s.Warped = Mapped, false, true, true
	s.radius = cmp.Or(grid.Radius, flow.EarthRadius)
	sphere := curvilinear.NewMap(grid.Axes[0].N, grid.Axes[1].N, grid.Points)
	coordinate := func(a, i int) float64 {
		if axis := grid.Axes[a]; i == axis.N { // of the cell that closes it
			return axis.At(i-1) + float64((axis.Width(0)+axis.Width(i-2))/2)
		}
		return grid.Axes[a].At(i)
	}
	sphere.Grid, s.Axes[0].JoinsUnasked, s.Axes[1].JoinsUnasked = s.findSeams(sphere.Grid, 1.1), true, true
	s.Axes[2].SetsStep = false
	survey := sphere.Survey()
	s.Cell, s.Finest = survey.Typical*s.radius, survey.Typical*180/math.Pi
	finder := sync.OnceValue(func() func(r3.Vector) ([3]float64, bool) { return sphere.Finder(coordinate) })
	s.Locate = func(point r3.Vector) ([3]float64, bool) { return finder()(point) }
	s.Volumes = sync.OnceValue(sphere.Volumes)

	chart, hand := s.chart(sphere, coordinate)
	s.Scales = func(i, j int) Vector { return chart.Nodes[j*sphere.Dims[0]+i].Scales }
	s.place = func(job *Job) {
		job.Geometry.Chart, job.Geometry.Hand, job.Geometry.Radius = chart, hand, s.radius
		job.Geometry.Mesh.Scale = Point{1 / s.Finest, 1 / s.Finest, 1 / math.Abs(job.Axes[2].Unit)}
		if grid.Axes[2].N == 1 {
			job.Geometry.Mesh.Scale[2] = 1 / s.Finest
		}
	}
	if grid.Heights != nil {
		s.followTerrain(sphere.Dims, coordinate)
	}
	return s
}

// chart also sets the Length of x and y.
func (s *System) chart(sphere curvilinear.Map, coordinate func(a, i int) float64) (chart Chart, hand float32) {
	dims, seams := sphere.Dims, [2]bool{s.Axes[0].Seam || s.Axes[0].Joins, s.Axes[1].Seam || s.Axes[1].Joins}
	chart = Chart{Columns: int64(dims[0]), Middle: s.Bounds[0].Center()}
	var lengths [2][]float64
	var turning float64
	curvilinear.Each(dims, func(at [3]int) bool {
		for a := range 2 {
			if at[a] == dims[a]-1 && seams[a] {
				at[a] = 0
			}
		}
		up, tangents := sphere.Node(at), sphere.Tangents(at[0], at[1], seams, coordinate)
		along := exact.Unit(tangents[0])
		if exact.Norm(tangents[0]) <= 1e-9*exact.Norm(tangents[1]) { // a pole of the map's own
			along = exact.Unit(exact.Cross(tangents[1], exact.Scale(up, math.Copysign(1, turning))))
		}
		across := exact.Dot(exact.Cross(along, tangents[1]), up)
		lean := exact.Dot(along, tangents[1]) / math.Abs(across)
		chart.Nodes = append(chart.Nodes, ChartNode{
			Up: exact.Array(up), Along: Point(exact.Array(along)).narrowed(), Scales: Vector{1: float32(lean)},
		})
		lengths[0], lengths[1] = append(lengths[0], exact.Norm(tangents[0])), append(lengths[1], math.Abs(across))
		turning += across
		return true
	})
	for a, all := range lengths {
		typical := slices.Sorted(slices.Values(all))[len(all)/2]
		s.Axes[a].Length = typical * s.radius
		for i, length := range all {
			chart.Nodes[i].Scales[2*a] = float32(length / typical)
		}
	}
	return chart, float32(math.Copysign(1, turning))
}
