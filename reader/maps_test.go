package reader_test

import (
	"archive/zip"
	"math"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

const mapNX, mapNY = 6, 5

// mapValues lists a quantity at the nodes of a map, with i fastest.
func mapValues(of func(i, j float64) float64) (values []float64) {
	for n := range mapNX * mapNY {
		values = append(values, of(float64(n%mapNX), float64(n/mapNX)))
	}
	return values
}

// smallMap lies on the equator, across the date line. Its x axis points north, and its y axis this far east of that.
// Its components are 3 and 4, and are described as for lent.
func smallMap(skew float64, u, v string) reader.Dataset {
	sin, cos := math.Sincos(skew)
	dims, shape := []string{"y", "x"}, []int{mapNY, mapNX}
	return reader.Dataset{Name: "map", Variables: []reader.Variable{
		lent("lon|degrees_east", dims, shape, mapValues(func(_, j float64) float64 {
			return math.Remainder(179.98+j*sin/100, 360)
		})),
		lent("lat|degrees_north", dims, shape, mapValues(func(i, j float64) float64 { return (i + j*cos) / 100 })),
		lent(u, dims, shape, slices.Repeat([]float64{3}, mapNX*mapNY)),
		lent(v, dims, shape, slices.Repeat([]float64{4}, mapNX*mapNY)),
	}}
}

func wantNode(t *testing.T, src flow.Source, at [3]int, want r3.Vector) {
	t.Helper()
	node := nodesIn(t, src, flow.Box{Min: at, Max: [3]int{at[0] + 1, at[1] + 1, at[2] + 1}})[0]
	if got := (r3.Vector{X: float64(node[0]), Y: float64(node[1]), Z: float64(node[2])}); !(got.Distance(want) < 1e-4) {
		t.Errorf("got %v at the node %v, want %v", got, at, want)
	}
}

func TestComponentsOnAMap(t *testing.T) {
	const square, slanted = math.Pi / 2, math.Pi / 3
	for name, c := range map[string]struct {
		data reader.Dataset
		want r3.Vector
	}{
		"along the axes": {smallMap(-slanted, "u|m/s", "v|m/s"), r3.Vector{X: 5, Y: 2 * math.Sqrt(3)}},
		"by standard names": {smallMap(slanted, "u|cm/s|eastward_wind", "v|cm/s|northward_wind"),
			r3.Vector{X: .04, Y: .03}},
		"by their own names": {smallMap(-slanted, "u_east|m/s", "u_north|m/s"), r3.Vector{X: 4, Y: -3}},
		"east on the grid": {smallMap(-square-0.008, "u|m/s|grid_eastward_wind", "v|m/s|grid_northward_wind"),
			r3.Vector{X: 3, Y: 4}},
	} {
		t.Run(name, func(t *testing.T) {
			volume, err := reader.OpenDataset(t.Context(), reader.Options{Coords: "lonlat"}, c.data)
			wantSaid(t, volume, err, "")
			grid := volume.Header().Grid
			if at := grid.Position(2, 0, 0); !grid.LonLat || len(grid.Points) != mapNX*mapNY || at.Y != 0.02 {
				t.Errorf("got %+v", grid)
			}
			wantNode(t, volume, [3]int{3, 2}, c.want)
		})
	}
}

func TestMapsInDoubt(t *testing.T) {
	lonLat, plain := reader.Options{Coords: "lonlat"}, smallMap(1, "u|m/s", "v|m/s")
	holed := smallMap(1, "u|m/s", "v|m/s")
	holed.Variables[1] = lent("lat", []string{"y", "x"}, []int{mapNY, mapNX},
		mapValues(func(i, j float64) float64 { return math.Sqrt(i + j - 1) }))
	moving := smallMap(1, "u|m/s", "v|m/s")
	moving.Variables[0] = lent("lon", []string{"time", "y", "x"}, []int{2, mapNY, mapNX},
		append(mapValues(math.Hypot), mapValues(math.Max)...))
	for _, c := range []struct {
		data reader.Dataset
		opts reader.Options
		want string
	}{
		{plain, reader.Options{}, "error: -coords lonlat"},
		{plain, reader.Options{Coords: "lonlat", Origin: &r3.Vector{}}, "error: -origin"},
		{smallMap(1, "u|m/s|eastward_wind", "v|m/s|y_wind"), lonLat, "error: only one"},
		{holed, lonLat, "error: missing at the index 0,0"},
		{moving, lonLat, "error: a grid that moves"},
	} {
		volume, err := reader.OpenDataset(t.Context(), c.opts, c.data)
		wantSaid(t, volume, err, c.want)
	}
}

func TestAMapWhoseFirstIndexIsX(t *testing.T) {
	data := smallMap(1, "u|m/s", "v|m/s") // right-handed, once its indices change their names
	for i := range data.Variables {
		data.Variables[i].Dims = []string{"x", "y"}
	}
	crop := flow.Box{Min: [3]int{1, 2, 0}, Max: [3]int{mapNY, mapNX, 1}}
	volume, err := reader.OpenDataset(t.Context(), reader.Options{Coords: "lonlat", Crop: crop}, data)
	wantSaid(t, volume, err, "")
	if at := volume.Header().Grid.Position(0, 1, 0); math.Abs(at.Y-(3+math.Cos(1))/100) > 1e-12 {
		t.Errorf("the node lies at %v", at)
	}
}

func TestAMapOfMeshgrids(t *testing.T) {
	array := func(of func(i, j float64) float64) []byte { return npyFile("<f8", "6, 5", floats64(mapValues(of))) }
	paths := fileSet{"v.npz": zipped(zip.Store, fileSet{
		"lon": array(func(i, j float64) float64 { return i*i/100 - j }),
		"lat": array(func(i, j float64) float64 { return i - j*j/100 }),
		"u":   array(math.Max), "v": array(math.Min),
	})}.write(t, "v.npz")
	volume, err := reader.Open(t.Context(), reader.Options{Coords: "lonlat"}, paths...)
	wantSaid(t, volume, err, "warning: -axes")
	volume, err = reader.Open(t.Context(), reader.Options{Coords: "lonlat", Axes: "xyz"}, paths...)
	wantSaid(t, volume, err, "")
	if grid := volume.Header().Grid; !grid.LonLat || grid.Position(5, 0, 0) != (r3.Vector{X: 0.25, Y: 5}) {
		t.Errorf("got %+v", grid)
	}
	wantError(t, tryLoad(t.Context(), reader.Options{}, paths...), "-coords lonlat")
}
