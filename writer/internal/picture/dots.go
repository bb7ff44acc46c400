package picture

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// dots are the crossings of a section, as seen by a camera. They are plain discs, which keeps their colours true.
type dots struct {
	camera  camera
	flat    bool
	radius  float32 // in samples
	points  []scene.Point
	tones   []scene.Tone
	bundles []bins[int32] // index the points
}

func projectDots(ctx context.Context, f *figure, sample *scene.Sample, tones []scene.Tone) (*dots, error) {
	_, width := sample.Thickness(sample.Frame.Flat)
	d := &dots{
		camera: f.camera, flat: f.frame.Flat, radius: float32(max(width*f.camera.scale, 1) * oversampling / 2),
		points: sample.Points, tones: tones,
		bundles: make([]bins[int32], 1+len(sample.Points)/pointsPerBundle),
	}
	return d, parallel.For(ctx, 0, len(d.points), pointsPerBundle, func(from, to int) error {
		for i := from; i < to; i++ {
			y := float32(d.camera.project(d.points[i]).Y * oversampling)
			d.bundles[from/pointsPerBundle].add(int32(i), y-d.radius, y+d.radius)
		}
		return nil
	})
}

func (d *dots) draw(b *band) {
	for _, bundle := range d.bundles {
		for _, i := range bundle.in(b) {
			at := d.camera.project(d.points[i]).Mul(oversampling)
			x, y, depth := float32(at.X), float32(at.Y), float32(at.Z)
			if d.flat {
				depth = float32(uint32(i)*0x9e3779b9>>8) / (1 << 24) // no line covers the others for coming last
			}
			for row := max(int(y-d.radius+0.5), b.top); row < min(int(y+d.radius+0.5), b.top+bandSamples); row++ {
				rise := float32(row) + 0.5 - y
				reach := sqrt(max(d.radius*d.radius-rise*rise, 0))
				for column := max(int(x-reach+0.5), 0); column < min(int(x+reach+0.5), b.width); column++ {
					if s := &b.fragments[(row-b.top)*b.width+column]; depth < s.depth {
						*s = fragment{depth: depth, tone: d.tones[i], light: fullLight}
					}
				}
			}
		}
	}
}
