package picture

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// A coreImage is the inner sphere of a shell, if there is one, as seen by a camera.
type coreImage struct {
	camera camera
	core   *scene.Core
}

// draw follows the ray of each sample, since the feet of lines show where the surface is to within a pixel.
func (c coreImage) draw(b *band) {
	if c.core == nil {
		return
	}
	view, radius := &c.camera, float64(c.core.Radius)
	from := widen(c.core.Center)
	center := r3.Vector{X: from.Dot(view.right), Y: -from.Dot(view.up), Z: -from.Dot(view.toEye)} // as the lamp is
	for i := range b.fragments {
		x, y := (float64(i%b.width)+0.5)/oversampling, (float64(b.top+i/b.width)+0.5)/oversampling
		start := r3.Vector{X: (x - view.center.X) / view.scale, Y: (y - view.center.Y) / view.scale}
		ray := r3.Vector{X: start.X * view.convergence, Y: start.Y * view.convergence, Z: 1}
		offset := start.Sub(center)
		along := offset.Dot(ray)
		within := along*along - ray.Norm2()*(offset.Norm2()-radius*radius)
		if within < 0 {
			continue
		}
		behind := (-along - math.Sqrt(within)) / ray.Norm2()
		normal := offset.Add(ray.Mul(behind)).Mul(1 / radius)
		b.fragments[i] = fragment{
			depth: float32(behind * view.scale / (1 + behind*view.convergence) * oversampling),
			tone:  scene.NoTone, light: uint8(fullLight * (0.45 + 0.75*max(normal.Dot(lamp), 0))),
		}
	}
}
