package picture

import (
	"context"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

const (
	oversampling = 3  // samples along each side of a pixel
	bandRows     = 16 // rows of pixels in a band, few enough for its samples to stay in cache
	bandSamples  = bandRows * oversampling

	tileSize = 8 // divides bandSamples

	fullLight = 200 // the light under which a tone has its own colour
	farthest  = math.MaxFloat32
	fogAtBack = 0.3 // the share of the background in the colour of the farthest things
)

// A fragment is the nearest opaque thing at one sample. Depths are in samples.
type fragment struct {
	depth        float32
	tone         scene.Tone
	light, gloss uint8
	palette      uint8 // that the tone indexes
}

// A meshFragment is the nearest piece of a mesh at one sample. What lies behind shows through it.
type meshFragment struct {
	depth          float32
	light, opacity uint8
}

// A band holds the samples of some rows of the picture.
type band struct {
	index         int
	width         int // in samples
	top           int // the row of samples at which it starts
	fragments     []fragment
	tiles         tiles          // of the fragments
	meshFragments []meshFragment // nil until a mesh is drawn
}

// A shape can draw the part of itself that lies in a band.
type shape interface{ draw(*band) }

// bandsBetween returns the first and the last band that hold samples from top to bottom.
func bandsBetween(top, bottom float32) (first, last int) {
	index := func(y float32) int { return min(max(int(y), 0), MaxSize*oversampling) / bandSamples }
	return index(top), index(bottom)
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
	// unshaded marks the pixels of a slice.
	unshaded []bool
}

// render draws the shapes. With fog, far things fade towards the background.
func (f *figure) render(ctx context.Context, fog bool, shapes ...shape) (*layer, error) {
	pixels := f.size.X * f.size.Y
	out := &layer{image.NewRGBA(image.Rectangle{Max: f.size}), make([]float32, pixels), make([]bool, pixels)}
	width := f.size.X * oversampling
	spare := sync.Pool{New: func() any { return newBand(width) }}
	mixer := mixer{palettes: f.palettes, theme: f.theme, reach: f.camera.reach()}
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
				corner := (y*oversampling-b.top)*width + x*oversampling
				pixel, depth := mixer.average(b, corner)
				out.SetRGBA(x, y, pixel)
				out.depth[y*f.size.X+x], out.unshaded[y*f.size.X+x] = depth, b.fragments[corner].palette == ofSlice
			}
		}
		return nil
	})
	return out, err
}

func newBand(width int) *band {
	return &band{width: width, fragments: make([]fragment, width*bandSamples), tiles: newTiles(width)}
}

func (b *band) reset(index int) {
	b.index, b.top = index, index*bandSamples
	for i := range b.fragments {
		b.fragments[i] = fragment{depth: farthest}
	}
	for i := range b.tiles {
		b.tiles[i] = farthest
	}
	clear(b.meshFragments)
}

// tiles has, for each square of tileSize samples of a band, a depth that nothing which shows there lies behind.
type tiles []float32

func newTiles(width int) tiles {
	return slices.Repeat(tiles{farthest}, (width/tileSize+1)*bandSamples/tileSize)
}

// survey brings them up to date, given the depth of the one at a corner. The part tile at the right stays open.
func (t tiles) survey(b *band, deepest func(corner int) float32) {
	columns := b.width/tileSize + 1
	for row := range bandSamples / tileSize {
		for column := range columns - 1 {
			t[row*columns+column] = deepest((row*b.width + column) * tileSize)
		}
	}
}

// hide reports whether nothing at this depth can be seen among some samples.
func (t tiles) hide(b *band, area image.Rectangle, depth float32) bool {
	columns := b.width/tileSize + 1
	for row := max(area.Min.Y-b.top, 0) / tileSize; row*tileSize < min(area.Max.Y-b.top, bandSamples); row++ {
		for column := max(area.Min.X, 0) / tileSize; column <= min(area.Max.X-1, b.width)/tileSize; column++ {
			if t[row*columns+column] > depth {
				return false
			}
		}
	}
	return true
}

func (b *band) deepest(corner int) float32 {
	deepest := b.fragments[corner].depth
	for y := 0; y < tileSize && deepest != farthest; y++ {
		for _, s := range b.fragments[corner+y*b.width:][:tileSize] {
			if s.depth > deepest {
				deepest = s.depth
			}
		}
	}
	return deepest
}

// hides reports whether the tiles show that nothing of a capsule at this depth can be seen.
func (b *band) hides(c *capsule, depth float32) bool {
	top, bottom := c.rows(b.top, b.top+bandSamples)
	area := image.Rectangle{Min: image.Pt(int(c.left), top), Max: image.Pt(int(c.right)+1, bottom)}
	return b.tiles.hide(b, area, depth)
}
