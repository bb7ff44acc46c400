package testmesh

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// Quad returns the parallelogram that two edges span from a corner, as two triangles.
func Quad(name string, corner, u, v r3.Vector) *flow.Mesh {
	return &flow.Mesh{
		Name:      name,
		Vertices:  []r3.Vector{corner, corner.Add(u), corner.Add(u).Add(v), corner.Add(v)},
		Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}},
	}
}

// Cube returns a closed mesh that faces outward, with each side cut into n by n squares. Its sides share no vertices.
func Cube(centre r3.Vector, reach float64, n int) *flow.Mesh {
	return cube("cube", n, func(p r3.Vector) r3.Vector { return centre.Add(exact.Scale(p, reach)) })
}

// Sphere returns a Cube whose vertices have been moved onto a sphere. It has 12n² triangles.
func Sphere(centre r3.Vector, radius float64, n int) *flow.Mesh {
	return cube("sphere", n, func(p r3.Vector) r3.Vector { return centre.Add(exact.Scale(exact.Unit(p), radius)) })
}

// Pipe returns a closed prism with so many sides round the way from one point to another, as CAD programs export it:
// each side is two triangles of its whole length, and each lid a fan.
func Pipe(from, to r3.Vector, radius float64, sides int) *flow.Mesh {
	u := exact.Unit(exact.Cross(to.Sub(from), r3.Vector{Y: 1}))
	v := exact.Unit(exact.Cross(to.Sub(from), u))
	mesh := &flow.Mesh{Name: "pipe", Vertices: []r3.Vector{from, to}}
	for side := range sides {
		sin, cos := math.Sincos(2 * math.Pi * float64(side) / float64(sides))
		// Rounding hides that the sine's last bits differ between processors.
		out := exact.Scale(u, float64(float32(radius*cos))).Add(exact.Scale(v, float64(float32(radius*sin))))
		mesh.Vertices = append(mesh.Vertices, from.Add(out), to.Add(out))
		a, b := int32(2+2*side), int32(2+2*((side+1)%sides))
		mesh.Triangles = append(mesh.Triangles,
			[3]int32{a, b, b + 1}, [3]int32{a, b + 1, a + 1}, [3]int32{0, b, a}, [3]int32{1, a + 1, b + 1})
	}
	return mesh
}

func cube(name string, n int, place func(r3.Vector) r3.Vector) *flow.Mesh {
	mesh := &flow.Mesh{Name: name}
	for side := range 6 {
		a, u, v := side/2, (side/2+1)%3, (side/2+2)%3
		if side%2 == 0 {
			u, v = v, u
		}
		for i := range (n + 1) * (n + 1) {
			var p [3]float64
			p[a] = float64(2*(side%2) - 1)
			p[u] = float64(2*(i%(n+1))-n) / float64(n)
			p[v] = float64(2*(i/(n+1))-n) / float64(n)
			at, row := int32(len(mesh.Vertices)), int32(n+1)
			mesh.Vertices = append(mesh.Vertices, place(exact.Vector(p)))
			if i%(n+1) < n && i/(n+1) < n {
				mesh.Triangles = append(mesh.Triangles,
					[3]int32{at, at + 1, at + row + 1}, [3]int32{at, at + row + 1, at + row})
			}
		}
	}
	return mesh
}
