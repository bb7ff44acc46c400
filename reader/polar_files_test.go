package reader_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

func TestOnePlaneOfPhi(t *testing.T) {
	r := namedAxis{"r", radii}
	for phi, file := range map[int]polarFile{
		1: onAxes("br bp bz s", r, namedAxis{"z", thetas}), 2: onAxes("br bt bp s", r, namedAxis{"theta", thetas}),
	} {
		volume, err := file.open(t, "dataset", reader.Options{})
		wantSaid(t, volume, err, "")
		wantText(t, volume.Info().Notes, fmt.Sprintf("-periodic %c", "xyz"[phi]))

		var opts reader.Options
		opts.Periodic[phi] = true
		volume, err = file.open(t, "dataset", opts)
		if wantSaid(t, volume, err, ""); !volume.Header().Grid.Axes[phi].GoesRound(2 * math.Pi) {
			t.Errorf("got %+v", volume.Header().Grid)
		}
		wantVector(t, volume, r3.Vector{X: 2, Y: 2, Z: 2}, r3.Vector{X: 14, Y: 24, Z: 34}, 1e-5)
		box, values := flow.Box{Min: [3]int{1, 2, 2}, Max: [3]int{3, 4, 4}}, make([]float32, 8)
		if must(t, volume.ReadScalar(t.Context(), "s", 0, box, values)); values[0] != 43 || values[7] != 44.5 {
			t.Errorf("the scalar is %v", values)
		}
	}
}

func TestIndicesThatAreAllAsLong(t *testing.T) {
	axes := func(a, b, c string) []namedAxis { return []namedAxis{{a, radii}, {b, thetas[:4]}, {c, phis[:4]}} }
	shell := onAxes("br bt bp", axes("r", "theta", "phi")...)
	volume, err := shell.open(t, "v.npz", reader.Options{})
	wantSaid(t, volume, err, "warning: -axes xyz")
	volume, err = shell.open(t, "v.npz", reader.Options{Axes: "xyz"})
	wantSaid(t, volume, err, "")
	volume, err = onAxes("u v w", axes("x", "y", "z")...).open(t, "v.npz", reader.Options{})
	wantSaid(t, volume, err, "")
}

func TestAthenasWedges(t *testing.T) {
	for edges, want := range map[string]string{
		"1.3 1.435 1.57 1.705 1.84": "warning: -coords", "1.2 1.3 1.4 1.5 1.5708": "warning: -coords",
		"0 0.785 1.57 2.355 3.14": "warning: -coords", "0 0.25 0.5 0.75 1": "",
	} {
		files := rectilinearFile("# Athena++ data at time=0", "", edges, "vx", "vy")
		files["v.vtk"] = bytes.Replace(files["v.vtk"], []byte("0 1 2 3\n"), []byte("1 2 3 4\n"), 1)
		volume, err := reader.Open(t.Context(), reader.Options{}, files.write(t, "v.vtk")...)
		wantSaid(t, volume, err, want)
	}
}

func TestAPipeAlongX(t *testing.T) {
	x, r, theta := namedAxis{"x", heights}, namedAxis{"r", radii}, namedAxis{"theta", thetas}
	for _, format := range []string{"dataset", "v.npz", "v.txt"} {
		for _, c := range []struct {
			file polarFile
			opts reader.Options
			want r3.Vector
		}{
			{onAxes("ux ur utheta", x, r, theta), reader.Options{}, r3.Vector{X: 27, Y: 37, Z: 17}},
			{onAxes("ux ur", x, r), reader.Options{Coords: "cylindrical"}, r3.Vector{X: 26, Z: 16}},
			{onAxes("u v w", x, r, theta), reader.Options{Coords: "cylindrical", Field: "v,w,u"},
				r3.Vector{X: 27, Y: 37, Z: 17}},
		} {
			volume, err := c.file.open(t, format, c.opts)
			wantSaid(t, volume, err, "")
			wantVector(t, volume, r3.Vector{X: 2, Y: 1, Z: 4}, c.want, 1e-5)
		}
		volume, err := onAxes("u v w", x, r, theta).open(t, format, reader.Options{Coords: "cylindrical"})
		wantSaid(t, volume, err, "error: which component is axial")
	}
}

func TestASeriesOfThreeLayers(t *testing.T) {
	file := onAxes("br bp bz", namedAxis{"R", radii}, namedAxis{"phi", phis}, namedAxis{"Z", heights[:3]}).archive()
	volume := openVolume(t, reader.Options{}, fileSet{"1.npz": file, "2.npz": file}.write(t, "1.npz", "2.npz")...)
	if header := volume.Header(); header.Snapshots() != 2 || header.Grid.Dims() != [3]int{4, 6, 3} {
		t.Errorf("got %+v", header)
	}
}

// withLists returns an archive of ramps with these names, and of lists from 0 to 1 with these lengths.
func withLists(t *testing.T, names [3]string, lengths map[string]int) []string {
	files := fileSet{}
	for c, name := range names {
		files[name] = rampComponent(c)
	}
	for name, n := range lengths {
		values := make([]float64, n)
		for i := range values {
			values[i] = float64(i) / float64(n-1)
		}
		files[name] = npyFile("<f8", fmt.Sprint(n, ","), floats64(values))
	}
	return fileSet{"v.npz": zipped(zip.Store, files)}.write(t, "v.npz")
}

func TestEdgesInAnArchive(t *testing.T) {
	nx, ny, nz := rampDims[0], rampDims[1], rampDims[2]
	for _, paths := range [][]string{
		withLists(t, [3]string{"u", "v", "w"}, map[string]int{"x": nx + 1, "y": ny + 1, "z": nz + 1}),
		withLists(t, [3]string{"br", "bt", "bp"}, map[string]int{"r": nx + 1, "theta": ny + 1, "phi": nz + 1}),
	} {
		volume, err := reader.Open(t.Context(), reader.Options{}, paths...)
		wantSaid(t, volume, err, "")
		wantBounds(t, volume.Header().Grid, 0, 1, 0, 1, 0, 1)
		wantRamp(t, volume, 0, rampDims, 3)
	}
}

func TestUnrelatedListsRAndZ(t *testing.T) {
	for _, radii := range []int{17, rampDims[0]} {
		paths := withLists(t, [3]string{"u", "v", "w"}, map[string]int{"r": radii, "z": rampDims[2]})
		volume, err := reader.Open(t.Context(), reader.Options{}, paths...)
		wantSaid(t, volume, err, "")
		wantBounds(t, volume.Header().Grid, 0, float64(rampDims[0]-1), 0, float64(rampDims[1]-1), 0, 1)
	}
}
