package mesh

import (
	"fmt"
	"math"
	"sort"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// An Area spreads points evenly over a mesh.
type Area struct {
	mesh *flow.Mesh
	// sums has the area of the triangles up to and including each.
	sums []float64
}

// NewArea measures a mesh.
func NewArea(mesh *flow.Mesh) (*Area, error) {
	if err := Validate(mesh); err != nil {
		return nil, err
	}
	area := &Area{mesh: mesh, sums: make([]float64, len(mesh.Triangles))}
	var sum float64
	for i := range area.sums {
		_, u, v := area.edges(i)
		sum += float64(exact.Norm(exact.Cross(u, v)) / 2)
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

// Total returns the area of the whole mesh.
func (a *Area) Total() float64 { return a.sums[len(a.sums)-1] }

// At returns a point and the unit normal there.
// fraction picks the triangle, and s and t the place in it; all lie in [0, 1).
func (a *Area) At(fraction, s, t float64) (point, normal r3.Vector) {
	wanted := min(float64(fraction*a.Total()), math.Nextafter(a.Total(), 0))
	corner, u, v := a.edges(sort.Search(len(a.sums), func(i int) bool { return a.sums[i] > wanted }))
	if s+t > 1 {
		s, t = 1-s, 1-t
	}
	return corner.Add(exact.Scale(u, s)).Add(exact.Scale(v, t)), exact.Unit(exact.Cross(u, v))
}
