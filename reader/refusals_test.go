package reader_test

import (
	"archive/zip"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

func flipped(data []byte, at int) []byte {
	data = slices.Clone(data)
	data[at] ^= 1
	return data
}

func TestBadVolumes(t *testing.T) {
	data, le := floats32(rampVectors), binary.LittleEndian
	absurd := rawHeader(le, [3]int{2000, 2000, 2000})
	hugeNRRD := strings.Replace(nrrdStart, "5 4 6", "9000 9000 9000", 1)
	withDims := reader.Options{Dims: rampDims}
	for _, c := range []struct {
		file string
		data []byte
		opts reader.Options
		want string
	}{
		{"empty.raw", nil, withDims, "empty"},
		{"bare.raw", data, reader.Options{}, "-dims"},
		{"long.raw", append(rawRamp(), 0), reader.Options{}, "at byte 1452: the file is too long"},
		{"third.raw", rawRamp()[:12+480], reader.Options{}, "cut short"},
		{"two-thirds.raw", rawRamp()[:12+960], reader.Options{}, "cut short"},
		{"double.raw", floats64(rampVectors), withDims, "-dtype f64"},
		{"other.raw", rawRamp(), reader.Options{Dims: [3]int{6, 4, 5}}, "header says 5×4×6"},
		{"absurd.raw", append(absurd, data...), reader.Options{}, "cut short"},
		{"absurd.raw.gz", gzipped(append(absurd, data...)), reader.Options{}, "cut short"},
		{"negative.raw", append(rawHeader(le, [3]int{-5, -4, 6}), data...), reader.Options{}, "-dims"},
		{"bomb.raw.gz", gzipped(append(rawRamp(), make([]byte, 8<<20)...)), reader.Options{}, "too long"},
		{"checksum.raw.gz", flipped(gzipped(rawRamp()), len(gzipped(rawRamp()))-6), reader.Options{}, "checksum"},
		{"crop.raw", rawRamp(), reader.Options{Crop: flow.Box{Max: [3]int{6, 1, 1}}}, "-crop"},
		{"spacing.raw", rawRamp(), reader.Options{Spacing: &r3.Vector{X: 1, Z: 1}}, "spacing of 0"},
		{"mask.raw", rawRamp(), reader.Options{Mask: "land"}, "-mask"},
		{"long.npy", npyFile("<f4", "3, 5, 4, 5", data), reader.Options{}, "too long"},
		{"absurd.npy", npyFile("<f4", "3, 99999999, 99999999, 99999999", data), reader.Options{}, "not possible"},
		{"scalar.npy", rampComponent(0), reader.Options{}, "only the scalar"},
		{"checksum.npz", flipped(zipped(zip.Store, fileSet{"v": npyFile("<f4", "3, 5, 4, 6", data)}), 500),
			reader.Options{}, "checksum"},
		{"absurd.npz", zipped(zip.Deflate, fileSet{"v": npyFile("<f4", "3, 5000, 4000, 60", data)}),
			reader.Options{}, "needs"},
		{"absurd.nrrd", after(hugeNRRD+"encoding: gzip\n\n", gzipped(data)), reader.Options{}, "cannot hold"},
		{"absurd-text.nrrd", after(hugeNRRD+"encoding: text\n\n", asText(rampVectors)),
			reader.Options{}, "cannot hold"},
		{"bomb.nrrd", after(nrrdStart+"encoding: gzip\n\n", gzipped(make([]byte, 1<<20))),
			reader.Options{}, "more data"},
		{"word.nrrd", after(nrrdStart+"encoding: text\n\n1 2\n3 x ", asText(rampVectors)),
			reader.Options{}, `word.nrrd:11: "x"`},
		{"sizes.nrrd", after(strings.Replace(nrrdStart, "5 4 6", "5 4", 1)+"encoding: raw\n\n", data),
			reader.Options{}, "sizes.nrrd:6:"},
		{"nan.mha", after(metaStart+"Offset = 0 nan 0\nElementDataFile = LOCAL\n", data),
			reader.Options{}, "not finite"},
		{"plane.mha", after(metaStart+"TransformMatrix = 1 0 0 1 0 0 0 0 1\nElementDataFile = LOCAL\n", data),
			reader.Options{}, "one plane"},
		{"missing.mhd", []byte(metaStart + "ElementDataFile = gone.raw\n"), reader.Options{}, "gone.raw"},
		{"short.list", []byte("3\nshort.list\n"), reader.Options{}, "short.list:2: the list is cut short"},
		{"sizeless.bov", []byte("DATA_FILE: x\nDATA_FORMAT: FLOAT\n"), reader.Options{}, "DATA_SIZE"},
	} {
		t.Run(c.file, func(t *testing.T) {
			err := tryLoad(t.Context(), c.opts, fileSet{c.file: c.data}.write(t, c.file)...)
			if wantError(t, err, c.file+":", c.want); errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("%v passes for a valid file", err)
			}
		})
	}
}

func TestUnsupportedVolumesAreNamed(t *testing.T) {
	for file, c := range map[string]struct {
		data []byte
		want string
	}{
		"complex.npy": {npyFile("<c8", "2, 2", make([]byte, 32)), "<c8"},
		"five.npy":    {npyFile("<f4", "1, 1, 1, 1, 3", make([]byte, 12)), "[1 1 1 1 3]"},
		"v.npy.gz":    {gzipped(rampComponent(0)), "unpack"},
		"time.nrrd":   {[]byte(nrrdStart + "kinds: vector space space time\nencoding: raw\n\n"), "time"},
		"tetra.am": {
			[]byte("# AmiraMesh 3D ASCII 2.0\nnNodes 4\nnTetrahedra 1\nNodes { float[3] Coordinates } @1\n@1\n"),
			"Tetrahedra",
		},
		"curved.am": {
			[]byte("# AmiraMesh 3D ASCII 2.0\ndefine Lattice 1 1 1\nParameters { CoordType \"curvilinear\" }\n" +
				"Lattice { float[3] D } @1\n@1\n1 2 3"), "curvilinear",
		},
		"staggered.npz": {zipped(zip.Store, fileSet{
			"u": npyFile("<f4", "5, 4, 6", make([]byte, 480)), "v": npyFile("<f4", "4, 6, 5", make([]byte, 480)),
		}), `"u" and "v" lie on different grids`},
	} {
		t.Run(file, func(t *testing.T) {
			err := tryLoad(t.Context(), reader.Options{}, fileSet{file: c.data}.write(t, file)...)
			if wantError(t, err, file, c.want, "not supported"); !errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("%v does not match ErrUnsupported", err)
			}
		})
	}
}

func TestBadOptionsNameTheirFlag(t *testing.T) {
	for flag, opts := range map[string]reader.Options{
		"-dims": {Dims: [3]int{4, 0, 4}}, "-dtype": {DType: "f16"},
		"-endian": {Endian: "middle"}, "-layout": {Layout: "x"},
		"-axes": {Axes: "yxz"}, "-coords": {Coords: "polar"}, "-origin": {Origin: &r3.Vector{Y: math.NaN()}},
		"-crop": {Crop: flow.Box{Min: [3]int{2, 0, 0}, Max: [3]int{1, 1, 1}}}, "-mask": {Mask: "speed:NaN"},
		"-dt": {DT: "-1"}, "-time-unit": {TimeUnit: "m"},
	} {
		wantError(t, opts.Validate(), flag)
	}
}

func TestFileCutAfterOpening(t *testing.T) {
	path := fileSet{"v.raw": rawRamp()}.write(t, "v.raw")[0]
	volume := openVolume(t, reader.Options{}, path)
	must(t, os.Truncate(path, 1000))
	_, err := flow.Load(t.Context(), volume, 0)
	wantError(t, err, path, "at byte 1000", "cut short")
}

func TestReadingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, s := range allSamples() {
		if _, err := flow.Load(ctx, openVolume(t, s.opts, s.write(t)), 0); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", s.name, err)
		}
	}
}

func TestFloat64BeyondFloat32(t *testing.T) {
	opts := reader.Options{Dims: [3]int{2, 1, 2}, DType: "f64"}
	open := func(first, rest float64) *reader.Volume {
		values := append([]float64{first}, slices.Repeat([]float64{rest}, 11)...)
		return openVolume(t, opts, fileSet{"v.raw": floats64(values)}.write(t, "v.raw")...)
	}
	whole, far := flow.Box{Max: opts.Dims}, flow.Box{Min: [3]int{0, 0, 1}, Max: opts.Dims}
	read := func(v *reader.Volume, box flow.Box) error {
		return v.ReadVectors(t.Context(), 0, box, make([]flow.Node, box.Len()))
	}
	wantError(t, read(open(-1e39, 1), whole), "v.raw", "-1e+39", "too large")
	for _, box := range []flow.Box{whole, far} {
		wantError(t, read(open(0, 1e-60), box), "v.raw", "too small")
		wantError(t, read(open(math.NaN(), 1e-60), box), "too small")
		must(t, read(open(1e-30, 1e-60), box)) // a tail that fades is fine, also in a box of its own
		must(t, read(open(math.Inf(1), 0), box))
	}
}
