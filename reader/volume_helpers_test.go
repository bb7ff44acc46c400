package reader_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError fails unless err's message has all these parts.
func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", parts)
	}
	wantText(t, []string{err.Error()}, parts...)
}

func wantText(t *testing.T, lines []string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(lines, "\n"), part) {
			t.Errorf("%q lacks %q", lines, part)
		}
	}
}

func openVolume(t testing.TB, opts reader.Options, paths ...string) *reader.Volume {
	t.Helper()
	volume, err := reader.Open(t.Context(), opts, paths...)
	must(t, err)
	t.Cleanup(func() { must(t, volume.Close()) })
	return volume
}

func load(t testing.TB, opts reader.Options, paths ...string) (reader.Info, *flow.Field) {
	t.Helper()
	volume := openVolume(t, opts, paths...)
	field, err := flow.Load(t.Context(), volume, 0)
	must(t, err)
	return volume.Info(), field
}

func tryLoad(ctx context.Context, opts reader.Options, paths ...string) error {
	volume, err := reader.Open(ctx, opts, paths...)
	if err != nil {
		return err
	}
	defer volume.Close()
	_, err = flow.Load(ctx, volume, 0)
	return err
}

// A fileSet is the contents of some files, by name.
type fileSet map[string][]byte

// write puts the files into a new folder, and returns the paths of those named.
func (files fileSet) write(t testing.TB, names ...string) []string {
	t.Helper()
	folder := t.TempDir()
	for name, data := range files {
		must(t, os.WriteFile(filepath.Join(folder, name), data, 0o600))
	}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(folder, name)
	}
	return paths
}

// rampDims has no length that could be taken for a number of components.
var rampDims = [3]int{5, 4, 6}

// ramp is different for every node and component of a grid of rampDims.
func ramp(i, j, k, c int) float64 { return float64(1 + i + 10*j + 100*k + 1000*c) }

// rampValues lists these components of the ramp, node by node with x fastest.
func rampValues(dims [3]int, components ...int) []float64 {
	var values []float64
	for n := range dims[0] * dims[1] * dims[2] {
		for _, c := range components {
			values = append(values, ramp(n%dims[0], n/dims[0]%dims[1], n/dims[0]/dims[1], c))
		}
	}
	return values
}

// wantRamp fails unless src holds so many components of the ramp and then zeros, read whole and in part.
func wantRamp(t *testing.T, src flow.Source, snapshot int, dims [3]int, components int) {
	t.Helper()
	if got := src.Header().Grid.Dims(); got != dims {
		t.Fatalf("got %v nodes, want %v", got, dims)
	}
	for _, box := range []flow.Box{
		{Max: dims}, {Min: [3]int{1, 1, dims[2] / 2}, Max: [3]int{dims[0] - 1, dims[1], dims[2]}},
	} {
		nodes := make([]flow.Node, box.Len())
		for i := range nodes {
			nodes[i] = flow.Node{-1, -1, -1}
		}
		must(t, src.ReadVectors(t.Context(), snapshot, box, nodes))
		size := box.Dims()
		for n, node := range nodes {
			i, j, k := box.Min[0]+n%size[0], box.Min[1]+n/size[0]%size[1], box.Min[2]+n/size[0]/size[1]
			var want [3]float32
			for c := range components {
				want[c] = float32(ramp(i, j, k, c))
			}
			if [3]float32(node[:3]) != want {
				t.Fatalf("node %d,%d,%d of box %v is %v, want %v", i, j, k, box, node[:3], want)
			}
		}
	}
}

func wantBounds(t *testing.T, grid flow.Grid, want ...float64) {
	t.Helper()
	for a, span := range grid.Bounds() {
		if math.Abs(span.Lo-want[2*a]) > 1e-9 || math.Abs(span.Hi-want[2*a+1]) > 1e-9 {
			t.Fatalf("got the bounds %v, want %v", grid.Bounds(), want)
		}
	}
}

func encoded[T int16 | int32 | float32 | float64](order binary.ByteOrder, values []float64) []byte {
	converted := make([]T, len(values))
	for i, value := range values {
		converted[i] = T(value)
	}
	data, _ := binary.Append(nil, order, converted)
	return data
}

func floats32(values []float64) []byte { return encoded[float32](binary.LittleEndian, values) }

func floats64(values []float64) []byte { return encoded[float64](binary.LittleEndian, values) }

func asText(values []float64) []byte { return []byte(strings.Trim(fmt.Sprint(values), "[]") + "\n") }

func rawHeader(order binary.ByteOrder, dims [3]int) []byte {
	return encoded[int32](order, []float64{float64(dims[0]), float64(dims[1]), float64(dims[2])})
}

func rawRamp() []byte {
	return append(rawHeader(binary.LittleEndian, rampDims), floats32(rampValues(rampDims, 0, 1, 2))...)
}

func packedBy[W io.WriteCloser](newWriter func(io.Writer) W, data []byte) []byte {
	var packed bytes.Buffer
	w := newWriter(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func gzipped(data []byte) []byte { return packedBy(gzip.NewWriter, data) }

func zlibbed(data []byte) []byte { return packedBy(zlib.NewWriter, data) }

func zstdPacked(data []byte) []byte {
	return packedBy(func(w io.Writer) *zstd.Encoder { encoder, _ := zstd.NewWriter(w); return encoder }, data)
}

func after(header string, data []byte) []byte { return append([]byte(header), data...) }

// npyFile is a .npy file in Fortran order, in which x is fastest.
func npyFile(descr, shape string, data []byte) []byte {
	header := fmt.Sprintf("%-117s\n",
		fmt.Sprintf("{'descr': '%s', 'fortran_order': True, 'shape': (%s), }", descr, shape))
	return after("\x93NUMPY\x01\x00\x76\x00"+header, data)
}
