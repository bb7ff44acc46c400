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
	usualBox    = 1200 // the longest side of a flat box that the picture is cut to

	margin      = 36
	lineGap     = 12
	headingGap  = 10
	headingSize = 34
	titleSize   = 25
	numberSize  = 20
)

// A figure is the layout of a picture: the box with its axes, the legend, and the heading.
type figure struct {
	size     image.Point
	unit     float64 // pixels for each pixel of the default size
	theme    *theme
	frame    *scene.Frame
	legend   *scene.Legend
	palettes [3]*scene.Palette // of fragments
	camera   camera
	rulers   [4]ruler // the last has the labels of a graticule
	heading  []label

	titles, numbers *style
}

// newFigure lays a picture out. If box is not 0 and no size is asked for, the longest side of the box has so many
// pixels, and the picture is cut to fit round it.
func newFigure(
	frame *scene.Frame, view scene.View, legend *scene.Legend, caption string, opts Options, box float64,
) (*figure, error) {
	shown := legend.On(opts.Light)
	f := &figure{theme: themeOf(opts.Light), frame: frame, legend: &shown, camera: newCamera(view, frame.Half())}
	f.palettes = [3]*scene.Palette{ofLegend: shown.Palette, ofCauses: scene.CausePalette(opts.Light)}
	f.size = chooseSize(opts, f.boxBounds().Size())
	f.unit = min(float64(f.size.X)/usualWidth, 2*float64(f.size.Y)/usualHeight)
	f.unit = max(f.unit, min(0.5, 1.8*f.unit)) // small pictures need their text large
	snug := box > 0 && opts.Width == 0 && opts.Height == 0
	if snug {
		f.unit = max(box/usualBox, 1)
	}

	heading, errHeading := newStyle(gomedium.TTF, headingSize*f.unit, f.theme.text)
	titles, errTitles := newStyle(goregular.TTF, titleSize*f.unit, f.theme.text)
	numbers, errNumbers := newStyle(goregular.TTF, numberSize*f.unit, f.theme.faint)
	if err := errors.Join(errHeading, errTitles, errNumbers); err != nil {
		return nil, err
	}
	f.titles, f.numbers = titles, numbers

	lines := []label{{style: heading, text: opts.Title}, {style: numbers, text: caption}}
	if snug {
		f.camera.scale = box
		f.placeRulers()
		f.size = f.snugSize(lines)
	}
	corner := r2.Point{X: float64(f.size.X), Y: float64(f.size.Y)}
	room := r2.RectFromPoints(r2.Point{}, corner).ExpandedByMargin(-margin * f.unit)
	for _, line := range lines {
		if line.text = line.style.shorten(line.text, room.X.Length()); line.text != "" {
			line.center = room.Lo().Add(line.size().Mul(0.5))
			f.heading = append(f.heading, line)
			room.Y.Lo += line.style.size + lineGap*f.unit
		}
	}
	room.Y.Lo += headingGap * f.unit
	room.X.Hi -= f.legendWidth()
	if !snug {
		f.fit(room)
	}
	f.camera.center = room.Center().Sub(f.bounds().Center())
	if snug { // nodes that are whole pixels apart then lie in the middle of them
		corner := f.boxBounds().Lo()
		middle := r2.Point{X: math.Floor(corner.X) + 0.5, Y: math.Floor(corner.Y) + 0.5}
		f.camera.center = f.camera.center.Add(middle.Sub(corner))
	}
	f.placeRulers()
	return f, nil
}

// recaption replaces the caption, which is the last line of the heading.
func (f *figure) recaption(caption string) {
	if len(f.heading) > 0 {
		line := &f.heading[len(f.heading)-1]
		corner := line.bounds().Lo()
		line.text = line.style.shorten(caption, float64(f.size.X)-2*corner.X)
		line.center = corner.Add(line.size().Mul(0.5))
	}
}

// snugSize returns the size that just holds the box with its labels, the legend, and the lines of the heading.
func (f *figure) snugSize(heading []label) image.Point {
	size := f.bounds().Size()
	size.X, size.Y = size.X+f.legendWidth(), max(size.Y, f.legendHeight())+headingGap*f.unit
	for _, line := range heading {
		if line.text != "" {
			line.text = line.style.shorten(line.text, usualWidth*f.unit)
			size.X, size.Y = max(size.X, line.size().X), size.Y+line.style.size+lineGap*f.unit
		}
	}
	side := func(length float64) int { return min(int(length+2*margin*f.unit)/4*4+4, MaxSize) }
	return image.Pt(side(size.X), side(size.Y))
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

// fit scales the camera so that the box and its labels just fill the room. Labels change with the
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
func (f *figure) compose(content *layer, section [][2]scene.Point) canvas {
	return f.composeWith(func(c canvas) {
		c.paste(c.Rect, content.RGBA, draw.Over)
		if f.frame.Curved {
			f.drawShape(c, content)
		}
		f.strokeAll(c, pen{f.theme.text, 2.4 * f.unit, 1}, section)
	})
}

// composeWith draws the figure, and has its content drawn between the box's back and its front.
func (f *figure) composeWith(drawContent func(canvas)) canvas {
	c := canvas{image.NewRGBA(image.Rectangle{Max: f.size})}
	c.fill(c.Rect, f.theme.ground)
	f.drawBack(c)
	drawContent(c)
	f.drawFront(c)
	f.drawLegend(c)
	for _, line := range f.heading {
		c.write(line)
	}
	return c
}

func (f *figure) strokeAll(c canvas, p pen, segments [][2]scene.Point) {
	for _, ends := range segments {
		c.stroke(p, f.camera.pixel(ends[0]), f.camera.pixel(ends[1]))
	}
}
