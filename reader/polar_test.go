package reader_test

import (
	"archive/zip"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

// A namedAxis is a coordinate, which may have a unit as in "theta|degrees". One value is that of a slice.
type namedAxis struct {
	name   string
	values []float64
}

var (
	radii   = []float64{1, 1.5, 2.5, 4}
	thetas  = []float64{0.5, 1, 1.5, 2, 2.5}
	phis    = []float64{0, 0.5, 1, 1.5, 2, 2.5}
	heights = []float64{-3, -1, 0, 1, 2, 3, 5}
)

// A polarFile has arrays on these axes, last index fastest. Array c is 10(c+1) plus the sum of the coordinates.
type polarFile struct {
	axes   []namedAxis
	arrays []string
}

func onAxes(arrays string, axes ...namedAxis) polarFile {
	return polarFile{axes, strings.Fields(arrays)}
}

// rows returns the coordinates of each node, and the axes that are dimensions.
func (f polarFile) rows() (rows [][]float64, names []string, shape []int) {
	rows = [][]float64{nil}
	for _, axis := range f.axes {
		if len(axis.values) > 1 {
			names, shape = append(names, strings.Split(axis.name, "|")[0]), append(shape, len(axis.values))
		}
		var longer [][]float64
		for _, row := range rows {
			for _, x := range axis.values {
				longer = append(longer, append(slices.Clone(row), x))
			}
		}
		rows = longer
	}
	return rows, names, shape
}

func (f polarFile) values(c int) (values []float64) {
	rows, _, _ := f.rows()
	for _, row := range rows {
		sum := 10 * float64(c+1)
		for _, x := range row {
			sum += x
		}
		values = append(values, sum)
	}
	return values
}

// lent returns a variable that holds these values, last index fastest.
func lent(name string, dims []string, shape []int, values []float64) reader.Variable {
	name, unit, _ := strings.Cut(name, "|")
	unit, standard, _ := strings.Cut(unit, "|")
	return reader.Variable{
		Name: name, Dims: dims, Shape: shape, Type: "<f8",
		Attributes: map[string]reader.Attribute{"units": {Text: unit}, "standard_name": {Text: standard}},
		Read: func(_ context.Context, start, count []int, dst []byte) error {
			for n := range len(dst) / 8 {
				from, stride := 0, 1
				for d, left := len(shape)-1, n; d >= 0; d-- {
					from, stride, left = from+(start[d]+left%count[d])*stride, stride*shape[d], left/count[d]
				}
				copy(dst[8*n:], floats64(values[from:][:1]))
			}
			return nil
		},
	}
}

func (f polarFile) dataset() reader.Dataset {
	data := reader.Dataset{Name: "data"}
	_, dims, shape := f.rows()
	for _, axis := range f.axes {
		v := lent(axis.name, nil, nil, axis.values)
		if len(axis.values) > 1 {
			v = lent(axis.name, []string{v.Name}, []int{len(axis.values)}, axis.values)
		}
		data.Variables = append(data.Variables, v)
	}
	for c, name := range f.arrays {
		data.Variables = append(data.Variables, lent(name, dims, shape, f.values(c)))
	}
	return data
}

func (f polarFile) archive() []byte {
	array := func(shape []int, values []float64) []byte {
		text := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]")+" ", " ", ",")
		return inCOrder(npyFile("<f8", strings.TrimPrefix(text, ","), floats64(values)))
	}
	_, _, shape := f.rows()
	files := fileSet{}
	for _, axis := range f.axes {
		files[axis.name] = array([]int{len(axis.values)}[:min(len(axis.values)-1, 1)], axis.values)
	}
	for c, name := range f.arrays {
		files[name] = array(shape, f.values(c))
	}
	return zipped(zip.Store, files)
}

func (f polarFile) table() []byte {
	var titles []string
	for _, axis := range f.axes {
		titles = append(titles, axis.name)
	}
	text := strings.Join(append(titles, f.arrays...), " ") + "\n"
	rows, _, _ := f.rows()
	for c := range f.arrays {
		for i, value := range f.values(c) {
			rows[i] = append(rows[i], value)
		}
	}
	for _, row := range rows {
		text += string(asText(row))
	}
	return []byte(text)
}

func (f polarFile) open(t *testing.T, format string, opts reader.Options) (*reader.Volume, error) {
	t.Helper()
	if format == "dataset" {
		return reader.OpenDataset(t.Context(), opts, f.dataset())
	}
	files := fileSet{"v.npz": f.archive(), "v.txt": f.table()}
	return reader.Open(t.Context(), opts, files.write(t, format)...)
}

// wantSaid fails unless all that is said of a volume has this part, or nothing is said if that is empty.
func wantSaid(t *testing.T, volume *reader.Volume, err error, part string) {
	t.Helper()
	var said string
	switch info := volume.Info(); {
	case err != nil:
		said = fmt.Sprint("error: ", err)
	case info.Refusal != nil:
		said = fmt.Sprint("refused: ", info.Refusal)
	case info.Warnings != nil:
		said = "warning: " + strings.Join(info.Warnings, "\n")
	}
	kind, words, _ := strings.Cut(part, ": ")
	if (said == "") != (part == "") || !strings.HasPrefix(said, kind) || !strings.Contains(said, words) {
		t.Fatalf("got %q, want %q", said, part)
	}
}

// wantVector fails unless the volume has a vector at a point.
func wantVector(t *testing.T, volume *reader.Volume, at, want r3.Vector, tolerance float64) {
	t.Helper()
	field, err := flow.Load(t.Context(), volume, 0)
	must(t, err)
	if got, ok := field.Sample(at); !ok || !(got.Distance(want) <= tolerance) {
		t.Errorf("got %v at %v, want %v", got, at, want)
	}
}

func TestPolarGridsByTheirNames(t *testing.T) {
	r, theta := namedAxis{"r", radii}, namedAxis{"theta", thetas}
	phi, z := namedAxis{"phi", phis}, namedAxis{"Z", heights}
	for name, c := range map[string]struct {
		file   polarFile
		opts   reader.Options
		want   flow.Coordinates
		bounds []float64
		// first has the vector at the first node, less the sum of its coordinates. A component of 0 is none.
		first [3]float64
	}{
		"spherical": {onAxes("br btheta bphi", r, theta, phi), reader.Options{},
			flow.Spherical, []float64{1, 4, 0.5, 2.5, 0, 2.5}, [3]float64{10, 20, 30}},
		"in another order": {onAxes("v_phi v_r v_theta", phi, r, theta), reader.Options{},
			flow.Spherical, []float64{1, 4, 0.5, 2.5, 0, 2.5}, [3]float64{20, 30, 10}},
		"short names": {onAxes("br bt bp", namedAxis{"p", phis}, namedAxis{"t", thetas}, r), reader.Options{},
			flow.Spherical, []float64{1, 4, 0.5, 2.5, 0, 2.5}, [3]float64{10, 20, 30}},
		"tokamak": {onAxes("B_R B_Z B_phi", namedAxis{"R", radii}, z, phi), reader.Options{Field: "B_R,B_Z,B_phi"},
			flow.Cylindrical, []float64{1, 4, 0, 2.5, -3, 5}, [3]float64{10, 30, 20}},
		"pipe": {onAxes("ur ut uz", z, theta, r), reader.Options{},
			flow.Cylindrical, []float64{1, 4, 0.5, 2.5, -3, 5}, [3]float64{10, 20, 30}},
		"disk": {onAxes("vr vphi", phi, r), reader.Options{},
			flow.Cylindrical, []float64{1, 4, 0, 2.5, 0, 0}, [3]float64{10, 20, 0}},
		"poloidal plane": {onAxes("Br Bz", r, z), reader.Options{},
			flow.Cylindrical, []float64{1, 4, 0, 0, -3, 5}, [3]float64{10, 0, 20}},
		"equator": {onAxes("vr vphi", r, phi), reader.Options{Coords: "spherical"},
			flow.Spherical, []float64{1, 4, math.Pi / 2, math.Pi / 2, 0, 2.5}, [3]float64{10, 0, 20}},
		"equator by its components": {onAxes("vr vtheta vphi", r, phi), reader.Options{},
			flow.Spherical, []float64{1, 4, math.Pi / 2, math.Pi / 2, 0, 2.5}, [3]float64{10, 20, 30}},
		"meridian": {onAxes("br btheta", r, theta), reader.Options{Coords: "spherical"},
			flow.Spherical, []float64{1, 4, 0.5, 2.5, 0, 0}, [3]float64{10, 20, 0}},
		"cone": {onAxes("br btheta bphi", r, namedAxis{"theta", []float64{1}}, phi), reader.Options{},
			flow.Spherical, []float64{1, 4, 1, 1, 0, 2.5}, [3]float64{10, 20, 30}},
		"beside Cartesian components": {onAxes("vx vy vr vphi", r, phi), reader.Options{},
			flow.Cylindrical, []float64{1, 4, 0, 2.5, 0, 0}, [3]float64{30, 40, 0}},
		"beside bz": {onAxes("bx by bz br btheta bphi", r, theta, phi), reader.Options{},
			flow.Spherical, []float64{1, 4, 0.5, 2.5, 0, 2.5}, [3]float64{40, 50, 60}},
		"numbered axes": {onAxes("vx1 vx2 vx3", namedAxis{"x1", radii}, namedAxis{"x2", thetas}, namedAxis{"x3", phis}),
			reader.Options{Coords: "spherical"},
			flow.Spherical, []float64{1, 4, 0.5, 2.5, 0, 2.5}, [3]float64{10, 20, 30}},
		"as lengths": {onAxes("br btheta bphi", r, theta, phi), reader.Options{Coords: "cartesian"},
			flow.Cartesian, []float64{1, 4, 0.5, 2.5, 0, 2.5}, [3]float64{10, 20, 30}},
	} {
		for _, format := range []string{"dataset", "v.npz", "v.txt"} {
			t.Run(name+"/"+format, func(t *testing.T) {
				volume, err := c.file.open(t, format, c.opts)
				wantSaid(t, volume, err, "")
				grid := volume.Header().Grid
				if wantBounds(t, grid, c.bounds...); grid.Coordinates != c.want {
					t.Errorf("got a %v grid", grid.Coordinates)
				}
				nodes, values := make([]flow.Node, grid.Box().Len()), c.file.values(0)
				must(t, volume.ReadVectors(t.Context(), 0, grid.Box(), nodes))
				for a, want := range c.first {
					if last := nodes[len(nodes)-1][a]; want != 0 && float64(last) != want+values[len(values)-1]-10 ||
						want == 0 && last != 0 {
						t.Errorf("component %d ends as %v", a, last)
					}
				}
				if next := nodes[1][0] - nodes[0][0]; next != 0.5 {
					t.Errorf("the vectors grow by %v along the radius", next)
				}
			})
		}
	}
}

func TestPolarGridsInDoubt(t *testing.T) {
	r, theta, phi := namedAxis{"r", radii}, namedAxis{"theta", thetas}, namedAxis{"phi", phis}
	degrees, wedge := namedAxis{"theta", []float64{0, 45, 90, 180}}, namedAxis{"phi", []float64{0, 4, 8, 12}}
	x, y, z := namedAxis{"x", radii}, namedAxis{"y", thetas}, namedAxis{"z", phis}
	for name, c := range map[string]struct {
		file         polarFile
		coords, want string
	}{
		"polar or meridional":   {onAxes("vr vtheta", r, theta), "", "error: -coords spherical or -coords cylindrical"},
		"Cartesian components":  {onAxes("bx by bz", r, theta, phi), "", "error: -coords spherical"},
		"those with the flag":   {onAxes("bx by bz", r, theta, phi), "spherical", "warning: Cartesian components"},
		"any components":        {onAxes("u v w", r, theta, phi), "", "warning: -coords spherical"},
		"any, with the flag":    {onAxes("u v w", r, theta, phi), "spherical", ""},
		"native on x, y and z":  {onAxes("br btheta bphi", x, y, z), "", "error: -coords spherical"},
		"native with the flag":  {onAxes("br btheta bphi", x, y, z), "spherical", ""},
		"derived components":    {onAxes("vx vy vz vr vphi", x, y, z), "", ""},
		"a forgotten component": {onAxes("br bphi", r, theta, phi), "", "warning: -field br,0,bphi"},
		"the other flag":        {onAxes("br btheta bphi", r, theta, phi), "cylindrical", "error: not that axis"},
		"the other components":  {onAxes("br bphi bz", r, theta, phi), "", "error: not the components"},
		"R and Z as x and y":    {onAxes("vr vz", x, y), "cylindrical", "error: no component lies along y"},
		"degrees with no unit":  {onAxes("br bt bp", r, degrees, phi), "", "error: radians"},
		"a wedge in degrees":    {onAxes("vr vphi", r, wedge), "", "warning: over a turn"},
		"scalars named like so": {onAxes("u v sr sp", x, y), "", ""},
	} {
		for _, format := range []string{"dataset", "v.npz", "v.txt"} {
			t.Run(name+"/"+format, func(t *testing.T) {
				volume, err := c.file.open(t, format, reader.Options{Coords: c.coords})
				wantSaid(t, volume, err, c.want)
			})
		}
	}
}

func TestAsManyRadiiAsHeights(t *testing.T) {
	r, z, phi := namedAxis{"R", radii}, namedAxis{"Z", []float64{0, 10, 20, 30}}, namedAxis{"phi", phis}
	for axes, file := range map[string]polarFile{
		"": onAxes("br bp bz", r, z, phi), "xyz": onAxes("br bp bz", r, z, phi), "zyx": onAxes("br bp bz", phi, z, r),
	} {
		volume, err := file.open(t, "v.npz", reader.Options{Axes: axes})
		wantSaid(t, volume, err, map[string]string{"": "warning: -axes xyz"}[axes])
		wantVector(t, volume, r3.Vector{X: 1, Y: 2, Z: 30}, r3.Vector{X: 43, Y: 53, Z: 63}, 0)
	}
}

func TestDegreesAndLatitudes(t *testing.T) {
	r, lat := namedAxis{"r|km", radii}, namedAxis{"lat|degrees_north", []float64{-30, 0, 30, 60}}
	lon := namedAxis{"lon|degrees_east", []float64{0, 45, 90, 135}}
	at := r3.Vector{X: 1, Y: math.Pi / 3, Z: math.Pi / 2}
	for arrays, south := range map[string]float64{"vr|m/s vlat|m/s vlon|m/s": -141, "vr|m/s vtheta|m/s vphi|m/s": 141} {
		volume, err := onAxes(arrays, lon, lat, r).open(t, "dataset", reader.Options{})
		wantSaid(t, volume, err, "")
		wantVector(t, volume, at, r3.Vector{X: 131, Y: south, Z: 151}, 1e-4)
		if grid := volume.Header().Grid; grid.LengthUnit() != 1000 || grid.Axes[1].Unit != 0 {
			t.Errorf("got %+v", grid)
		}
	}
	winds := onAxes("u|m/s v|m/s w|m/s", r, lat, lon)
	volume, err := winds.open(t, "dataset", reader.Options{})
	if wantSaid(t, volume, err, ""); !volume.Header().Grid.LonLat {
		t.Error("winds over a radius are not on a lon/lat grid")
	}
	volume, err = winds.open(t, "dataset", reader.Options{Coords: "spherical"})
	wantSaid(t, volume, err, "error: -field")
	volume, err = winds.open(t, "dataset", reader.Options{Coords: "spherical", Field: "w,v,u"})
	wantSaid(t, volume, err, "")
	wantVector(t, volume, at, r3.Vector{X: 151, Y: -141, Z: 131}, 1e-4)
	disk := onAxes("vr vphi", namedAxis{"r", []float64{1, 2, 3, 3.5, 4}}, namedAxis{"phi_deg", lon.values})
	volume, err = disk.open(t, "v.npz", reader.Options{})
	wantSaid(t, volume, err, "")
	wantBounds(t, volume.Header().Grid, 1, 4, 0, 0.75*math.Pi, 0, 0)
}

func TestAxesThatLookLikeRadians(t *testing.T) {
	const turn = 2 * math.Pi
	for name, c := range map[string]struct {
		origin, size r3.Vector
		coords, want string
	}{
		"a shell":         {r3.Vector{X: 1}, r3.Vector{X: 4, Y: math.Pi, Z: turn}, "", "warning: -coords"},
		"a disk":          {r3.Vector{X: 1, Z: -1}, r3.Vector{X: 4, Y: turn, Z: 2}, "", "warning: -coords"},
		"a wedge":         {r3.Vector{X: 1, Y: math.Pi/2 - 0.3}, r3.Vector{X: 4, Y: 0.6, Z: 1}, "", "warning: -coords"},
		"said to be so":   {r3.Vector{X: 1}, r3.Vector{X: 4, Y: math.Pi, Z: turn}, "spherical", ""},
		"said not to be":  {r3.Vector{X: 1}, r3.Vector{X: 4, Y: math.Pi, Z: turn}, "cartesian", ""},
		"a periodic box":  {r3.Vector{}, r3.Vector{X: turn, Y: turn, Z: turn}, "", ""},
		"one that is off": {r3.Vector{X: 5}, r3.Vector{X: turn, Y: turn, Z: turn}, "", ""},
		"a channel":       {r3.Vector{Y: -1}, r3.Vector{X: 2 * turn, Y: 2, Z: turn}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			spacing := r3.Vector{X: c.size.X / 4, Y: c.size.Y / 3, Z: c.size.Z / 5}
			path := fileSet{"v.npy": npyFile("<f4", "5, 4, 6, 3", make([]byte, 1440))}.write(t, "v.npy")
			opts := reader.Options{Origin: &c.origin, Spacing: &spacing, Coords: c.coords}
			volume, err := reader.Open(t.Context(), opts, path...)
			wantSaid(t, volume, err, c.want)
		})
	}
}

func TestSeedsOnPolarGrids(t *testing.T) {
	r, phi := namedAxis{"r|km", radii}, namedAxis{"phi", phis}
	shell := onAxes("br bt bp", r, namedAxis{"theta", thetas}, phi)
	equator, box := onAxes("br bt bp", r, phi), onAxes("u v", namedAxis{"x", radii}, namedAxis{"y", phis})
	const vtk = "# vtk DataFile Version 3.0\nc\nASCII\nDATASET POLYDATA\nPOINTS 1 double\n0 2 0\n"
	for _, c := range []struct {
		file    polarFile
		text    string
		want    r3.Vector
		refusal string
	}{
		{shell, "phi,r,theta\n3,2,1\n", r3.Vector{X: 2, Y: 1, Z: 3}, ""},
		{shell, "x,y,z\n2,1,3\n", r3.Vector{X: 2, Y: 1, Z: 3}, ""},
		{shell, "x y z r theta phi\n7 8 9 2 1 3\n", r3.Vector{X: 2, Y: 1, Z: 3}, ""},
		{shell, "r [m],theta [deg],phi_deg\n2000,90,180\n", r3.Vector{X: 2, Y: math.Pi / 2, Z: math.Pi}, ""},
		{shell, "r,lat,lon\n2,30,90\n", r3.Vector{X: 2, Y: math.Pi / 3, Z: math.Pi / 2}, ""},
		{shell, vtk, r3.Vector{X: 2, Y: math.Pi / 2, Z: math.Pi / 2}, ""},
		{shell, "Points:0,Points:1,Points:2\n0,2,0\n", r3.Vector{X: 2, Y: math.Pi / 2, Z: math.Pi / 2}, ""},
		{equator, "r,phi\n2,1\n", r3.Vector{X: 2, Y: math.Pi / 2, Z: 1}, ""},
		{shell, "R,phi,Z\n2,1,3\n", r3.Vector{}, "of a spherical grid"},
		{box, "easting,northing,r,phi\n2,1,7,8\n", r3.Vector{X: 2, Y: 1}, ""},
		{box, "lon,lat,r,azimuth\n2,1,7,8\n", r3.Vector{X: 2, Y: 1}, ""},
		{box, "r,phi\n2,1\n", r3.Vector{}, "-coords"},
	} {
		volume, err := c.file.open(t, "dataset", reader.Options{})
		must(t, err)
		seeds, warnings, err := volume.DecodeSeeds(t.Context(), "seeds", strings.NewReader(c.text), false)
		if c.refusal != "" {
			wantError(t, err, c.refusal)
		} else if err != nil || warnings != nil || seeds.Points[0].Distance(c.want) > 1e-12 {
			t.Errorf("%q: got %v, %q and %v", c.text, seeds, warnings, err)
		}
	}
}
