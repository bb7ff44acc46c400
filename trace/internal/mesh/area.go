package mesh

import (
	"fmt"
	"math"
	"sort"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
)

// An Area spreads points evenly over a mesh, by true area.
type Area struct {
	mesh   *flow.Mesh
	system *step.System
	// sums has the area of the triangles up to and including each.
	sums []float64
}

// NewArea measures a mesh.
func NewArea(mesh *flow.Mesh, system *step.System) (*Area, error) {
	if mesh.Shape != nil {
		return nil, fmt.Errorf("seeds are spread over triangles, and %q is an exact shape", mesh.Name)
	}
	if err := Validate(mesh); err != nil {
		return nil, err
	}
	area := &Area{mesh: mesh, system: system, sums: make([]float64, len(mesh.Triangles))}
	var sum float64
	for i := range area.sums {
		sum += float64(area.doubled(area.edges(i)) / 2)
		area.sums[i] = sum
	}
	if !(sum > 0 && sum <= math.MaxFloat64) {
		return nil, fmt.Errorf("the mesh %q has no area to put seeds on", mesh.Name)
	}
	return area, nil
}

func (a *Area) edges(triangle int) (corner, u, v r3.Vector) {
	corners := a.mesh.Triangles[triangle]
	corner = a.mesh.Vertices[corners[0]]
	return corner, a.mesh.Vertices[corners[1]].Sub(corner), a.mesh.Vertices[corners[2]].Sub(corner)
}

// doubled returns twice a triangle's area, at the scale of its centroid.
func (a *Area) doubled(corner, u, v r3.Vector) float64 {
	return exact.Norm(a.system.TrueArea(corner.Add(exact.Scale(u.Add(v), 1.0/3)), exact.Cross(u, v)))
}

// Total returns the area of the whole mesh.
func (a *Area) Total() float64 { return a.sums[len(a.sums)-1] }

// At returns a point and the normal there, whose length is the scale of areas there over that at the centroid.
// fraction picks the triangle, and s and t the place in it; all lie in [0, 1).
func (a *Area) At(fraction, s, t float64) (point, normal r3.Vector) {
	wanted := min(float64(fraction*a.Total()), math.Nextafter(a.Total(), 0))
	corner, u, v := a.edges(sort.Search(len(a.sums), func(i int) bool { return a.sums[i] > wanted }))
	if s+t > 1 {
		s, t = 1-s, 1-t
	}
	point = corner.Add(exact.Scale(u, s)).Add(exact.Scale(v, t))
	return point, exact.Scale(a.system.TrueArea(point, exact.Cross(u, v)), 1/a.doubled(corner, u, v))
}
