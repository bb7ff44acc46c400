package picture

import (
	"errors"
	"image"
	"image/draw"
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r2"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// The default size, at which the lengths below are pixels. They grow and shrink with the picture.
const (
	usualWidth  = 1600
	usualHeight = 1200

	margin      = 36
	headingSize = 34
	titleSize   = 25
	numberSize  = 20
)

// A figure is the layout of a picture: the box with its axes, the legend, and the heading.
type figure struct {
	size    image.Point
	unit    float64 // pixels for each pixel of the default size
	theme   *theme
	frame   *scene.Frame
	legend  *scene.Legend
	camera  camera
	rulers  [4]ruler // the last has the labels of a graticule
	heading []label

	titles, numbers *style
}

func newFigure(
	frame *scene.Frame, view scene.View, legend *scene.Legend, caption string, opts Options,
) (*figure, error) {
	f := &figure{theme: &darkTheme, frame: frame, legend: legend, camera: newCamera(view, frame.Half())}
	if opts.Light {
		f.theme = &lightTheme
	}
	f.size = chooseSize(opts, f.boxBounds().Size())
	f.unit = min(float64(f.size.X)/usualWidth, 2*float64(f.size.Y)/usualHeight)
	f.unit = max(f.unit, min(0.5, 1.8*f.unit)) // small pictures need their text large

	heading, errHeading := newStyle(gomedium.TTF, headingSize*f.unit, f.theme.text)
	titles, errTitles := newStyle(goregular.TTF, titleSize*f.unit, f.theme.text)
	numbers, errNumbers := newStyle(goregular.TTF, numberSize*f.unit, f.theme.faint)
	if err := errors.Join(errHeading, errTitles, errNumbers); err != nil {
		return nil, err
	}
	f.titles, f.numbers = titles, numbers

	corner := r2.Point{X: float64(f.size.X), Y: float64(f.size.Y)}
	room := r2.RectFromPoints(r2.Point{}, corner).ExpandedByMargin(-margin * f.unit)
	for _, line := range []label{{style: heading, text: opts.Title}, {style: numbers, text: caption}} {
		if line.text = line.style.shorten(line.text, room.X.Length()); line.text != "" {
			line.center = room.Lo().Add(line.size().Mul(0.5))
			f.heading = append(f.heading, line)
			room.Y.Lo += line.style.size + 12*f.unit
		}
	}
	room.Y.Lo += 10 * f.unit
	room.X.Hi -= f.legendWidth()
	f.fit(room)
	return f, nil
}

// chooseSize fills in the sides that were not given, so that a box of this size on the screen fills the picture.
func chooseSize(opts Options, box r2.Point) image.Point {
	const besideBox, aboveAndBelow = 0.22, 0.16 // what text takes, in widths of the picture
	shape := r1.Interval{Lo: 0.4, Hi: 0.85}.ClampPoint((1-besideBox)*box.Y/box.X + aboveAndBelow)
	if math.IsNaN(shape) {
		shape = 1
	}
	side := func(length float64) int { return min(max(int(length/4+0.5)*4, MinSize), MaxSize) }
	switch {
	case opts.Width != 0 && opts.Height != 0:
		return image.Pt(opts.Width, opts.Height)
	case opts.Width != 0:
		return image.Pt(opts.Width, side(float64(opts.Width)*shape))
	case opts.Height != 0:
		return image.Pt(side(float64(opts.Height)/shape), opts.Height)
	}
	return image.Pt(usualWidth, side(usualWidth*shape))
}

// fit sets the camera so that the box and its labels just fill the room. Labels change with the
// box's size, so it takes a few rounds.
func (f *figure) fit(room r2.Rect) {
	box := f.boxBounds().Size()
	whole := box
	for range 4 {
		spare := room.Size().Sub(whole.Sub(box))
		f.camera.scale *= min(max(spare.X, room.X.Length()/3)/box.X, max(spare.Y, room.Y.Length()/3)/box.Y)
		f.placeRulers()
		box, whole = f.boxBounds().Size(), f.bounds().Size()
	}
	f.camera.center = room.Center().Sub(f.bounds().Center())
	f.placeRulers()
}

// boxBounds returns the pixels that the box covers.
func (f *figure) boxBounds() r2.Rect {
	bounds := r2.EmptyRect()
	for corner := range 8 {
		bounds = bounds.AddPoint(f.camera.pixel(f.corner(corner)))
	}
	return bounds
}

// bounds returns the pixels that the box and its labels cover.
func (f *figure) bounds() r2.Rect {
	bounds := f.boxBounds()
	for _, r := range f.rulers {
		for _, l := range r.labels {
			bounds = bounds.Union(l.bounds())
		}
	}
	return bounds
}

// compose puts the scene's content, and any section through the meshes, into the figure.
func (f *figure) compose(content *layer, section [][2]scene.Point) *image.RGBA {
	c := canvas{image.NewRGBA(content.Rect)}
	c.fill(c.Rect, f.theme.ground)
	f.drawBack(c)
	draw.Draw(c.RGBA, c.Rect, content.RGBA, image.Point{}, draw.Over)
	if f.frame.Curved {
		f.drawShape(c, content)
	}
	f.strokeAll(c, pen{f.theme.text, 2.4 * f.unit, 1}, section)
	f.drawFront(c)
	f.drawLegend(c)
	for _, line := range f.heading {
		c.write(line)
	}
	return c.RGBA
}

func (f *figure) strokeAll(c canvas, p pen, segments [][2]scene.Point) {
	for _, ends := range segments {
		c.stroke(p, f.camera.pixel(ends[0]), f.camera.pixel(ends[1]))
	}
}
