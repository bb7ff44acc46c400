package reader

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/units"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// Options say what a file leaves open, or override it. The zero value takes the file as it is.
// Each has the name and the spelling of the command's flag.
type Options struct {
	// Dims is the number of nodes along x, y and z of a raw file that has no header.
	Dims [3]int
	// DType is a raw file's "f32" (the default) or "f64".
	DType string
	// Endian is a raw file's "little" (the default) or "big". A header tells by itself.
	Endian string
	// Layout is a raw file's "interleaved" (the default: u v w per node) or "planar" (all u, all v, all w).
	Layout string

	// Origin and Spacing place the grid, where they are not nil. For cell data the origin is the first cell's corner.
	Origin, Spacing *r3.Vector
	// Crop keeps only these nodes, unless it is the zero Box. Coordinates stay those of the whole.
	// A Max of [flow.MaxAxisNodes] is the end of the axis.
	Crop flow.Box

	// Field names the vectors: one array, or two or three scalars as in "u,v,w". "0" is a component that is zero.
	Field string
	// Select takes one index, from 0, of each further dimension, as in "member=3,season=1".
	Select string
	// Columns names the columns of a table that has no header, as in "x,y,u,v,snr".
	Columns string
	// Axes is "xyz" or "zyx": what the indices of a bare array mean.
	Axes string
	// Coords is "cartesian", "lonlat", "spherical" or "cylindrical". By default the file's names and units decide.
	Coords string
	// Frame is "earth" if the components on a map point east and north, or "grid" if they lie along its axes.
	// By default their names decide.
	Frame string
	// Interpolate says what becomes of components that have meshes of their own. With "faces" the grid is
	// [flow.Grid.Staggered], and with "linear" each is trilinear on its mesh. By default the kind of file decides.
	Interpolate string
	// Periodic marks the axes that are to wrap round. It matters here only for a flat φ, along which it makes the
	// field the same all round.
	Periodic [3]bool
	// Mask makes more nodes missing: those where the scalar of this name is 0, or, as "speed:S", those slower than S.
	Mask string

	// DT is the time between snapshots that have no times, such as "0.5" or "6h". The default is 1.
	DT string
	// TimeUnit is the unit of times that have none, such as "h" or "days since 2024-03-01". They become seconds.
	// It may end with the name of a CF calendar, as in "months since 2000-01-01 360_day".
	TimeUnit string
}

// Validate returns an error if an option is wrong whatever the file. Open and Inspect call it.
func (o Options) Validate() error {
	for _, choice := range [][]string{
		{"-dtype", o.DType, "f32", "f64"}, {"-endian", o.Endian, "little", "big"},
		{"-layout", o.Layout, "interleaved", "planar"}, {"-frame", o.Frame, "earth", "grid"},
		{"-interpolate", o.Interpolate, "linear", "faces"},
		{"-axes", o.Axes, "xyz", "zyx"}, {"-coords", o.Coords, "cartesian", "lonlat", "spherical", "cylindrical"},
	} {
		if choice[1] != "" && !slices.Contains(choice[2:], choice[1]) {
			return fmt.Errorf("%s is %s, not %q", choice[0], spell.List(choice[2:], "or"), choice[1])
		}
	}
	dt, _, isDuration := units.ParseDuration(o.DT)
	_, _, maskErr := o.maskSpeed()
	clock := units.ParseClock(o.TimeUnit, "")
	_, epochErr := clock.Since(clock.Epoch)
	switch {
	case o.Dims != [3]int{} && (slices.Min(o.Dims[:]) < 1 || slices.Max(o.Dims[:]) > flow.MaxAxisNodes):
		return fmt.Errorf("-dims needs three numbers from 1 to %d, not %v", flow.MaxAxisNodes, o.Dims)
	case o.Origin != nil && !exact.Finite(*o.Origin), o.Spacing != nil && !exact.Finite(*o.Spacing):
		return fmt.Errorf("-origin and -spacing must be finite")
	case o.Crop != flow.Box{} && !o.Crop.In(flow.Box{Max: o.Crop.Max}):
		return fmt.Errorf("-crop %v must run upwards from 0 or more along each axis", o.Crop)
	case o.DT != "" && (!isDuration || dt <= 0):
		return fmt.Errorf("-dt needs a positive time, such as 0.5 or 6h, not %q", o.DT)
	case o.TimeUnit != "" && clock.Seconds() == 0:
		return fmt.Errorf(`-time-unit needs a unit such as s, min, h, d or "hours since 2024-03-01", not %q`,
			o.TimeUnit)
	case clock.Epoch != "" && epochErr != nil:
		return fmt.Errorf(`-time-unit: %w; a calendar's name may follow the date, as in "2000-02-30 360_day"`, epochErr)
	}
	_, selectErr := o.selection()
	return cmp.Or(maskErr, selectErr)
}

// maskSpeed returns the S of a mask "speed:S", if it is one.
func (o Options) maskSpeed() (speed float64, bySpeed bool, err error) {
	text, bySpeed := strings.CutPrefix(o.Mask, "speed:")
	if speed, err = strconv.ParseFloat(text, 64); bySpeed && (err != nil || !(speed >= 0 && speed <= math.MaxFloat64)) {
		return 0, true, fmt.Errorf("-mask speed:S needs a speed of 0 or more, not %q", text)
	}
	return speed, bySpeed, nil
}

// selection returns the indices in Select by their dimensions' names.
func (o Options) selection() (map[string]int, error) {
	indices := map[string]int{}
	for _, item := range splitNames(o.Select) {
		name, text, _ := strings.Cut(item, "=")
		name = strings.TrimSpace(name)
		index, err := strconv.Atoi(strings.TrimSpace(text))
		if name == "" || err != nil || index < 0 {
			return nil, fmt.Errorf("-select needs a dimension's name and an index from 0, as in member=3, not %q", item)
		}
		if earlier, ok := indices[name]; ok && earlier != index {
			return nil, fmt.Errorf("-select gives %q two indices, %d and %d", name, earlier, index)
		}
		indices[name] = index
	}
	return indices, nil
}

// coordinates returns those that Coords asks for. They are Cartesian unless it names one of the other two.
func (o Options) coordinates() flow.Coordinates {
	return map[string]flow.Coordinates{"spherical": flow.Spherical, "cylindrical": flow.Cylindrical}[o.Coords]
}

// fieldNames returns the names in Field.
func (o Options) fieldNames() []string { return splitNames(o.Field) }

func splitNames(list string) []string {
	if list == "" {
		return nil
	}
	names := strings.Split(list, ",")
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return names
}

func (o Options) hints() dataset.Hints {
	hints := dataset.Hints{Axes: o.Axes, Dims: o.Dims, Planar: o.Layout == "planar", EndianGiven: o.Endian != ""}
	hints.KindGiven, hints.LayoutGiven = o.DType != "", o.Layout != ""
	hints.Columns, hints.Field, hints.Coords = splitNames(o.Columns), o.Field, o.Coords
	hints.Spaced, hints.Timed = o.DT != "", o.TimeUnit != ""
	hints.Select, _ = o.selection() // it has been validated
	if hints.Element.BigEndian = o.Endian == "big"; o.DType == "f64" {
		hints.Element.Kind = dataset.Float64
	}
	return hints
}
