package flow

import "github.com/golang/geo/r3"

// A Mesh is a surface of triangles, in world coordinates.
type Mesh struct {
	// Name names the surface in results, such as a file's name.
	Name string
	// Vertices are the corners that triangles share.
	Vertices []r3.Vector
	// Triangles index Vertices.
	Triangles [][3]int32
}
