package reader_test

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/reader"
)

// A unitField is given on the unit cube.
type unitField func(x, y, z float64) [3]float64

// stored returns a field's values in both layouts.
func (f unitField) stored(dims [3]int) (interleaved, planar []float64) {
	nodes := dims[0] * dims[1] * dims[2]
	planar = make([]float64, 3*nodes)
	for n := range nodes {
		at := func(a, stride int) float64 { return float64(n/stride%dims[a]) / float64(dims[a]) }
		vector := f(at(0, 1), at(1, dims[0]), at(2, dims[0]*dims[1]))
		interleaved = append(interleaved, vector[:]...)
		planar[n], planar[nodes+n], planar[2*nodes+n] = vector[0], vector[1], vector[2]
	}
	return interleaved, planar
}

func waves(x, y, z float64) [3]float64 {
	return [3]float64{math.Sin(6*x) * math.Cos(5*y+z), math.Cos(4*x + y), 0.3 * math.Sin(5*x+3*z)}
}

// regularFields are those whose layout shows.
func regularFields(random *rand.Rand) map[string]unitField {
	return map[string]unitField{
		"waves":     waves,
		"uniform":   func(_, _, _ float64) [3]float64 { return [3]float64{1, 0, 0} },
		"shear":     func(_, y, _ float64) [3]float64 { return [3]float64{y, 0, 0} },
		"layers":    func(_, _, z float64) [3]float64 { return [3]float64{1 + z, 0.5, 0} },
		"rotation":  func(x, y, _ float64) [3]float64 { return [3]float64{0.5 - y, x - 0.5, 0} },
		"positions": func(x, y, z float64) [3]float64 { return [3]float64{x + 0.1*y, y + 0.2*x*x, z} },
		"faint":     func(x, y, z float64) [3]float64 { return [3]float64{1e-30 * x, 1e-30 * y, 3e-31 * z} },
		"measured": func(x, y, z float64) [3]float64 {
			v := waves(x, y, z)
			return [3]float64{v[0] + random.NormFloat64()/100, v[1] + random.NormFloat64()/100, v[2]}
		},
		"with land": func(x, y, z float64) [3]float64 {
			if x+y+z < 0.6 {
				return [3]float64{math.NaN(), math.NaN(), math.NaN()}
			}
			return waves(x, y, z)
		},
	}
}

// awkwardFields could pass for planar ones.
func awkwardFields(random *rand.Rand) map[string]unitField {
	diagonal := func(f float64) [3]float64 { return [3]float64{f, f, f} }
	noise := func() [3]float64 { return [3]float64{random.Float64(), random.Float64(), random.Float64()} }
	where := func(inside bool, a, b [3]float64) [3]float64 { return map[bool][3]float64{true: a, false: b}[inside] }
	count := 0.0
	return map[string]unitField{
		"zero":           func(_, _, _ float64) [3]float64 { return diagonal(0) },
		"noise":          func(_, _, _ float64) [3]float64 { return noise() },
		"diagonal":       func(x, y, z float64) [3]float64 { return diagonal(waves(x, y, z)[0]) },
		"diagonal in z":  func(_, _, z float64) [3]float64 { return diagonal(z * z) },
		"diagonal noise": func(_, _, _ float64) [3]float64 { return diagonal(random.Float64()) },
		"diagonal wall":  func(_, y, _ float64) [3]float64 { return where(y == 0, diagonal(0), diagonal(1)) },
		"specks":         func(_, _, _ float64) [3]float64 { return where(random.IntN(50) == 0, noise(), diagonal(0)) },
		"sheet":          func(_, _, z float64) [3]float64 { return where(z == 0.5, [3]float64{1}, diagonal(0)) },
		"filled third":   func(x, y, z float64) [3]float64 { return where(3*x < 1, diagonal(1e20), waves(x, y, z)) },
		"fading":         func(x, y, _ float64) [3]float64 { return [3]float64{math.Exp(-200 * (x*x + y*y))} },
		"counting": func(_, _, _ float64) [3]float64 {
			count += 3
			return [3]float64{count, count + 1, count + 2}
		},
	}
}

func rawWarnings(t *testing.T, opts reader.Options, data []byte) []string {
	t.Helper()
	return openVolume(t, opts, fileSet{"v.raw": data}.write(t, "v.raw")...).Info().Warnings
}

func wantQuiet(t *testing.T, what any, warnings []string) {
	t.Helper()
	if len(warnings) > 0 {
		t.Errorf("%v: %q", what, warnings)
	}
}

func TestPlanarNumbersAreNoticed(t *testing.T) {
	for _, dims := range [][3]int{{12, 9, 6}, {16, 16, 16}, {47, 33, 11}, {60, 50, 1}, {1, 40, 30}} {
		for name, field := range regularFields(rand.New(rand.NewPCG(1, 2))) {
			_, planar := field.stored(dims)
			data := append(rawHeader(binary.LittleEndian, dims), floats32(planar)...)
			t.Run(fmt.Sprint(name, dims), func(t *testing.T) {
				paths := fileSet{"v.raw": data}.write(t, "v.raw")
				if err := tryLoad(t.Context(), reader.Options{}, paths...); err != nil {
					wantError(t, err, "v.raw", "PLOT3D grid", "-layout planar") // these vectors could be points
				} else {
					wantText(t, rawWarnings(t, reader.Options{}, data), "v.raw", "-layout planar")
				}
				wantText(t, rawWarnings(t, reader.Options{}, gzipped(data)), "-layout planar")
				for _, layout := range []string{"planar", "interleaved"} {
					wantQuiet(t, layout, rawWarnings(t, reader.Options{Layout: layout}, data))
				}
			})
		}
	}
}

func TestATinyPlanarGridIsNoticed(t *testing.T) {
	dims := [3]int{4, 3, 2}
	_, planar := unitField(func(x, y, z float64) [3]float64 { return [3]float64{x, y, z} }).stored(dims)
	wantText(t, rawWarnings(t, reader.Options{Dims: dims}, floats32(planar)), "-layout planar")
}

func TestInterleavedNumbersGetNoWarning(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, fields := range []map[string]unitField{regularFields(random), awkwardFields(random)} {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			for try := range 40 {
				dims := [3]int{1 + random.IntN(2+try), 1 + random.IntN(12), 1 + random.IntN(12)}
				values, _ := fields[name].stored(dims)
				wantQuiet(t, fmt.Sprint(name, dims), rawWarnings(t, reader.Options{Dims: dims}, floats32(values)))
			}
		}
	}
}

func TestMisreadNumbersAreNoticed(t *testing.T) {
	dims := [3]int{8, 7, 6}
	smooth, _ := unitField(waves).stored(dims)
	for _, values := range [][]float64{smooth, rampValues(dims, 0, 1, 2)} {
		big := encoded[float32](binary.BigEndian, values)
		wantText(t, rawWarnings(t, reader.Options{Dims: dims}, big), "v.raw", "sense as big-endian float32", "-endian")
		for _, endian := range []string{"big", "little"} {
			opts := reader.Options{Dims: dims, Endian: endian, Layout: "interleaved"}
			wantQuiet(t, endian, rawWarnings(t, opts, big))
		}
	}
	twice := reader.Options{Dims: [3]int{8, 7, 12}}
	wantText(t, rawWarnings(t, twice, floats64(smooth)), "sense as little-endian float64", "-dtype")
}

func TestDialectsOfTimeLists(t *testing.T) {
	data := floats32(rampVectors)
	write := func(text string) string {
		return fileSet{"v.list": []byte(text), "a": data, "7": data}.write(t, "v.list")[0]
	}
	for text, snapshots := range map[string]int{
		"2 5 4 6\na\na\n":                      2,
		"2 5 4 6\n7\na\n":                      2,
		"2 5 4 6\n1.0\na\na\n":                 2,
		"5 4 6 2\na\na\n":                      2,
		"6 5 4 6\n" + strings.Repeat("a\n", 6): 6, // the sizes would fit both orders
		"5 4 6 5\n1\na\na\na\na\na\n":          5,
	} {
		volume := openVolume(t, reader.Options{}, write(text))
		if wantRamp(t, volume, snapshots-1, rampDims, 3); len(volume.Header().Times) != snapshots {
			t.Errorf("%q has the times %v", text, volume.Header().Times)
		}
	}
	for text, want := range map[string]string{
		"5 4 6 5\n7\na\na\na\na\na\n":          "write a factor as +7",
		"2 5 4 7\na\na\n":                      "cut short",
		"5 4 6 1 # CURVILINEAR grid\n1.0\na\n": "not supported",
	} {
		wantError(t, tryLoad(t.Context(), reader.Options{}, write(text)), "v.list", want)
	}
}

func TestSpellingsOfBOVFormats(t *testing.T) {
	for format, data := range map[string][]byte{
		"REAL": floats32(rampVectors), "FLOAT32": floats32(rampVectors), "REAL*8": floats64(rampVectors),
		"FLOAT64": floats64(rampVectors), "INTEGER": encoded[int32](binary.LittleEndian, rampVectors),
	} {
		header := "DATA_FILE: data\nDATA_SIZE: 5 4 6\nDATA_COMPONENTS: 3\nDATA_FORMAT: " + format
		paths := fileSet{"v.bov": []byte(header), "data": data}.write(t, "v.bov")
		wantRamp(t, openVolume(t, reader.Options{}, paths...), 0, rampDims, 3)
	}
}
