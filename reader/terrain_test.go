package reader_test

import (
	"archive/zip"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/reader"
)

func overAHill(i, j, k float64) r3.Vector { return r3.Vector{X: 2 * i, Y: j * j, Z: k + i*j/8} }

var hillX, hillY = []float64{0, 2, 4, 6, 8}, []float64{0, 1, 4, 9}

func TestTerrainInAnArchive(t *testing.T) {
	open := func(order func([]float64) []byte, z []float64) (*reader.Volume, error) {
		files := fileSet{"x": npyFile("<f8", "5,", floats64(hillX)), "y": npyFile("<f8", "4,", floats64(hillY))}
		for name, values := range map[string][]float64{
			"z": z, "u": rampValues(rampDims, 0), "v": rampValues(rampDims, 1), "w": rampValues(rampDims, 2),
		} {
			files[name] = order(values)
		}
		paths := fileSet{"v.npz": zipped(zip.Store, files)}.write(t, "v.npz")
		return reader.Open(t.Context(), reader.Options{}, paths...)
	}
	xyz := func(values []float64) []byte { return npyFile("<f8", "5, 4, 6", floats64(values)) }
	zyx := func(values []float64) []byte { return inCOrder(npyFile("<f8", "6, 4, 5", floats64(values))) }
	z := placer(overAHill).coords(rampDims, 2)
	for _, order := range []func([]float64) []byte{xyz, zyx} {
		volume, err := open(order, z)
		must(t, err)
		wantRampOn(t, volume, rampDims, overAHill, 3)
	}
	z[77] = 0 // as a mixture fraction may be
	volume, err := open(xyz, z)
	wantSaid(t, volume, err, "warning: z does not follow one index")
}

func TestTerrainInADataset(t *testing.T) {
	dims, shape := []string{"lev", "y", "x"}, []int{6, 4, 5}
	open := func(z string, more ...reader.Variable) (*reader.Volume, error) {
		for c, name := range []string{"u", "v", "w"} {
			more = append(more, lent(name, dims, shape, rampValues(rampDims, c)))
		}
		return reader.OpenDataset(t.Context(), reader.Options{}, reader.Dataset{Name: "d", Variables: append(more,
			lent("x", dims[2:], shape[2:], hillX), lent("y", dims[1:2], shape[1:2], hillY),
			lent(z, dims, shape, placer(overAHill).coords(rampDims, 2)))})
	}
	numbers := wholeVariable("lev", dims[:1], shape[:1], []float64{1, 2, 3, 4, 5, 6})
	for _, more := range [][]reader.Variable{nil, {numbers}} {
		volume, err := open("z", more...)
		must(t, err)
		wantRampOn(t, volume, rampDims, overAHill, 3)
	}
	if volume, err := open("z|m2 s-2", numbers); err != nil || volume.Header().Grid.Points != nil {
		t.Errorf("a geopotential passes as heights, or gives the error %v", err)
	}
}
