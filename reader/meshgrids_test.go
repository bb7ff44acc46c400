package reader_test

import (
	"archive/zip"
	"context"
	"maps"
	"slices"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/reader"
)

var planeDims = [3]int{5, 4, 1}

// extruded is the plane sheared at the heights of levels.
func extruded(i, j, k float64) r3.Vector { return sheared(i, j, 0).Add(r3.Vector{Z: levels[int(k)]}) }

var levels = []float64{0, 1, 3, 4, 8, 9}

func TestCurvedMeshgridsOfAnArchive(t *testing.T) {
	volume := func(values []float64) []byte { return npyFile("<f8", "5, 4, 6", floats64(values)) }
	plane := func(values []float64) []byte { return npyFile("<f8", "5, 4", floats64(values)) }
	write := func(entries ...fileSet) []string {
		all := fileSet{}
		for _, more := range entries {
			maps.Copy(all, more)
		}
		return fileSet{"v.npz": zipped(zip.Store, all)}.write(t, "v.npz")
	}
	vectors := fileSet{"B": npyFile("<f8", "3, 5, 4, 6", floats64(rampValues(rampDims, 0, 1, 2)))}
	points := fileSet{}
	for a, name := range []string{"X", "Y", "Z"} {
		points[name] = volume(placer(warped).coords(rampDims, a))
	}
	series := slices.Concat(write(vectors, points), write(vectors, points))
	wantRampOn(t, openVolume(t, reader.Options{DT: "1"}, series...), rampDims, warped, 3)

	x, y := plane(placer(sheared).coords(planeDims, 0)), plane(placer(sheared).coords(planeDims, 1))
	flat := fileSet{"u": plane(rampValues(planeDims, 0)), "v": plane(rampValues(planeDims, 1))}
	wantRampOn(t, openVolume(t, reader.Options{}, write(flat, fileSet{"x": x, "y": y})...), planeDims, sheared, 2)

	columns := fileSet{"x": x, "y": y, "z": npyFile("<f8", "6,", floats64(levels)), "depth": x, "sea": flat["u"]}
	masked := openVolume(t, reader.Options{Mask: "sea"}, write(vectors, columns)...)
	wantRampOn(t, masked, rampDims, extruded, 3)

	wantUnsupported(t, tryLoad(t.Context(), reader.Options{}, write(flat, fileSet{"x_km": x, "y_m": y})...), "one unit")
	degrees := write(flat, fileSet{"lon": x, "lat": y})
	if volume, err := reader.Open(t.Context(), reader.Options{}, degrees...); err == nil {
		if header := volume.Header(); !header.Grid.LonLat && header.Refusal == nil {
			t.Error("longitudes and latitudes pass as lengths")
		}
	}
}

// wholeVariable is an array that can only be read whole, or by layers of its first index.
func wholeVariable(name string, dims []string, shape []int, values []float64, attributes ...string) reader.Variable {
	v := reader.Variable{Name: name, Dims: dims, Shape: shape, Type: "<f8", Attributes: map[string]reader.Attribute{}}
	for pair := range slices.Chunk(attributes, 2) {
		v.Attributes[pair[0]] = reader.Attribute{Text: pair[1]}
	}
	v.Read = func(_ context.Context, start, _ []int, dst []byte) error {
		copy(dst, floats64(values[start[0]*len(values)/shape[0]:]))
		return nil
	}
	return v
}

func TestCurvedMeshgridsOfADataset(t *testing.T) {
	dims, shape := []string{"b", "a"}, []int{4, 5}
	x, y := placer(sheared).coords(planeDims, 0), placer(sheared).coords(planeDims, 1)
	open := func(more ...reader.Variable) (*reader.Volume, error) {
		return reader.OpenDataset(t.Context(), reader.Options{}, reader.Dataset{Name: "d", Variables: append(more,
			wholeVariable("y", dims, shape, y, "units", "km"),
			wholeVariable("u", []string{"time", "b", "a"}, []int{1, 4, 5}, rampValues(planeDims, 0), "units", "m/s"),
			wholeVariable("v", []string{"time", "b", "a"}, []int{1, 4, 5}, rampValues(planeDims, 1), "units", "m/s"))})
	}
	numbers := wholeVariable("a", dims[1:], shape[1:], []float64{1, 2, 3, 4, 5})
	for _, more := range [][]reader.Variable{nil, {numbers}} {
		volume, err := open(append(more, wholeVariable("x", dims, shape, x, "units", "km"))...)
		must(t, err)
		grid := volume.Header().Grid
		if !slices.Equal(grid.Points, placer(sheared).points(planeDims)) || grid.LengthUnit() != 1000 ||
			float64(nodesIn(t, volume, grid.Box())[7][1]) != ramp(2, 1, 0, 1) || volume.Info().Warnings != nil {
			t.Errorf("got %+v, with the warnings %q", grid, volume.Info().Warnings)
		}
	}
}
