package picture

import (
	"context"
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/flowtrace/flowtrace/internal/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

const (
	oversampling = 3  // samples along each side of a pixel
	bandRows     = 16 // rows of pixels in a band, few enough for its samples to stay in cache
	bandSamples  = bandRows * oversampling

	fullLight = 200 // the light under which a tone has its own colour
	farthest  = math.MaxFloat32
	fogAtBack = 0.42 // the share of the background in the colour of the farthest things
)

// A speck is the nearest opaque thing at one sample. Depths are in samples.
type speck struct {
	depth        float32
	tone         scene.Tone
	light, gloss uint8
}

// A film is the nearest piece of a mesh at one sample. What lies behind shows through it.
type film struct {
	depth          float32
	light, opacity uint8
}

// A band holds the samples of some rows of the picture.
type band struct {
	index  int
	width  int // in samples
	top    int // the row of samples at which it starts
	specks []speck
	films  []film // nil until a mesh is drawn
}

// A shape can draw the part of itself that lies in a band.
type shape interface{ draw(*band) }

// bandsBetween returns the first and the last band that hold samples from top to bottom.
func bandsBetween(top, bottom float32) (first, last int) {
	return int(max(top, 0)) / bandSamples, int(min(max(bottom, 0), MaxSize*oversampling)) / bandSamples
}

// bins lists, for each band, the items that reach into it.
type bins[T any] [][]T

func (b *bins[T]) add(item T, top, bottom float32) {
	first, last := bandsBetween(top, bottom)
	for len(*b) <= last {
		*b = append(*b, nil)
	}
	for i := first; i <= last; i++ {
		(*b)[i] = append((*b)[i], item)
	}
}

func (b bins[T]) in(band *band) []T {
	if band.index < len(b) {
		return b[band.index]
	}
	return nil
}

// A layer is the scene's content over a transparent ground, with a depth in pixels for each pixel.
type layer struct {
	*image.RGBA
	depth []float32
}

// render draws the shapes. With fog, far things fade towards the background.
func (f *figure) render(ctx context.Context, fog bool, shapes ...shape) (*layer, error) {
	out := &layer{image.NewRGBA(image.Rectangle{Max: f.size}), make([]float32, f.size.X*f.size.Y)}
	width := f.size.X * oversampling
	spare := sync.Pool{New: func() any { return &band{width: width, specks: make([]speck, width*bandSamples)} }}
	mixer := mixer{palette: f.legend.Palette, theme: f.theme, reach: float32(f.camera.radius * f.camera.scale * oversampling)}
	if fog {
		mixer.fog = fogAtBack
	}
	err := parallel.For(ctx, 0, (f.size.Y+bandRows-1)/bandRows, 1, func(index, _ int) error {
		b, _ := spare.Get().(*band)
		defer spare.Put(b)
		b.reset(index)
		for _, s := range shapes {
			s.draw(b)
		}
		for y := index * bandRows; y < min((index+1)*bandRows, f.size.Y); y++ {
			for x := range f.size.X {
				pixel, depth := mixer.average(b, (y*oversampling-b.top)*width+x*oversampling)
				out.SetRGBA(x, y, pixel)
				out.depth[y*f.size.X+x] = depth
			}
		}
		return nil
	})
	return out, err
}

func (b *band) reset(index int) {
	b.index, b.top = index, index*bandSamples
	for i := range b.specks {
		b.specks[i] = speck{depth: farthest}
	}
	clear(b.films)
}

// A mixer turns samples into colours.
type mixer struct {
	palette *scene.Palette
	theme   *theme
	fog     float32
	reach   float32 // no depth is further from 0 than about this
}

// A tint is a colour whose channels run up to 255 and are multiplied by its opacity a, which runs up to 1.
type tint struct{ r, g, b, a float32 }

func lit(c color.RGBA, light, gloss uint8) tint {
	share, white := float32(light)*(1.0/fullLight), float32(gloss)
	return tint{float32(c.R)*share + white, float32(c.G)*share + white, float32(c.B)*share + white, 1}
}

func (t tint) towards(u tint, share float32) tint {
	return tint{t.r + (u.r-t.r)*share, t.g + (u.g-t.g)*share, t.b + (u.b-t.b)*share, t.a + (u.a-t.a)*share}
}

// average returns the colour and the depth of the pixel whose first sample is at corner.
func (m *mixer) average(b *band, corner int) (color.RGBA, float32) {
	var sum tint
	var depths, solid float32
	for row := range oversampling {
		first := corner + row*b.width
		for i := first; i < first+oversampling; i++ {
			var t tint
			s := &b.specks[i]
			if s.depth != farthest {
				t = lit(m.palette[s.tone], s.light, s.gloss)
				t = t.towards(lit(m.theme.ground, fullLight, 0), m.fogAt(s.depth))
				depths, solid = depths+s.depth, solid+1
			}
			if b.films != nil && b.films[i].opacity > 0 && b.films[i].depth < s.depth {
				t = m.veil(t, b.films[i])
			}
			sum = tint{sum.r + t.r, sum.g + t.g, sum.b + t.b, sum.a + t.a}
		}
	}
	if sum.a == 0 {
		return color.RGBA{}, farthest
	}
	const share = 1.0 / (oversampling * oversampling)
	alpha := uint8(sum.a*share*255 + 0.5)
	channel := func(total float32) uint8 { return uint8(min(int32(total*share+0.5), int32(alpha))) }
	pixel := color.RGBA{R: channel(sum.r), G: channel(sum.g), B: channel(sum.b), A: alpha}
	if solid == 0 {
		return pixel, farthest
	}
	return pixel, depths / (solid * oversampling)
}

func (m *mixer) fogAt(depth float32) float32 {
	if behind := depth/m.reach + 0.2; behind > 0 {
		return m.fog * behind
	}
	return 0
}

// veil lays a mesh over what is behind it. It covers lines less than it covers the background.
func (m *mixer) veil(behind tint, over film) tint {
	opacity := float32(over.opacity) / 255
	if behind.a > 0 {
		opacity *= 0.6
	}
	return behind.towards(lit(m.theme.mesh, over.light, 0), opacity)
}
