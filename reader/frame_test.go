package reader_test

import (
	"archive/zip"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/reader"
)

func TestNamesThatSayEastAndNorth(t *testing.T) {
	// On this map x points north and y west.
	grid, earth := r3.Vector{X: 3, Y: 4}, r3.Vector{X: 4, Y: -3}
	for _, c := range []struct {
		names, described, frame, said string
		want                          r3.Vector
	}{
		{"u,v", "U wind component|V wind component", "", "", grid},
		{"u,v", "|", "earth", "", earth},
		{"uE,vN", "|", "", "", earth},
		{"uvel_E,uvel_N", "|", "", "", earth},
		{"u_east,u_north", "|", "grid", "", grid},
		{"u,v", "East component|North component", "", "", earth},
		{"u,v", "U (earth-relative)|V (earth-relative)", "", "", earth},
		{"u,v", "Gridded eastward wind|Gridded northward wind", "", "", earth},
		{"u,v", "Grid-relative eastward wind|Grid-relative northward wind", "", "", grid},
		{"u,v", "velocity at the east face|velocity at the north face", "", "", grid},
		{"u,v", "Zonal wind|Meridional wind", "", "warning: -frame earth or -frame grid", earth},
		{"u,v", "Zonal wind|Meridional wind", "earth", "", earth},
		{"vozocrtx,vomecrty", "Zonal Current|Meridional Current", "", "", grid},
	} {
		t.Run(c.names+" "+c.described, func(t *testing.T) {
			u, v, _ := strings.Cut(c.names, ",")
			data := smallMap(-math.Pi/2-0.008, u, v)
			for i, text := range strings.Split(c.described, "|") {
				data.Variables[2+i].Attributes["long_name"] = reader.Attribute{Text: text}
			}
			opts := reader.Options{Coords: "lonlat", Field: c.names, Frame: c.frame}
			volume, err := reader.OpenDataset(t.Context(), opts, data)
			wantSaid(t, volume, err, c.said)
			wantNode(t, volume, [3]int{3, 2}, c.want)
		})
	}
	volume, err := onAxes("u v", namedAxis{"x", radii}, namedAxis{"y", phis}).
		open(t, "dataset", reader.Options{Frame: "earth"})
	wantSaid(t, volume, err, "error: -coords lonlat")
}

func TestLeftHandedMaps(t *testing.T) {
	across := 2 * math.Sqrt(3)
	x := lent("x|m", []string{"x"}, []int{mapNX}, []float64{0, 1, 2, 3, 4, 5})
	y := lent("y|m", []string{"y"}, []int{mapNY}, []float64{0, 1, 2, 3, 4})
	for _, c := range []struct {
		lists       []reader.Variable
		frame, said string
		want        r3.Vector
	}{
		{nil, "", "warning: y is taken to rise against", r3.Vector{X: 1, Y: -across}},
		{nil, "grid", "", r3.Vector{X: 1, Y: -across}},
		{[]reader.Variable{y}, "", "warning: x is taken to rise against", r3.Vector{X: -1, Y: across}},
		{[]reader.Variable{x, y}, "", "", r3.Vector{X: 5, Y: across}},
	} {
		data := smallMap(math.Pi/3, "u", "v")
		data.Variables = slices.Concat(data.Variables, c.lists)
		volume, err := reader.OpenDataset(t.Context(), reader.Options{Coords: "lonlat", Frame: c.frame}, data)
		wantSaid(t, volume, err, c.said)
		wantNode(t, volume, [3]int{3, 2}, c.want)
	}
}

func TestWhichIndexOfABareMapIsX(t *testing.T) {
	array := func(of func(i, j float64) float64) []byte { return npyFile("<f8", "6, 5", floats64(mapValues(of))) }
	for _, c := range []struct {
		// These are the headings of the indices, in degrees to the left of east.
		first, second float64
		axes, said    string
		want          r3.Vector
	}{
		{10, 100, "", "", r3.Vector{X: 3, Y: 4}},
		{10, -80, "", "warning: top row", r3.Vector{X: 3, Y: -4}},
		{100, 10, "", "warning: -axes zyx confirms", r3.Vector{X: 4, Y: 3}},
		{100, 10, "zyx", "", r3.Vector{X: 3, Y: 4}},
		{-80, 10, "", "warning: which index is x", r3.Vector{X: 3, Y: 4}},
		{-80, 10, "xyz", "", r3.Vector{X: 3, Y: 4}},
	} {
		along := func(part func(float64) float64) []byte {
			return array(func(i, j float64) float64 {
				return (i*part(c.first*math.Pi/180) + j*part(c.second*math.Pi/180)) / 100
			})
		}
		paths := fileSet{"v.npz": zipped(zip.Store, fileSet{
			"lon": along(math.Cos), "lat": along(math.Sin),
			"u": array(func(_, _ float64) float64 { return 3 }), "v": array(func(_, _ float64) float64 { return 4 }),
		})}.write(t, "v.npz")
		volume, err := reader.Open(t.Context(), reader.Options{Coords: "lonlat", Axes: c.axes}, paths...)
		wantSaid(t, volume, err, c.said)
		wantNode(t, volume, [3]int{3, 2}, c.want)
	}
}
