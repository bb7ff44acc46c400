package reader_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/reader"
)

// A sample is the ramp in one form. The file "v.EXT" is opened, and holds the data unless there is a file "data".
type sample struct {
	name, extension string
	main            []byte
	others          fileSet
	opts            reader.Options
	bounds          []float64 // nil for those of the indices
}

func (s sample) write(t testing.TB) string {
	files := fileSet{"v" + s.extension: s.main}
	maps.Copy(files, s.others)
	return files.write(t, "v"+s.extension)[0]
}

func zipped(method uint16, files fileSet) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, _ := w.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: method})
		_, _ = member.Write(files[name])
	}
	_ = w.Close()
	return archive.Bytes()
}

var (
	rampVectors = rampValues(rampDims, 0, 1, 2)
	rampPlanes  = slices.Concat(rampValues(rampDims, 0), rampValues(rampDims, 1), rampValues(rampDims, 2))
	rampHalves  = fileSet{"s1": floats32(rampVectors[:180]), "s2": floats32(rampVectors[180:])}
	placed      = []float64{1, 3, 2, 8, 3, 23}
)

func rampComponent(c int) []byte { return npyFile("<f4", "5, 4, 6", floats32(rampValues(rampDims, c))) }

func rawSamples() []sample {
	data, big := floats32(rampVectors), encoded[float32](binary.BigEndian, rampVectors)
	const bov = "# a brick\nTIME: 2.5\nDATA_FILE: data\nDATA_SIZE: 5 4 6\nDATA_COMPONENTS: 3\nVARIABLE: \"flow\"\n" +
		"BRICK_ORIGIN: 1. 2. 3.\nBRICK_SIZE: 2. 6. 20.\n"
	return []sample{
		{name: "raw", extension: ".raw", main: rawRamp()},
		{name: "raw big-endian", extension: ".raw", main: append(rawHeader(binary.BigEndian, rampDims), big...)},
		{name: "raw with header and dims", extension: ".raw", main: rawRamp(), opts: reader.Options{Dims: rampDims}},
		{name: "raw bare", extension: ".dat", main: data, opts: reader.Options{Dims: rampDims}},
		{
			name: "raw bare big planar f64", main: encoded[float64](binary.BigEndian, rampPlanes),
			opts: reader.Options{Dims: rampDims, DType: "f64", Endian: "big", Layout: "planar"},
		},
		{
			name: "raw placed", extension: ".raw", main: rawRamp(), bounds: placed,
			opts: reader.Options{Origin: &r3.Vector{X: 1, Y: 8, Z: 3}, Spacing: &r3.Vector{X: 0.5, Y: -2, Z: 4}},
		},
		{name: "raw gzip", extension: ".raw.gz", main: gzipped(rawRamp())},
		{
			name: "raw gzip in two members", extension: ".gz",
			main: append(gzipped(data[:480]), gzipped(data[480:])...), opts: reader.Options{Dims: rampDims},
		},
		{name: "raw zstd", extension: ".raw.zst", main: zstdPacked(rawRamp())},
		{name: "list", main: []byte("1\ndata \n"), others: fileSet{"data": rawRamp()}},
		{
			name: "list with dims", extension: ".list",
			main: []byte("5 4 6 1 # size\r\n1.0 # factor\r\ndata #names"), others: fileSet{"data": data},
		},
		{
			name: "bov nodal", extension: ".bov", main: []byte(bov + "DATA_FORMAT: FLOAT\nCENTERING: nodal\n"),
			others: fileSet{"data": data}, bounds: placed,
		},
		{
			name: "bov zonal", extension: ".bov",
			main:   []byte(bov + "DATA_FORMAT: FLOAT\nCENTERING: ZONAL\nDATA_ENDIAN: BIG\nBYTE_OFFSET: 4\n"),
			others: fileSet{"data": after("skip", big)}, bounds: placed,
		},
	}
}

func numpySamples() []sample {
	components := fileSet{"vx": rampComponent(0), "vy": rampComponent(1), "vz": rampComponent(2)}
	withCoords := maps.Clone(components)
	withCoords["x"] = npyFile("<f8", "5,", floats64([]float64{1, 1.1, 2, 2.5, 3}))
	return []sample{
		{name: "npy", extension: ".npy", main: npyFile("<f4", "3, 5, 4, 6", floats32(rampVectors))},
		{
			name: "npy components last", extension: ".npy",
			main: npyFile(">i2", "5L, 4L, 6L, 3L", encoded[int16](binary.BigEndian, rampPlanes)),
		},
		{name: "npz stored", extension: ".npz", main: zipped(zip.Store, components)},
		{
			name: "npz deflated", extension: ".npz", main: zipped(zip.Deflate, withCoords),
			bounds: []float64{1, 3, 0, 3, 0, 5},
		},
	}
}

const nrrdStart = "NRRD0005\n# a comment: with a colon\nkey:=value\ntype: float\n" +
	"dimension: 4\nsizes: 3 5 4 6\nendian: little\n"

func nrrdSamples() []sample {
	data := floats32(rampVectors)
	one := func(name, fields string, data []byte, others fileSet, bounds []float64) sample {
		return sample{
			name: "nrrd " + name, extension: ".nrrd",
			main: after(nrrdStart+fields, data), others: others, bounds: bounds,
		}
	}
	turned := slices.Clone(rampVectors)
	for i := 0; i < len(turned); i += 3 {
		turned[i], turned[i+1] = turned[i+1], -turned[i]
	}
	return []sample{
		one("descending", "encoding: raw\nspace: RAS\nspace origin: (3, 2, 3)\nspace directions: "+
			"none (-0.5,0,0) (0,2,0) (0,0,4)\n\n", data, nil, placed),
		one("cells", "encoding: gz\ncenters: ??? cell cell cell\naxis mins: nan 1 2 3\naxis maxs: nan 3 8 23\n\n",
			gzipped(data), nil, placed),
		one("no centers", "encoding: raw\naxis mins: nan 1 2 3\naxis maxs: nan 3 8 23\n\n", data, nil, placed),
		one("from the maximum", "encoding: raw\nspacings: nan 1 1 1\naxis maxs: nan 5 5 5\n\n", data, nil,
			[]float64{0, 5, 1, 5, -1, 5}),
		one("text", "encoding: ascii\ncenters: ??? node node node\nspacings: nan 0.5 2 4\naxis mins: NaN 1 2 3\n\n",
			asText(rampVectors), nil, placed),
		one("hex", "encoding: hex\n\n",
			[]byte(hex.EncodeToString(data[:35])+"\n"+hex.EncodeToString(data[35:])+"\n"), nil, nil),
		one("frame", "encoding: raw\nspace dimension: 3\nmeasurement frame: (0,1,0) (-1,0,0) (0,0,1)\n\n",
			floats32(turned), nil, nil),
		one("skips", "encoding: gzip\nline skip: 1\nbyte skip: 3\ndatafile: data\n", nil,
			fileSet{"data": after("title\n", gzipped(after("abc", data)))}, nil),
		one("at the end", "encoding: raw\nbyte skip: -1\ndata file: data\n", nil, fileSet{"data": rawRamp()}, nil),
		one("list", "encoding: raw\ndata file: LIST 4\ns1\ns2\n", nil, rampHalves, nil),
		one("pattern", "encoding: raw\ndata file: s%d 1 2 1 4\n", nil, rampHalves, nil),
	}
}

const metaStart = "ObjectType = Image\nNDims = 3\nDimSize = 5 4 6\n" +
	"ElementNumberOfChannels = 3\nElementType = MET_FLOAT\n"

func metaSamples() []sample {
	data := floats32(rampVectors)
	one := func(name, tags string, data []byte, others fileSet, bounds []float64) sample {
		return sample{
			name: "metaimage " + name, extension: ".mha",
			main: after(metaStart+tags, data), others: others, bounds: bounds,
		}
	}
	return []sample{
		one("attached", "Offset = 1 2 3\nElementSpacing = 0.5 2 4\nElementDataFile = LOCAL\n", data, nil, placed),
		one("turned", "TransformMatrix = 0 1 0 -1 0 0 0 0 1\nPosition = 10 0 0\nElementDataFile = LOCAL\n",
			data, nil, []float64{7, 10, 0, 4, 0, 5}),
		one("compressed", "CompressedData = True\nElementDataFile = LOCAL\n", zlibbed(data), nil, nil),
		one("text", "BinaryData = False\nElementDataFile = LOCAL\n", asText(rampVectors), nil, nil),
		one("big", "ElementByteOrderMSB = True\nHeaderSize = -1\nElementDataFile = data\n", nil,
			fileSet{"data": after("x", encoded[float32](binary.BigEndian, rampVectors))}, nil),
		one("list", "ElementDataFile = LIST\ns1\ns2\n", nil, rampHalves, nil),
	}
}

func amiraSamples() []sample {
	one := func(name, encoding, declarations string, data ...[]byte) sample {
		main := fmt.Appendf(nil,
			"# AmiraMesh %s 2.1\n\ndefine Lattice 5 4 6\nParameters {\n  Note \"a } and BoundingBox 0\",\n"+
				"  Inner { BoundingBox 9 9 9 9 9 9 }\n  BoundingBox 1 3 2 8 3 23,\n%s\n# Data section follows",
			encoding, declarations)
		for i, section := range data {
			main = append(fmt.Appendf(main, "\n@%d\n", i+1), section...)
		}
		return sample{name: "amira " + name, extension: ".am", main: main, bounds: placed}
	}
	coords := []float64{1, 1.5, 1.75, 2, 3, 2, 4, 6, 8, 3, 4, 5, 6, 7, 23}
	const uneven = "CoordType \"rectilinear\"\n}\ndefine Coordinates 15\n" +
		"Coordinates { float xyz } @1\nLattice { float[3] Data } = @2"
	packed := zlibbed(floats32(rampVectors))
	return []sample{
		one("big", "3D BINARY", "CoordType \"uniform\"\n}\nLattice { float[3] Data } @1",
			encoded[float32](binary.BigEndian, rampVectors)),
		one("zip", "BINARY-LITTLE-ENDIAN",
			fmt.Sprintf("}\nLattice { float[3] Data } @1(HxZip,%d)", len(packed)), packed),
		one("rectilinear", "BINARY-LITTLE-ENDIAN", uneven, floats32(coords), floats32(rampVectors)),
		one("text", "3D ASCII", uneven, asText(coords), asText(rampVectors)),
	}
}

func allSamples() []sample {
	return slices.Concat(textSamples(), rawSamples(), numpySamples(), nrrdSamples(), metaSamples(), amiraSamples())
}

func TestEveryFormHoldsTheRamp(t *testing.T) {
	for _, s := range allSamples() {
		t.Run(s.name, func(t *testing.T) {
			volume := openVolume(t, s.opts, s.write(t))
			wantRamp(t, volume, 0, rampDims, 3)
			if s.bounds == nil {
				s.bounds = []float64{0, 4, 0, 3, 0, 5}
			}
			wantBounds(t, volume.Header().Grid, s.bounds...)
			info, family := volume.Info(), strings.Fields(s.name)[0]
			if info.Raw != slices.Contains([]string{"raw", "list", "bov"}, family) ||
				len(info.Files) != 1+len(s.others) || info.Warnings != nil {
				t.Errorf("got Raw %v, the files %q and the warnings %q", info.Raw, info.Files, info.Warnings)
			}
			packings := []string{"zip", "zstd", "deflated", "text", "hex", "cells", "skips", "compressed"}
			packed := slices.ContainsFunc(packings, func(word string) bool { return strings.Contains(s.name, word) })
			if volume.Header().Sequential != packed {
				t.Errorf("got Sequential %v", !packed)
			}
		})
	}
}

func TestCutVolumesAreRefused(t *testing.T) {
	for _, s := range allSamples() {
		// Rows may be left out of a table, and the last records out of these zones.
		if s.others != nil || strings.HasPrefix(s.name, "table") || strings.HasPrefix(s.name, "tecplot with no") {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			path := s.write(t)
			// Text that loses the end of its last number cannot be told from whole text.
			for size := len(s.main) - 6; size >= 0; size -= 1 + size/16 {
				must(t, os.Truncate(path, int64(size)))
				wantError(t, tryLoad(t.Context(), s.opts, path), path)
			}
		})
	}
}

func TestCutDataFilesAreRefused(t *testing.T) {
	for _, s := range allSamples() {
		for name, data := range s.others {
			if s.others = maps.Clone(s.others); strings.Contains(string(s.main), "-1\n") {
				data = data[:len(data)/2] // the data is what ends the file, whatever comes before
			}
			s.others[name] = data[:len(data)-1]
			t.Run(s.name, func(t *testing.T) {
				wantError(t, tryLoad(t.Context(), s.opts, s.write(t)), name, "cut short")
			})
			break
		}
	}
}
