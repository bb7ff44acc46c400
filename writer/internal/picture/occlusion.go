package picture

import (
	"context"
	"image"
	"math"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

const (
	hollowProbes   = 24
	hollowReach    = 0.03 // in scene units
	hollowDarkness = 0.72
)

// shadeOcclusion darkens each pixel by the share of its surroundings that stand in front of it. This imitates
// the shadow that lines cast on those below them, without which a dense tangle looks flat.
// A scene unit is scale pixels long.
func (l *layer) shadeOcclusion(ctx context.Context, scale float64) error {
	size, reach := l.Rect.Max, hollowReach*scale
	var probes [hollowProbes]image.Point
	var perRise [hollowProbes]float32
	for i := range probes {
		const goldenAngle = 2.399963
		distance := 1 + reach*float64(i*i)/(hollowProbes*hollowProbes)
		sin, cos := math.Sincos(goldenAngle * float64(i))
		probes[i] = image.Pt(int(math.Round(distance*cos)), int(math.Round(distance*sin)))
		perRise[i] = float32(1 / (2*distance + reach))
	}
	return parallel.For(ctx, 0, size.Y, bandRows, func(top, bottom int) error {
		for at := top * size.X; at < bottom*size.X; at++ {
			depth := l.depth[at]
			if depth == farthest || l.unshaded[at] {
				continue
			}
			pixel, hidden := image.Pt(at%size.X, at/size.X), float32(0)
			for i, probe := range &probes {
				if p := pixel.Add(probe); p.In(l.Rect) {
					rise := depth - l.depth[p.Y*size.X+p.X]
					rise = (rise + abs(rise)) / 2 * perRise[i] // max would take its time over NaN
					hidden += rise / (1 + rise)
				}
			}
			light := 1 - hollowDarkness*min(hidden*(1.3/hollowProbes), 1)
			for c := range 3 {
				l.Pix[4*at+c] = uint8(float32(l.Pix[4*at+c])*light + 0.5)
			}
		}
		return nil
	})
}
