package reader_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/reader"
)

// A plot3D writes the files of one layout.
type plot3D struct {
	marked, counted, big, double, text, byPlanes, blanked, flat bool
}

func allPLOT3D() (all []plot3D) {
	for n := range 256 {
		bit := func(i int) bool { return n>>i&1 != 0 }
		p := plot3D{bit(0), bit(1), bit(2), bit(3), bit(4), bit(5), bit(6), bit(7)}
		if (!p.text || !p.marked && !p.big && !p.double) && (!p.flat || !p.byPlanes) {
			all = append(all, p)
		}
	}
	return all
}

func (p plot3D) shape() (dims [3]int, rank int, place placer) {
	if p.flat {
		return planeDims, 2, sheared
	}
	return rampDims, 3, warped
}

func (p plot3D) encode(values []float64, integers bool) []byte {
	order := map[bool]binary.ByteOrder{false: binary.LittleEndian, true: binary.BigEndian}[p.big]
	switch {
	case p.text:
		return asText(values)
	case integers:
		return encoded[int32](order, values)
	case p.double:
		return encoded[float64](order, values)
	}
	return encoded[float32](order, values)
}

func (p plot3D) record(data []byte) []byte {
	if !p.marked {
		return data
	}
	mark := p.encode([]float64{float64(len(data))}, true)
	return slices.Concat(mark, data, mark)
}

// file has the dimensions and these extra numbers in its header, and then the constants, the arrays and IBLANK.
func (p plot3D) file(extra, constants []float64, arrays [][]float64, iblank []float64) (file []byte) {
	dims, rank, _ := p.shape()
	if p.counted {
		file = p.record(p.encode([]float64{1}, true))
	}
	header := []float64{float64(dims[0]), float64(dims[1]), float64(dims[2])}[:rank]
	if file = append(file, p.record(p.encode(append(header, extra...), true))...); constants != nil {
		file = append(file, p.record(p.encode(constants, false))...)
	}
	size := len(arrays[0])
	if p.byPlanes {
		size /= dims[2]
	}
	for from := 0; from < len(arrays[0]); from += size {
		var data []byte
		for _, array := range arrays {
			data = append(data, p.encode(array[from:][:size], false)...)
		}
		if iblank != nil {
			data = append(data, p.encode(iblank[from:][:size], true)...)
		}
		file = append(file, p.record(data)...)
	}
	return file
}

// grid blanks the node with this number, if there is one.
func (p plot3D) grid(hidden int) []byte {
	dims, rank, place := p.shape()
	arrays := [][]float64{place.coords(dims, 0), place.coords(dims, 1), place.coords(dims, 2)}[:rank]
	var iblank []float64
	for i := 0; p.blanked && i < len(arrays[0]); i++ {
		iblank = append(iblank, map[bool]float64{false: []float64{1, 2, -1}[i%3]}[i == hidden])
	}
	return p.file(nil, nil, arrays, iblank)
}

// conserved returns density, momentum and energy, with the ramp as the velocity.
func (p plot3D) conserved() [][]float64 {
	dims, rank, _ := p.shape()
	arrays := [][]float64{rampValues(dims, 0)}
	for c := range rank {
		momentum := rampValues(dims, c)
		for i := range momentum {
			momentum[i] *= arrays[0][i]
		}
		arrays = append(arrays, momentum)
	}
	return append(arrays, rampValues(dims, 4))
}

func (p plot3D) solution(time float64) []byte {
	return p.file(nil, []float64{0.8, 3, 1e6, time}, p.conserved(), nil)
}

func (p plot3D) function() []byte {
	dims, rank, _ := p.shape()
	arrays := [][]float64{rampValues(dims, 0), rampValues(dims, 1), rampValues(dims, 2)}
	return p.file([]float64{float64(rank)}, nil, arrays[:rank], nil)
}

func TestEveryLayoutOfPLOT3D(t *testing.T) {
	for _, p := range allPLOT3D() {
		t.Run(fmt.Sprint(p), func(t *testing.T) {
			dims, rank, place := p.shape()
			paths := fileSet{"q": p.solution(0), "x": p.grid(-1), "f": p.function()}.write(t, "q", "x", "f")
			wantRampOn(t, openVolume(t, reader.Options{}, paths[:2]...), dims, place, rank)
			if p.flat && p.counted && !p.marked && p.double != p.blanked { // the count could be a dimension
				wantUnsupported(t, tryLoad(t.Context(), reader.Options{}, paths[1:]...), "3D PLOT3D", "2D PLOT3D")
				return
			}
			wantRampOn(t, openVolume(t, reader.Options{}, paths[1:]...), dims, place, rank)
		})
	}
}

func TestIBLANKMakesNodesMissing(t *testing.T) {
	p := plot3D{marked: true, blanked: true, double: true, byPlanes: true}
	volume := openVolume(t, reader.Options{}, fileSet{"x": p.grid(27), "q": p.solution(0)}.write(t, "x", "q")...)
	for n, node := range nodesIn(t, volume, flow.Box{Min: [3]int{1, 1, 1}, Max: rampDims}) {
		if math.IsNaN(float64(node[2])) != (n == 1) {
			t.Errorf("node %d is %v", n, node)
		}
	}
}

func TestASeriesOfPLOT3DSolutions(t *testing.T) {
	for _, p := range []plot3D{{}, {text: true}} {
		files := fileSet{"x": p.grid(-1), "0": p.solution(0.5), "1": p.solution(2), "2": p.solution(3)}
		volume := openVolume(t, reader.Options{}, files.write(t, "0", "1", "2", "x")...)
		if wantRamp(t, volume, 2, rampDims, 3); !slices.Equal(volume.Header().Times, []float64{0.5, 2, 3}) {
			t.Errorf("got the times %v", volume.Header().Times)
		}
		files["1"] = files["0"]
		if got := openVolume(t, reader.Options{}, files.write(t, "x", "0", "1")...).Header(); got.Snapshots() != 2 {
			t.Errorf("solutions of one time give the times %v", got.Times)
		}
	}
}

func TestDialectsOfPLOT3D(t *testing.T) {
	p, text := plot3D{marked: true, counted: true, double: true}, plot3D{text: true}
	overflow := p.file([]float64{6, 0}, make([]float64, 15), append(p.conserved(), rampValues(rampDims, 5)), nil)
	separate := p.grid(-1)[:32] // a record for each coordinate
	for a := range 3 {
		separate = append(separate, p.record(floats64(placer(warped).coords(rampDims, a)))...)
	}
	fortran := bytes.Replace(text.solution(0), []byte("0.8 3 1e+06 0"), []byte("2*0.8D0, 2*0"), 1)
	for _, files := range []fileSet{{"x": separate, "q": overflow}, {"x": text.grid(-1), "q": fortran}} {
		wantRampOn(t, openVolume(t, reader.Options{}, files.write(t, "x", "q")...), rampDims, warped, 3)
	}
}

func TestPLOT3DThatIsOfNoUse(t *testing.T) {
	p := plot3D{marked: true, counted: true}
	dims, data := p.encode([]float64{5, 4, 6}, true), floats32(rampPlanes)
	files := fileSet{
		"x": p.grid(-1), "x2": p.grid(-1), "q": p.solution(0), "cut": p.solution(0)[:900],
		"flat": plot3D{flat: true}.solution(0), "bare": plot3D{}.grid(-1), "bare cut": plot3D{}.solution(0)[:2000],
		"blocks": slices.Concat(p.record(p.encode([]float64{2}, true)), p.record(slices.Concat(dims, dims)),
			p.record(data), p.record(data)),
	}
	for names, cause := range map[string]string{
		"x":             "x: by its header and size it is a 3D PLOT3D grid of 5×4×6 nodes, which needs a solution",
		"q":             "needs a grid file",
		"x,cut":         "may be cut short",
		"x,flat":        "of another grid",
		"x,q,x2":        "moving and multi-block",
		"blocks,q":      "2 blocks; multi-block grids are not supported",
		"bare,bare cut": "if it is a PLOT3D solution",
	} {
		wantError(t, tryLoad(t.Context(), reader.Options{}, files.write(t, strings.Split(names, ",")...)...), cause)
	}
}

func TestABareGridIsNoRawVolume(t *testing.T) {
	for _, p := range []plot3D{{}, {big: true, double: true}, {byPlanes: true}} {
		paths := fileSet{"x": p.grid(-1)}.write(t, "x")
		wantError(t, tryLoad(t.Context(), reader.Options{}, paths...), "PLOT3D grid of 5×4×6", "-layout planar")
	}
	wantQuiet(t, "planar", rawWarnings(t, reader.Options{Layout: "planar"}, plot3D{}.grid(-1)))
	header := rawHeader(binary.LittleEndian, rampDims)
	wantQuiet(t, "interleaved",
		rawWarnings(t, reader.Options{}, append(header, floats32(placer(warped).coords(rampDims, 0, 1, 2))...)))
}

func TestTheCombustor(t *testing.T) {
	paths := []string{testenv.Data(t, "plot3d/combq.bin"), testenv.Data(t, "plot3d/combxyz.bin")}
	info, field := load(t, reader.Options{}, paths...)
	if got := info.Grid.Position(0, 0, 0); got.Distance(r3.Vector{X: 2.667, Y: -3.77476, Z: 23.83292}) > 1e-4 ||
		len(field.Nodes()) != 57*33*25 || info.Warnings != nil {
		t.Errorf("the first of %d nodes lies at %v, with the warnings %q", len(field.Nodes()), got, info.Warnings)
	}
	wantError(t, tryLoad(t.Context(), reader.Options{}, paths[1]), "PLOT3D grid of 57×33×25")
}

func FuzzPLOT3D(f *testing.F) {
	for _, p := range allPLOT3D() {
		if !p.big && !p.double {
			f.Add(p.grid(3), map[bool][]byte{false: p.solution(0), true: p.function()}[p.counted])
		}
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, grid, values []byte) {
		paths := []string{filepath.Join(folder, "x"), filepath.Join(folder, "q")}
		for i, data := range [][]byte{grid, values} {
			must(t, os.WriteFile(paths[i], data, 0o600))
			if format := reader.FormatOf(paths[i]); format != "raw" && format != "table" &&
				(format != "OSUFlow time list" || namesAFolder("list", data)) {
				t.Skip()
			}
		}
		readOrRefuse(t, paths...)
	})
}
