package reader_test

import (
	"archive/zip"
	"bytes"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

// This file tests Cartesian and lon/lat files that also hold arrays with the names of polar ones.

func inCOrder(npy []byte) []byte { return bytes.Replace(npy, []byte("True, "), []byte("False,"), 1) }

func wantUAndV(t *testing.T, volume *reader.Volume, err error) {
	t.Helper()
	wantSaid(t, volume, err, "")
	if header := volume.Header(); header.Name != "u,v" || header.Grid.Coordinates != flow.Cartesian {
		t.Errorf("got %s on a %v grid", header.Name, header.Grid.Coordinates)
	}
}

func TestDerivedPolarMeshgrids(t *testing.T) {
	plane := func(values []float64) []byte { return npyFile("<f8", "5, 4", floats64(values)) }
	files := fileSet{}
	for a, names := range [][4]string{{"x", "r", "u", "ur"}, {"y", "theta", "v", "utheta"}} {
		files[names[0]] = plane(placer(overAHill).coords(planeDims, a))
		files[names[1]] = plane(placer(sheared).coords(planeDims, a))
		files[names[2]], files[names[3]] = plane(rampValues(planeDims, a)), plane(rampValues(planeDims, 2))
	}
	paths := fileSet{"v.npz": zipped(zip.Store, files)}.write(t, "v.npz")
	volume, err := reader.Open(t.Context(), reader.Options{}, paths...)
	wantUAndV(t, volume, err)
}

func TestRadialWindsOnALonLatGrid(t *testing.T) {
	file := onAxes("u v rho vr vt", namedAxis{"lat", thetas}, namedAxis{"lon", phis})
	volume, err := file.open(t, "v.txt", reader.Options{Coords: "cartesian"})
	wantUAndV(t, volume, err)

	file = onAxes("u v vr vt", namedAxis{"lev|m", radii}, namedAxis{"lat|degrees_north", thetas},
		namedAxis{"lon|degrees_east", phis})
	data := file.dataset()
	data.Variables = append(data.Variables, lent("r", []string{"lev"}, []int{len(radii)}, radii))
	volume, err = reader.OpenDataset(t.Context(), reader.Options{}, data)
	wantUAndV(t, volume, err)
}

func TestAzimuthalMeansBesideTheVectors(t *testing.T) {
	data := onAxes("u v", namedAxis{"y", thetas}, namedAxis{"x", phis}).dataset()
	means := onAxes("vr vt", namedAxis{"z", heights}, namedAxis{"r", radii}).dataset()
	data.Variables = append(data.Variables, means.Variables...)
	volume, err := reader.OpenDataset(t.Context(), reader.Options{}, data)
	wantUAndV(t, volume, err)
}

// It opens twice, since no file may change the table of orders that the next goes by.
func TestVectorsOnAPlaneOfRAndZ(t *testing.T) {
	paths := fileSet{"v.npz": zipped(zip.Store, fileSet{
		"r": npyFile("<f8", "4,", floats64(radii)), "z": npyFile("<f8", "7,", floats64(heights)),
		"B": npyFile("<f8", "4, 7, 3", floats64(make([]float64, 4*7*3))),
	})}.write(t, "v.npz")
	for range 2 {
		grid := openVolume(t, reader.Options{Coords: "cylindrical"}, paths...).Header().Grid
		wantBounds(t, grid, 1, 4, 0, 0, -3, 5)
	}
}
