package flow

import (
	"fmt"

	"github.com/golang/geo/r3"
)

// A Mesh is a surface of triangles, or else an exact Shape, in world coordinates.
// On a spherical or a cylindrical grid it lies in Cartesian space.
type Mesh struct {
	// Name names the surface in results, such as a file's name.
	Name string
	// Vertices are the corners that triangles share.
	Vertices []r3.Vector
	// Triangles index Vertices.
	Triangles [][3]int32
	// Shape, if not nil, is what lines meet, and any triangles are ignored.
	// The [Schema] of a result has a copy with triangles that suit the grid, for drawing.
	Shape Shape `json:",omitempty"`
}

// A Shape is a [Sphere], a [Cuboid] or a [Plane], and not a pointer to one.
type Shape interface {
	// Mesh returns the surface that has this shape. Its name is the shape as the command spells it.
	Mesh() *Mesh
	isShape()
}

// A Sphere is a Shape. A flat grid has the circle that its plane cuts from it.
// On a lon/lat grid of one level, the centre lies on that level whatever its Z.
type Sphere struct {
	Centre r3.Vector
	Radius float64
	// TrueRadius makes it round in true lengths, and not in coordinates. The radius then has the unit of
	// [Grid.LengthUnit]. On a lon/lat grid it is in metres, along great circles and in height.
	TrueRadius bool
}

// A Cuboid is a Shape: the box between two opposite corners, with edges along the axes of space.
type Cuboid struct{ Corner, Opposite r3.Vector }

// A Plane is a Shape that has no end and no inside. It passes through Point at right angles to Normal.
type Plane struct{ Point, Normal r3.Vector }

// Mesh implements Shape.
func (s Sphere) Mesh() *Mesh {
	return &Mesh{Name: fmt.Sprintf("sphere:%s:%g", spelled(s.Centre), s.Radius), Shape: s}
}

// Mesh implements Shape.
func (c Cuboid) Mesh() *Mesh {
	return &Mesh{Name: fmt.Sprintf("box:%s:%s", spelled(c.Corner), spelled(c.Opposite)), Shape: c}
}

// Mesh implements Shape.
func (p Plane) Mesh() *Mesh {
	return &Mesh{Name: fmt.Sprintf("plane:%s:%s", spelled(p.Point), spelled(p.Normal)), Shape: p}
}

func (Sphere) isShape() {}
func (Cuboid) isShape() {}
func (Plane) isShape()  {}

func spelled(v r3.Vector) string { return fmt.Sprintf("%g,%g,%g", v.X, v.Y, v.Z) }
