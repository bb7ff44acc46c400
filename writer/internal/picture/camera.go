package picture

import (
	"math"

	"github.com/golang/geo/r2"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// eyeDistance is how far the eye is from the box's centre, in half diagonals of the box.
const eyeDistance = 4.5

// A camera looks at the scene's origin.
type camera struct {
	right, up, toEye r3.Vector
	convergence      float64 // one over the eye's distance, or 0 for a parallel view
	radius           float64 // half the box's diagonal
	scale            float64 // pixels for each scene unit, at the origin
	center           r2.Point
}

func newCamera(view scene.View, half scene.Point) camera {
	sinA, cosA := math.Sincos(view.Azimuth * math.Pi / 180)
	sinE, cosE := math.Sincos(view.Elevation * math.Pi / 180)
	c := camera{
		right:  r3.Vector{X: -sinA, Y: cosA},
		up:     r3.Vector{X: -sinE * cosA, Y: -sinE * sinA, Z: cosE},
		toEye:  r3.Vector{X: cosE * cosA, Y: cosE * sinA, Z: sinE},
		radius: widen(half).Norm(),
		scale:  1,
	}
	if !view.Parallel {
		c.convergence = 1 / (eyeDistance * c.radius)
	}
	return c
}

func widen(p scene.Point) r3.Vector {
	return r3.Vector{X: float64(p[0]), Y: float64(p[1]), Z: float64(p[2])}
}

// project returns a point's place in pixels, with y downwards. Z is its depth behind the origin, also in
// pixels, and is warped so that it is linear across the picture of a plane.
func (c *camera) project(p scene.Point) r3.Vector {
	v := widen(p)
	near := v.Dot(c.toEye)
	scale := c.scale / (1 - near*c.convergence)
	return r3.Vector{X: c.center.X + v.Dot(c.right)*scale, Y: c.center.Y - v.Dot(c.up)*scale, Z: -near * scale}
}

func (c *camera) pixel(p scene.Point) r2.Point {
	at := c.project(p)
	return r2.Point{X: at.X, Y: at.Y}
}

// reach returns about the greatest depth in the box, in samples.
func (c *camera) reach() float32 { return float32(c.radius * c.scale * oversampling) }

// magnification returns how much larger things at a depth look than at the origin.
func (c *camera) magnification(depth float64) float64 { return 1 - depth/c.scale*c.convergence }

// faces reports whether the outside of a face of the box can be seen. The face lies at the coordinate along axis a.
func (c *camera) faces(a int, coordinate float32) bool {
	toEye := [3]float64{c.toEye.X, c.toEye.Y, c.toEye.Z}[a]
	return (toEye-float64(coordinate)*c.convergence)*math.Copysign(1, float64(coordinate)) > 1e-9
}
