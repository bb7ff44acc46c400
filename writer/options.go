package writer

import (
	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/picture"
	"github.com/flowtrace/flowtrace/writer/internal/viewer"
)

// Options says how files are written. The zero value gives the defaults, and a format ignores what it has no use for.
type Options struct {
	// Title heads a picture or a page.
	Title string
	// Color says what colours the lines in a picture or a page: an attribute, a vector's component as in "velocity.x",
	// "t", "id", "stop", "face" or "source". The default is "speed" if the lines carry it, else "t".
	// For a map it names the value that a .png or an .npy holds, by default the first.
	Color string
	// Range, unless it is zero, has the values at the low and the high end of the colour bar.
	Range [2]float64
	// Slice, if set, is the plane of a coordinate that the picture of a scalar or a map shows, in place of the middle
	// ones. Lines take their slice from their [flow.Backdrop].
	Slice *flow.Section
	// View is x, y, z, -x, +y, -z, iso, or "AZIMUTH,ELEVATION" in degrees. The default suits the domain.
	View string
	// Width and Height are a picture's size in pixels. Zero chooses one that suits the domain.
	Width, Height int
	// Light gives a picture a white background, for print.
	Light bool

	// Keep, if set, names the only columns of a CSV, or arrays of an .npz, .nc, .vtp or .vtk, with commas between them.
	// The first Write fails on a name that the file does not have. A shard cannot take it.
	Keep string

	// TempDir is where arrays wait until their place in the file is known. The default is the file's own folder.
	TempDir string
	// Threads is the number of threads that prepare bytes. The default is one for each processor.
	Threads int
	// Lines is the number of lines that will be written, or 0 if that is not known. It changes no byte, but an .out
	// file, and an .npz or .nc of end points, are then written in one pass, and fail if the number was wrong.
	// A shard knows its own number.
	Lines int64

	// Shard makes a file of lines one share of a job. The file must be an .npz.
	Shard *Shard
}

func (o Options) picture() picture.Options {
	return picture.Options{
		Title: o.Title, Color: o.Color, View: o.View, Width: o.Width, Height: o.Height, Light: o.Light,
		Range: o.Range, Slice: o.Slice,
	}
}

func (o Options) page() viewer.Options {
	return viewer.Options{Title: o.Title, Color: o.Color, Range: o.Range, View: o.View, Light: o.Light}
}
